@founding
Feature: Descriptions of rules
  A description belongs to one source, not to the permission that EC2 merges it into. Until
  1.19.0 the provider took one description for the whole permission, and planned to copy it to
  the others on every run.

  One gap is left. When EC2 reports no description, the provider keeps the one that it last
  saw, so a description cleared by hand is never put back. Blocks do this on every release, and
  `aws_security_group_rule` does after 5.58.0.

  https://github.com/hashicorp/terraform-provider-aws/issues/2018

  @merging
  Scenario: Two blocks on one port, only one of them described
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
          description = "office"
        }

        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.2.0.0/16"]
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpRanges": [
        {"CidrIp": "10.1.0.0/16", "Description": "office"},
        {"CidrIp": "10.2.0.0/16", "Description": null}
      ]}]}]}
      """
    And the plan is empty

  @merging
  Scenario: Rule resources on one port, each with its own description
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = [each.value]
        description       = each.key
        for_each          = { office = "10.1.0.0/16", vpn = "10.2.0.0/16", lab = "10.3.0.0/16" }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpRanges": [
        {"CidrIp": "10.1.0.0/16", "Description": "office"},
        {"CidrIp": "10.2.0.0/16", "Description": "vpn"},
        {"CidrIp": "10.3.0.0/16", "Description": "lab"}
      ]}]}]}
      """
    And the plan is empty

  @known-bug
  Scenario: A block's description, cleared by hand, is put back
    Symptom: the description should be "office"
    Symptom: the provider keeps the one in the state

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
          description = "office"
        }
      }
      """
    And I apply
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${aws_security_group.web.id}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.1.0.0/16"}]}
      ]}
      """
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      | description |
      | tcp      | 443  | 443 | 10.1.0.0/16 | office      |

  @known-bug:>5.58.0
  Scenario: A rule resource's description, cleared by hand, is put back
    Symptom: the description should be "office"
    Symptom: the provider keeps the one in the state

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
        description       = "office"
      }
      """
    And I apply
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${aws_security_group.web.id}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.1.0.0/16"}]}
      ]}
      """
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      | description |
      | tcp      | 443  | 443 | 10.1.0.0/16 | office      |

  @needs:>=4.56.0
  Scenario: An aws_vpc_security_group_ingress_rule puts its description back
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "https" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_ipv4         = "10.1.0.0/16"
        description       = "office"
      }
      """
    And I apply
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${aws_security_group.web.id}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.1.0.0/16"}]}
      ]}
      """
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      | description |
      | tcp      | 443  | 443 | 10.1.0.0/16 | office      |
    And the plan is empty
