Feature: AWS's own prefix lists
  AWS's lists appear beside the account's own, so an unfiltered search finds them too. They
  have no size and no version, which a client must not take for zero.

  https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_prefix_list_entry
  https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/managed-prefix-lists.md

  Scenario Outline: The list for <service> belongs to AWS
    When I call "DescribeManagedPrefixLists" with:
      """json
      {"Filters": [{"Name": "prefix-list-name", "Values": ["com.amazonaws.us-east-1.<service>"]}]}
      """
    Then the response contains:
      """json
      {"PrefixLists": [{
        "PrefixListId": "<id>", "OwnerId": "AWS", "MaxEntries": null, "Version": null,
        "PrefixListArn": "arn:aws:ec2:us-east-1:aws:prefix-list/<id>"
      }]}
      """

    Examples:
      | service  | id          |
      | s3       | pl-63a5400a |
      | dynamodb | pl-02cd2c6b |
