Feature: Network ACL entries
  An entry is known by its direction and number. ACLs are the mirror image of groups in two
  ways: a protocol must be a number and stays one, and creating an identical entry again
  succeeds. CIDRs are masked as they are in groups.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/abd08117ad242c3e244125df9d525c41eb6f7d91/behavioral/ec2/check_create_network_acl_entry_cidr_and_ipv6_cidr_mutually_exclusive_rejected.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_network_acl_entry_rule_number_out_of_range_rejected.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_network_acl_entry_create_duplicate_delete.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_create_network_acl_entry.py
  https://github.com/aws/aws-cli/issues/508
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateNetworkAcl" as "acl" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: A protocol stays a number
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "6", "CidrBlock": "10.0.1.0/24", "PortRange": {"From": 443, "To": 443}
      }
      """
    Then EC2 holds exactly this ingress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to  | source      |
      | 100  | allow  | 6        | 443  | 443 | 10.0.1.0/24 |

  @masking
  Scenario: An entry's host bits are cleared
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "-1", "CidrBlock": "10.0.1.19/24"
      }
      """
    Then EC2 holds exactly this ingress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | allow  | -1       |      |    | 10.0.1.0/24 |

  Scenario Outline: Ports sent with protocol <protocol> are dropped
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "<protocol>", "CidrBlock": "10.0.1.0/24", "PortRange": {"From": 22, "To": 22}
      }
      """
    And I call "DescribeNetworkAcls" with:
      """json
      {"NetworkAclIds": ["${acl.NetworkAcl.NetworkAclId}"]}
      """
    Then the response contains:
      """json
      {"NetworkAcls": [{"Entries": [{"RuleNumber": 100, "Protocol": "<protocol>", "PortRange": null}, "..."]}]}
      """

    Examples:
      | protocol |
      | -1       |
      | 50       |

  Scenario: Protocol 58 needs no type or code with an IPv4 CIDR
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "58", "CidrBlock": "10.0.1.0/24"
      }
      """
    And I call "DescribeNetworkAcls" with:
      """json
      {"NetworkAclIds": ["${acl.NetworkAcl.NetworkAclId}"]}
      """
    Then the response contains:
      """json
      {"NetworkAcls": [{"Entries": [{"RuleNumber": 100, "Protocol": "58"}, "..."]}]}
      """

  Scenario: An IPv6 entry needs no IPv6 in the VPC
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "-1", "Ipv6CidrBlock": "::/0"
      }
      """
    Then EC2 holds exactly this ingress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source |
      | 100  | allow  | -1       |      |    | ::/0   |

  Scenario: Creating an identical entry again succeeds
    Given someone adds to the ingress of "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | allow  | -1       |      |    | 10.0.1.0/24 |
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "-1", "CidrBlock": "10.0.1.0/24"
      }
      """
    Then EC2 holds exactly this ingress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | allow  | -1       |      |    | 10.0.1.0/24 |

  Scenario: A number holds one entry in each direction
    Given someone adds to the ingress of "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | allow  | -1       |      |    | 10.0.1.0/24 |
    And someone adds to the egress of "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | deny   | -1       |      |    | 10.0.2.0/24 |
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "deny",
        "Protocol": "-1", "CidrBlock": "10.0.1.0/24"
      }
      """
    Then the call fails with "NetworkAclEntryAlreadyExists" saying "The network acl entry identified by 100 already exists."
    And EC2 holds exactly this ingress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source      |
      | 100  | allow  | -1       |      |    | 10.0.1.0/24 |

  Scenario: A protocol's name is refused
    The AWS CLI and Terraform turn names into numbers before they send them, which hides
    this.

    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "tcp", "CidrBlock": "10.0.1.0/24", "PortRange": {"From": 443, "To": 443}
      }
      """
    Then the call fails with "InvalidParameterValue" saying "Invalid value 'tcp' for IP protocol. Unknown protocol."
    And EC2 holds no ingress for "${acl.NetworkAcl.NetworkAclId}"

  Scenario: An entry has one address family
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100, "RuleAction": "allow",
        "Protocol": "-1", "CidrBlock": "0.0.0.0/0", "Ipv6CidrBlock": "::/0"
      }
      """
    Then the call fails with "InvalidParameterCombination" saying "The parameter cidrBlock cannot be used with the parameter ipv6CidrBlock"
    And EC2 holds no ingress for "${acl.NetworkAcl.NetworkAclId}"

  Scenario Outline: Entry <number> can be neither created nor deleted
    When I call "CreateNetworkAclEntry" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": <number>,
        "RuleAction": "allow", "Protocol": "-1", "CidrBlock": "0.0.0.0/0"
      }
      """
    Then the call fails with "InvalidParameterValue" saying "Value (<number>) for parameter ruleNumber is invalid. Rulenumber must be in range 1..32766"
    When I call "DeleteNetworkAclEntry" with:
      """json
      {"NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": <number>}
      """
    Then the call fails with "InvalidParameterValue" saying "Rulenumber must be in range 1..32766"

    Examples:
      | number |
      | 0      |
      | 32767  |
      | 32768  |

  Scenario: Deleting looks in one direction only
    Given someone adds to the egress of "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | -1       |      |    | 0.0.0.0/0 |
    When I call "DeleteNetworkAclEntry" with:
      """json
      {"NetworkAclId": "${acl.NetworkAcl.NetworkAclId}", "Egress": false, "RuleNumber": 100}
      """
    Then the call fails with "InvalidNetworkAclEntry.NotFound" saying "no ingress entry with number 100 in network ACL ${acl.NetworkAcl.NetworkAclId}"
    And EC2 holds exactly this egress for "${acl.NetworkAcl.NetworkAclId}":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | -1       |      |    | 0.0.0.0/0 |
