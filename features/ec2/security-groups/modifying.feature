Feature: Modifying a rule in place
  ModifySecurityGroupRules replaces a rule's content and keeps its id. It refuses ports on
  an all-protocol rule, which authorizing accepts and drops. So a rule resource with
  protocol -1 and ports 0 is created cleanly, plans a change from -1 to 0, and cannot apply
  it.

  https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_security_groups.py
  https://github.com/hashicorp/terraform-provider-aws/issues/30035

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "AuthorizeSecurityGroupIngress" as "ssh" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """

  Scenario: One call changes an ingress rule and an egress rule, and both keep their ids
    Given I call "AuthorizeSecurityGroupEgress" as "dns" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "udp", "FromPort": 53, "ToPort": 53, "IpRanges": [{"CidrIp": "10.0.0.2/32"}]
      }]}
      """
    When I call "ModifySecurityGroupRules" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRules": [
        {"SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}", "SecurityGroupRule": {
          "IpProtocol": "udp", "FromPort": 500, "ToPort": 501, "CidrIpv4": "10.0.2.0/24", "Description": "VPN"
        }},
        {"SecurityGroupRuleId": "${dns.SecurityGroupRules[0].SecurityGroupRuleId}", "SecurityGroupRule": {
          "IpProtocol": "tcp", "FromPort": 853, "ToPort": 853, "CidrIpv4": "10.0.0.2/32"
        }}
      ]}
      """
    And I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": [
        "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "${dns.SecurityGroupRules[0].SecurityGroupRuleId}"
      ]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [
        {
          "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}", "IsEgress": false,
          "IpProtocol": "udp", "FromPort": 500, "ToPort": 501, "CidrIpv4": "10.0.2.0/24", "Description": "VPN"
        },
        {
          "SecurityGroupRuleId": "${dns.SecurityGroupRules[0].SecurityGroupRuleId}", "IsEgress": true,
          "IpProtocol": "tcp", "FromPort": 853
        }
      ]}
      """

  Scenario Outline: Protocol <protocol> with ports <from> and <to> is refused
    When I call "ModifySecurityGroupRules" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "SecurityGroupRule": {"IpProtocol": <protocol>, "FromPort": <from>, "ToPort": <to>, "CidrIpv4": "10.0.1.0/24"}
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "<message>"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

    Examples:
      | protocol | from | to    | message                                                                        |
      | "-1"     | 0    | 0     | You may not specify all protocols and specific ports.                          |
      | "-1"     | 0    | 65535 | You may not specify all protocols and specific ports.                          |
      | "tcp"    | null | null  | Invalid value for portRange. Must specify both from and to ports with TCP/UDP. |
      | null     | 22   | 22    | Invalid value 'null' for protocol.                                             |

  Scenario Outline: A rule with <sources> is refused
    When I call "ModifySecurityGroupRules" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "SecurityGroupRule": {
          "IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "CidrIpv4": <IPv4>, "CidrIpv6": <IPv6>
        }
      }]}
      """
    Then the call fails with "<code>" saying "<message>"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

    Examples:
      | sources     | IPv4          | IPv6   | code                        | message                                                              |
      | no source   | null          | null   | MissingParameter            | exactly one of: cidrIp, cidrIpv6, prefixListId, or referencedGroupId |
      | two sources | "10.0.1.0/24" | "::/0" | InvalidParameterCombination | Only one of cidrIp, cidrIpv6, prefixListId, or referencedGroupId     |

  Scenario: The rule must exist
    Given I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    When I call "ModifySecurityGroupRules" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "SecurityGroupRule": {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "CidrIpv4": "10.0.1.0/24"}
      }]}
      """
    Then the call fails with "InvalidSecurityGroupRuleId.NotFound" saying "The security group rule ID '${ssh.SecurityGroupRules[0].SecurityGroupRuleId}' does not exist"
    And EC2 holds no ingress for "${web.GroupId}"

  Scenario: The group must exist
    Given I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    When I call "ModifySecurityGroupRules" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "SecurityGroupRule": {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "CidrIpv4": "10.0.1.0/24"}
      }]}
      """
    Then the call fails with "InvalidGroup.NotFound"
