Feature: Naming a security group across a peering
  A rule may name a group in another VPC only while the two VPCs are peered. Nothing in the
  rule refers to the peering, so Terraform does not know to wait for it: add `depends_on`.

  https://docs.aws.amazon.com/vpc/latest/peering/vpc-peering-security-groups.html

  Background:
    Given the configuration:
      """hcl
      variable "accepted" {}

      resource "aws_vpc" "side" {
        for_each   = { app = "10.1.0.0/16", data = "10.2.0.0/16" }
        cidr_block = each.value
      }

      resource "aws_vpc_peering_connection" "link" {
        vpc_id      = aws_vpc.side["app"].id
        peer_vpc_id = aws_vpc.side["data"].id
        auto_accept = var.accepted
      }

      resource "aws_security_group" "app" {
        vpc_id = aws_vpc.side["app"].id
      }

      resource "aws_security_group" "database" {
        vpc_id     = aws_vpc.side["data"].id
        depends_on = [aws_vpc_peering_connection.link]

        ingress {
          protocol        = "tcp"
          from_port       = 5432
          to_port         = 5432
          security_groups = [aws_security_group.app.id]
        }
      }
      """

  Scenario: A group in a peered VPC is a source like any other
    Given the variable "accepted" is true
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.database":
      | protocol | from | to   | source                 |
      | tcp      | 5432 | 5432 | aws_security_group.app |
    And the plan is empty
    And importing "aws_vpc_peering_connection.link" loses nothing

  Scenario: A peering that is not yet accepted is not enough
    Given the variable "accepted" is false
    Then applying fails with "belong to different networks"
