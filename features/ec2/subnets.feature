Feature: Subnets
  A subnet's block is masked, must lie inside its VPC and may not overlap another's. EC2
  keeps five of its addresses. An IPv6-only subnet turns on an attribute that nobody asked
  for.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/getmoto/moto/blob/0af643a5dbfc98797f08ee64f5be3ef8002d56ff/tests/test_ec2/test_subnets.py
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_subnet_delete_with_dependencies
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_subnet_delete

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """

  Scenario: A new subnet is available, with every option off
    Then the response contains:
      """json
      {"Subnet": {
        "State": "available", "AvailableIpAddressCount": 251, "DefaultForAz": false, "MapPublicIpOnLaunch": false,
        "AssignIpv6AddressOnCreation": false, "EnableDns64": false, "Ipv6Native": false,
        "PrivateDnsNameOptionsOnLaunch": {
          "HostnameType": "ip-name", "EnableResourceNameDnsARecord": false, "EnableResourceNameDnsAAAARecord": false
        }
      }}
      """

  Scenario: The smallest subnet has eleven addresses
    When I call "CreateSubnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.2.0/28"}
      """
    Then the response contains:
      """json
      {"Subnet": {"AvailableIpAddressCount": 11}}
      """

  @masking
  Scenario: A subnet's host bits are cleared
    When I call "CreateSubnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.2.19/24"}
      """
    Then the response contains:
      """json
      {"Subnet": {"CidrBlock": "10.0.2.0/24"}}
      """

  Scenario: An IPv6-only subnet assigns IPv6 addresses unasked
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    And I call "DescribeVpcs" as "now" with:
      """json
      {"VpcIds": ["${dual.Vpc.VpcId}"]}
      """
    When I call "CreateSubnet" with:
      """json
      {
        "VpcId": "${dual.Vpc.VpcId}", "Ipv6Native": true,
        "Ipv6CidrBlock": "${now.Vpcs[0].Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock}"
      }
      """
    Then the response contains:
      """json
      {"Subnet": {"Ipv6Native": true, "AssignIpv6AddressOnCreation": true, "CidrBlock": null}}
      """

  Scenario: An IPv6-only subnet needs an IPv6 block, and no IPv4 one
    Given I call "CreateVpc" as "dual" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
      """
    And I call "DescribeVpcs" as "now" with:
      """json
      {"VpcIds": ["${dual.Vpc.VpcId}"]}
      """
    When I call "CreateSubnet" with:
      """json
      {"VpcId": "${dual.Vpc.VpcId}", "Ipv6Native": true}
      """
    Then the call fails with "MissingParameter" saying "Either 'ipv6CidrBlock' or 'ipv6IpamPoolId' should be provided."
    When I call "CreateSubnet" with:
      """json
      {
        "VpcId": "${dual.Vpc.VpcId}", "Ipv6Native": true, "CidrBlock": "10.6.1.0/24",
        "Ipv6CidrBlock": "${now.Vpcs[0].Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock}"
      }
      """
    Then the call fails with "InvalidParameterCombination" saying "When specifying ipv4 parameters, cidrBlock or ipv4IpamPoolId, you cannot set ipv6Native to true."

  Scenario Outline: <block> is refused as <why>
    When I call "CreateSubnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "<block>"}
      """
    Then the call fails with "<code>" saying "The CIDR '<block>' <message>"
    When I call "DescribeSubnets" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"Subnets": [{"SubnetId": "${subnet.Subnet.SubnetId}"}]}
      """

    Examples:
      | block        | why             | code                   | message                       |
      | 10.1.0.0/24  | outside the VPC | InvalidSubnet.Range    | is invalid.                   |
      | 10.0.2.0/29  | too small       | InvalidSubnet.Range    | is invalid.                   |
      | 10.0.1.19/25 | an overlap      | InvalidSubnet.Conflict | conflicts with another subnet |

  Scenario: A network interface holds its subnet
    Given I call "CreateNetworkInterface" as "eni" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    When I call "DeleteSubnet" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    Then the call fails with "DependencyViolation" saying "The subnet '${subnet.Subnet.SubnetId}' has dependencies and cannot be deleted."

  Scenario: One unknown id fails a whole search
    Given I call "CreateSubnet" as "gone" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.2.0/24"}
      """
    And I call "DeleteSubnet" with:
      """json
      {"SubnetId": "${gone.Subnet.SubnetId}"}
      """
    When I call "DescribeSubnets" with:
      """json
      {"SubnetIds": ["${subnet.Subnet.SubnetId}", "${gone.Subnet.SubnetId}"]}
      """
    Then the call fails with "InvalidSubnetID.NotFound" saying "The subnet ID '${gone.Subnet.SubnetId}' does not exist"
