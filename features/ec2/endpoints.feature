Feature: Private DNS for VPC endpoints
  An interface endpoint with private DNS takes over its service's host name in the VPC. Only
  one can, so a replacement cannot be created while the old endpoint stands.

  https://github.com/hashicorp/terraform-provider-aws/issues/17535

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "ModifyVpcAttribute" with:
      """json
      {"VpcId": "${vpc.Vpc.VpcId}", "EnableDnsHostnames": {"Value": true}}
      """
    And I call "CreateVpcEndpoint" as "first" with:
      """json
      {
        "VpcId": "${vpc.Vpc.VpcId}", "VpcEndpointType": "Interface", "ServiceName": "com.amazonaws.us-east-1.sqs",
        "PrivateDnsEnabled": true
      }
      """

  Scenario: A second endpoint may do without private DNS
    When I call "CreateVpcEndpoint" with:
      """json
      {
        "VpcId": "${vpc.Vpc.VpcId}", "VpcEndpointType": "Interface", "ServiceName": "com.amazonaws.us-east-1.sqs",
        "PrivateDnsEnabled": false
      }
      """
    Then the response contains:
      """json
      {"VpcEndpoint": {"PrivateDnsEnabled": false}}
      """

  Scenario: It cannot have the host name too
    When I call "CreateVpcEndpoint" with:
      """json
      {
        "VpcId": "${vpc.Vpc.VpcId}", "VpcEndpointType": "Interface", "ServiceName": "com.amazonaws.us-east-1.sqs",
        "PrivateDnsEnabled": true
      }
      """
    Then the call fails with "InvalidParameter" saying "there is already a conflicting DNS domain for sqs.us-east-1.amazonaws.com in the VPC ${vpc.Vpc.VpcId}"
    When I call "DescribeVpcEndpoints" with:
      """json
      {}
      """
    Then the response contains:
      """json
      {"VpcEndpoints": [{"VpcEndpointId": "${first.VpcEndpoint.VpcEndpointId}"}]}
      """
