# What every page's samples run in: a home of their own, and our programs first on PATH.
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$scratch"' EXIT
set -o pipefail

eval "export $(go env | grep -E '^GO(CACHE|MODCACHE|PATH|PROXY|SUMDB)=' | tr '\n' ' ')"
export HOME=$scratch GOBIN=$scratch/installed GOFLAGS=-buildvcs=false
export AWS_EC2_METADATA_DISABLED=true CHECKPOINT_DISABLE=1
mkdir "$scratch/bin"
ln -s "$TERRAFORM_BINARY" "$scratch/bin/terraform"
ln -s "$CHECKOUT/docs/testdata/ec2spec" "$scratch/bin/ec2spec"
PATH=$scratch/bin:$PATH
git config --global user.name test
git config --global user.email test@example.com
git config --global init.defaultBranch main

save() { mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1"; }
commit() { git add --all && git commit --quiet --allow-empty --message "$1"; }

# The samples may write, so they get a clone of the checkout.
clone_checkout() { git clone --quiet "$CHECKOUT" . && git checkout --quiet -B main; }

lint_workflow() { go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 "$1"; }

# A long target runs on one feature. `make test` and the other checks are what CI itself runs.
make() {
  case $1 in
  run) command make run ARGS="$ONE_FEATURE" ;;
  nightly) NIGHTLY_HISTORIES=2 command make nightly ARGS="$ONE_FEATURE $(sed -n 's/^ARGS=//p' <<<"${2-}")" ;;
  *) command make --dry-run "$@" ;;
  esac
}
export ONE_FEATURE=builtin:features/ec2/security-groups/merging.feature

if [[ -f $CHECKOUT/docs/testdata/$PAGE.sh ]]; then
  source "$CHECKOUT/docs/testdata/$PAGE.sh"
fi
set -x
