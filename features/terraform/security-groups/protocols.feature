Feature: Spellings of a protocol
  EC2 takes a protocol by name, in any case, or by number, and reports one spelling: `tcp`,
  `udp`, `icmp` and `icmpv6` for 6, 17, 1 and 58, `-1` for `all`, and the number for the rest.
  The provider has to fold the spellings in the same way. Where it misses one, it cannot find
  the rule that it has just made.

  https://github.com/hashicorp/terraform/issues/5881
  https://github.com/hashicorp/terraform-provider-aws/pull/9569

  @founding
  Scenario Outline: Protocol <written> in a block is stored as <stored>
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "<written>"
          from_port   = 53
          to_port     = 53
          cidr_blocks = ["10.1.0.0/16"]
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      |
      | <stored> | 53   | 53 | 10.1.0.0/16 |
    And the plan is empty

    Examples:
      | written | stored |
      | 6       | tcp    |
      | UDP     | udp    |

  @known-bug:<3.65.0 @slow
  Scenario: A rule resource with protocol 58 is found again as icmpv6
    Symptom: would never complete
    Symptom: write protocol "icmpv6"

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "ping" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "58"
        from_port         = -1
        to_port           = -1
        ipv6_cidr_blocks  = ["2001:db8::/32"]
      }
      """
    Then the configuration converges

  Scenario: Writing icmpv6 works on every provider
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "ping" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "icmpv6"
        from_port         = -1
        to_port           = -1
        ipv6_cidr_blocks  = ["2001:db8::/32"]
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source        |
      | icmpv6   | -1   | -1 | 2001:db8::/32 |
    And the plan is empty
