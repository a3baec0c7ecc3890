Feature: Whole stacks
  Faults that no single resource shows appear when many are created and destroyed at once:
  EC2 refuses to delete whatever is still in use, and to create what refers to something
  not there yet. Each stack in scenarios/ must settle, survive a change, and leave nothing
  behind.

  Scenario: A three-tier VPC
    Given the module "../../../scenarios/three-tier"
    When I apply
    Then EC2 holds exactly this ingress for "aws_network_acl.data":
      | rule | action | protocol | from | to   | source        |
      | 100  | allow  | 6        | 5432 | 5432 | 10.20.16.0/20 |
      | 110  | allow  | 6        | 6379 | 6379 | 10.20.16.0/20 |
    And EC2 holds exactly these routes for "aws_route_table.web":
      | destination | target                    |
      | 0.0.0.0/0   | aws_internet_gateway.main |
    And the plan is empty
    When the variable "office_ranges" is { lisbon = "192.0.2.0/26" }
    And I apply
    Then EC2 holds exactly this ingress for "${output.security_group_ids.bastion}":
      | protocol | from | to | source       | description |
      | tcp      | 22   | 22 | 192.0.2.0/26 | lisbon      |
    When I destroy
    Then EC2 is as it was before the first apply

  @slow
  Scenario: A dual-stack VPC
    Given the module "../../../scenarios/dual-stack"
    When I apply
    Then EC2 holds exactly these routes for "aws_route_table.private":
      | destination | target                                |
      | ::/0        | aws_egress_only_internet_gateway.main |
    And EC2 holds exactly this egress for "aws_network_acl.private":
      | rule | action | protocol | from | to    | source                          |
      | 100  | allow  | 6        | 443  | 443   | ::/0                            |
      | 110  | allow  | 6        | 1024 | 65535 | ${aws_vpc.main.ipv6_cidr_block} |
    And the plan is empty
    When I destroy
    Then EC2 is as it was before the first apply

  Scenario: A hub peered with two spokes, and then with one
    Given the module "../../../scenarios/peered-vpcs"
    And the configuration converges
    When the variable "peered" is ["production"]
    And I apply
    Then EC2 holds exactly this ingress for "module.hub.aws_security_group.this":
      | protocol | from | to  | source                                    |
      | tcp      | 443  | 443 | module.production.aws_security_group.this |
    And EC2 holds no routes for "module.staging.aws_route_table.this"
    And EC2 matches a fresh apply
    When I destroy
    Then EC2 is as it was before the first apply
