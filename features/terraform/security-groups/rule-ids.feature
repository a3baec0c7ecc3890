@needs:>=4.56.0
Feature: Rules with ids of their own
  EC2 gives each source of each rule an id, `sgr-...`, and `DescribeSecurityGroupRules` lists them
  unmerged. `aws_vpc_security_group_ingress_rule` and its egress twin hold one such rule each,
  and read and revoke it by id, so merging never troubles them. They do depend on EC2 naming each
  rule's group, and on a revoke by id taking effect; emulators have got both wrong.

  https://github.com/localstack/localstack/issues/8528
  https://github.com/ministackorg/ministack/pull/1346

  Background:
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "office" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_ipv4         = "10.1.0.0/16"
      }

      resource "aws_vpc_security_group_ingress_rule" "vpn" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_ipv4         = "10.2.0.0/16"
      }
      """
    And I apply

  Scenario: A rule is read back by its id, with its group
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${aws_vpc_security_group_ingress_rule.office.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"GroupId": "${aws_security_group.web.id}", "CidrIpv4": "10.1.0.0/16"}]}
      """
    And the plan is empty

  Scenario: Destroying one rule leaves the other on the same port
    When I destroy "aws_vpc_security_group_ingress_rule.office"
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.2.0.0/16 |

  Scenario: A rule deleted by hand is found missing by its id
    When someone removes from the ingress of "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    Then the plan is exactly:
      | address                                    | action |
      | aws_vpc_security_group_ingress_rule.office | create |
