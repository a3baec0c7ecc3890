Feature: Spellings of an IPv6 range
  EC2 stores an IPv6 range in lower case and in its shortest form: `2001:DB8::/32` becomes
  `2001:db8::/32`, and `::0/0` becomes `::/0`. The provider lets either spelling through and then
  compares the text. A block shows a diff on every plan. A rule resource waits five minutes for
  a rule that it has already made, fails, and meets that rule as a duplicate on the next apply.

  Write the range as EC2 does, or let `cidrsubnet(range, 0, 0)` do it. Up to 2.62.0 at least, the
  provider refused the other spellings outright; by 2.70.0 it let them through.

  https://github.com/hashicorp/terraform-provider-aws/issues/15982
  https://github.com/hashicorp/terraform/issues/24784

  Scenario: A range in EC2's own spelling settles
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol         = "tcp"
          from_port        = 443
          to_port          = 443
          ipv6_cidr_blocks = ["2001:db8::/32"]
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source        |
      | tcp      | 443  | 443 | 2001:db8::/32 |
    And the plan is empty

  @founding @masking @needs:>=2.70.0 @known-bug
  Scenario: A block with a range in capitals settles
    Symptom: write "2001:db8::/32"

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol         = "tcp"
          from_port        = 443
          to_port          = 443
          ipv6_cidr_blocks = ["2001:DB8::/32"]
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source        |
      | tcp      | 443  | 443 | 2001:db8::/32 |
    And the configuration converges

  @masking @slow @needs:>=2.70.0 @known-bug
  Scenario Outline: A rule resource for <written> can be created
    Symptom: would never complete
    Symptom: write "<stored>"

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        ipv6_cidr_blocks  = ["<written>"]
      }
      """
    Then applying succeeds

    Examples:
      | written       | stored        |
      | ::0/0         | ::/0          |
      | 2001:DB8::/32 | 2001:db8::/32 |

  @founding @needs:<=2.62.0
  Scenario: An early provider refuses the spelling
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol         = "tcp"
          from_port        = 443
          to_port          = 443
          ipv6_cidr_blocks = ["2001:DB8::/32"]
        }
      }
      """
    Then applying fails with "must contain a valid network CIDR"
    And EC2 has received exactly 0 calls to "CreateSecurityGroup"

  Scenario: cidrsubnet gives EC2's spelling
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        ipv6_cidr_blocks  = [cidrsubnet("2001:DB8:0::/32", 0, 0)]
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source        |
      | tcp      | 443  | 443 | 2001:db8::/32 |
    And the plan is empty
