Feature: Removing inline routes, and noticing drift in them
  A table's `route` blocks stand for all its routes but the local ones. Delete the last block,
  though, and the provider takes the routes to be managed somewhere else: the plan is empty,
  and a subnet that was meant to become private keeps its way to the internet.

  `route = []` says that there are none.

  https://github.com/hashicorp/terraform-provider-aws/issues/28755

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

        route {
          cidr_block = "0.0.0.0/0"
          gateway_id = aws_internet_gateway.main.id
        }
      }
      """
    And I apply

  Scenario: Inline routes changed by hand are put back
    When someone removes from the routes of "aws_route_table.web":
      | destination | target                    |
      | 0.0.0.0/0   | aws_internet_gateway.main |
    And someone adds to the routes of "aws_route_table.web":
      | destination   | target                    |
      | 192.0.2.77/24 | aws_internet_gateway.main |
    Then EC2 holds exactly these routes for "aws_route_table.web":
      | destination  | target                    |
      | 192.0.2.0/24 | aws_internet_gateway.main |
    And the plan is exactly:
      | address             | action |
      | aws_route_table.web | update |
    When I apply
    Then EC2 holds exactly these routes for "aws_route_table.web":
      | destination | target                    |
      | 0.0.0.0/0   | aws_internet_gateway.main |
    And the plan is empty

  @founding @known-bug
  Scenario: Removing the last route block removes the route
    Symptom: 0.0.0.0/0 via aws_internet_gateway.main

    When the configuration becomes:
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
      """
    And I apply
    Then EC2 holds no routes for "aws_route_table.web"

  @founding
  Scenario: An empty route list removes the route
    When the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_internet_gateway" "main" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_route_table" "web" {
        vpc_id = aws_vpc.main.id
        route  = []
      }
      """
    And I apply
    Then EC2 holds no routes for "aws_route_table.web"
    And the plan is empty
