Feature: Groups in two regions
  Each region has its own default VPC and its own groups, so one name can be used in both, and
  a group's id means nothing outside its region. A resource goes to the region of its provider
  block.

  https://developer.hashicorp.com/terraform/language/providers/configuration

  Scenario: Two aliased providers put a group in each region
    Given the configuration:
      """hcl
      provider "aws" {
        alias  = "ireland"
        region = "eu-west-1"
      }

      provider "aws" {
        alias  = "oregon"
        region = "us-west-2"
      }

      resource "aws_security_group" "ireland" {
        provider = aws.ireland
        name     = "web"
      }

      resource "aws_security_group" "oregon" {
        provider = aws.oregon
        name     = "web"
      }
      """
    When I apply
    And the region is "eu-west-1"
    And I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "group-name", "Values": ["web"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupId": "${aws_security_group.ireland.id}"}]}
      """
    When the region is "us-west-2"
    And I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "group-name", "Values": ["web"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupId": "${aws_security_group.oregon.id}"}]}
      """
    And the plan is empty
