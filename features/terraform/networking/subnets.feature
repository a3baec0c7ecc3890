Feature: IPv6 on a subnet
  A subnet's IPv6 block is not one of its attributes but an association, which stays until
  someone ends it.

  Rule: Leaving the block out should remove it
    Where the provider lets EC2 fill in `ipv6_cidr_block`, leaving it out means "keep what is
    there". That was fixed in 3.3.0, and came back with IPAM pools for subnets in 6.29.0.

    https://github.com/hashicorp/terraform-provider-aws/issues/10815
    https://github.com/hashicorp/terraform-provider-aws/pull/44705

  Background:
    Given the configuration:
      """hcl
      variable "ipv6" {
        default = true
      }

      resource "aws_vpc" "main" {
        cidr_block                       = "10.0.0.0/16"
        assign_generated_ipv6_cidr_block = true
      }

      resource "aws_subnet" "app" {
        vpc_id          = aws_vpc.main.id
        cidr_block      = "10.0.0.0/24"
        ipv6_cidr_block = var.ipv6 ? cidrsubnet(aws_vpc.main.ipv6_cidr_block, 8, 0) : null
      }
      """
    And I apply

  @slow @known-bug:<3.3.0 @known-bug:>=6.29.0
  Scenario: Removing ipv6_cidr_block takes the block off the subnet
    Symptom: reads a subnet with no ipv6_cidr_block as "keep what is there"

    When the variable "ipv6" is false
    Then EC2 matches a fresh apply

  @slow
  Scenario: Replacing the subnet takes the block off it
    When I destroy "aws_subnet.app"
    And the variable "ipv6" is false
    Then the configuration converges
    And the state has "aws_subnet.app.ipv6_cidr_block" set to ""

  Rule: Some settings need the block

  @needs:>=3.71.0
  Scenario: DNS64 is refused on a subnet with no IPv6 block
    The plan cannot tell, so a module that turns DNS64 on by default fails half way through.

    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/930

    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_subnet" "app" {
        vpc_id       = aws_vpc.main.id
        cidr_block   = "10.0.0.0/24"
        enable_dns64 = true
      }
      """
    Then applying fails with "Cannot set enable-dns64 to true"
