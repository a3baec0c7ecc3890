name: ec2spec check
description: Check that a Terraform root module settles, and that a pull request leaves no rule open. Needs no AWS account.

inputs:
  directory:
    description: The root module.
    default: .
  from:
    description: The git ref or directory to apply first. The default is the pull request's base; empty checks the module alone.
    default: ${{ github.event.pull_request.base.sha }}
  vars:
    description: Variables, one NAME=VALUE a line.
  var-files:
    description: Variable files, one a line.
  setup:
    description: A root module to apply first, for what the configuration looks up.
  terraform:
    description: The CLI, as a version, tofu@VERSION or a path.
  provider:
    description: The AWS provider, as a version or a path. The default follows the module's lock file.
  strict:
    description: Whether a warning fails the check.
    default: "false"

runs:
  using: composite
  steps:
    # setup-go looks for a version file only in the workspace.
    - id: go
      shell: bash
      run: sed -n 's/^go /version=/p' "$GITHUB_ACTION_PATH/go.mod" >>"$GITHUB_OUTPUT"
    - uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.go.outputs.version }}
        cache: false
    # Inputs go through the environment, so that none can become shell.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action"'
      env:
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_VARS: ${{ inputs.vars }}
        INPUT_VAR_FILES: ${{ inputs.var-files }}
        INPUT_SETUP: ${{ inputs.setup }}
        INPUT_TERRAFORM: ${{ inputs.terraform }}
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_STRICT: ${{ inputs.strict }}
