Feature: Removing network ACL entries, and noticing drift in them
  An ACL's `ingress` blocks stand for its whole list, so the provider removes any entry that
  they lack. But it reads no blocks at all as "managed somewhere else", and then neither
  removes an entry nor notices a new one. `ingress = []` says that there are none.

  https://github.com/hashicorp/terraform-provider-aws/issues/20046

  Background:
    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id = aws_vpc.main.id

        ingress {
          rule_no    = 100
          action     = "allow"
          protocol   = "tcp"
          from_port  = 443
          to_port    = 443
          cidr_block = "0.0.0.0/0"
        }
      }
      """
    And I apply

  Scenario: ACL entries changed by hand are put back
    When someone removes from the ingress of "aws_network_acl.web":
      | rule | action | protocol | from | to  | source    |
      | 100  | allow  | 6        | 443  | 443 | 0.0.0.0/0 |
    And someone adds to the ingress of "aws_network_acl.web":
      | rule | action | protocol | from | to  | source    |
      | 90   | allow  | 6        | 22   | 22  | 0.0.0.0/0 |
      | 100  | deny   | 6        | 443  | 443 | 0.0.0.0/0 |
    Then the plan is exactly:
      | address             | action |
      | aws_network_acl.web | update |
    When I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.web":
      | rule | action | protocol | from | to  | source    |
      | 100  | allow  | 6        | 443  | 443 | 0.0.0.0/0 |
    And the plan is empty

  Scenario: Importing an ACL keeps its entries
    Then importing "aws_network_acl.web" loses nothing

  @founding @known-bug
  Scenario: Removing an ACL's last ingress block removes the entry
    Symptom: tcp 443 from 0.0.0.0/0

    When the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id = aws_vpc.main.id
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_network_acl.web"

  @known-bug
  Scenario: An entry added by hand to a direction with no block is removed
    Symptom: tcp 25 to 0.0.0.0/0

    When someone adds to the egress of "aws_network_acl.web":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | 6        | 25   | 25 | 0.0.0.0/0 |
    And I apply
    Then EC2 holds no egress for "aws_network_acl.web"

  @founding
  Scenario: Empty lists remove an ACL's entries, whoever added them
    When someone adds to the egress of "aws_network_acl.web":
      | rule | action | protocol | from | to | source    |
      | 100  | allow  | 6        | 25   | 25 | 0.0.0.0/0 |
    And the configuration becomes:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id  = aws_vpc.main.id
        ingress = []
        egress  = []
      }
      """
    And I apply
    Then EC2 holds no ingress for "aws_network_acl.web"
    And EC2 holds no egress for "aws_network_acl.web"
    And the plan is empty
