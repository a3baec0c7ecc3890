clone_checkout
export EC2SPEC_GIT_URL=file://$PWD GIT_ALLOW_PROTOCOL=file

# `go get` belongs in another module.
go() {
  if [[ $1 == get ]]; then
    (cd "$(mktemp -d -p "$scratch")" && command go mod init example.com/mine && command go "$@")
  else
    command go "$@"
  fi
}
finally() { lint_workflow sample-1.yaml; }
