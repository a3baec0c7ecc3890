@needs:>=3.22.0
Feature: A prefix list as the source of a rule
  A rule that names a prefix list counts against the group's 60 rules as many times as the
  list could hold entries, however few it does hold. A generous `max_entries` plans cleanly
  and fails at apply.

  https://docs.aws.amazon.com/vpc/latest/userguide/managed-prefix-lists.html

  Background:
    Given the configuration:
      """hcl
      variable "max_entries" {}

      resource "aws_ec2_managed_prefix_list" "offices" {
        name           = "offices"
        address_family = "IPv4"
        max_entries    = var.max_entries

        entry {
          cidr = "192.0.2.0/24"
        }
      }

      resource "aws_security_group" "admin" {
        dynamic "ingress" {
          for_each = [22, 443]

          content {
            protocol        = "tcp"
            from_port       = ingress.value
            to_port         = ingress.value
            prefix_list_ids = [aws_ec2_managed_prefix_list.offices.id]
          }
        }
      }
      """

  Scenario: Two rules on a list of up to 30 entries fit in a group
    Given the variable "max_entries" is 30
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.admin":
      | protocol | from | to  | source                              |
      | tcp      | 22   | 22  | aws_ec2_managed_prefix_list.offices |
      | tcp      | 443  | 443 | aws_ec2_managed_prefix_list.offices |
    And the plan is empty
    When I destroy
    Then EC2 is as it was before the first apply

  Scenario: Two rules on a list of up to 31 entries do not
    Given the variable "max_entries" is 31
    Then applying fails with "RulesPerSecurityGroupLimitExceeded"
    And EC2 holds no ingress for "aws_security_group.admin"
