Feature: Importing a rule
  An `aws_security_group_rule` has no id in EC2. Its import id spells the rule out, and may name
  several ranges, although the resource has room for one description. The others are lost, and
  the plan does not show it. The ranges also enter the state in the id's order, and a list in
  another order is a different rule to Terraform. Import one resource for each range.

  https://github.com/hashicorp/terraform-provider-aws/issues/8866
  https://github.com/hashicorp/terraform-provider-aws/issues/10097

  @founding
  Scenario: One resource for each range
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "office" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16"]
        description       = "office"
      }

      resource "aws_security_group_rule" "vpn" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.2.0.0/16"]
        description       = "vpn"
      }
      """
    When I apply
    Then importing "aws_security_group_rule.office" loses nothing
    And importing "aws_security_group_rule.vpn" loses nothing

  @founding @known-bug
  Scenario: One resource for two differently described ranges
    Symptom: EC2 holds tcp 443 from 10.2.0.0/16 "vpn", but the imported state has tcp 443 from 10.2.0.0/16 "office"

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16", "10.2.0.0/16"]
        description       = "office"
      }
      """
    And I apply
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${aws_security_group.web.id}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.2.0.0/16", "Description": "vpn"}]}
      ]}
      """
    Then importing "aws_security_group_rule.https" loses nothing

  Scenario Outline: An id that lists the ranges in <order> order
    Symptom: Terraform plans to replace it, for a change in cidr_blocks
    Symptom: The order of ranges means nothing to EC2

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.2.0.0/16", "10.1.0.0/16"]
      }
      """
    And I apply
    And I forget "aws_security_group_rule.https"
    When I import "aws_security_group_rule.https" from "${aws_security_group.web.id}_ingress_tcp_443_443_<ranges>"
    Then the plan is empty

    Examples:
      | order               | ranges                  |
      | the configuration's | 10.2.0.0/16_10.1.0.0/16 |

  @known-bug
    Examples:
      | order   | ranges                  |
      | another | 10.1.0.0/16_10.2.0.0/16 |
