Feature: A rule with no source
  A list of ranges that comes from a variable may be empty. EC2 answers a rule with no source
  with success and stores nothing, so the provider waits five minutes for a rule that will never
  appear. Leave the resource out when the list is empty.

  https://github.com/terraform-aws-modules/terraform-aws-security-group/issues/286
  https://github.com/hashicorp/terraform-provider-aws/issues/27196

  @slow @known-bug
  Scenario: A rule resource with an empty list applies
    Symptom: stores nothing

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = []
      }
      """
    Then applying succeeds

  Scenario: count leaves the rule out
    Given the configuration:
      """hcl
      variable "ranges" {
        default = []
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "https" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = var.ranges
        count             = length(var.ranges) > 0 ? 1 : 0
      }
      """
    When I apply
    Then EC2 holds no ingress for "aws_security_group.web"
    And the plan is empty
