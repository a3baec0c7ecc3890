export GITHUB_STEP_SUMMARY=summary.md
ec2spec run --format json:results.json
