Feature: Route tables and their associations
  Every table routes the VPC's own blocks locally, and those routes cannot be deleted. A
  subnet with no table of its own uses the main one without being listed there, so a search
  for a subnet's table can find nothing.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_route_table_routes_read_back_with_origin_and_state_beside_the_local_routes.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_route_table_local_route_and_main_association_immutable.py
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_associate_route_table_cross_vpc_rejected.py
  https://github.com/hashicorp/terraform-provider-aws/issues/38960
  https://github.com/hashicorp/terraform-provider-aws/issues/73
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "DescribeRouteTables" as "main" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    And I call "CreateRouteTable" as "table" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: A new table has a local route and no associations
    Then the response contains:
      """json
      {"RouteTable": {
        "Associations": [],
        "Routes": [{
          "DestinationCidrBlock": "10.0.0.0/16", "GatewayId": "local", "Origin": "CreateRouteTable", "State": "active"
        }]
      }}
      """

  Scenario: Each block of the VPC has a local route
    Given I call "AssociateVpcCidrBlock" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.1.0.0/16"}
      """
    And I call "AssociateVpcCidrBlock" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "AmazonProvidedIpv6CidrBlock": true}
      """
    And I call "DescribeVpcs" as "now" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    When I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${table.RouteTable.RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Routes": [
        {"GatewayId": "local", "DestinationCidrBlock": "10.0.0.0/16"},
        {"GatewayId": "local", "DestinationCidrBlock": "10.1.0.0/16"},
        {
          "GatewayId": "local",
          "DestinationIpv6CidrBlock": "${now.Vpcs[0].Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock}"
        }
      ]}]}
      """

  Scenario: The main table does not list the subnets that use it
    When I call "DescribeRouteTables" with:
      """json
      {"RouteTableIds": ["${main.RouteTables[0].RouteTableId}"]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"Associations": [{"Main": true, "SubnetId": null}]}]}
      """

  Scenario: Replacing the main association makes another table the main one
    When I call "ReplaceRouteTableAssociation" as "moved" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}",
        "AssociationId": "${main.RouteTables[0].Associations[0].RouteTableAssociationId}"
      }
      """
    And I call "DescribeRouteTables" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"RouteTables": [
        {"RouteTableId": "${main.RouteTables[0].RouteTableId}", "Associations": []},
        {"Associations": [{"Main": true, "RouteTableAssociationId": "${moved.NewAssociationId}"}]}
      ]}
      """

  Scenario: The main association cannot be removed
    When I call "DisassociateRouteTable" with:
      """json
      {"AssociationId": "${main.RouteTables[0].Associations[0].RouteTableAssociationId}"}
      """
    Then the call fails with "InvalidParameterValue" saying "cannot disassociate the main route table association rtbassoc-"

  Scenario: The local route cannot be deleted
    When I call "DeleteRoute" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationCidrBlock": "10.0.0.0/16"}
      """
    Then the call fails with "InvalidParameterValue" saying "cannot remove local route 10.0.0.0/16 in route table ${table.RouteTable.RouteTableId}"

  Scenario: A subnet has one table
    Given I call "AssociateRouteTable" with:
      """json
      {"RouteTableId": "${main.RouteTables[0].RouteTableId}", "SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    When I call "AssociateRouteTable" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    Then the call fails with "Resource.AlreadyAssociated" saying "the specified association for route table ${table.RouteTable.RouteTableId} conflicts with an existing association"
    When I call "DescribeRouteTables" with:
      """json
      {"Filters": [{"Name": "association.subnet-id", "Values": ["${subnet.Subnet.SubnetId}"]}]}
      """
    Then the response contains:
      """json
      {"RouteTables": [{"RouteTableId": "${main.RouteTables[0].RouteTableId}"}]}
      """

  Scenario: A table serves only its own VPC
    Given I call "CreateVpc" as "elsewhere" with:
      """json
      {"CidrBlock": "10.1.0.0/16"}
      """
    And I call "CreateRouteTable" as "foreign" with:
      """json
      {"VpcId": "${elsewhere.Vpc.VpcId}"}
      """
    When I call "AssociateRouteTable" with:
      """json
      {"RouteTableId": "${foreign.RouteTable.RouteTableId}", "SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    Then the call fails with "InvalidParameterValue" saying "route table ${foreign.RouteTable.RouteTableId} and subnet ${subnet.Subnet.SubnetId} belong to different networks"

  Scenario: A table with a subnet cannot be deleted
    Given I call "AssociateRouteTable" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}", "SubnetId": "${subnet.Subnet.SubnetId}"}
      """
    When I call "DeleteRouteTable" with:
      """json
      {"RouteTableId": "${table.RouteTable.RouteTableId}"}
      """
    Then the call fails with "DependencyViolation" saying "The routeTable '${table.RouteTable.RouteTableId}' has dependencies and cannot be deleted."
