Feature: Groups and prefix lists as sources
  A rule may name a group in its own VPC or in a peered one. EC2 adds the owner's account to
  the reference, and Terraform shows `account/sg-id` whenever that differs from the group's
  own. A reference within a VPC stops the group that it names from being deleted; one across
  a peering does not, and goes stale.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_security_group_stale
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/security-group-rules.md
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
    And I call "CreateSecurityGroup" as "db" with:
      """json
      {"GroupName": "db", "Description": "db", "VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario Outline: A reference to <target> gains its owner's account and nothing else
    When I call "AuthorizeSecurityGroupIngress" as "rule" with:
      """json
      {"GroupId": "${db.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 5432, "ToPort": 5432, "UserIdGroupPairs": [{"GroupId": "<id>"}]
      }]}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${db.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"UserIdGroupPairs": [{
        "GroupId": "<id>", "UserId": "${vpc.Vpc.OwnerId}", "GroupName": null, "VpcId": null
      }]}]}]}
      """
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${rule.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"ReferencedGroupInfo": {
        "GroupId": "<id>", "UserId": "${vpc.Vpc.OwnerId}", "VpcId": null
      }}]}
      """

    Examples:
      | target           | id             |
      | another group    | ${web.GroupId} |
      | the group itself | ${db.GroupId}  |

  Scenario: A prefix list is a source in either direction, and is never expanded
    Given I call "CreateManagedPrefixList" as "offices" with:
      """json
      {"PrefixListName": "offices", "AddressFamily": "IPv4", "MaxEntries": 2, "Entries": [{"Cidr": "192.0.2.0/24"}]}
      """
    When I call "AuthorizeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "PrefixListIds": [{"PrefixListId": "${offices.PrefixList.PrefixListId}"}]
      }]}
      """
    And I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "PrefixListIds": [{"PrefixListId": "${offices.PrefixList.PrefixListId}"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to  | source                             |
      | tcp      | 443  | 443 | ${offices.PrefixList.PrefixListId} |
    And EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to  | source                             |
      | -1       |      |     | 0.0.0.0/0                          |
      | tcp      | 443  | 443 | ${offices.PrefixList.PrefixListId} |

  Scenario: A reference across a peering names the peering, and outlives the group
    Given I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "peer" with:
      """json
      {"GroupName": "peer", "Description": "peer", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    And I call "CreateVpcPeeringConnection" as "peering" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "PeerVpcId": "${elsewhere.Vpc.VpcId}"}
      """
    And I call "AcceptVpcPeeringConnection" with:
      """json
      {"VpcPeeringConnectionId": "${peering.VpcPeeringConnection.VpcPeeringConnectionId}"}
      """
    And someone adds to the ingress of "${db.GroupId}":
      | protocol | from | to   | source          |
      | tcp      | 5432 | 5432 | ${peer.GroupId} |
    When I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${db.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"UserIdGroupPairs": [{
        "GroupId": "${peer.GroupId}", "UserId": "${vpc.Vpc.OwnerId}", "VpcId": "${elsewhere.Vpc.VpcId}",
        "VpcPeeringConnectionId": "${peering.VpcPeeringConnection.VpcPeeringConnectionId}", "PeeringStatus": "active"
      }]}]}]}
      """
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${peer.GroupId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${db.GroupId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"UserIdGroupPairs": [{"GroupId": "${peer.GroupId}", "UserId": null}]}]}]}
      """

  Scenario: A group in an unpeered VPC cannot be a source
    Given I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "stranger" with:
      """json
      {"GroupName": "stranger", "Description": "stranger", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${db.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 5432, "ToPort": 5432, "UserIdGroupPairs": [{"GroupId": "${stranger.GroupId}"}]
      }]}
      """
    Then the call fails with "InvalidGroup.NotFound" saying "You have specified two resources that belong to different networks."
    And EC2 holds no ingress for "${db.GroupId}"

  Scenario: A group that does not exist cannot be a source
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${db.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 5432, "ToPort": 5432,
        "UserIdGroupPairs": [{"GroupId": "sg-00000000000000000"}]
      }]}
      """
    Then the call fails with "InvalidGroup.NotFound" saying "The security group 'sg-00000000000000000' does not exist"
    And EC2 holds no ingress for "${db.GroupId}"
