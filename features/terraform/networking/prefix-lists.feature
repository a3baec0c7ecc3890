@needs:>=3.22.0
Feature: The entries of a managed prefix list
  A prefix list has a version, and EC2 refuses a change that quotes an old one. Nor can one
  call both remove and add a range, so editing a description takes two calls in step.

  Background:
    Given the configuration:
      """hcl
      variable "partners" {
        default = { "192.0.2.0/24" = "billing", "198.51.100.0/24" = "shipping" }
      }

      resource "aws_ec2_managed_prefix_list" "partners" {
        name           = "partners"
        address_family = "IPv4"
        max_entries    = 5

        dynamic "entry" {
          for_each = var.partners

          content {
            cidr        = entry.key
            description = entry.value
          }
        }
      }
      """
    And I apply

  Scenario: Prefix list entries changed by hand are put back
    When someone removes from the entries of "aws_ec2_managed_prefix_list.partners":
      | cidr         |
      | 192.0.2.0/24 |
    And someone adds to the entries of "aws_ec2_managed_prefix_list.partners":
      | cidr           |
      | 203.0.113.0/24 |
    And I apply
    Then EC2 holds exactly these entries for "aws_ec2_managed_prefix_list.partners":
      | cidr            | description |
      | 192.0.2.0/24    | billing     |
      | 198.51.100.0/24 | shipping    |
    And the plan is empty

  Scenario: Importing a prefix list keeps its entries
    Then importing "aws_ec2_managed_prefix_list.partners" loses nothing

  Scenario Outline: An entry's description can be changed (<pitfall>)
    This has been broken twice. The second time, the first call went through, and the range
    was missing from every rule that used the list until the next apply.

    https://github.com/hashicorp/terraform-provider-aws/pull/19095
    https://github.com/hashicorp/terraform-provider-aws/issues/43528

    Symptom: <error>

    When the variable "partners" is { "192.0.2.0/24" = "invoices", "198.51.100.0/24" = "shipping" }
    Then the configuration converges

    @needs:<3.38.0 @known-bug
    Examples: Sending both halves in one call
      | pitfall  | error                                                    |
      | one call | in both AddPrefixListEntries and RemovePrefixListEntries |

    @needs:>=3.38.0 @known-bug:>=5.88.0,<6.8.0
    Examples: Quoting the old version in the second call
      | pitfall   | error                     |
      | two calls | PrefixListVersionMismatch |

  Scenario: A description can be changed by removing the entry and adding it again
    When the variable "partners" is { "198.51.100.0/24" = "shipping" }
    And I apply
    And the variable "partners" is { "192.0.2.0/24" = "invoices", "198.51.100.0/24" = "shipping" }
    And I apply
    Then EC2 holds exactly these entries for "aws_ec2_managed_prefix_list.partners":
      | cidr            | description |
      | 192.0.2.0/24    | invoices    |
      | 198.51.100.0/24 | shipping    |
    And the plan is empty

  @known-bug:>=3.60.0
  Scenario: Removing the last entry block empties the list
    Since entries can be resources of their own, no blocks has meant "managed somewhere else".
    There is no `entry = []`: the way round it is in standalone-prefix-list-entries.feature.

    Symptom: 192.0.2.0/24

    When the variable "partners" is {}
    And I apply
    Then EC2 holds no entries for "aws_ec2_managed_prefix_list.partners"
