@founding
Feature: Inline and separate rules on one group
  A group has one list of rules and no record of who added each. Its `ingress` blocks stand for
  the whole list, so they remove a rule that a separate resource added. That resource then finds
  its rule gone and adds it again. The port opens and closes on alternate applies, with no error.

  Use one style for each direction of a group. `ignore_changes = [ingress]`, the usual advice,
  does quiet the plan, but it also hides your own edits and everyone else's.

  https://github.com/hashicorp/terraform-provider-aws/issues/32379
  https://github.com/hashicorp/terraform/issues/2843

  Scenario: All the rules as separate resources settle
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["0.0.0.0/0"]
      }

      resource "aws_security_group_rule" "ssh" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 22
        to_port           = 22
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 0.0.0.0/0   |
      | tcp      | 22   | 22  | 10.1.0.0/16 |
    And the plan is empty

  @known-bug
  Scenario: A block and a rule resource settle
    Symptom: oscillating with period 2

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }
      }

      resource "aws_security_group_rule" "ssh" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 22
        to_port           = 22
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    Then the configuration converges

  Scenario: ignore_changes stops the fight, and hides edits and drift too
    Given the configuration:
      """hcl
      variable "clients" {
        default = "0.0.0.0/0"
      }

      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = [var.clients]
        }

        lifecycle {
          ignore_changes = [ingress]
        }
      }

      resource "aws_security_group_rule" "ssh" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 22
        to_port           = 22
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    And the configuration converges
    When the variable "clients" is "10.0.0.0/8"
    And someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to   | source    |
      | tcp      | 3389 | 3389 | 0.0.0.0/0 |
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to   | source      |
      | tcp      | 443  | 443  | 0.0.0.0/0   |
      | tcp      | 22   | 22   | 10.1.0.0/16 |
      | tcp      | 3389 | 3389 | 0.0.0.0/0   |
    And the plan is empty
