Feature: Deleting groups
  A group cannot be deleted while another group's rule or a network interface names it. The
  error does not say which, and Terraform retries it until its delete timeout, so a missing
  dependency looks like a hang.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/alantech/iasql/pull/654
  https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_default_security_group_delete_fails.py
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSecurityGroup" as "web" with:
      """json
      {"GroupName": "web", "Description": "web", "VpcId": "${vpc.Vpc.VpcId}"}
      """

  Scenario: A reference to itself does not hold a group, and a deleted group is unknown
    Given someone adds to the ingress of "${web.GroupId}":
      | protocol | from | to | source |
      | -1       |      |    | self   |
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"GroupIds": ["${web.GroupId}"]}
      """
    Then the call fails with "InvalidGroup.NotFound" saying "The security group '${web.GroupId}' does not exist"

  Scenario: A group cannot be deleted twice
    Given I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    Then the call fails with "InvalidGroup.NotFound" saying "The security group '${web.GroupId}' does not exist"

  Scenario Outline: Another group's <direction> rule holds a group until the rule goes
    Given I call "CreateSecurityGroup" as "db" with:
      """json
      {"GroupName": "db", "Description": "db", "VpcId": "${vpc.Vpc.VpcId}"}
      """
    And someone adds to the <direction> of "${db.GroupId}":
      | protocol | from | to   | source         |
      | tcp      | 5432 | 5432 | ${web.GroupId} |
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    Then the call fails with "DependencyViolation" saying "resource ${web.GroupId} has a dependent object"
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${db.GroupId}"}
      """
    And I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    And I call "DescribeSecurityGroups" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"SecurityGroups": [{"GroupName": "default"}]}
      """

    Examples:
      | direction |
      | ingress   |
      | egress    |

  Scenario: A network interface holds its groups
    Given I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateNetworkInterface" with:
      """json
      {"SubnetId": "${subnet.Subnet.SubnetId}", "Groups": ["${web.GroupId}"]}
      """
    When I call "DeleteSecurityGroup" with:
      """json
      {"GroupId": "${web.GroupId}"}
      """
    Then the call fails with "DependencyViolation" saying "resource ${web.GroupId} has a dependent object"
    And EC2 holds exactly this egress for "${web.GroupId}":
      | protocol | from | to | source    |
      | -1       |      |    | 0.0.0.0/0 |
