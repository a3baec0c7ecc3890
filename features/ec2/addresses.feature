Feature: Elastic addresses and network interfaces
  Associating an address that is in use takes it from its holder, unless the caller forbids
  that. Releasing one that is in use is an error, except in the default VPC.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_op_contract_associate_address_already_associated_rejected.py
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_network_interface_filter
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_release_detached_vpc
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_network_interface_delete
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateInternetGateway" as "igw" with:
      """json
      {}
      """
    And I call "AttachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "AllocateAddress" as "address" with:
      """json
      {}
      """
    And I call "CreateNetworkInterface" as "first" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """

  Scenario: A new interface is pending, with one address and an empty description
    Then the response contains:
      """json
      {"NetworkInterface": {
        "Status": "pending", "SourceDestCheck": true, "Description": "", "PrivateIpAddresses": [{"Primary": true}]
      }}
      """

  Scenario Outline: An address moves when AllowReassociation is <allowed>
    Given I call "CreateNetworkInterface" as "second" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And I call "AssociateAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}", "NetworkInterfaceId": "${first.NetworkInterface.NetworkInterfaceId}"}
      """
    When I call "AssociateAddress" with:
      """json
      {
        "AllocationId": "${address.AllocationId}",
        "NetworkInterfaceId": "${second.NetworkInterface.NetworkInterfaceId}", "AllowReassociation": <allowed>
      }
      """
    And I call "DescribeAddresses" with:
      """json
      {"AllocationIds": ["${address.AllocationId}"]}
      """
    Then the response contains:
      """json
      {"Addresses": [{"NetworkInterfaceId": "${second.NetworkInterface.NetworkInterfaceId}"}]}
      """

    Examples:
      | allowed |
      | true    |
      | null    |

  Scenario: In the default VPC, releasing an address takes it from its holder
    Given I call "DescribeSubnets" as "defaults" with:
      """json
      {"Filters": [{"Name": "default-for-az", "Values": ["true"]}]}
      """
    And I call "CreateNetworkInterface" as "legacy" with:
      """json
      {"SubnetId": "${defaults.Subnets[0].SubnetId}"}
      """
    And I call "AssociateAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}", "NetworkInterfaceId": "${legacy.NetworkInterface.NetworkInterfaceId}"}
      """
    When I call "ReleaseAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}"}
      """
    And I call "DescribeNetworkInterfaces" with:
      """json
      {"NetworkInterfaceIds": ["${legacy.NetworkInterface.NetworkInterfaceId}"]}
      """
    Then the response contains:
      """json
      {"NetworkInterfaces": [{"Association": null}]}
      """

  Scenario: An address in use can be neither moved against orders nor released
    Given I call "CreateNetworkInterface" as "second" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And I call "AssociateAddress" as "held" with:
      """json
      {"AllocationId": "${address.AllocationId}", "NetworkInterfaceId": "${first.NetworkInterface.NetworkInterfaceId}"}
      """
    When I call "AssociateAddress" with:
      """json
      {
        "AllocationId": "${address.AllocationId}",
        "NetworkInterfaceId": "${second.NetworkInterface.NetworkInterfaceId}", "AllowReassociation": false
      }
      """
    Then the call fails with "Resource.AlreadyAssociated" saying "resource ${address.AllocationId} is already associated with associate-id ${held.AssociationId}"
    When I call "ReleaseAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}"}
      """
    Then the call fails with "InvalidIPAddress.InUse"
    When I call "DescribeAddresses" with:
      """json
      {"AllocationIds": ["${address.AllocationId}"]}
      """
    Then the response contains:
      """json
      {"Addresses": [{"NetworkInterfaceId": "${first.NetworkInterface.NetworkInterfaceId}"}]}
      """

  Scenario: A released address is unknown
    Given I call "ReleaseAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}"}
      """
    When I call "DescribeAddresses" with:
      """json
      {"AllocationIds": ["${address.AllocationId}"]}
      """
    Then the call fails with "InvalidAllocationID.NotFound" saying "The allocation ID '${address.AllocationId}' does not exist"

  Scenario: A deleted interface is unknown
    Given I call "DeleteNetworkInterface" with:
      """json
      {"NetworkInterfaceId": "${first.NetworkInterface.NetworkInterfaceId}"}
      """
    When I call "DescribeNetworkInterfaces" with:
      """json
      {"NetworkInterfaceIds": ["${first.NetworkInterface.NetworkInterfaceId}"]}
      """
    Then the call fails with "InvalidNetworkInterfaceID.NotFound" saying "The networkInterface ID '${first.NetworkInterface.NetworkInterfaceId}' does not exist"
