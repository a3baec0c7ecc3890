Feature: Importing an ICMP rule
  For ICMP, `from_port` is the type and `to_port` the code, and -1 means any. Until 3.65.0 the
  provider checked an import id as if they were ports, refusing 8 to -1 as a backward range, and
  did not know the name `icmpv6`.

  EC2 also reports -1 for a protocol that has no ports. `aws_vpc_security_group_ingress_rule`
  reads it that way on import, and drops the type and code. One apply puts them back.

  https://github.com/hashicorp/terraform-provider-aws/issues/11433
  https://github.com/hashicorp/terraform-provider-aws/issues/44935

  @known-bug:<3.65.0
  Scenario: An echo request with any code
    Symptom: invalid port

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "ping" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "icmp"
        from_port         = 8
        to_port           = -1
        cidr_blocks       = ["10.1.0.0/16"]
      }
      """
    When I apply
    Then importing "aws_security_group_rule.ping" loses nothing

  @known-bug:<3.65.0
  Scenario: All of ICMPv6
    Symptom: protocol must be tcp/udp/icmp/all or a number

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "ping" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "icmpv6"
        from_port         = -1
        to_port           = -1
        ipv6_cidr_blocks  = ["2001:db8::/32"]
      }
      """
    When I apply
    Then importing "aws_security_group_rule.ping" loses nothing

  @needs:>=4.56.0 @known-bug
  Scenario: All of ICMP, as an aws_vpc_security_group_ingress_rule
    Symptom: for a change in from_port, to_port
    Symptom: leaves null in the state

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "ping" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "icmp"
        from_port         = -1
        to_port           = -1
        cidr_ipv4         = "10.1.0.0/16"
      }
      """
    And I apply
    And I forget "aws_vpc_security_group_ingress_rule.ping"
    When I import "aws_vpc_security_group_ingress_rule.ping" from "${aws_vpc_security_group_ingress_rule.ping.id}"
    Then the plan is empty

  @needs:>=4.56.0
  Scenario: One apply after the import settles it, and leaves the rule as it was
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "ping" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "icmp"
        from_port         = -1
        to_port           = -1
        cidr_ipv4         = "10.1.0.0/16"
      }
      """
    And I apply
    And I forget "aws_vpc_security_group_ingress_rule.ping"
    When I import "aws_vpc_security_group_ingress_rule.ping" from "${aws_vpc_security_group_ingress_rule.ping.id}"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      |
      | icmp     | -1   | -1 | 10.1.0.0/16 |
    And EC2 has received exactly 1 call to "AuthorizeSecurityGroupIngress"
    And the plan is empty
