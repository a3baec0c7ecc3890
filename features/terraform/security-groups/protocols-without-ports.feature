Feature: Ports on a protocol that has none
  Only TCP and UDP have ports; ICMP uses the two fields for its type and code. For any other
  protocol, `-1` (all) among them, EC2 accepts ports and throws them away. A rule that reads
  "port 443" then allows everything.

  The calls that change a rule are stricter than the call that adds one, and refuse the same
  ports. So a configuration can apply once and fail on its first edit.

  https://github.com/hashicorp/terraform-provider-aws/issues/27254
  https://github.com/hashicorp/terraform-provider-aws/issues/30035
  https://github.com/hashicorp/terraform-provider-aws/issues/14756

  Scenario: A block refuses a port with protocol -1
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "-1"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
        }
      }
      """
    Then applying fails with "must both be 0 to use the 'ALL'"

  @known-bug
  Scenario: A rule resource with protocol -1 and one port opens no other port
    Symptom: EC2 discards them and the rule matches every port

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "-1"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    When I apply
    Then the plan is empty
    And EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
      | udp      | 443  | 443 | 10.1.0.0/16 |

  Scenario: A rule for each protocol keeps the port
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

      resource "aws_security_group_rule" "quic" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "udp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
      | udp      | 443  | 443 | 10.1.0.0/16 |
    And the plan is empty

  @needs:>=4.56.0 @known-bug
  Scenario: An aws_vpc_security_group_egress_rule with protocol -1 and ports of 0 settles
    Ports of 0 are what a block demands, so they are often carried over to this resource.

    Symptom: You may not specify all protocols and specific ports

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_egress_rule" "all" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "-1"
        from_port         = 0
        to_port           = 0
        cidr_ipv4         = "0.0.0.0/0"
      }
      """
    Then the configuration converges

  @needs:>=4.56.0
  Scenario: Leaving the ports out settles
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_egress_rule" "all" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "-1"
        cidr_ipv4         = "0.0.0.0/0"
      }
      """
    When I apply
    Then EC2 holds exactly this egress for "aws_security_group.web":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |
    And the plan is empty

  @known-bug
  Scenario: The description of an ESP rule can be changed
    Symptom: When protocol is 50, you cannot specify from-port

    Given the configuration:
      """hcl
      variable "note" {
        default = "tunnel"
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "esp" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "50"
        from_port         = -1
        to_port           = -1
        cidr_blocks       = ["10.1.0.0/16"]
        description       = var.note
      }
      """
    And I apply
    When the variable "note" is "tunnel to the office"
    Then applying succeeds

  @needs:>=4.56.0
  Scenario: An aws_vpc_security_group_ingress_rule without ports takes the new description
    Given the configuration:
      """hcl
      variable "note" {
        default = "tunnel"
      }

      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "esp" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "50"
        cidr_ipv4         = "10.1.0.0/16"
        description       = var.note
      }
      """
    And I apply
    When the variable "note" is "tunnel to the office"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      | description          |
      | 50       |      |    | 10.1.0.0/16 | tunnel to the office |
    And the plan is empty
