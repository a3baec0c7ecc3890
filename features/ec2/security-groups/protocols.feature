Feature: Protocols have one stored spelling
  A group accepts a protocol by name, in any case, or by number, and reports one spelling: a
  name for tcp, udp, icmp and icmpv6, and a number for the rest. Only those four have ports.
  Ports sent with any other protocol are dropped without a word, and the two Describe calls
  disagree on how to say so.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_protocol_keywords_are_case_insensitive_aliases.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_unknown_protocol_or_icmpv6_zero_ports_rejected.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_all_protocols_egress_in_another_port_form_rejected_as_duplicate.py
  https://github.com/hashicorp/terraform/pull/5881
  https://github.com/hashicorp/terraform-provider-aws/pull/9569

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario Outline: <sent> is stored as <stored>
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<sent>", "FromPort": <from>, "ToPort": <to>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpProtocol": "<stored>", "FromPort": <from>, "ToPort": <to>}]}]}
      """

    Examples:
      | sent | stored | from | to  |
      | TCP  | tcp    | 443  | 443 |
      | Tcp  | tcp    | 0    | 0   |
      | 6    | tcp    | 443  | 443 |
      | 17   | udp    | 53   | 53  |
      | 1    | icmp   | 8    | -1  |

  Scenario Outline: <sent> is ICMP for IPv6
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<sent>", "FromPort": -1, "ToPort": -1, "Ipv6Ranges": [{"CidrIpv6": "::/0"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source |
      | icmpv6   | -1   | -1 | ::/0   |

    Examples:
      | sent   |
      | icmpv6 |
      | 58     |

  Scenario Outline: <sent> with ports <from> and <to> is stored as <stored> with none
    The response and DescribeSecurityGroupRules say -1. DescribeSecurityGroups leaves the
    ports out.

    When I call "AuthorizeSecurityGroupIngress" as "rule" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<sent>", "FromPort": <from>, "ToPort": <to>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"IpProtocol": "<stored>", "FromPort": -1, "ToPort": -1}]}
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${rule.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"IpProtocol": "<stored>", "FromPort": -1, "ToPort": -1}]}
      """
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpProtocol": "<stored>", "FromPort": null, "ToPort": null}]}]}
      """

    Examples:
      | sent | from | to   | stored |
      | -1   | null | null | -1     |
      | -1   | 0    | 0    | -1     |
      | -1   | -1   | -1   | -1     |
      | -1   | 22   | 22   | -1     |
      | all  | null | null | -1     |
      | ALL  | null | null | -1     |
      | 50   | 0    | 0    | 50     |
      | 132  | 80   | 80   | 132    |

  Scenario Outline: ICMP type <type> and code <code> travel as ports
    The type may exceed the code, and -1, for any, is reported.

    https://github.com/aws/aws-cli/issues/743

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "icmp", "FromPort": <type>, "ToPort": <code>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpProtocol": "icmp", "FromPort": <type>, "ToPort": <code>}]}]}
      """

    Examples:
      | type | code |
      | -1   | -1   |
      | 15   | -1   |
      | 8    | 0    |

  Scenario: icmpv6 needs no type or code
    https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{"IpProtocol": "icmpv6", "Ipv6Ranges": [{"CidrIpv6": "::/0"}]}]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"IpProtocol": "icmpv6", "Ipv6Ranges": [{"CidrIpv6": "::/0"}]}]}]}
      """

  Scenario: icmp from an IPv6 range is not turned into icmpv6
    https://github.com/hashicorp/terraform/issues/14014

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "icmp", "FromPort": -1, "ToPort": -1, "Ipv6Ranges": [{"CidrIpv6": "::/0"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source |
      | icmp     | -1   | -1 | ::/0   |

  Scenario Outline: <protocol> is not a protocol
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<protocol>", "FromPort": 0, "ToPort": 0, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "Invalid value '<protocol>' for IP protocol. Unknown protocol."
    And EC2 holds no ingress for "${web.GroupId}"

    Examples:
      | protocol |
      | esp      |
      | 256      |
      | -2       |

  Scenario Outline: <protocol> with ports <from> and <to> is refused
    https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_security_groups.py
    https://github.com/aws-cloudformation/cfn-lint/issues/2999
    https://github.com/terraform-aws-modules/terraform-aws-security-group/issues/7

    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<protocol>", "FromPort": <from>, "ToPort": <to>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "<message>"
    And EC2 holds no ingress for "${web.GroupId}"

    Examples:
      | protocol | from | to    | message                                                                            |
      | tcp      | 22   | null  | Must specify both from and to ports with TCP/UDP.                                  |
      | udp      | null | 53    | Must specify both from and to ports with TCP/UDP.                                  |
      | tcp      | 443  | 80    | Invalid TCP/UDP port range(443:80)                                                 |
      | icmp     | null | null  | Invalid value for portRange. Must specify both from and to ports with ICMP         |
      | icmp     | 0    | 65535 | ICMP code (65535) out of range                                                     |
      | icmpv6   | 0    | 0     | When protocol is 58 and remote-ip-range is specified                               |
      | 58       | 0    | 0     | port range must either not be specified or must be specified as from=-1 and to=-1. |
