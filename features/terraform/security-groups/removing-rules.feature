@founding
Feature: Removing inline rules
  The provider cannot tell a group with no `ingress` block from one whose rules are managed
  somewhere else, so it reads "no blocks" as "leave them as they are". Delete the last block,
  or let a `dynamic` block yield none, and the plan is empty while the port stays open.

  The way round it is to say so: `ingress = []`. Release 5.8.0 is sometimes named as the fix,
  but it changed only the documentation.

  https://github.com/hashicorp/terraform-provider-aws/issues/20046
  https://github.com/hashicorp/terraform-provider-aws/issues/44374

  Scenario: Removing one of two blocks closes its port
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 80
          to_port     = 80
          cidr_blocks = ["0.0.0.0/0"]
        }

        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply
    When the configuration becomes:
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
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source    |
      | tcp      | 443  | 443 | 0.0.0.0/0 |
    And EC2 matches a fresh apply

  @known-bug
  Scenario Outline: Removing the last <direction> block closes its port
    Symptom: unexpected: tcp 443
    Symptom: <direction> = []

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        <direction> {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply
    When the configuration becomes:
      """hcl
      resource "aws_security_group" "web" {}
      """
    And I apply
    Then EC2 holds no <direction> for "aws_security_group.web"

    Examples:
      | direction |
      | ingress   |
      | egress    |

  Scenario: Empty lists close the ports
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }

        egress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply
    When the configuration becomes:
      """hcl
      resource "aws_security_group" "web" {
        ingress = []
        egress  = []
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_security_group.web"
    And EC2 holds no egress for "aws_security_group.web"
    And the plan is empty

  @known-bug
  Scenario: Turning dynamic blocks on and off again leaves nothing behind
    Symptom: left behind in EC2, and absent after a fresh apply: tcp 443 from 0.0.0.0/0
    Symptom: left behind in EC2, and absent after a fresh apply: tcp 443 to 0.0.0.0/0

    Given the configuration:
      """hcl
      variable "open" {
        default = false
      }

      resource "aws_security_group" "web" {
        dynamic "ingress" {
          for_each = var.open ? [443] : []
          content {
            protocol    = "tcp"
            from_port   = ingress.value
            to_port     = ingress.value
            cidr_blocks = ["0.0.0.0/0"]
          }
        }

        dynamic "egress" {
          for_each = var.open ? [443] : []
          content {
            protocol    = "tcp"
            from_port   = egress.value
            to_port     = egress.value
            cidr_blocks = ["0.0.0.0/0"]
          }
        }
      }
      """
    And I apply
    And the variable "open" is true
    And I apply
    When the variable "open" is false
    Then EC2 matches a fresh apply

  Scenario: A conditional list can be turned on and off again
    Written as an attribute, a rule must name every argument.

    Given the configuration:
      """hcl
      variable "open" {
        default = false
      }

      locals {
        https = {
          protocol         = "tcp"
          from_port        = 443
          to_port          = 443
          cidr_blocks      = ["0.0.0.0/0"]
          ipv6_cidr_blocks = []
          prefix_list_ids  = []
          security_groups  = []
          self             = false
          description      = ""
        }
      }

      resource "aws_security_group" "web" {
        ingress = var.open ? [local.https] : []
        egress  = var.open ? [local.https] : []
      }
      """
    And I apply
    When the variable "open" is true
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source    |
      | tcp      | 443  | 443 | 0.0.0.0/0 |
    When the variable "open" is false
    And I apply
    Then EC2 holds no ingress for "aws_security_group.web"
    And EC2 holds no egress for "aws_security_group.web"
    And EC2 matches a fresh apply
