Feature: The default group
  Every VPC comes with a group that trusts its own members and lets everything out. Its
  rules can change, but it cannot be deleted, so Terraform adopts it rather than creating
  it.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/default-security-group.md
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_default_security_group_delete_fails.py

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "DescribeSecurityGroups" as "default" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """

  Scenario: It trusts itself and lets everything out
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "default", "Description": "default VPC security group"}]}
      """
    And EC2 holds exactly this ingress for "${default.SecurityGroups[0].GroupId}":
      | protocol | from | to | source |
      | -1       |      |    | self   |
    And EC2 holds exactly this egress for "${default.SecurityGroups[0].GroupId}":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |

  Scenario: In a VPC with IPv6 it lets IPv6 out too
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    When I call "DescribeSecurityGroups" as "default" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${dual.Vpc.VpcId}"]}]}
      """
    Then EC2 holds exactly this egress for "${default.SecurityGroups[0].GroupId}":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |
      | -1       |      |    | ::/0      |

  Scenario: Its rules can be revoked
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${default.SecurityGroups[0].GroupId}", "IpPermissions": [{
        "IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": "${default.SecurityGroups[0].GroupId}"}]
      }]}
      """
    Then EC2 holds no ingress for "${default.SecurityGroups[0].GroupId}"

  Scenario: It goes with its VPC
    When I call "DeleteVpc" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${default.SecurityGroups[0].GroupId}"]}
      """
    Then the call fails with "InvalidGroup.NotFound"

  Scenario: It cannot be deleted alone
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${default.SecurityGroups[0].GroupId}"}
      """
    Then the call fails with "CannotDelete" saying "the specified group: \"${default.SecurityGroups[0].GroupId}\" name: \"default\" cannot be deleted by a user"
    And EC2 holds exactly this ingress for "${default.SecurityGroups[0].GroupId}":
      | protocol | from | to | source |
      | -1       |      |    | self   |
