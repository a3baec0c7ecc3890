Feature: Changing a rule's ranges
  To EC2 each range is a rule of its own, however the ranges were grouped when they were added.
  One can be revoked and the rest stay, which is how the provider edits a block.

  An `aws_security_group_rule` is replaced whole instead, so all its ranges close for a moment.
  `create_before_destroy` looks like the cure, but the new resource repeats the ranges that the
  old one still holds, and EC2 refuses them. Give each range a resource.

  https://github.com/hashicorp/terraform-provider-aws/issues/25173
  https://github.com/getmoto/moto/issues/3970

  Scenario: Dropping one range from a block leaves the other untouched
    Given the configuration:
      """hcl
      variable "ranges" {
        default = ["10.1.0.0/16", "10.2.0.0/16"]
      }

      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = var.ranges
        }
      }
      """
    And I apply
    When the variable "ranges" is ["10.1.0.0/16"]
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    And EC2 has received exactly 1 call to "AuthorizeSecurityGroupIngress"
    And the plan is empty

  @known-bug
  Scenario: A range can be added under create_before_destroy
    Symptom: "peer: 10.1.0.0/16, TCP, from port: 443, to port: 443, ALLOW" already exists

    Given the configuration:
      """hcl
      variable "ranges" {
        default = ["10.1.0.0/16"]
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = var.ranges

        lifecycle {
          create_before_destroy = true
        }
      }
      """
    And I apply
    When the variable "ranges" is ["10.1.0.0/16", "10.2.0.0/16"]
    Then applying succeeds

  Scenario: With a resource for each range, adding one closes nothing
    Given the configuration:
      """hcl
      variable "ranges" {
        default = ["10.1.0.0/16"]
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = [each.key]
        for_each          = toset(var.ranges)
      }
      """
    And I apply
    When the variable "ranges" is ["10.1.0.0/16", "10.2.0.0/16"]
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
      | tcp      | 443  | 443 | 10.2.0.0/16 |
    And EC2 has received exactly 0 calls to "RevokeSecurityGroupIngress"
    And the plan is empty
