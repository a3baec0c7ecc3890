clone_checkout
ONE_FEATURE=builtin:features/terraform/security-groups/descriptions.feature:14
export NIGHTLY_PROVIDERS=3.47.0 NIGHTLY_ALSO=
make nightly
cp out/nightly/results.json last.json
