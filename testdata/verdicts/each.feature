Feature: Each verdict

  @good
  Scenario: Passes for 10.0.0.0/16
    When I call "CreateVpc" with:
      """json
      {"CidrBlock": "10.0.0.0/16"}
      """

  Scenario: Fails (as it should)
    Then it does not hold

  @known-bug
  Scenario: Known
    Then it does not hold

  @needs:<3.0.0
  Scenario: Old
    Then it does not hold

  Scenario: Gives up
    Then it skips itself
