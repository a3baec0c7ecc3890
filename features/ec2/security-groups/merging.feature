@merging
Feature: Rules merge on protocol and ports
  EC2 does not keep the permissions that it is sent. It keeps one rule for each source, and
  DescribeSecurityGroups gathers the rules that share a protocol and ports into one
  permission. A client that compares what it sent with what it reads sees a difference that
  no write can remove.

  Permissions and sources come back in no documented order, so nothing here depends on one.

  https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_security_groups.py
  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_security_group_cidr_size
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_security_group_self_reference

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: Two permissions for one port come back as one
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.2.0/24"}]}
      ]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24"}, {"CidrIp": "10.0.2.0/24"}]
      }]}]}
      """

  Scenario: A later call joins the permission of an earlier one
    Given I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.2.0/24"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24"}, {"CidrIp": "10.0.2.0/24"}]
      }]}]}
      """

  Scenario: Every kind of source shares the permission
    Given I call "CreateSecurityGroup" as "app" with:
      """json
      {"GroupName": "app", "Description": "app", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "CreateManagedPrefixList" as "offices" with:
      """json
      {"PrefixListName": "offices", "AddressFamily": "IPv4", "MaxEntries": 2, "Entries": [{"Cidr": "192.0.2.0/24"}]}
      """
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "Ipv6Ranges": [{"CidrIpv6": "2001:db8::/32"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "PrefixListIds": [{
          "PrefixListId": "${offices.PrefixList.PrefixListId}"
        }]},
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "UserIdGroupPairs": [{"GroupId": "${app.GroupId}"}]}
      ]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}],
        "Ipv6Ranges": [{"CidrIpv6": "2001:db8::/32"}],
        "PrefixListIds": [{"PrefixListId": "${offices.PrefixList.PrefixListId}"}],
        "UserIdGroupPairs": [{"GroupId": "${app.GroupId}"}]
      }]}]}
      """

  Scenario Outline: A rule for <protocol> <from>-<to> does not merge with one for tcp 443
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]},
        {"IpProtocol": "<protocol>", "FromPort": <from>, "ToPort": <to>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]}
      ]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]},
        {"IpProtocol": "<protocol>", "FromPort": <from>, "ToPort": <to>, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]}
      ]}]}
      """

    Examples:
      | protocol | from | to  | why                    |
      | udp      | 443  | 443 | another protocol       |
      | tcp      | 444  | 444 | the next port          |
      | tcp      | 443  | 444 | only one end agrees    |
      | tcp      | 400  | 500 | a range that covers it |

  Scenario: A CIDR inside another stays beside it
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.42.0.0/16"}, {"CidrIp": "10.42.1.0/24"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.42.0.0/16"}, {"CidrIp": "10.42.1.0/24"}]
      }]}]}
      """

  Scenario: An all-protocol egress rule joins the one that the group was born with
    When I call "AuthorizeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "10.0.1.0/24"}]}]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissionsEgress": [{
        "IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}, {"CidrIp": "10.0.1.0/24"}]
      }]}]}
      """

  Scenario: Descriptions belong to sources and do not keep permissions apart
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{
          "CidrIp": "10.0.1.0/24", "Description": "office"
        }]},
        {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{
          "CidrIp": "10.0.2.0/24", "Description": "VPN"
        }]},
        {"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.3.0/24"}]}
      ]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22,
        "IpRanges": [
          {"CidrIp": "10.0.1.0/24", "Description": "office"},
          {"CidrIp": "10.0.2.0/24", "Description": "VPN"},
          {"CidrIp": "10.0.3.0/24", "Description": null}
        ]
      }]}]}
      """

  Scenario: DescribeSecurityGroupRules lists each source as a rule of its own
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24"}, {"CidrIp": "10.0.2.0/24"}]
      }]}
      """
    And I call "DescribeSecurityGroupRules" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["${web.GroupId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [
        {"IsEgress": false, "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIpv4": "10.0.1.0/24"},
        {"IsEgress": false, "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIpv4": "10.0.2.0/24"},
        {"IsEgress": true, "IpProtocol": "-1", "CidrIpv4": "0.0.0.0/0"}
      ]}
      """
