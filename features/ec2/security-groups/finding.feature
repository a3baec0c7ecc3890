Feature: Finding groups and rules
  An id that matches nothing is an error; a filter that matches nothing is an empty list. A
  name works only in the default VPC. Filters on rules select groups, not rules, so asking
  for port 22 and 0.0.0.0/0 also finds a group that opens port 22 to the office and port 443
  to the world.

  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
  https://github.com/awsdocs/amazon-ec2-user-guide/blob/e3707c431483ec0ffffcabebd36cf799ba682cd0/doc_source/Using_Filtering.md
  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_security_groups.py

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "front end", "VpcId": "${vpc.Vpc.VpcId}", "TagSpecifications": [{
        "ResourceType": "security-group", "Tags": [{"Key": "tier", "Value": "public"}]
      }]}
      """
    And I call "CreateSecurityGroup" as "star" with:
      """json
      {"GroupName": "w*b", "Description": "a star in its name", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to  | source          |
      | tcp      | 22   | 23  | 10.0.1.0/24     |
      | tcp      | 443  | 443 | 0.0.0.0/0       |
      | tcp      | 443  | 443 | ::/0            |
      | tcp      | 80   | 80  | ${star.GroupId} |
      | tcp      | 80   | 80  | pl-63a5400a     |
    And someone adds to the egress of "${web.GroupId}":
      | protocol | from | to | source          |
      | udp      | 53   | 54 | 10.0.0.2/32     |
      | udp      | 53   | 54 | 2001:db8::/32   |
      | udp      | 53   | 54 | ${star.GroupId} |
      | udp      | 53   | 54 | pl-02cd2c6b     |

  Scenario Outline: The filter <filter> finds a group
    When I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}, {"Name": "<filter>", "Values": ["<value>"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "web"}]}
      """

    Examples:
      | filter                              | value              |
      | group-id                            | ${web.GroupId}     |
      | group-name                          | web                |
      | description                         | front end          |
      | tag:tier                            | public             |
      | tag-key                             | tier               |
      | ip-permission.protocol              | tcp                |
      | ip-permission.from-port             | 22                 |
      | ip-permission.to-port               | 23                 |
      | ip-permission.cidr                  | 10.0.1.0/24        |
      | ip-permission.ipv6-cidr             | ::/0               |
      | ip-permission.group-id              | ${star.GroupId}    |
      | ip-permission.prefix-list-id        | pl-63a5400a        |
      | egress.ip-permission.protocol       | udp                |
      | egress.ip-permission.from-port      | 53                 |
      | egress.ip-permission.to-port        | 54                 |
      | egress.ip-permission.cidr           | 10.0.0.2/32        |
      | egress.ip-permission.ipv6-cidr      | 2001:db8::/32      |
      | egress.ip-permission.group-id       | ${star.GroupId}    |
      | egress.ip-permission.prefix-list-id | pl-02cd2c6b        |
      | egress.ip-permission.user-id        | ${vpc.Vpc.OwnerId} |

  Scenario Outline: In a filter, <rule>
    When I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [
        {"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]},
        {"Name": "owner-id", "Values": ["${vpc.Vpc.OwnerId}"]},
        {"Name": "group-name", "Values": <values>}
      ]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": <found>}
      """

    Examples:
      | rule                       | values        | found                                        |
      | any value may match        | ["web", "db"] | [{"GroupName": "web"}]                       |
      | case matters               | ["WEB"]       | []                                           |
      | a value must match whole   | ["we"]        | []                                           |
      | * is any run of characters | ["w*"]        | [{"GroupName": "web"}, {"GroupName": "w*b"}] |
      | ? is one character or none | ["?e?b"]      | [{"GroupName": "web"}]                       |
      | a backslash escapes        | ["w\\\\*b"]   | [{"GroupName": "w*b"}]                       |

  Scenario: Different rules may satisfy different filters
    When I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [
        {"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]},
        {"Name": "ip-permission.from-port", "Values": ["22"]},
        {"Name": "ip-permission.cidr", "Values": ["0.0.0.0/0"]}
      ]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "web"}]}
      """

  Scenario Outline: The filter <filter> finds a rule
    Given I call "AuthorizeSecurityGroupIngress" as "rule" with:
      """json
      {
        "GroupId": "${star.GroupId}",
        "IpPermissions": [{"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.9.0/24"}]}],
        "TagSpecifications": [{"ResourceType": "security-group-rule", "Tags": [{"Key": "team", "Value": "ops"}]}]
      }
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"Filters": [{"Name": "<filter>", "Values": ["<value>"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"SecurityGroupRuleId": "${rule.SecurityGroupRules[0].SecurityGroupRuleId}"}]}
      """

    Examples:
      | filter                 | value                                             |
      | security-group-rule-id | ${rule.SecurityGroupRules[0].SecurityGroupRuleId} |
      | tag:team               | ops                                               |

  Scenario: A deleted group has no rules, and their ids are unknown
    Given I call "DescribeSecurityGroupRules" as "rule" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["${web.GroupId}"]}]}
      """
    And I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["${web.GroupId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": []}
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${rule.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the call fails with "InvalidSecurityGroupRuleId.NotFound"

  Scenario: The group-id filter on rules checks its value
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["web"]}]}
      """
    Then the call fails with "InvalidGroupId.Malformed" saying "The security group ID 'web' is malformed"

  Scenario Outline: <id> is a malformed id, even beside a good one
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}", "<id>"]}
      """
    Then the call fails with "InvalidGroupId.Malformed" saying "Invalid id: \"<id>\""

    Examples:
      | id                   |
      | web                  |
      | sg-00000000000000000 |

  Scenario: A name is looked up in the default VPC only
    https://github.com/aws/aws-cli/issues/5348

    Given I call "DescribeVpcs" as "default" with:
      """json
      {"Filters": [{"Name": "is-default", "Values": ["true"]}]}
      """
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupNames": ["web"]}
      """
    Then the call fails with "InvalidGroup.NotFound" saying "The security group 'web' does not exist in default VPC '${default.Vpcs[0].VpcId}'"

  Scenario Outline: A page of <size> with the ids <ids> is refused
    When I call "DescribeSecurityGroups" with:
      """json
      {"MaxResults": <size>, "GroupIds": <ids>}
      """
    Then the call fails with "<code>"

    Examples:
      | size | ids                | code                        |
      | 1    | []                 | InvalidParameterValue       |
      | 5    | ["${web.GroupId}"] | InvalidParameterCombination |
