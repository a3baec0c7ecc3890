Feature: What EC2 rewrites in a network ACL entry
  EC2 stores what an entry means, not how it was spelled: a protocol is a number, a CIDR has
  no host bits, and only TCP and UDP have ports. Wherever the provider compares the spelling,
  every plan offers to make the same change again.

  Rule: A CIDR loses its host bits
    `10.42.32.231/16` is stored as `10.42.0.0/16`. The provider refuses such a range in a
    security group, but `aws_network_acl_rule` sends it. Each apply then deletes the entry
    and creates it again, and traffic is dropped in between.

    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateNetworkAclEntry.html

  Background:
    Given the configuration:
      """hcl
      variable "range" {}

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id = aws_vpc.main.id
      }

      resource "aws_network_acl_rule" "https" {
        network_acl_id = aws_network_acl.web.id
        rule_number    = 100
        rule_action    = "allow"
        protocol       = "tcp"
        from_port      = 443
        to_port        = 443
        cidr_block     = var.range
      }
      """

  @founding
  Scenario: An ACL rule written as EC2 stores it settles
    Given the variable "range" is "10.42.0.0/16"
    When I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.web":
      | rule | action | protocol | from | to  | source       |
      | 100  | allow  | 6        | 443  | 443 | 10.42.0.0/16 |
    And the plan is empty

  @founding @masking @known-bug
  Scenario: An ACL rule with host bits in its CIDR settles
    Symptom: EC2 clears the host bits

    Given the variable "range" is "10.42.32.231/16"
    When I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.web":
      | rule | action | protocol | from | to  | source       |
      | 100  | allow  | 6        | 443  | 443 | 10.42.0.0/16 |
    And the configuration converges

  Rule: An ICMP entry has no ports
    An inline entry must give `from_port` and `to_port`, and security groups have taught
    everyone to put ICMP's type there, or -1. An ACL keeps the type apart, and drops the ports.

    https://github.com/hashicorp/terraform-provider-aws/issues/58

  Background:
    Given the configuration:
      """hcl
      variable "port" {}

      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_network_acl" "web" {
        vpc_id = aws_vpc.main.id

        ingress {
          rule_no    = 100
          action     = "allow"
          protocol   = "icmp"
          icmp_type  = 8
          icmp_code  = -1
          from_port  = var.port
          to_port    = var.port
          cidr_block = "192.0.2.0/24"
        }
      }
      """

  Scenario: An inline ICMP entry with ports of 0 settles
    Given the variable "port" is 0
    When I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.web":
      | rule | action | protocol | from | to | source       |
      | 100  | allow  | 1        | 8    | -1 | 192.0.2.0/24 |
    And the plan is empty

  @known-bug
  Scenario: An inline ICMP entry with its type as the port settles
    Symptom: has a type and a code but no ports

    Given the variable "port" is 8
    Then the configuration converges

  @known-bug:<2.70.0
  Scenario: Ports of -1, which could never settle, are refused
    Symptom: the apply succeeded

    Given the variable "port" is -1
    Then applying fails with "to be a valid port number or 0"

  Rule: ICMPv6 has a type and a code only beside an IPv6 range
    With protocol 58 and an IPv4 range, EC2 accepts the entry and ignores both.

    Background:
      Given the configuration:
        """hcl
        variable "protocol" {}

        resource "aws_vpc" "main" {
          cidr_block = "10.0.0.0/16"
        }

        resource "aws_network_acl" "web" {
          vpc_id = aws_vpc.main.id

          ingress {
            rule_no    = 100
            action     = "allow"
            protocol   = var.protocol
            icmp_type  = -1
            icmp_code  = -1
            from_port  = 0
            to_port    = 0
            cidr_block = "192.0.2.0/24"
          }
        }
        """

    @known-bug
    Scenario: An inline ICMPv6 entry with an IPv4 range settles
      Symptom: ignores the type and code of an ICMPv6 entry

      Given the variable "protocol" is "58"
      Then the configuration converges

    Scenario: As ICMP, the same entry settles
      Given the variable "protocol" is "1"
      Then the configuration converges
