Feature: Routes as resources of their own
  An `aws_route` has no id in EC2. The provider finds it again by its destination, so it
  notices when that one route goes, and depends on spelling it as EC2 does.

  Rule: A route answers only for itself

  Background:
    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_internet_gateway" "main" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_route_table" "web" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_route" "partner" {
        route_table_id         = aws_route_table.web.id
        destination_cidr_block = "192.0.2.0/24"
        gateway_id             = aws_internet_gateway.main.id
      }
      """
    And I apply

  Scenario: A route deleted by hand is created again
    When someone removes from the routes of "aws_route_table.web":
      | destination  | target                    |
      | 192.0.2.0/24 | aws_internet_gateway.main |
    Then the plan is exactly:
      | address           | action |
      | aws_route.partner | create |

  @known-bug
  Scenario: A route added by hand beside an aws_route is removed
    Only `route` blocks answer for the whole table, as inline-routes.feature shows.

    Symptom: 0.0.0.0/0 via aws_internet_gateway.main

    When someone adds to the routes of "aws_route_table.web":
      | destination | target                    |
      | 0.0.0.0/0   | aws_internet_gateway.main |
    And I apply
    Then EC2 holds exactly these routes for "aws_route_table.web":
      | destination  | target                    |
      | 192.0.2.0/24 | aws_internet_gateway.main |

  Rule: An IPv6 destination comes back in its shortest form
    EC2 accepts `::0/0` and reports `::/0`. Before 2.59.0 the provider compared the text, so
    it created the route and then could not find it.

    https://github.com/hashicorp/terraform-provider-aws/issues/3422

  Background:
    Given the configuration:
      """hcl
      variable "destination" {}

      resource "aws_vpc" "main" {
        cidr_block                       = "10.0.0.0/16"
        assign_generated_ipv6_cidr_block = true
      }

      resource "aws_internet_gateway" "main" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_route" "internet" {
        route_table_id              = aws_vpc.main.main_route_table_id
        destination_ipv6_cidr_block = var.destination
        gateway_id                  = aws_internet_gateway.main.id
      }
      """

  @slow
  Scenario: A route to ::/0 settles
    Given the variable "destination" is "::/0"
    Then the configuration converges

  @slow @known-bug:<2.59.0
  Scenario: A route to ::0/0 is found after it is created
    Symptom: EC2 rewrites an IPv6 range

    Given the variable "destination" is "::0/0"
    Then the configuration converges
