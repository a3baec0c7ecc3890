Feature: Revoking rules
  A rule is revoked by its id, or by its protocol, ports and source. Revoking one that is
  not there is an error in every VPC but the default one, where the call succeeds and the
  rule that was meant stays open.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_default_egress_and_rule_ids.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_all_protocols_ingress_revokes_across_port_forms.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_rule_id_revoke_across_direction_or_group_rejected.py
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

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
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22,
        "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "office"}]
      }]}
      """

  Scenario: Revoking by id reports the rule
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the response contains:
      """json
      {"Return": true, "RevokedSecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"
      }]}
      """
    And EC2 holds no ingress for "${web.GroupId}"

  Scenario: Revoking by permission needs no description
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the response contains:
      """json
      {"Return": true, "RevokedSecurityGroupRules": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"
      }]}
      """
    And EC2 holds no ingress for "${web.GroupId}"

  Scenario: One source can leave a merged permission
    Given someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.2.0/24 |
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.2.0/24 |

  Scenario Outline: Ports <revoked> revoke an all-protocol rule that was sent with ports <authorized>
    Given I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "FromPort": <authorized>, "ToPort": <authorized>, "IpRanges": [{"CidrIp": "10.0.2.0/24"}]
      }]}
      """
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "FromPort": <revoked>, "ToPort": <revoked>, "IpRanges": [{"CidrIp": "10.0.2.0/24"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

    Examples:
      | authorized | revoked |
      | null       | 0       |
      | 0          | null    |

  Scenario: In the default VPC, a missing rule is reported and not refused
    Given I call "CreateSecurityGroup" as "legacy" with:
      """json
      {"GroupName": "legacy", "Description": "in the default VPC"}
      """
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${legacy.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the response contains:
      """json
      {"UnknownIpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """

  Scenario: The two revokes that Terraform sends to a new group
    The second is for a rule that only groups in an IPv6 VPC have. The provider forgives its
    failure.

    https://github.com/hashicorp/terraform-provider-aws/blob/0762c41e2027fcd3cb8340d3e6886c6975fc0a59/internal/service/ec2/vpc_security_group.go

    When I call "RevokeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "FromPort": 0, "ToPort": 0, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]
      }]}
      """
    And I call "RevokeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "FromPort": 0, "ToPort": 0, "Ipv6Ranges": [{"CidrIpv6": "::/0"}]
      }]}
      """
    Then the call fails with "InvalidPermission.NotFound" saying "The specified rule does not exist in this security group."
    And EC2 holds no egress for "${web.GroupId}"

  Scenario: One missing rule stops the whole request
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]}
      ]}
      """
    Then the call fails with "InvalidPermission.NotFound" saying "The specified rule does not exist in this security group."
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

  Scenario: A revoked id is gone for good, even if the same rule returns
    Given I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the call fails with "InvalidSecurityGroupRuleId.NotFound" saying "The security group rule ID '${ssh.SecurityGroupRules[0].SecurityGroupRuleId}' does not exist"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

  Scenario: A rule cannot be revoked through another group
    Given I call "CreateSecurityGroup" as "app" with:
      """json
      {"GroupName": "app", "Description": "app", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${app.GroupId}", "SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the call fails with "InvalidSecurityGroupRuleId.NotFound" saying "The security group rule ID '${ssh.SecurityGroupRules[0].SecurityGroupRuleId}' does not exist"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

  Scenario: An egress rule cannot be revoked as ingress
    Given I call "AuthorizeSecurityGroupEgress" as "dns" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "udp", "FromPort": 53, "ToPort": 53, "IpRanges": [{"CidrIp": "10.0.0.2/32"}]
      }]}
      """
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleIds": ["${dns.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the call fails with "InvalidParameterValue" saying "'${dns.SecurityGroupRules[0].SecurityGroupRuleId}' is an egress rule and may not be specified in a revoke-security-group-ingress request."
    And EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to | source      |
      | -1       |      |    | 0.0.0.0/0   |
      | udp      | 53   | 53 | 10.0.0.2/32 |
