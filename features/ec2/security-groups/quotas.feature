Feature: What counts against a group's quota
  A group takes 60 rules in each direction for each address family. Merging saves nothing,
  since each source counts. A prefix list counts as the most that it could hold, so an empty
  list can overflow a group. Most scenarios here lower the quota to stay short.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_security_group_rules_quota_is_enforced_per_direction_at_the_accounts_own_limit_rejected.py
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/security-group-rules.md
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/working-with-aws-managed-prefix-lists.md
  https://github.com/aws/res/issues/27

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: Directions and families are counted apart
    Given the quota "rules-per-security-group" is 2
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24"}, {"CidrIp": "10.0.2.0/24"}],
        "Ipv6Ranges": [{"CidrIpv6": "2001:db8:1::/48"}, {"CidrIpv6": "2001:db8:2::/48"}]
      }]}
      """
    And I call "AuthorizeSecurityGroupEgress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to  | source          |
      | tcp      | 443  | 443 | 10.0.1.0/24     |
      | tcp      | 443  | 443 | 10.0.2.0/24     |
      | tcp      | 443  | 443 | 2001:db8:1::/48 |
      | tcp      | 443  | 443 | 2001:db8:2::/48 |

  Scenario: Revoking a rule frees its place at once
    Given the quota "rules-per-security-group" is 1
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source      |
      | tcp      | 80   | 80 | 10.0.1.0/24 |
    When I call "RevokeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    And I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.0.1.0/24 |

  Scenario: Each CIDR of a permission counts
    Given the quota "rules-per-security-group" is 2
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443,
        "IpRanges": [{"CidrIp": "10.0.1.0/24"}, {"CidrIp": "10.0.2.0/24"}, {"CidrIp": "10.0.3.0/24"}]
      }]}
      """
    Then the call fails with "RulesPerSecurityGroupLimitExceeded" saying "The maximum number of rules per security group has been reached."
    And EC2 holds no ingress for "${web.GroupId}"

  Scenario: A reference to a group counts as one rule
    Given the quota "rules-per-security-group" is 1
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source |
      | tcp      | 80   | 80 | self   |
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "UserIdGroupPairs": [{"GroupId": "${web.GroupId}"}]
      }]}
      """
    Then the call fails with "RulesPerSecurityGroupLimitExceeded"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to | source |
      | tcp      | 80   | 80 | self   |

  Scenario: An empty prefix list costs its MaxEntries in each rule
    Given I call "CreateManagedPrefixList" as "empty" with:
      """json
      {"PrefixListName": "empty", "AddressFamily": "IPv4", "MaxEntries": 30}
      """
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to  | source                           |
      | tcp      | 80   | 80  | ${empty.PrefixList.PrefixListId} |
      | tcp      | 443  | 443 | ${empty.PrefixList.PrefixListId} |
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the call fails with "RulesPerSecurityGroupLimitExceeded"
    And EC2 holds exactly this ingress for "${web.GroupId}":
      | protocol | from | to  | source                           |
      | tcp      | 80   | 80  | ${empty.PrefixList.PrefixListId} |
      | tcp      | 443  | 443 | ${empty.PrefixList.PrefixListId} |

  Scenario Outline: AWS's list for <service> weighs <weight>
    So at the default quota, CloudFront fits on one port and not on two.

    https://github.com/terraform-aws-modules/terraform-aws-alb/issues/400

    Given the quota "rules-per-security-group" is <weight>
    And I call "DescribeManagedPrefixLists" as "list" with:
      """json
      {"Filters": [{"Name": "prefix-list-name", "Values": ["com.amazonaws.<service>"]}]}
      """
    And someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to  | source                              |
      | tcp      | 443  | 443 | ${list.PrefixLists[0].PrefixListId} |
    When I call "AuthorizeSecurityGroupIngress" with:
      """json
      {"GroupId": "${web.GroupId}", "IpPermissions": [{
        "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "IpRanges": [{"CidrIp": "10.0.1.0/24"}]
      }]}
      """
    Then the call fails with "RulesPerSecurityGroupLimitExceeded"

    Examples:
      | service                         | weight |
      | global.cloudfront.origin-facing | 55     |
      | us-east-1.vpc-lattice           | 10     |
      | global.groundstation            | 5      |
      | us-east-1.s3                    | 1      |
      | us-east-1.dynamodb              | 1      |

  Scenario: An interface takes only so many groups
    Given the quota "security-groups-per-interface" is 1
    And I call "CreateSecurityGroup" as "app" with:
      """json
      {"GroupName": "app", "Description": "app", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    When I call "CreateNetworkInterface" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}", "Groups": ["${web.GroupId}", "${app.GroupId}"]}
      """
    Then the call fails with "SecurityGroupsPerInterfaceLimitExceeded"

  Scenario: A region takes only so many groups
    Given the quota "security-groups-per-region" is 1
    When I call "CreateSecurityGroup" with:
      """json
      {"GroupName": "app", "Description": "app", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "SecurityGroupLimitExceeded"
