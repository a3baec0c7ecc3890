Feature: The same source written twice
  A group holds each source once for a protocol and port range. `cidr_blocks` is a list, and
  repeats creep in when lists are joined. What happens next depends on the resource: for a block
  the provider sends the range once and then misses the second copy on every plan, and for a
  rule resource it sends both and EC2 refuses the request.

  `distinct()` cures both.

  https://github.com/hashicorp/terraform/issues/2151
  https://github.com/hashicorp/terraform-provider-aws/issues/29492

  @founding @known-bug
  Scenario: A block that repeats a range settles
    Symptom: the diff is perpetual
    Symptom: write "10.1.0.0/16" once

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16", "10.1.0.0/16"]
        }
      }
      """
    Then the configuration converges

  @known-bug
  Scenario: A rule resource that repeats a range can be created
    Symptom: The same permission must not appear multiple times

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16", "10.2.0.0/16", "10.1.0.0/16"]
      }
      """
    Then applying succeeds

  @founding
  Scenario: distinct removes the repeat
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = distinct(["10.1.0.0/16", "10.2.0.0/16", "10.1.0.0/16"])
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source      |
      | tcp      | 443  | 443 | 10.1.0.0/16 |
      | tcp      | 443  | 443 | 10.2.0.0/16 |
    And the plan is empty
