Feature: Modules as their authors write them
  A root module needs no change to run here. Its provider blocks mean what they say, against
  emulated accounts and regions, and its backend is set aside so that the real state is never
  touched. docs/isolation.md has the details.

  Scenario: A provider block with a region and a profile
    Given the configuration:
      """hcl
      provider "aws" {
        region  = "eu-west-1"
        profile = "production"
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then the configuration converges
    When the region is "eu-west-1"
    And I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${aws_vpc.main.id}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"CidrBlock": "10.0.0.0/16"}]}
      """

  Scenario: An assumed role leads to the role's account
    Given the configuration:
      """hcl
      provider "aws" {
        region              = "us-east-1"
        allowed_account_ids = ["444455556666"]

        assume_role {
          role_arn     = "arn:aws:iam::444455556666:role/deploy"
          session_name = "release"
        }
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then the configuration converges
    And the state has "aws_vpc.main.owner_id" set to "444455556666"

  Scenario: allowed_account_ids stops a role in the wrong account
    Given the configuration:
      """hcl
      provider "aws" {
        region              = "us-east-1"
        allowed_account_ids = ["444455556666"]

        assume_role {
          role_arn = "arn:aws:iam::777788889999:role/deploy"
        }
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then applying fails with "not allowed: 777788889999"
    And EC2 has received exactly 0 calls to "CreateVpc"

  @needs:>=3.38.0
  Scenario: Default tags reach EC2 beside a resource's own
    Given the configuration:
      """hcl
      provider "aws" {
        region = "us-east-1"

        default_tags {
          tags = { Team = "platform" }
        }
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
        tags       = { Name = "main" }
      }
      """
    When I apply
    And I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${aws_vpc.main.id}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"Tags": [{"Key": "Team", "Value": "platform"}, {"Key": "Name", "Value": "main"}]}]}
      """
    And the plan is empty

  Scenario: An aliased provider accepts a peering in another region
    Given the configuration:
      """hcl
      provider "aws" {
        region = "us-east-1"
      }

      provider "aws" {
        alias  = "europe"
        region = "eu-west-1"
      }

      resource "aws_vpc" "america" {
        cidr_block = "10.1.0.0/16"
      }

      resource "aws_vpc" "europe" {
        provider   = aws.europe
        cidr_block = "10.2.0.0/16"
      }

      resource "aws_vpc_peering_connection" "link" {
        vpc_id      = aws_vpc.america.id
        peer_vpc_id = aws_vpc.europe.id
        peer_region = "eu-west-1"
      }

      resource "aws_vpc_peering_connection_accepter" "link" {
        provider                  = aws.europe
        vpc_peering_connection_id = aws_vpc_peering_connection.link.id
        auto_accept               = true
      }
      """
    Then the configuration converges
    And the state has "aws_vpc_peering_connection_accepter.link.accept_status" set to "active"
    When I destroy
    Then EC2 is as it was before the first apply

  Scenario: An S3 backend is never contacted
    Given the configuration:
      """hcl
      terraform {
        backend "s3" {
          bucket = "example-terraform-state"
          key    = "network.tfstate"
          region = "us-east-1"
        }
      }

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then the configuration converges

  Scenario: A local child module, called three times
    Given the module "../../scenarios/peered-vpcs"
    And the variable "peered" is []
    Then the configuration converges
    And the state has "module.staging.aws_subnet.this.cidr_block" set to "10.41.0.0/24"

  Scenario: Data sources find the default VPC and what is in it
    Given the configuration:
      """hcl
      data "aws_vpc" "default" {
        default = true
      }

      data "aws_subnet" "first" {
        vpc_id            = data.aws_vpc.default.id
        availability_zone = "us-east-1a"
      }

      data "aws_prefix_list" "s3" {
        name = "com.amazonaws.us-east-1.s3"
      }

      resource "aws_security_group" "worker" {
        vpc_id = data.aws_subnet.first.vpc_id

        egress {
          protocol        = "tcp"
          from_port       = 443
          to_port         = 443
          cidr_blocks     = [data.aws_vpc.default.cidr_block]
          prefix_list_ids = [data.aws_prefix_list.s3.id]
        }
      }
      """
    When I apply
    Then EC2 holds exactly this egress for "aws_security_group.worker":
      | protocol | from | to  | source        |
      | tcp      | 443  | 443 | 172.31.0.0/16 |
      | tcp      | 443  | 443 | pl-63a5400a   |
    And the plan is empty

  Scenario: A name from the random provider
    Given the configuration:
      """hcl
      resource "random_pet" "name" {}

      resource "aws_security_group" "web" {
        name = random_pet.name.id
      }
      """
    Then the configuration converges
    And the state has "aws_security_group.web.name" set to "${random_pet.name.id}"
