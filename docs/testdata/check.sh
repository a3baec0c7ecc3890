# A module with a history, and the checkout's example beside it.
git init --quiet
cp -R "$CHECKOUT/scenarios" .
save main.tf 'variable "open" { default = false }
variable "vpc_id" { default = null }
resource "aws_vpc" "main" { cidr_block = var.open ? "10.0.0.0/16" : "10.1.0.0/16" }
'
commit "A module"
git update-ref refs/remotes/origin/main HEAD

finally() {
  mv sample-1.hcl nodes.tf
  ec2spec check . --format json | grep '"reason": "the load balancer controller adds its own rules"'
  { printf 'on: pull_request\njobs:\n  check:\n    runs-on: ubuntu-latest\n    steps:\n' && sed 's/^/      /' sample-2.yaml; } >workflow.yml
  lint_workflow workflow.yml
}
