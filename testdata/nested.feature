Feature: Steps made of built-in ones
  Scenario: A quota
    Given a tiny account
    When I call "CreateVpc" with:
      """
      {"CidrBlock": "10.0.0.0/16"}
      """
    Then the call fails with "VpcLimitExceeded"

  @known-bug
  Scenario: A nested assertion is still an assertion
    Symptom: EC2 has received 0 calls

    Then a VPC has been made
