@needs:>=3.60.0
Feature: Prefix list entries as resources of their own
  Each entry reads the list's version and then quotes it in its change. Terraform creates
  entries side by side, so several can read the same version, and EC2 refuses all but the first.
  From 4.19.0 the provider takes turns and tries again.

  https://github.com/hashicorp/terraform-provider-aws/issues/21835

  Background:
    Given the configuration:
      """hcl
      variable "entries" {}

      resource "aws_ec2_managed_prefix_list" "partners" {
        name           = "partners"
        address_family = "IPv4"
        max_entries    = 5
      }

      resource "aws_ec2_managed_prefix_list_entry" "partner" {
        count          = var.entries
        prefix_list_id = aws_ec2_managed_prefix_list.partners.id
        cidr           = cidrsubnet("192.0.2.0/24", 2, count.index)
      }
      """

  Scenario: Entries can be added and removed one apply at a time
    Given the variable "entries" is 1
    When I apply
    Then EC2 holds exactly these entries for "aws_ec2_managed_prefix_list.partners":
      | cidr         |
      | 192.0.2.0/26 |
    And the plan is empty
    When the variable "entries" is 0
    And I apply
    Then EC2 holds no entries for "aws_ec2_managed_prefix_list.partners"

  @known-bug:<4.19.0
  Scenario: Entries created side by side survive losing the race
    The fault makes sure that one of them loses, whatever the timing.

    Symptom: PrefixListVersionMismatch

    Given the variable "entries" is 3
    And EC2 has these faults:
      | action                  | code                      | message                                           |
      | ModifyManagedPrefixList | PrefixListVersionMismatch | The prefix list has the incorrect version number. |
    Then the configuration converges
