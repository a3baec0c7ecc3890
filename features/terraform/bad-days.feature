Feature: AWS's bad days
  EC2 throttles, fails now and then, is slow to show what it has just created, and has limits.
  The provider rides out the first three where it can. Where it cannot, what counts is that
  the state still knows what was made, so that the next apply finishes the job.

  https://docs.aws.amazon.com/ec2/latest/devguide/ec2-api-throttling.html
  https://docs.aws.amazon.com/ec2/latest/devguide/eventual-consistency.html

  Background:
    Given the configuration:
      """hcl
      resource "aws_vpc" "main" {
        cidr_block = "10.0.0.0/16"
      }

      resource "aws_subnet" "app" {
        count      = 2
        vpc_id     = aws_vpc.main.id
        cidr_block = "10.0.${count.index}.0/24"
      }

      resource "aws_security_group" "web" {
        name   = "web"
        vpc_id = aws_vpc.main.id

        ingress {
          protocol    = "tcp"
          from_port   = 443
          to_port     = 443
          cidr_blocks = ["192.0.2.0/24", "198.51.100.0/24"]
        }
      }
      """

  Scenario Outline: A call that fails with <code> is tried again
    Given EC2 has these faults:
      | action    | code   |
      | CreateVpc | <code> |
    When I apply
    Then EC2 has received exactly 2 calls to "CreateVpc"
    And the plan is empty

    Examples:
      | code                 |
      | RequestLimitExceeded |
      | InternalError        |

  Scenario: A refusal is not tried again, and the next apply does only what is left
    Given EC2 has these faults:
      | action       | nth | code                  |
      | CreateSubnet | 2   | UnauthorizedOperation |
    Then applying fails with "UnauthorizedOperation"
    When I apply
    Then EC2 has received exactly 3 calls to "CreateSubnet"
    And EC2 has received exactly 1 call to "CreateVpc"
    And the plan is empty

  Scenario: A group whose rules could not be added is replaced
    Creating a group takes several calls. If a later one fails, Terraform marks it as tainted.

    Given EC2 has these faults:
      | action                        | code                  |
      | AuthorizeSecurityGroupIngress | UnauthorizedOperation |
    Then applying fails with "UnauthorizedOperation"
    And the plan is exactly:
      | address                | action  |
      | aws_security_group.web | replace |
    And EC2 matches a fresh apply

  Scenario: New objects that reads do not find at first are waited for
    Given EC2 has these faults:
      | action              | hidden reads |
      | CreateVpc           | 2            |
      | CreateSubnet        | 2            |
      | CreateSecurityGroup | 2            |
    When I apply
    Then EC2 has received exactly 2 calls to "CreateSubnet"
    And the plan is empty

  Scenario: Later on, one stale read is enough to plan a second copy
    The provider waits for an object only while it is creating it. In any later read, "not
    found" means "deleted". Planning again, before anything is applied, finds it.

    Given I apply
    And EC2 has these faults:
      | action          | code                     | times |
      | DescribeSubnets | InvalidSubnetID.NotFound | 2     |
    Then the plan is exactly:
      | address           | action |
      | aws_subnet.app[0] | create |
      | aws_subnet.app[1] | create |
    And the plan is empty

  Scenario: A quota stops an apply, and raising it lets the next one finish
    Given the quota "subnets-per-vpc" is 1
    Then applying fails with "SubnetLimitExceeded"
    When the quota "subnets-per-vpc" is 2
    Then the configuration converges

  Scenario: Each range of a block counts against the quota of rules
    Given the quota "rules-per-security-group" is 1
    Then applying fails with "RulesPerSecurityGroupLimitExceeded"
    And EC2 holds no ingress for "aws_security_group.web"
