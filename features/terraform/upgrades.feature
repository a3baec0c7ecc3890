@upgrade
Feature: Upgrading the provider
  A new provider reads the state that an old one wrote, and compares it with what EC2 holds by
  its own rules. If those have changed, a configuration that nobody touched shows a diff, and for
  a rule that can mean a closed port. Each scenario applies with an old release and asks for an
  empty plan from later ones. None runs where that would be a downgrade.

  https://registry.terraform.io/providers/hashicorp/aws/latest/docs/guides/version-6-upgrade

  @needs:>=5.100.0
  Scenario: Merged blocks, one major version at a time
    Each apply changes nothing in EC2, and writes the state in that release's form.

    Given the provider is "3.47.0"
    And the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "TCP"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
          description = "office"
        }

        ingress {
          protocol    = "6"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.2.0.0/16"]
          self        = true
        }

        egress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["0.0.0.0/0"]
        }
      }
      """
    And I apply
    When the provider is "4.67.0"
    Then the plan is empty
    When I apply
    And the provider is "5.100.0"
    Then the plan is empty
    When I apply
    And the provider is the one under test
    Then the plan is empty

  @needs:>=4.0.0
  Scenario: Rule resources, straight from version 3
    Given the provider is "3.47.0"
    And the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group" "proxy" {}

      resource "aws_security_group_rule" "proxy" {
        security_group_id        = aws_security_group.web.id
        type                     = "ingress"
        protocol                 = "tcp"
        from_port                = 443
        to_port                  = 443
        source_security_group_id = aws_security_group.proxy.id
        description              = "from the proxy"
      }

      resource "aws_security_group_rule" "office" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "all"
        from_port         = 0
        to_port           = 0
        cidr_blocks       = ["10.1.0.0/16", "10.2.0.0/16"]
      }
      """
    And I apply
    When the provider is the one under test
    Then the plan is empty
    When I destroy
    Then EC2 is as it was before the first apply

  @needs:>=5.0.0
  Scenario: Rules with ids and an adopted default group, from version 4
    Given the provider is "4.67.0"
    And the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_default_security_group" "main" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_security_group" "web" {
        name_prefix = "web-"
        vpc_id      = aws_vpc.main.id
      }

      resource "aws_vpc_security_group_ingress_rule" "ping" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "icmp"
        from_port         = 8
        to_port           = -1
        cidr_ipv4         = "10.1.0.0/16"
      }

      resource "aws_vpc_security_group_egress_rule" "all" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "-1"
        cidr_ipv4         = "0.0.0.0/0"
      }
      """
    And I apply
    When the provider is the one under test
    Then the plan is empty

  @needs:>=6.0.0
  Scenario: A group in another region, from version 5
    Version 6 gives every resource a `region` argument, which older states lack.

    Given the provider is "5.100.0"
    And the configuration:
      """hcl
      provider "aws" {
        region = "eu-west-1"
      }

      resource "aws_security_group" "web" {}

      resource "aws_vpc_security_group_ingress_rule" "https" {
        security_group_id = aws_security_group.web.id
        ip_protocol       = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_ipv4         = "10.1.0.0/16"
      }
      """
    And I apply
    When the provider is the one under test
    Then the plan is empty
    When I apply
    Then the state has "aws_security_group.web.region" set to "eu-west-1"
