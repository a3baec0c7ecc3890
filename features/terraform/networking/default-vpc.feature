Feature: The default VPC
  `aws_default_vpc` shares its importer with `aws_vpc`. Since 6.17.0 that importer expects a
  resource identity, which only `aws_vpc` declares, so the provider panics before it calls EC2.
  No import is needed: applying the resource adopts the VPC.

  https://github.com/hashicorp/terraform-provider-aws/issues/47593
  https://github.com/hashicorp/terraform-provider-aws/pull/47592

  Background:
    Given the configuration:
      """hcl
      resource "aws_default_vpc" "main" {}
      """
    When I apply

  Scenario: Applying adopts the VPC that is there
    Then the state has "aws_default_vpc.main.cidr_block" set to "172.31.0.0/16"
    And EC2 is as it was before the first apply
    And the plan is empty

  @known-bug:>=6.17.0
  Scenario: Importing it
    Symptom: panic: runtime error
    Symptom: ec2.resourceVPCImport

    Then importing "aws_default_vpc.main" loses nothing
