@needs:>=4.56.0
Feature: A rule that someone deletes and adds again
  `aws_vpc_security_group_ingress_rule` knows its rule by id, and EC2 never gives a new rule an
  old id. So when someone deletes the rule and adds the same one again, Terraform plans to create
  it, and EC2 refuses the duplicate. Every apply fails until the new rule is imported.

  https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_AuthorizeSecurityGroupIngress.html

  Background:
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "https" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_ipv4         = "10.1.0.0/16"
      }
      """
    And I apply
    And someone removes from the ingress of "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    And I call "AuthorizeSecurityGroupIngress" as "again" with:
      """json
      {"GroupId": "${aws_security_group.web.id}", "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIp": "10.1.0.0/16"}
      """

  @known-bug
  Scenario: The next apply succeeds
    Symptom: InvalidPermission.Duplicate

    Then applying succeeds

  Scenario: Importing the new rule settles it
    When I forget "aws_vpc_security_group_ingress_rule.https"
    And I import "aws_vpc_security_group_ingress_rule.https" from "${again.SecurityGroupRules[0].SecurityGroupRuleId}"
    Then the plan is empty
