Feature: Our network

  Scenario: The VPC settles
    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }
      """
    Then the configuration converges
