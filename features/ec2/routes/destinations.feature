Feature: Route destinations
  A table holds one route for each destination, after masking. Creating the same route again
  succeeds, so two owners of one route do not find out until one of them deletes it.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
  https://github.com/hashicorp/terraform-provider-aws/issues/23866
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_route_table_routes_read_back_with_origin_and_state_beside_the_local_routes.py
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/VPC_Route_Tables.md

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
    And I call "CreateRouteTable" as "table" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: An added route says where it came from
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    And I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {"DestinationCidrBlock": "0.0.0.0/0", "Origin": "CreateRoute", "State": "active"},
        {"GatewayId": "local"}
      ]}]}
      """

  @masking
  Scenario: A destination's host bits are cleared
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "198.51.100.19/24",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination     | target                                   |
      | 198.51.100.0/24 | ${igw.InternetGateway.InternetGatewayId} |

  Scenario Outline: Creating the same route again as <destination> succeeds
    Given someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination     | target                                   |
      | 198.51.100.0/24 | ${igw.InternetGateway.InternetGatewayId} |
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "<destination>",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination     | target                                   |
      | 198.51.100.0/24 | ${igw.InternetGateway.InternetGatewayId} |

    Examples:
      | destination      |
      | 198.51.100.0/24  |
      | 198.51.100.19/24 |

  Scenario: A destination has one target
    Given I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateNetworkInterface" as "appliance" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 0.0.0.0/0   | ${appliance.NetworkInterface.NetworkInterfaceId} |
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then the call fails with "RouteAlreadyExists" saying "The route identified by 0.0.0.0/0 already exists."
    And EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 0.0.0.0/0   | ${appliance.NetworkInterface.NetworkInterfaceId} |

  Scenario: An egress-only gateway cannot take ::/0 from an internet gateway
    Given I call "AssociateVpcCidrBlock" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "AmazonProvidedIpv6CidrBlock": true}
      """
    And I call "CreateEgressOnlyInternetGateway" as "outbound" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                                   |
      | ::/0        | ${igw.InternetGateway.InternetGatewayId} |
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationIpv6CidrBlock": "::/0",
        "EgressOnlyInternetGatewayId": "${outbound.EgressOnlyInternetGateway.EgressOnlyInternetGatewayId}"
      }
      """
    Then the call fails with "OperationNotPermitted" saying "There are existing ipv6 routes with next hop as internet Gateway."
    And EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination | target                                   |
      | ::/0        | ${igw.InternetGateway.InternetGatewayId} |

  Scenario Outline: <action> takes exactly one destination
    When I call "<action>" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}"}
      """
    Then the call fails with "MissingParameter" saying "exactly one of: destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId"
    When I call "<action>" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0",
        "DestinationIpv6CidrBlock": "::/0"
      }
      """
    Then the call fails with "InvalidParameterCombination" saying "exactly one of: destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId"

    Examples:
      | action       |
      | CreateRoute  |
      | ReplaceRoute |
      | DeleteRoute  |

  Scenario Outline: <destination> cannot be routed to an internet gateway
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "<destination>",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then the call fails with "InvalidParameterValue" saying "<message>"
    And EC2 holds no routes for "${table.RouteTable.RouteTableId}"

    Examples:
      | destination | message                                                                                                 |
      | everywhere  | Value (everywhere) for parameter destinationCidrBlock is invalid. This is not a valid CIDR block.       |
      | 10.0.1.0/24 | The destination CIDR block 10.0.1.0/24 is equal to or more specific than one of this VPC's CIDR blocks. |

  Scenario: Inside the VPC, only a whole subnet can be routed
    Given I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateNetworkInterface" as "appliance" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    And someone adds to the routes of "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 10.0.1.0/24 | ${appliance.NetworkInterface.NetworkInterfaceId} |
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "10.0.1.0/25",
        "NetworkInterfaceId": "${appliance.NetworkInterface.NetworkInterfaceId}"
      }
      """
    Then the call fails with "InvalidParameterValue" saying "Route destination doesn't match any subnet CIDR blocks."
    And EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination | target                                           |
      | 10.0.1.0/24 | ${appliance.NetworkInterface.NetworkInterfaceId} |

  Scenario: A missing route cannot be deleted
    When I call "DeleteRoute" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "0.0.0.0/0"}
      """
    Then the call fails with "InvalidRoute.NotFound"
