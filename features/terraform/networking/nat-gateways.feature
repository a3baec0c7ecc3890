@slow
Feature: Routing through a NAT gateway
  EC2 accepts a NAT gateway's id where it expects an internet gateway's, and the route works.
  It reports the target as a NAT gateway all the same, so a route that was written with
  `gateway_id` differs from the configuration on every plan.

  https://github.com/hashicorp/terraform-provider-aws/issues/19373

  Background:
    Given the configuration:
      """hcl
      variable "argument" {}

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

      resource "aws_eip" "nat" {}

      resource "aws_nat_gateway" "main" {
        subnet_id     = aws_subnet.public.id
        allocation_id = aws_eip.nat.id
      }

      resource "aws_route_table" "private" {
        vpc_id = aws_vpc.main.id

        route {
          cidr_block     = "0.0.0.0/0"
          gateway_id     = var.argument == "gateway_id" ? aws_nat_gateway.main.id : null
          nat_gateway_id = var.argument == "nat_gateway_id" ? aws_nat_gateway.main.id : null
        }
      }
      """

  Scenario: A NAT gateway given as nat_gateway_id settles
    Given the variable "argument" is "nat_gateway_id"
    When I apply
    Then EC2 holds exactly these routes for "aws_route_table.private":
      | destination | target               |
      | 0.0.0.0/0   | aws_nat_gateway.main |
    And the plan is empty
    When I destroy
    Then EC2 is as it was before the first apply

  @known-bug
  Scenario: A NAT gateway given as gateway_id settles
    Symptom: reports it as NatGatewayId

    Given the variable "argument" is "gateway_id"
    When I apply
    Then EC2 holds exactly these routes for "aws_route_table.private":
      | destination | target               |
      | 0.0.0.0/0   | aws_nat_gateway.main |
    And the configuration converges
