# A stand-in for the provider's repository: each tag's "build" is the release that its version file names.
git init --quiet
echo terraform-provider-aws >.gitignore
for version in 5.58.0 5.62.0 5.72.1 5.73.0; do
  commit "Before $version"
  echo "$version" >version
  commit "$version"
  git tag "v$version"
done
save "$scratch/bin/go" '#!/bin/sh
ln -sf "$(ec2spec cache fetch --provider "$(cat version)" | tail -n 1 | grep -o "/.*")" "$3"
'
chmod +x "$scratch/bin/go"
cp "$CHECKOUT/features/terraform/security-groups/drift-in-separate-rules.feature" ~/drift.feature
