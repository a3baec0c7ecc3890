Feature: Creating and deleting VPCs
  A VPC arrives with a group, a route table and an ACL, which leave with it. Anything else
  inside it stops its deletion, and the error does not say what.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/vpc-cidr-blocks.md
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/vpc-dns.md
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """

  Scenario: A new VPC is pending, and available when next read
    Then the response contains:
      """json
      {"Vpc": {"State": "pending", "CidrBlockAssociationSet": [{"CidrBlockState": {"State": "associated"}}]}}
      """
    When I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"State": "available"}]}
      """

  @masking
  Scenario: A VPC's host bits are cleared
    When I call "CreateVpc" with:
      """json
      {"CidrBlock": "10.237.19.7/20"}
      """
    Then the response contains:
      """json
      {"Vpc": {"CidrBlock": "10.237.16.0/20"}}
      """

  Scenario: Two VPCs may use the same block
    When I call "CreateVpc" as "twin" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "DescribeVpcs" with:
      """json
      {"Filters": [{"Name": "cidr", "Values": ["10.0.0.0/16"]}]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"VpcId": "${vpc.Vpc.VpcId}"}, {"VpcId": "${twin.Vpc.VpcId}"}]}
      """

  Scenario: DNS resolution starts on, and hostnames off
    When I call "DescribeVpcAttribute" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "Attribute": "enableDnsSupport"}
      """
    Then the response contains:
      """json
      {"EnableDnsSupport": {"Value": true}}
      """
    When I call "DescribeVpcAttribute" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "Attribute": "enableDnsHostnames"}
      """
    Then the response contains:
      """json
      {"EnableDnsHostnames": {"Value": false}}
      """

  Scenario: The default VPC has hostnames on
    Given I call "DescribeVpcs" as "default" with:
      """json
      {"Filters": [{"Name": "is-default", "Values": ["true"]}]}
      """
    When I call "DescribeVpcAttribute" with:
      """json
      {"VpcId": "${default.Vpcs[0].VpcId}", "Attribute": "enableDnsHostnames"}
      """
    Then the response contains:
      """json
      {"EnableDnsHostnames": {"Value": true}}
      """

  Scenario: The main table and the default ACL go with the VPC
    When I call "DeleteVpc" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DescribeRouteTables" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"RouteTables": []}
      """
    When I call "DescribeNetworkAcls" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"NetworkAcls": []}
      """

  Scenario Outline: <block> is too <size> for a VPC
    When I call "CreateVpc" with:
      """json
      {"CidrBlock": "<block>"}
      """
    Then the call fails with "InvalidVpc.Range"

    Examples:
      | block       | size  |
      | 10.0.0.0/15 | large |
      | 10.0.0.0/29 | small |

  Scenario Outline: What <action> makes holds the VPC
    Given I call "<action>" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"<more>}
      """
    When I call "DeleteVpc" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "DependencyViolation" saying "The vpc '${vpc.Vpc.VpcId}' has dependencies and cannot be deleted."
    When I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "default"}, "..."]}
      """

    Examples:
      | action              | more                                       |
      | CreateRouteTable    |                                            |
      | CreateNetworkAcl    |                                            |
      | CreateSubnet        | , "CidrBlock": "10.0.1.0/24"               |
      | CreateSecurityGroup | , "GroupName": "web", "Description": "web" |

  Scenario: An attached internet gateway holds the VPC
    Given I call "CreateInternetGateway" as "igw" with:
      """json
      {}
      """
    And I call "AttachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    When I call "DeleteVpc" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "DependencyViolation" saying "The vpc '${vpc.Vpc.VpcId}' has dependencies and cannot be deleted."
