Feature: What counts against a table's quota
  Routes are counted for each address family. As in a security group, a prefix list counts
  as the most that it could hold.

  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/working-with-managed-prefix-lists.md

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.6.0.0/16", "AmazonProvidedIpv6CidrBlock": true}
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
    And the quota "routes-per-route-table" is 5

  Scenario: IPv4 and IPv6 are counted apart
    Given I call "CreateManagedPrefixList" as "list" with:
      """json
      {"PrefixListName": "offices", "AddressFamily": "IPv4", "MaxEntries": 3}
      """
    And I call "CreateManagedPrefixList" as "six" with:
      """json
      {"PrefixListName": "offices", "AddressFamily": "IPv6", "MaxEntries": 3}
      """
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}",
        "DestinationPrefixListId": "${list.PrefixList.PrefixListId}",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    And I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}", "DestinationPrefixListId": "${six.PrefixList.PrefixListId}",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then EC2 holds exactly these routes for "${table.RouteTable.RouteTableId}":
      | destination                     | target                                   |
      | ${list.PrefixList.PrefixListId} | ${igw.InternetGateway.InternetGatewayId} |
      | ${six.PrefixList.PrefixListId}  | ${igw.InternetGateway.InternetGatewayId} |

  Scenario: An empty prefix list can overflow a table
    Given I call "CreateManagedPrefixList" as "list" with:
      """json
      {"PrefixListName": "offices", "AddressFamily": "IPv4", "MaxEntries": 6}
      """
    When I call "CreateRoute" with:
      """json
      {
        "RouteTableId": "${table.RouteTable.RouteTableId}",
        "DestinationPrefixListId": "${list.PrefixList.PrefixListId}",
        "GatewayId": "${igw.InternetGateway.InternetGatewayId}"
      }
      """
    Then the call fails with "RouteLimitExceeded"
    And EC2 holds no routes for "${table.RouteTable.RouteTableId}"
