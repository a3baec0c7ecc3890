Feature: The web tier

  Scenario: HTTPS is open
    Given the configuration:
      """hcl
      resource "aws_security_group" "web" {
        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["10.0.0.0/8"]
        }
      }
      """
    Then the configuration converges
    And the group "${aws_security_group.web.id}" has 1 ingress rule
