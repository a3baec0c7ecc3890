Feature: Changes made by hand to separate rules
  A rule resource looks for its own rule and no other. If that rule is revoked, EC2 gives no
  error: the group is simply described without it, and the provider has to notice. Releases
  5.60.0 to 5.72.1 did not.

  A rule that someone adds belongs to no resource, so no plan mentions it. Only inline rules
  answer for the whole list.

  https://github.com/hashicorp/terraform-provider-aws/issues/39463
  https://github.com/hashicorp/terraform-provider-aws/issues/198

  Background:
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    And I apply

  @known-bug:>=5.60.0,<5.73.0
  Scenario: A deleted rule is planned again
    Symptom: its rule has gone, and Terraform does not notice

    When someone removes from the ingress of "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    Then the plan is exactly:
      | address                       | action |
      | aws_security_group_rule.https | create |

  @known-bug
  Scenario: An added rule is removed
    Symptom: unexpected: tcp 22 from 0.0.0.0/0
    Symptom: looks only for its own

    When someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 22   | 22 | 0.0.0.0/0 |
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |

  Scenario: Written as a block, the rule keeps others out
    Given I destroy "aws_security_group_rule.https"
    And the configuration becomes:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
        }
      }
      """
    And I apply
    When someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 22   | 22 | 0.0.0.0/0 |
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    And the plan is empty
