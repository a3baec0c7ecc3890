Feature: Tags
  Tags are the one thing here that EC2 stores as it is sent. Deleting is where it surprises:
  a key with the wrong value deletes nothing and succeeds, and no keys at all deletes
  everything.

  https://github.com/aws/aws-emulator-evaluation-suite/blob/abd08117ad242c3e244125df9d525c41eb6f7d91/behavioral/ec2/check_create_tags_key_and_value_length_boundaries_rejected.py
  https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
  https://github.com/awsdocs/amazon-ec2-user-guide/blob/e3707c431483ec0ffffcabebd36cf799ba682cd0/doc_source/Using_Tags.md
  https://github.com/kubernetes-sigs/cluster-api-provider-aws/pull/5461
  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_asg_propagate_tag_no_instances
  https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json

  Background:
    Given I call "CreateVpc" as "vpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """
    And I call "CreateTags" with:
      """json
      {"Resources": ["${vpc.Vpc.VpcId}"], "Tags": [{"Key": "env", "Value": "prod"}, {"Key": "note", "Value": ""}]}
      """

  Scenario: Tagging again replaces one value and keeps the rest, even an empty one
    When I call "CreateTags" with:
      """json
      {"Resources": ["${vpc.Vpc.VpcId}"], "Tags": [{"Key": "env", "Value": "test"}]}
      """
    And I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"Tags": [{"Key": "env", "Value": "test"}, {"Key": "note", "Value": ""}]}]}
      """

  Scenario: Case matters, and any character is kept
    When I call "CreateTags" with:
      """json
      {"Resources": ["${vpc.Vpc.VpcId}"], "Tags": [{"Key": "Env", "Value": "Café 東京 <a&b>"}]}
      """
    And I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"Tags": [{"Key": "Env", "Value": "Café 東京 <a&b>"}, {"Key": "env", "Value": "prod"}, {"Key": "note"}]}]}
      """

  Scenario Outline: Deleting <what>
    When I call "DeleteTags" with:
      """json
      {"Resources": ["${vpc.Vpc.VpcId}"], "Tags": <tags>}
      """
    And I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"Tags": <left>}]}
      """

    Examples:
      | what                                  | tags                              | left                              |
      | a key removes it                      | [{"Key": "env"}]                  | [{"Key": "note"}]                 |
      | a key and its value removes it        | [{"Key": "env", "Value": "prod"}] | [{"Key": "note"}]                 |
      | a key with another value does nothing | [{"Key": "env", "Value": "test"}] | [{"Key": "env"}, {"Key": "note"}] |
      | an empty value spares a full one      | [{"Key": "env", "Value": ""}]     | [{"Key": "env"}, {"Key": "note"}] |
      | an empty value removes an empty one   | [{"Key": "note", "Value": ""}]    | [{"Key": "env"}]                  |
      | no tags removes them all              | null                              | []                                |

  Scenario: Keys that start with aws: are reserved
    When I call "CreateTags" with:
      """json
      {
        "Resources": ["${vpc.Vpc.VpcId}"],
        "Tags": [{"Key": "team", "Value": "ops"}, {"Key": "aws:owner", "Value": "me"}]
      }
      """
    Then the call fails with "InvalidParameterValue" saying "Value ( aws:owner ) for parameter key is invalid. Tag keys starting with 'aws:' are reserved for internal use"
    When I call "DescribeVpcs" with:
      """json
      {"VpcIds": ["${vpc.Vpc.VpcId}"]}
      """
    Then the response contains:
      """json
      {"Vpcs": [{"Tags": [{"Key": "env"}, {"Key": "note"}]}]}
      """

  Scenario: Tags need a resource
    When I call "CreateTags" with:
      """json
      {"Tags": [{"Key": "team", "Value": "ops"}]}
      """
    Then the call fails with "MissingParameter" saying "The request must contain the parameter resourceIdSet"
