@founding
Feature: Removing inline rules
  The provider cannot tell a resource with no `ingress` block from one whose rules are
  managed somewhere else, so it reads "no blocks" as "leave them as they are". Delete the
  last block, or let a `dynamic` block yield none, and the plan is empty while the rule
  stays open in EC2.

  The way round it is to say so: `ingress = []`.

  https://github.com/hashicorp/terraform-provider-aws/issues/20046

  Background:
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply

  @known-bug
  Scenario: Removing the last ingress block closes the port
    Symptom: tcp 443 from 0.0.0.0/0

    When the configuration becomes:
      """hcl
      resource "aws_security_group" "web" {}
      """
    And I apply
    Then EC2 holds no ingress for "aws_security_group.web"

  Scenario: An empty ingress list closes the port
    When the configuration becomes:
      """hcl
      resource "aws_security_group" "web" {
        ingress = []
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_security_group.web"
    And the plan is empty
