Feature: The default group of a VPC
  Every VPC comes with a group named `default`, which cannot be deleted. It admits its own
  members and lets everything out. `aws_default_security_group` adopts it, removes those rules
  and writes yours.

  The group outlives the resource. Destroying the resource only makes Terraform forget it, so
  the rules last written stay in force. Empty them first.

  https://registry.terraform.io/providers/hashicorp/aws/latest/docs/resources/default_security_group
  https://github.com/hashicorp/terraform-provider-aws/issues/20046

  Background:
    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_default_security_group" "main" {
        vpc_id = aws_vpc.main.id

        ingress {
          protocol    = "tcp"
          from_port   = 22
          to_port     = 22
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply

  Scenario: Adopting the group replaces its rules
    Then EC2 holds exactly this ingress for "aws_default_security_group.main":
      | protocol | from | to | source    |
      | tcp      | 22   | 22 | 0.0.0.0/0 |
    And EC2 holds no egress for "aws_default_security_group.main"
    And the plan is empty

  @founding @known-bug:>=3.2.0
  Scenario: Removing the last block closes its port
    Symptom: unexpected: tcp 22 from 0.0.0.0/0
    Symptom: ingress = []

    When the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_default_security_group" "main" {
        vpc_id = aws_vpc.main.id
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_default_security_group.main"

  @known-bug
  Scenario: Dropping the resource takes its rules away
    Symptom: left behind in EC2, and absent after a fresh apply: tcp 22 from 0.0.0.0/0
    Symptom: only removes it from the state

    When the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then EC2 matches a fresh apply

  @founding
  Scenario: An empty list closes the port, and then the resource can go
    When the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_default_security_group" "main" {
        vpc_id  = aws_vpc.main.id
        ingress = []
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_default_security_group.main"
    And the plan is empty
    When I destroy "aws_default_security_group.main"
    Then EC2 holds no ingress for "${aws_vpc.main.default_security_group_id}"
