Feature: The entries that an ACL is born with
  Every ACL ends in a denial that cannot be removed, numbered 32767. A VPC with IPv6 adds a
  second, numbered 32768, which a client that skips only the first will try to delete for
  ever.

  https://github.com/localstack/localstack/blob/8b9a79f05846835cf4dff63ab7eefdde9df83783/tests/aws/services/cloudformation/resource_providers/ec2/aws_ec2_networkacl/test_basic.snapshot.json
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_network_acl_s3_missing
  https://github.com/ansible/ansible/pull/49979
  https://github.com/hashicorp/terraform/issues/12831
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/vpc-network-acls.md

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """

  Scenario: A new ACL denies everything
    Only the response to its creation gives the denials an empty port range and ICMP type.

    When I call "CreateNetworkAcl" as "acl" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the response contains:
      """json
      {"NetworkAcl": {"Entries": [
        {"Egress": true, "PortRange": {"From": null}, "IcmpTypeCode": {"Type": null}},
        {"Egress": false, "PortRange": {"From": null}, "IcmpTypeCode": {"Type": null}}
      ]}}
      """
    When I call "DescribeNetworkAcls" with:
      """json
      {"NetworkAclIds": ["${acl.NetworkAcl.NetworkAclId}"]}
      """
    Then the response contains:
      """json
      {"NetworkAcls": [{"Entries": [
        {
          "Egress": true, "RuleNumber": 32767, "RuleAction": "deny", "Protocol": "-1", "CidrBlock": "0.0.0.0/0",
          "PortRange": null
        },
        {
          "Egress": false, "RuleNumber": 32767, "RuleAction": "deny", "Protocol": "-1", "CidrBlock": "0.0.0.0/0",
          "IcmpTypeCode": null
        }
      ]}]}
      """

  Scenario: The default ACL allows everything, until its entry 100 is deleted
    Given I call "DescribeNetworkAcls" as "default" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}, {"Name": "default", "Values": ["true"]}]}
      """
    When I call "DeleteNetworkAclEntry" with:
      """json
      {"NetworkAclId": "${default.NetworkAcls[0].NetworkAclId}", "Egress": false, "RuleNumber": 100}
      """
    Then EC2 holds no ingress for "${default.NetworkAcls[0].NetworkAclId}"
    And EC2 holds exactly this egress for "${default.NetworkAcls[0].NetworkAclId}":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | -1       |      |    | 0.0.0.0/0 |

  Scenario: IPv6 adds a second denial to a new ACL
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    When I call "CreateNetworkAcl" with:
      """json
      {"VpcId": "${dual.Vpc.VpcId}"}
      """
    Then the response contains:
      """json
      {"NetworkAcl": {"Entries": [
        {"Egress": true, "RuleNumber": 32767},
        {"Egress": true, "RuleNumber": 32768, "RuleAction": "deny", "Ipv6CidrBlock": "::/0"},
        {"Egress": false, "RuleNumber": 32767},
        {"Egress": false, "RuleNumber": 32768, "RuleAction": "deny", "Ipv6CidrBlock": "::/0"}
      ]}}
      """

  Scenario Outline: IPv6 adds entry 101 to the default ACL's <direction>
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    When I call "DescribeNetworkAcls" as "default" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${dual.Vpc.VpcId}"]}]}
      """
    Then EC2 holds exactly this <direction> for "${default.NetworkAcls[0].NetworkAclId}":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | -1       |      |    | 0.0.0.0/0 |
      | 101  | allow  | -1       |      |    | ::/0      |

    Examples:
      | direction |
      | ingress   |
      | egress    |
