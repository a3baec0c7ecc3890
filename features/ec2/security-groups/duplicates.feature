Feature: A group holds a rule once
  A rule is its direction, protocol, ports and source, after normalising. Authorizing one
  that the group holds is an error, so two owners of one rule cannot both succeed. A repeat
  inside one request is a different error, which clients that forgive the first do not
  expect.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_default_egress_and_rule_ids.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_all_protocols_egress_in_another_port_form_rejected_as_duplicate.py
  https://github.com/hashicorp/terraform-provider-aws/issues/2587
  https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1218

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

  Scenario: The same rule in the other direction is another rule
    When I call "AuthorizeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to | source      |
      | -1       |      |    | 0.0.0.0/0   |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

  Scenario: A permission with no source succeeds and stores nothing
    https://github.com/hashicorp/terraform-provider-aws/issues/27196

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443}]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22}]}]}
      """

  Scenario Outline: A rule with <difference> is a duplicate, and the stored rule is untouched
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<protocol>", "FromPort": 22, "ToPort": 22,
        "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "<description>"}]
      }]}
      """
    Then the call fails with "InvalidPermission.Duplicate" saying "the specified rule \"peer: 10.0.1.0/24, TCP, from port: 22, to port: 22, ALLOW\" already exists"
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["${web.GroupId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [
        {"SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}", "Description": "office"},
        {"IsEgress": true}
      ]}
      """

    Examples:
      | difference          | protocol | description |
      | no difference       | tcp      | office      |
      | another spelling    | TCP      | office      |
      | another description | tcp      | VPN         |

  Scenario: A duplicate reference names the group
    Given someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source |
      | tcp      | 80   | 80 | self   |
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "UserIdGroupPairs": [{"GroupId": "${web.GroupId}"}]
      }]}
      """
    Then the call fails with "InvalidPermission.Duplicate" saying "peer: ${web.GroupId}, TCP, from port: 80, to port: 80, ALLOW"

  Scenario Outline: All traffic out with ports <port> duplicates a new group's egress rule
    When I call "AuthorizeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "FromPort": <port>, "ToPort": <port>, "IpRanges": [{"CidrIp": "0.0.0.0/0"}]
      }]}
      """
    Then the call fails with "InvalidPermission.Duplicate" saying "the specified rule \"peer: 0.0.0.0/0, ALL, ALLOW\" already exists"
    And EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |

    Examples:
      | port |
      | null |
      | 0    |
      | -1   |
      | 22   |

  Scenario: A CIDR repeated in one request stops the whole request
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "IpRanges": [{"CidrIp": "10.0.2.0/24"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [
          {"CidrIp": "10.0.3.0/24"},
          {"CidrIp": "10.0.3.0/24"}
        ]}
      ]}
      """
    Then the call fails with "InvalidParameterValue" saying "The same permission must not appear multiple times"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |
