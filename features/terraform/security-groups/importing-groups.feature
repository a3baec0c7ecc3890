Feature: Importing a group
  Before 3.0.0, importing a group also put an `aws_security_group_rule` into the state for each
  of its permissions. They were in nobody's configuration, so the next apply revoked them, and
  a merged permission kept only one of its descriptions. Terraform 0.13 and later refuse such an
  import altogether.

  EC2 stores only a group's final name, so an import has to work `name_prefix` out from it. If
  it cannot, the plan replaces the group.

  https://github.com/hashicorp/terraform-provider-aws/issues/8866
  https://github.com/hashicorp/terraform-provider-aws/issues/6036
  https://github.com/hashicorp/terraform-provider-aws/issues/3206

  @founding @known-bug:<3.0.0
  Scenario: A group with two described ranges on one port
    Symptom: importing a group also imports an aws_security_group_rule for each permission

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
          description = "vpn"
        }
      }
      """
    When I apply
    Then importing "aws_security_group.web" loses nothing

  @founding @needs-cli:<0.13 @known-bug:<3.0.0
  Scenario: Applying after an import keeps the rules
    Symptom: missing: tcp 443 from 10.1.0.0/16
    Symptom: Terraform 0.12 then revokes them

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"]
        }
      }
      """
    And I apply
    And I forget "aws_security_group.web"
    When I import "aws_security_group.web" from "${aws_security_group.web.id}"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
      | tcp      | 443  | 443 | 10.2.0.0/16 |

  Scenario Outline: A group whose generated name ends in <digits> is kept
    Symptom: in the state, not "web-"

    Given I call "CreateSecurityGroup" with:
      """json
      {"GroupName": "web-<suffix>", "Description": "Managed by Terraform"}
      """
    And I call "RevokeSecurityGroupEgress" with:
      """json
      {"GroupId": "${CreateSecurityGroup.GroupId}", "IpPermissions": [
        {"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}
      ]}
      """
    And the configuration:
      """hcl
      resource "aws_security_group" "web" {
        name_prefix = "web-"
      }
      """
    When I import "aws_security_group.web" from "${CreateSecurityGroup.GroupId}"
    Then the state has "aws_security_group.web.name_prefix" set to "web-"

  @known-bug:<2.50.0
    Examples:
      | digits         | suffix                     |
      | decimal digits | 20200101000000000000000001 |

  @known-bug:<3.1.0
    Examples:
      | digits      | suffix                     |
      | a hex digit | 2020010100000000000000000a |

  Scenario: Naming the group in full keeps it on every provider
    Given I call "CreateSecurityGroup" with:
      """json
      {"GroupName": "web-2020010100000000000000000a", "Description": "Managed by Terraform"}
      """
    And I call "RevokeSecurityGroupEgress" with:
      """json
      {"GroupId": "${CreateSecurityGroup.GroupId}", "IpPermissions": [
        {"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}
      ]}
      """
    And the configuration:
      """hcl
      resource "aws_security_group" "web" {
        name = "web-2020010100000000000000000a"
      }
      """
    When I import "aws_security_group.web" from "${CreateSecurityGroup.GroupId}"
    Then the configuration converges
    And the state has "aws_security_group.web.id" set to "${CreateSecurityGroup.GroupId}"
