Feature: Two resources that claim one network ACL entry
  EC2 answers success when it is asked for an entry that it already holds. Two identical
  `aws_network_acl_rule`s then both believe that they own it, and removing either takes it
  from the other. From 5.41.0 the provider looks first, and refuses the second.

  https://github.com/hashicorp/terraform-provider-aws/issues/36324

  Background:
    Given the configuration:
      """hcl
      variable "numbers" {}

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_network_acl_rule" "https" {
        for_each       = var.numbers
        network_acl_id = aws_network_acl.web.id
        rule_number    = each.value
        rule_action    = "allow"
        protocol       = "tcp"
        from_port      = 443
        to_port        = 443
        cidr_block     = "0.0.0.0/0"
      }
      """
    And the variable "numbers" is { shop = 100 }
    And I apply

  Scenario: ACL rules with their own numbers come and go independently
    Given the variable "numbers" is { shop = 100, blog = 110 }
    And I apply
    When the variable "numbers" is { shop = 100 }
    And I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.web":
      | rule | action | protocol | from | to  | source    |
      | 100  | allow  | 6        | 443  | 443 | 0.0.0.0/0 |
    And the plan is empty

  @known-bug:<5.41.0
  Scenario: A second resource for the same ACL entry is refused
    Symptom: the apply succeeded

    When the variable "numbers" is { shop = 100, blog = 100 }
    Then applying fails with "NetworkAclEntryAlreadyExists"
