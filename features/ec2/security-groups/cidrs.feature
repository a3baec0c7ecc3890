Feature: CIDRs are stored in canonical form
  EC2 clears the host bits of a CIDR and rewrites IPv6 text, and reports success. A client
  that then looks for the text that it sent finds nothing, sends it again, and is told that
  the rule already exists.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/4893
  https://github.com/hashicorp/terraform-provider-aws/pull/25588
  https://github.com/hashicorp/terraform-provider-aws/issues/15982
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

  @masking
  Scenario Outline: <sent> is masked to <stored> in every view
    When I call "AuthorizeSecurityGroupIngress" as "rule" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "<sent>"}]
      }]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"CidrIpv4": "<stored>"}]}
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${rule.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"CidrIpv4": "<stored>"}]}
      """
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpRanges": [{"CidrIp": "<stored>"}]}]}]}
      """

    Examples:
      | sent            | stored         |
      | 10.237.17.19/24 | 10.237.17.0/24 |
      | 100.68.0.18/18  | 100.68.0.0/18  |
      | 192.0.2.255/25  | 192.0.2.128/25 |

  @masking
  Scenario Outline: <sent> is rewritten as <stored>
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "Ipv6Ranges": [{"CidrIpv6": "<sent>"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"Ipv6Ranges": [{"CidrIpv6": "<stored>"}]}]}]}
      """

    Examples:
      | sent                    | stored                   | why                         |
      | 2001:DB8:ABCD::/48      | 2001:db8:abcd::/48       | lower case                  |
      | 2001:db8::1:2:3:4:5/128 | 2001:db8:0:1:2:3:4:5/128 | one zero group is spelt out |
      | 2001:db8:0:1::5/64      | 2001:db8:0:1::/64        | host bits are cleared       |

  @masking
  Scenario: The masked form revokes a rule that was sent unmasked
    Given I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.237.17.19/24"}]
      }]}
      """
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.237.17.0/24"}]
      }]}
      """
    Then EC2 holds no ingress for "${web.GroupId}"

  @masking
  Scenario: Sending an unmasked CIDR again duplicates the masked one
    Given I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.237.17.19/24"}]
      }]}
      """
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.237.17.19/24"}]
      }]}
      """
    Then the call fails with "InvalidPermission.Duplicate" saying "peer: 10.237.17.0/24, TCP"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to  | source         |
      | tcp      | 443  | 443 | 10.237.17.0/24 |

  Scenario Outline: <text> is not an IPv4 CIDR
    https://github.com/aws/aws-cli/issues/2428

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "<text>"}]
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "CIDR block <text> is malformed"
    And EC2 holds no ingress for "${web.GroupId}"

    Examples:
      | text     |
      | ::/0     |
      | 10.0.1.5 |
