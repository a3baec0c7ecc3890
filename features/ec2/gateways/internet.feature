Feature: Internet gateways
  An attached gateway's state is `available`, though the API's own list of states has
  `attached`, so a wait or a filter for that never ends. A gateway stays attached while
  anything in the VPC has a public address, which fixes the order of a destroy.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_internet_gateway_delete_with_dependencies
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_query_manager_get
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

  Scenario: An attachment is available, never attached
    When I call "DescribeInternetGateways" with:
      """json
      {"InternetGatewayIds": ["${igw.InternetGateway.InternetGatewayId}"]}
      """
    Then the response contains:
      """json
      {"InternetGateways": [{"Attachments": [{"VpcId": "${vpc.Vpc.VpcId}", "State": "available"}]}]}
      """
    When I call "DescribeInternetGateways" with:
      """json
      {"Filters": [{"Name": "attachment.state", "Values": ["attached"]}]}
      """
    Then the response contains:
      """json
      {"InternetGateways": []}
      """

  Scenario: A gateway belongs to one VPC
    Given I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    When I call "AttachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    Then the call fails with "Resource.AlreadyAssociated"
    When I call "DetachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    Then the call fails with "Gateway.NotAttached" saying "resource ${igw.InternetGateway.InternetGatewayId} is not attached to network ${elsewhere.Vpc.VpcId}"
    When I call "DescribeInternetGateways" with:
      """json
      {"InternetGatewayIds": ["${igw.InternetGateway.InternetGatewayId}"]}
      """
    Then the response contains:
      """json
      {"InternetGateways": [{"Attachments": [{"VpcId": "${vpc.Vpc.VpcId}"}]}]}
      """

  Scenario: A public address holds the gateway to its VPC
    Given I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateNetworkInterface" as "eni" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And I call "AllocateAddress" as "address" with:
      """json
      {}
      """
    And I call "AssociateAddress" with:
      """json
      {"AllocationId": "${address.AllocationId}", "NetworkInterfaceId": "${eni.NetworkInterface.NetworkInterfaceId}"}
      """
    When I call "DetachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    Then the call fails with "DependencyViolation" saying "Network ${vpc.Vpc.VpcId} has some mapped public address(es)."

  Scenario: An attached gateway cannot be deleted
    When I call "DeleteInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}"}
      """
    Then the call fails with "DependencyViolation" saying "The internetGateway '${igw.InternetGateway.InternetGatewayId}' has dependencies and cannot be deleted."

  Scenario: A deleted gateway is unknown
    Given I call "DetachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DeleteInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}"}
      """
    When I call "DescribeInternetGateways" with:
      """json
      {"InternetGatewayIds": ["${igw.InternetGateway.InternetGatewayId}"]}
      """
    Then the call fails with "InvalidInternetGatewayID.NotFound" saying "The internetGateway ID '${igw.InternetGateway.InternetGatewayId}' does not exist"
