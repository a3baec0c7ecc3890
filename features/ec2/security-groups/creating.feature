Feature: Creating groups
  A new group is not empty: it lets everything out. Terraform revokes that rule at once,
  which is why a group with no `egress` block behaves unlike one made in the console. A name
  is unique within its VPC whatever its case, so a replacement cannot be created before the
  group that it replaces is gone.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_security_groups.py
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/security-groups.md
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """

  Scenario: A new group lets nothing in and everything out
    When I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then EC2 holds no ingress for "${web.GroupId}"
    And EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |

  Scenario: In a VPC with IPv6 it lets both families out, in one permission
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    When I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${dual.Vpc.VpcId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissionsEgress": [{
        "IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}], "Ipv6Ranges": [{"CidrIpv6": "::/0"}]
      }]}]}
      """

  Scenario: Groups and rules have ARNs
    When I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the response contains:
      """json
      {"SecurityGroupArn": "arn:aws:ec2:us-east-1:${vpc.Vpc.OwnerId}:security-group/${web.GroupId}"}
      """
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"SecurityGroupArn": "${web.SecurityGroupArn}"}]}
      """
    When I call "DescribeSecurityGroupRules" as "egress" with:
      """json
      {"Filters": [{"Name": "group-id", "Values": ["${web.GroupId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{
        "SecurityGroupRuleArn": "arn:aws:ec2:us-east-1:${vpc.Vpc.OwnerId}:security-group-rule/${egress.SecurityGroupRules[0].SecurityGroupRuleId}"
      }]}
      """

  Scenario: Trailing spaces are cut from the name
    When I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web servers  ", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "web servers"}]}
      """

  Scenario: Another VPC may use the same name
    Given I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    When I call "CreateSecurityGroup" as "twin" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "group-name", "Values": ["web"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupId": "${web.GroupId}"}, {"GroupId": "${twin.GroupId}"}]}
      """

  Scenario Outline: <name> is taken by a group called web
    Given I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    When I call "CreateSecurityGroup" with:
      """json
      {"GroupName": "<name>", "Description": "another", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "InvalidGroup.Duplicate" saying "<message>"

    Examples:
      | name | message                                                            |
      | web  | The security group 'web' already exists for VPC '${vpc.Vpc.VpcId}' |
      | WEB  | already exists for VPC '${vpc.Vpc.VpcId}'                          |

  Scenario Outline: The name <name> with the description <description> is refused
    https://github.com/pulumi/pulumi-awsx/issues/328
    https://github.com/cds-snc/notification-terraform/pull/561
    https://github.com/hashicorp/terraform-provider-aws/pull/43854

    When I call "CreateSecurityGroup" with:
      """json
      {"GroupName": "<name>", "Description": "<description>", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "InvalidParameterValue" saying "<message>"
    When I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "default"}]}
      """

    Examples:
      | name   | description | message                                                                                                |
      | sg-web | web         | Value (sg-web) for parameter GroupName is invalid. Group names may not be in the format sg-*.          |
      | web    | team's      | Invalid security group description. Valid descriptions are strings less than 256 characters            |
      | web    | café        | Value (café) for parameter GroupDescription is invalid. Character sets beyond ASCII are not supported. |
