Feature: The egress rules that EC2 adds
  EC2 gives each new group a rule that lets everything out to `0.0.0.0/0`, and to `::/0` if its
  VPC has IPv6. The provider revokes both at once, without looking first, so a group made by
  Terraform lets nothing out until you say so.

  EC2 also adds the `::/0` rule to the default group when a VPC gains IPv6. A plan made before
  that does not know of it, and tries to add it again.

  https://github.com/hashicorp/terraform-provider-aws/issues/15202
  https://github.com/localstack/localstack/issues/5659
  https://github.com/localstack/localstack/issues/1873

  Scenario Outline: A new group in a VPC <kind> IPv6 lets nothing out
    Without IPv6 the second revoke is refused, and the provider expects that.

    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block                       = "10.0.0.0/16"
        assign_generated_ipv6_cidr_block = <ipv6>
      }

      resource "aws_security_group" "web" {
        vpc_id = aws_vpc.main.id
      }
      """
    When I apply
    Then EC2 has received exactly 2 calls to "RevokeSecurityGroupEgress"
    And EC2 holds no egress for "aws_security_group.web"
    And the plan is empty

    Examples:
      | kind    | ipv6  |
      | without | false |

  @slow
    Examples:
      | kind | ipv6 |
      | with | true |

  @slow @known-bug
  Scenario: IPv6 and its egress rule can be turned on together
    Symptom: "peer: ::/0, ALL, ALLOW" already exists
    Symptom: turn IPv6 on in one apply

    Given the configuration:
      """hcl
      variable "ipv6" {
        default = false
      }

      resource "aws_vpc" "main" {
        cidr_block                       = "10.0.0.0/16"
        assign_generated_ipv6_cidr_block = var.ipv6
      }

      resource "aws_default_security_group" "main" {
        vpc_id = aws_vpc.main.id

        egress {
          protocol         = "-1"
          from_port        = 0
          to_port          = 0
          cidr_blocks      = ["0.0.0.0/0"]
          ipv6_cidr_blocks = var.ipv6 ? ["::/0"] : []
        }
      }
      """
    And I apply
    When the variable "ipv6" is true
    Then applying succeeds

  @slow
  Scenario: Turning IPv6 on first, and writing the rule afterwards, works
    Given the configuration:
      """hcl
      variable "ipv6" {
        default = false
      }

      variable "ipv6_egress" {
        default = []
      }

      resource "aws_vpc" "main" {
        cidr_block                       = "10.0.0.0/16"
        assign_generated_ipv6_cidr_block = var.ipv6
      }

      resource "aws_default_security_group" "main" {
        vpc_id = aws_vpc.main.id

        egress {
          protocol         = "-1"
          from_port        = 0
          to_port          = 0
          cidr_blocks      = ["0.0.0.0/0"]
          ipv6_cidr_blocks = var.ipv6_egress
        }
      }
      """
    And I apply
    When the variable "ipv6" is true
    And I apply
    Then EC2 holds exactly this egress for "aws_default_security_group.main":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |
      | -1       |      |    | ::/0      |
    When the variable "ipv6_egress" is ["::/0"]
    Then the configuration converges
