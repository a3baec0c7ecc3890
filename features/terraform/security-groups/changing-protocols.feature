Feature: Changing a rule's protocol
  A revoke must match a stored rule exactly. When the protocol of an `aws_security_group_rule`
  changes, the provider revokes the old rule under the new protocol, which matches nothing.
  Early releases stopped with EC2's error. Later ones take the error to mean "already gone",
  so the apply succeeds, the plan is empty, and the old port is open with no resource to show it.

  In the default VPC, EC2 does not count such a revoke as an error, so every release is silent.

  https://github.com/hashicorp/terraform-provider-aws/issues/8769
  https://github.com/hashicorp/terraform-provider-aws/issues/33853

  @known-bug
  Scenario: Changing tcp to udp closes the tcp port
    Symptom: left behind in EC2, and absent after a fresh apply: tcp 53 from 10.1.0.0/16
    Symptom: revokes the rule under the new protocol

    Given the configuration:
      """hcl
      variable "protocol" {
        default = "tcp"
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "dns" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = var.protocol
        from_port         = 53
        to_port           = 53
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    And I apply
    When the variable "protocol" is "udp"
    Then EC2 matches a fresh apply

  @known-bug
  Scenario: Changing tcp to icmp applies
    The revoke carries the new protocol and the old port, which is no ICMP type.

    Symptom: ICMP type (443) out of range
    Symptom: revokes the old rule under the new protocol

    Given the configuration:
      """hcl
      variable "ping" {
        default = false
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "health" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = var.ping ? "icmp" : "tcp"
        from_port         = var.ping ? 8 : 443
        to_port           = var.ping ? 0 : 443
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    And I apply
    When the variable "ping" is true
    Then applying succeeds

  @known-bug:<=4.23.0
  Scenario: In another VPC, the change applies without an error
    Where this passes, the tcp port is left open as above.

    Symptom: InvalidPermission.NotFound
    Symptom: revokes the old rule under the new protocol

    Given the configuration:
      """hcl
      variable "protocol" {
        default = "tcp"
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_security_group" "web" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_security_group_rule" "dns" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = var.protocol
        from_port         = 53
        to_port           = 53
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    And I apply
    When the variable "protocol" is "udp"
    Then applying succeeds

  Scenario: With the protocol in its address, the old rule is destroyed as it was
    Given the configuration:
      """hcl
      variable "protocol" {
        default = "tcp"
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_security_group" "web" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_security_group_rule" "dns" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = each.key
        from_port         = 53
        to_port           = 53
        cidr_blocks       = ["10.1.0.0/16"]
        for_each          = toset([var.protocol])
      }
      """
    And I apply
    When the variable "protocol" is "udp"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      |
      | udp      | 53   | 53 | 10.1.0.0/16 |
    And EC2 matches a fresh apply

  @needs:>=4.56.0
  Scenario: An aws_vpc_security_group_ingress_rule changes in place
    Given the configuration:
      """hcl
      variable "protocol" {
        default = "tcp"
      }

      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "dns" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = var.protocol
        from_port         = 53
        to_port           = 53
        cidr_ipv4         = "10.1.0.0/16"
      }
      """
    And I apply
    When the variable "protocol" is "udp"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      |
      | udp      | 53   | 53 | 10.1.0.0/16 |
    And the plan is empty
