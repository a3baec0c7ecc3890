Feature: Rules that EC2 merges
  EC2 does not keep your blocks. It keeps one rule for each source, and reports all the rules
  that share a protocol and a port range as one permission. Two blocks go in and one comes
  back, so a provider that compares them as they are plans a change for ever.

  Today's provider takes the permission apart again to match the configuration. Each scenario
  first shows that EC2 did merge the rules, and then that the plan is empty all the same.

  One case is left. The provider visits blocks in the order of a hash of their values, and can
  match none on a port until it has met that port's `self = true` block. If two come before it,
  they are read back as one. So the same three blocks settle with some ranges and not with others.

  https://github.com/hashicorp/terraform/issues/2843

  @founding @merging
  Scenario: Two blocks on one port
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.2.0.0/16"]
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"FromPort": 443, "IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16"}]}
      ]}]}
      """
    And the plan is empty

  @founding @merging
  Scenario: Four blocks over two ports, with the protocol in capitals
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "TCP"
          from_port   = 80
          to_port     = 80
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol    = "TCP"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol    = "TCP"
          from_port   = 80
          to_port     = 80
          cidr_blocks = ["10.2.0.0/16"]
        }

        ingress {
          protocol    = "TCP"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.2.0.0/16"]
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpProtocol": "tcp", "FromPort": 80,  "IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16"}]},
        {"IpProtocol": "tcp", "FromPort": 443, "IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16"}]}
      ]}]}
      """
    And the plan is empty

  @founding @merging
  Scenario: The group itself and a range, in two blocks
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol  = "tcp"
          from_port = 7000
          to_port   = 7001
          self      = true
        }

        ingress {
          protocol    = "tcp"
          from_port   = 7000
          to_port     = 7001
          cidr_blocks = ["10.1.0.0/16"]
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpRanges": [{"CidrIp": "10.1.0.0/16"}], "UserIdGroupPairs": [{"GroupId": "${aws_security_group.web.id}"}]}
      ]}]}
      """
    And the plan is empty

  @founding @merging
  Scenario: The group itself and a range, in one block
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 7000
          to_port     = 7001
          self        = true
          cidr_blocks = ["10.1.0.0/16"]
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpRanges": [{"CidrIp": "10.1.0.0/16"}], "UserIdGroupPairs": [{"GroupId": "${aws_security_group.web.id}"}]}
      ]}]}
      """
    And the plan is empty

  @founding @merging
  Scenario: All protocols from two ranges and the group itself, in three blocks
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["10.36.0.0/16"]
        }

        ingress {
          protocol  = "-1"
          from_port = 0
          to_port   = 0
          self      = true
        }
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [{
        "IpProtocol": "-1",
        "IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.36.0.0/16"}],
        "UserIdGroupPairs": [{"GroupId": "${aws_security_group.web.id}"}]
      }]}]}
      """
    And the plan is empty

  @founding @merging
  Scenario: EC2 lists the ranges in another order than the configuration
    Given the configuration:
      """hcl
      variable "ranges" {
        default = ["10.2.0.0/16", "10.1.0.0/16"]
      }

      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = var.ranges
        }
      }
      """
    And I apply
    When the variable "ranges" is ["10.1.0.0/16", "10.2.0.0/16"]
    And I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16"}]}
      ]}]}
      """
    And EC2 has received exactly 1 call to "AuthorizeSecurityGroupIngress"
    And the plan is empty

  @merging
  Scenario: Two rule resources on one port
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {}

      resource "aws_security_group_rule" "office" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.1.0.0/16"]
      }

      resource "aws_security_group_rule" "vpn" {
        security_group_id = aws_security_group.web.id
        type              = "ingress"
        protocol          = "tcp"
        from_port         = 443
        to_port           = 443
        cidr_blocks       = ["10.2.0.0/16"]
      }
      """
    When I apply
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${aws_security_group.web.id}"]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"IpPermissions": [
        {"IpRanges": [{"CidrIp": "10.1.0.0/16"}, {"CidrIp": "10.2.0.0/16"}]}
      ]}]}
      """
    And the plan is empty

  @known-bug
  Scenario: The three blocks again, with ranges that the provider visits before self
    Symptom: the diff is perpetual
    Symptom: write self = true and the other sources in one block

    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["10.1.0.0/16"]
        }

        ingress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["10.2.0.0/16"]
        }

        ingress {
          protocol  = "-1"
          from_port = 0
          to_port   = 0
          self      = true
        }
      }
      """
    Then the configuration converges

  Scenario: In one block, the same sources settle
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "-1"
          from_port   = 0
          to_port     = 0
          cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"]
          self        = true
        }
      }
      """
    When I apply
    Then EC2 holds exactly this ingress for "aws_security_group.web":
      | protocol | from | to | source      |
      | -1       |      |    | 10.1.0.0/16 |
      | -1       |      |    | 10.2.0.0/16 |
      | -1       |      |    | self        |
    And the plan is empty
