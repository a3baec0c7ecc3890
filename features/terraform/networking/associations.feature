Feature: Moving things between their owners
  Most of a network is associations: a subnet with its route table and its ACL, an address
  with its interface, an endpoint with its tables. EC2 moves each kind in its own way, and some
  come back under a new id. A move must leave nothing at the old place, and survive an import.

  Scenario: A subnet moves to another route table and ACL
    Given the configuration:
      """hcl
      variable "tier" {
        default = "public"
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_subnet" "app" {
        vpc_id     = aws_vpc.main.id
        cidr_block = "10.0.0.0/24"
      }

      resource "aws_route_table" "tier" {
        for_each = toset(["public", "private"])
        vpc_id   = aws_vpc.main.id
      }

      resource "aws_route_table_association" "app" {
        subnet_id      = aws_subnet.app.id
        route_table_id = aws_route_table.tier[var.tier].id
      }

      resource "aws_network_acl" "private" {
        vpc_id     = aws_vpc.main.id
        subnet_ids = var.tier == "private" ? [aws_subnet.app.id] : []
      }
      """
    And I apply
    When the variable "tier" is "private"
    Then EC2 matches a fresh apply
    And importing "aws_subnet.app" loses nothing
    When I destroy
    Then EC2 is as it was before the first apply

  Scenario: An Elastic IP moves to another interface
    Given the configuration:
      """hcl
      variable "active" {
        default = 0
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_internet_gateway" "main" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_subnet" "public" {
        vpc_id     = aws_internet_gateway.main.vpc_id
        cidr_block = "10.0.0.0/24"
      }

      resource "aws_network_interface" "router" {
        count             = 2
        subnet_id         = aws_subnet.public.id
        private_ips       = ["10.0.0.1${count.index}"]
        source_dest_check = false
      }

      resource "aws_eip" "router" {
        network_interface = aws_network_interface.router[var.active].id
      }
      """
    And I apply
    When the variable "active" is 1
    Then the configuration converges
    And the state has "aws_eip.router.private_ip" set to "10.0.0.11"
    And importing "aws_eip.router" loses nothing

  @slow
  Scenario: A gateway endpoint takes its route with it to another table
    EC2 writes the route itself, and `route = []` does not count it as drift.

    Given the configuration:
      """hcl
      variable "table" {
        default = 0
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_route_table" "private" {
        count  = 2
        vpc_id = aws_vpc.main.id
        route  = []
      }

      resource "aws_vpc_endpoint" "s3" {
        vpc_id          = aws_vpc.main.id
        service_name    = "com.amazonaws.us-east-1.s3"
        route_table_ids = [aws_route_table.private[var.table].id]
      }
      """
    And I apply
    When the variable "table" is 1
    And I apply
    Then EC2 holds no routes for "aws_route_table.private[0]"
    And EC2 holds exactly these routes for "aws_route_table.private[1]":
      | destination | target              |
      | pl-63a5400a | aws_vpc_endpoint.s3 |
    And the plan is empty
