@founding
Feature: Changes made by hand to inline rules
  While a group has an `ingress` block, its blocks stand for every ingress rule. Terraform then
  notices a rule that was added, removed or changed in the console, and puts it right.

  A direction with no block is not watched at all, so a port opened there stays open and the
  plan stays empty. `ingress = []` says that there must be none.

  https://github.com/hashicorp/terraform/issues/2151

  Background:
    Given the configuration:
      """hcl
      resource "aws_security_group" "proxy" {}

      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol        = "tcp"
          from_port       = 8080
          to_port         = 8080
          security_groups = [aws_security_group.proxy.id]
        }
      }
      """
    And I apply

  Scenario: An added rule is removed
    When someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 22   | 22 | 0.0.0.0/0 |
    Then the plan is exactly:
      | address                | action |
      | aws_security_group.web | update |
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to   | source                   |
      | tcp      | 443  | 443  | 10.1.0.0/16              |
      | tcp      | 8080 | 8080 | aws_security_group.proxy |
    And the plan is empty

  Scenario: A removed rule is put back
    When someone removes from the ingress of "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
    Then the plan is exactly:
      | address                | action |
      | aws_security_group.web | update |
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to   | source                   |
      | tcp      | 443  | 443  | 10.1.0.0/16              |
      | tcp      | 8080 | 8080 | aws_security_group.proxy |
    And the plan is empty

  Scenario Outline: A change of <change> is undone
    When someone removes from the ingress of "aws_security_group.web":
      | protocol | from   | to     | source       |
      | tcp      | <port> | <port> | <old source> |
    And someone adds to the ingress of "aws_security_group.web":
      | protocol       | from   | to     | source       |
      | <new protocol> | <port> | <port> | <new source> |
    Then the plan is exactly:
      | address                | action |
      | aws_security_group.web | update |
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to   | source                   |
      | tcp      | 443  | 443  | 10.1.0.0/16              |
      | tcp      | 8080 | 8080 | aws_security_group.proxy |
    And the plan is empty

    Examples:
      | change               | port | old source               | new protocol | new source  |
      | range                | 443  | 10.1.0.0/16              | tcp          | 0.0.0.0/0   |
      | protocol             | 443  | 10.1.0.0/16              | udp          | 10.1.0.0/16 |
      | a group into a range | 8080 | aws_security_group.proxy | tcp          | 0.0.0.0/0   |

  @known-bug
  Scenario: A rule added to a direction with no block is removed
    Symptom: egress = []

    When someone adds to the egress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 25   | 25 | 0.0.0.0/0 |
    And I apply
    Then EC2 holds no egress for "aws_security_group.web"

  Scenario: With an empty list, the added rule is removed
    Given the configuration becomes:
      """hcl
      resource "aws_security_group" "proxy" {}

      resource "aws_security_group" "web" {
        ingress = []
        egress  = []
      }
      """
    And I apply
    When someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 22   | 22 | 0.0.0.0/0 |
    And someone adds to the egress of "aws_security_group.web":
      | protocol | from | to | source    |
      | tcp      | 25   | 25 | 0.0.0.0/0 |
    Then the plan is exactly:
      | address                | action |
      | aws_security_group.web | update |
    When I apply
    Then EC2 holds no ingress for "aws_security_group.web"
    And EC2 holds no egress for "aws_security_group.web"
    And the plan is empty
