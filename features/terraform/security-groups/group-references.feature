Feature: Another group as the source
  EC2 reports a source group as two fields, its account and its id, and fills in the account
  whether or not it was sent. The provider joins them as `account/id` only when the account is
  someone else's. Write your own account in front of an id and the two never match.

  Use the bare id for a group in the same account.

  https://github.com/hashicorp/terraform-provider-aws/issues/141
  https://github.com/hashicorp/terraform-provider-aws/issues/30664
  https://github.com/ministackorg/ministack/issues/916

  Scenario: A bare id comes back with its account, and settles
    Given the configuration:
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
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{"UserIdGroupPairs": [
        {"GroupId": "${aws_security_group.proxy.id}", "UserId": "${aws_security_group.proxy.owner_id}"}
      ]}]}]}
      """
    And the plan is empty

  @known-bug:<2.62.0
  Scenario: An aws_security_group_rule with the account in front settles
    Symptom: Terraform plans to replace it, for a change in source_security_group_id

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group" "proxy" {}

      resource "aws_security_group_rule" "proxy" {
        security_group_id        = aws_security_group.web.id
        type                     = "ingress"
        protocol                 = "tcp"
        from_port                = 443
        to_port                  = 443
        source_security_group_id = "${aws_security_group.proxy.owner_id}/${aws_security_group.proxy.id}"
      }
      """
    Then the configuration converges

  @known-bug:<2.64.0
  Scenario: The same with a description
    Symptom: the diff is perpetual
    Symptom: write the group's id alone

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group" "proxy" {}

      resource "aws_security_group_rule" "proxy" {
        security_group_id        = aws_security_group.web.id
        type                     = "ingress"
        protocol                 = "tcp"
        from_port                = 443
        to_port                  = 443
        source_security_group_id = "${aws_security_group.proxy.owner_id}/${aws_security_group.proxy.id}"
        description              = "from the proxy"
      }
      """
    Then the configuration converges

  @needs:>=4.56.0 @known-bug
  Scenario: An aws_vpc_security_group_ingress_rule with the account in front settles
    The rule can be created in this form, but the call that changes a rule takes only a bare id.

    Symptom: InvalidGroupId.Malformed

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group" "proxy" {}

      resource "aws_vpc_security_group_ingress_rule" "proxy" {
        security_group_id            = aws_security_group.web.id
        ip_protocol                  = "tcp"
        from_port                    = 443
        to_port                      = 443
        referenced_security_group_id = "${aws_security_group.proxy.owner_id}/${aws_security_group.proxy.id}"
      }
      """
    Then the configuration converges

  @needs:>=4.56.0
  Scenario: With a bare id, it settles and can be edited
    Given the configuration:
      """hcl
      variable "note" {
        default = "proxy"
      }

      resource "aws_security_group" "web" {}

      resource "aws_security_group" "proxy" {}

      resource "aws_vpc_security_group_ingress_rule" "proxy" {
        security_group_id            = aws_security_group.web.id
        ip_protocol                  = "tcp"
        from_port                    = 443
        to_port                      = 443
        referenced_security_group_id = aws_security_group.proxy.id
        description                  = var.note
      }
      """
    And the configuration converges
    When the variable "note" is "from the proxy"
    And I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to  | source                   | description    |
      | tcp      | 443  | 443 | aws_security_group.proxy | from the proxy |
    And the plan is empty
