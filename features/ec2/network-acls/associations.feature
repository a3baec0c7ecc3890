Feature: Every subnet has exactly one ACL
  There is no call that attaches or detaches an ACL. A new subnet is associated with the
  default one, and the association can only be replaced, which gives it a new id. To delete
  an ACL, a client must first hand its subnets to another.

  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateSubnet" as "subnet" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "CidrBlock": "10.0.1.0/24"}
      """
    And I call "CreateNetworkAcl" as "acl" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}"}
      """
    And I call "DescribeNetworkAcls" as "default" with:
      """json
      {"Filters": [{"Name": "association.subnet-id", "Values": ["${subnet.Subnet.SubnetId}"]}]}
      """

  Scenario: A new subnet is associated with the default ACL
    Then the response contains:
      """json
      {"NetworkAcls": [{"IsDefault": true, "Associations": [{"SubnetId": "${subnet.Subnet.SubnetId}"}]}]}
      """

  Scenario: Replacing the association moves the subnet and retires the old id
    When I call "ReplaceNetworkAclAssociation" as "moved" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}",
        "AssociationId": "${default.NetworkAcls[0].Associations[0].NetworkAclAssociationId}"
      }
      """
    And I call "DescribeNetworkAcls" with:
      """json
      {"Filters": [{"Name": "vpc-id", "Values": ["${vpc.Vpc.VpcId}"]}]}
      """
    Then the response contains:
      """json
      {"NetworkAcls": [
        {"IsDefault": true, "Associations": []},
        {"IsDefault": false, "Associations": [{
          "SubnetId": "${subnet.Subnet.SubnetId}", "NetworkAclAssociationId": "${moved.NewAssociationId}"
        }]}
      ]}
      """
    When I call "ReplaceNetworkAclAssociation" with:
      """json
      {
        "NetworkAclId": "${default.NetworkAcls[0].NetworkAclId}",
        "AssociationId": "${default.NetworkAcls[0].Associations[0].NetworkAclAssociationId}"
      }
      """
    Then the call fails with "InvalidAssociationID.NotFound"

  Scenario: An ACL with a subnet cannot be deleted
    Given I call "ReplaceNetworkAclAssociation" with:
      """json
      {
        "NetworkAclId": "${acl.NetworkAcl.NetworkAclId}",
        "AssociationId": "${default.NetworkAcls[0].Associations[0].NetworkAclAssociationId}"
      }
      """
    When I call "DeleteNetworkAcl" with:
      """json
      {"NetworkAclId": "${acl.NetworkAcl.NetworkAclId}"}
      """
    Then the call fails with "DependencyViolation"
    And EC2 holds no ingress for "${acl.NetworkAcl.NetworkAclId}"
