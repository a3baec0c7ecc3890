Feature: Route targets
  A target can come back in another field than the one it was sent in. A NAT gateway is
  accepted as `gateway_id` and reported as `nat_gateway_id`, and the plan never empties. A
  route outlives its target, as a black hole.

  https://github.com/hashicorp/terraform/issues/8035
  https://github.com/hashicorp/terraform-provider-aws/issues/19373
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_cross_az_nat_gateway_route_filter
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_peer_miss_route_filter
  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
  https://github.com/hashicorp/terraform-provider-aws/blob/0128541e0711766f28540143a9d73738aced60aa/internal/service/ec2/vpc_route.go

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateRouteTable" as "table" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: A NAT gateway sent as GatewayId comes back as NatGatewayId
    Given I call "CreateNatGateway" as "nat" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}", "ConnectivityType": "private"}
      """
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0",
        "GatewayId": "${nat.NatGateway.NatGatewayId}"
      }
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {"NatGatewayId": "${nat.NatGateway.NatGatewayId}", "GatewayId": null},
        {"GatewayId": "local"}
      ]}]}
      """

  Scenario: A gateway endpoint adds a route of its own, as a GatewayId
    When I call "CreateVpcEndpoint" as "s3" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "ServiceName": "com.amazonaws.us-east-1.s3", "RouteTableIds": [
        "${table.RouteTable.RouteTableId}"
      ]}
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {
          "DestinationPrefixListId": "pl-63a5400a", "GatewayId": "${s3.VpcEndpoint.VpcEndpointId}",
          "Origin": "CreateRoute"
        },
        {"GatewayId": "local"}
      ]}]}
      """

  Scenario: A route to a detached gateway becomes a black hole
    Given I call "CreateInternetGateway" as "igw" with:
      """json
      {}
      """
    And I call "AttachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                                   |
      | 0.0.0.0/0   | ${igw.InternetGateway.InternetGatewayId} |
    When I call "DetachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {"GatewayId": "${igw.InternetGateway.InternetGatewayId}", "State": "blackhole"},
        {"GatewayId": "local"}
      ]}]}
      """

  Scenario: So does a route to a deleted NAT gateway
    Given I call "CreateNatGateway" as "nat" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}", "ConnectivityType": "private"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                         |
      | 0.0.0.0/0   | ${nat.NatGateway.NatGatewayId} |
    When I call "DeleteNatGateway" with:
      """json
      {"NatGatewayId": "${nat.NatGateway.NatGatewayId}"}
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {"NatGatewayId": "${nat.NatGateway.NatGatewayId}", "State": "blackhole"},
        {"GatewayId": "local"}
      ]}]}
      """

  Scenario: The local route can be pointed elsewhere and back
    Given I call "CreateNetworkInterface" as "appliance" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    When I call "ReplaceRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "10.0.0.0/16",
        "NetworkInterfaceId": "${appliance.NetworkInterface.NetworkInterfaceId}"
      }
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [{
        "NetworkInterfaceId": "${appliance.NetworkInterface.NetworkInterfaceId}", "GatewayId": null
      }]}]}
      """
    When I call "ReplaceRoute" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "10.0.0.0/16", "LocalTarget": true}
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [{"NetworkInterfaceId": null, "GatewayId": "local"}]}]}
      """

  Scenario: A local route cannot be created
    When I call "CreateRoute" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "10.0.0.0/16", "GatewayId": "local"}
      """
    Then the call fails with "InvalidGatewayID.NotFound" saying "The gateway ID 'local' does not exist"

  Scenario: A route needs a target
    When I call "CreateRoute" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0"}
      """
    Then the call fails with "MissingParameter" saying "The request must contain exactly one of gatewayId, localGatewayId, carrierGatewayId, natGatewayId"
    And EC2 holds no routes for "${table.RouteTable.RouteTableId}"

  Scenario: Another VPC's gateway is refused, before the destination is found to be taken
    Given I call "CreateNetworkInterface" as "appliance" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 0.0.0.0/0   | ${appliance.NetworkInterface.NetworkInterfaceId} |
    And I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    And I call "CreateInternetGateway" as "igw" with:
      """json
      {}
      """
    And I call "AttachInternetGateway" with:
      """json
      {"InternetGatewayId": "${igw.InternetGateway.InternetGatewayId}", "VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then the call fails with "InvalidParameterValue" saying "route table ${table.RouteTable.RouteTableId} and network gateway ${igw.InternetGateway.InternetGatewayId} belong to different networks"
    And EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 0.0.0.0/0   | ${appliance.NetworkInterface.NetworkInterfaceId} |
