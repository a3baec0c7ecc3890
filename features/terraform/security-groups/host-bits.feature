@founding
Feature: A range with host bits set
  `10.42.32.231/16` names an address and a network at once. EC2 keeps only the network,
  `10.42.0.0/16`, and a provider that sent the first would never see it come back. For security
  groups the provider refuses such a range before it calls EC2. The console and the AWS CLI do
  not, so a rule added by hand may be stored as something other than what was typed.

  https://github.com/hashicorp/terraform/issues/2843
  https://github.com/hashicorp/terraform/issues/5034

  Scenario: The provider refuses the range
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 22
          to_port     = 22
          cidr_blocks = ["10.42.32.231/16"]
        }
      }
      """
    Then applying fails with "10.42.32.231/16"
    And EC2 has received exactly 0 calls to "CreateSecurityGroup"

  Scenario: It also refuses a range that is known only during the apply
    Given the configuration:
      """hcl
      resource "aws_security_group" "first" {}

      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 22
          to_port     = 22
          cidr_blocks = [aws_security_group.first.id == "" ? "10.0.0.0/8" : "10.42.32.231/16"]
        }
      }
      """
    Then applying fails with "10.42.32.231/16"
    And EC2 has received exactly 1 call to "CreateSecurityGroup"
    And EC2 has received exactly 0 calls to "AuthorizeSecurityGroupIngress"

  Scenario: cidrsubnet clears the host bits
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 22
          to_port     = 22
          cidr_blocks = [cidrsubnet("10.42.32.231/16", 0, 0)]
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source       |
      | tcp      | 22   | 22 | 10.42.0.0/16 |
    And the plan is empty

  @masking
  Scenario: Added by hand, the range is stored as its network
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 22
          to_port     = 22
          cidr_blocks = ["10.42.0.0/16"]
        }
      }
      """
    And I apply
    When someone removes from the ingress of "aws_security_group.web":
      | protocol | from | to | source       |
      | tcp      | 22   | 22 | 10.42.0.0/16 |
    And someone adds to the ingress of "aws_security_group.web":
      | protocol | from | to | source          |
      | tcp      | 22   | 22 | 10.42.32.231/16 |
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source       |
      | tcp      | 22   | 22 | 10.42.0.0/16 |
    And the plan is empty
