Feature: Rule descriptions
  A description belongs to one source of one rule, and changes in place. It takes a narrow
  set of characters, which leaves out the apostrophe. The call that updates it is stricter
  about ports than the call that made the rule, so a client can create a rule that it cannot
  then describe.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/aws-cloudformation/cfn-lint/issues/173
  https://github.com/hashicorp/terraform-provider-aws/issues/1920
  https://github.com/hashicorp/terraform-provider-aws/issues/14756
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
      {
        "GroupId": "${web.GroupId}",
        "IpPermissions": [{
          "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22,
          "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "office"}]
        }],
        "TagSpecifications": [{"ResourceType": "security-group-rule", "Tags": [{"Key": "team", "Value": "ops"}]}]
      }
      """

  Scenario: Updating by id keeps the rule's id and tags
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleDescriptions": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}", "Description": "VPN"
      }]}
      """
    Then the response contains:
      """json
      {"Return": true}
      """
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      | description |
      | tcp      | 22   | 22 | 10.0.1.0/24 | VPN         |
    When I call "DescribeSecurityGroupRules" with:
      """json
      {"SecurityGroupRuleIds": ["${ssh.SecurityGroupRules[0].SecurityGroupRuleId}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroupRules": [{"Description": "VPN", "Tags": [{"Key": "team", "Value": "ops"}]}]}
      """

  Scenario: Updating by permission changes only the source that is named
    Given someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source      | description |
      | tcp      | 22   | 22 | 10.0.2.0/24 | lab         |
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22,
        "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "VPN"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      | description |
      | tcp      | 22   | 22 | 10.0.1.0/24 | VPN         |
      | tcp      | 22   | 22 | 10.0.2.0/24 | lab         |

  Scenario: An update with no description removes it
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      | description |
      | tcp      | 22   | 22 | 10.0.1.0/24 |             |

  Scenario: All the permitted punctuation is kept
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "SecurityGroupRuleDescriptions": [{
        "SecurityGroupRuleId": "${ssh.SecurityGroupRules[0].SecurityGroupRuleId}",
        "Description": "aZ9. _-:/()#,@[]+=&;{}!$*"
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      | description               |
      | tcp      | 22   | 22 | 10.0.1.0/24 | aZ9. _-:/()#,@[]+=&;{}!$* |

  Scenario Outline: A description with <character> is refused
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "<description>"}]
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "Invalid rule description. Valid descriptions are strings less than 256 characters from the following set:  a-zA-Z0-9. _-:/()#,@[]+=&;{}!$*"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 22   | 22 | 10.0.1.0/24 |

    Examples:
      | character     | description    |
      | an apostrophe | the team's VPN |
      | an arrow      | web -> db      |
      | an em dash    | web — db       |
      | an accent     | café           |

  Scenario: Updating does not create a rule
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24", "Description": "web"}]
      }]}
      """
    Then the call fails with "InvalidPermission.NotFound" saying "The specified rule does not exist in this security group."
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source      | description |
      | tcp      | 22   | 22 | 10.0.1.0/24 | office      |

  Scenario Outline: Updating refuses the ports that authorizing dropped from protocol <protocol>
    Given I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<protocol>", "FromPort": <port>, "ToPort": <port>,
        "IpRanges": [{"CidrIp": "10.0.2.0/24", "Description": "old"}]
      }]}
      """
    When I call "UpdateSecurityGroupRuleDescriptionsIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "<protocol>", "FromPort": <port>, "ToPort": <port>,
        "IpRanges": [{"CidrIp": "10.0.2.0/24", "Description": "new"}]
      }]}
      """
    Then the call fails with "InvalidParameterValue" saying "When protocol is <name>, you cannot specify from-port."
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol   | from | to | source      | description |
      | tcp        | 22   | 22 | 10.0.1.0/24 | office      |
      | <protocol> |      |    | 10.0.2.0/24 | old         |

    Examples:
      | protocol | port | name |
      | -1       | 0    | ALL  |
      | 50       | -1   | 50   |
