package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ec2spec/ec2spec/internal/report"
)

// timedCheck fails unless the module has no error and every probe was made.
func timedCheck(b *testing.B, dir string) timing {
	b.Helper()
	run := timed(b, "check", dir, "--format", "json")
	var result report.Findings
	if err := json.Unmarshal(run.stdout, &result); err != nil || result.Failed() || len(result.Unchecked) > 0 {
		b.Fatalf("the check of %s is not clean (%v):\n%s", dir, err, run.stdout)
	}
	return run
}

func benchmarkCheck(b *testing.B, dir string) {
	b.Helper()
	timedCheck(b, dir) // fills the caches
	for b.Loop() {
		b.ReportMetric(timedCheck(b, dir).cpu.Seconds(), "cpu-s")
	}
}

// groupsModule has a VPC and, for each n, two groups, one with a block and one with two rule resources.
func groupsModule(b *testing.B, n int) string {
	b.Helper()
	const groups = `
resource "aws_security_group" "inline_N" {
  vpc_id = aws_vpc.main.id
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["192.0.2.0/24", "198.51.100.0/24"]
  }
}

resource "aws_security_group" "separate_N" {
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group_rule" "by_content_N" {
  security_group_id        = aws_security_group.separate_N.id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 5432
  to_port                  = 5432
  source_security_group_id = aws_security_group.inline_N.id
}

resource "aws_vpc_security_group_egress_rule" "by_id_N" {
  security_group_id = aws_security_group.separate_N.id
  ip_protocol       = "-1"
  cidr_ipv4         = "0.0.0.0/0"
}
`
	// Written out: Terraform itself takes quadratic time over references into a counted resource.
	module := `resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }`
	for i := range n {
		module += strings.ReplaceAll(groups, "_N", "_"+strconv.Itoa(i))
	}
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(module), 0o600); err != nil {
		b.Fatal(err)
	}
	return dir
}

// BenchmarkCheckFiveResources should take under 3 s.
func BenchmarkCheckFiveResources(b *testing.B) { benchmarkCheck(b, groupsModule(b, 1)) }

// BenchmarkCheckThreeTier should take under 15 s plus the provider's fixed sleeps.
func BenchmarkCheckThreeTier(b *testing.B) {
	benchmarkCheck(b, filepath.Join("..", "scenarios", "three-tier"))
}

// BenchmarkCheckTenTimesTheRules compares 40 rules with 400. Neither ratio should be much above ten.
func BenchmarkCheckTenTimesTheRules(b *testing.B) {
	smallDir, largeDir := groupsModule(b, 10), groupsModule(b, 100)
	timedCheck(b, smallDir)
	for b.Loop() {
		small, large := timedCheck(b, smallDir), timedCheck(b, largeDir)
		b.ReportMetric(large.wall.Seconds()/small.wall.Seconds(), "times-slower")
		b.ReportMetric(large.cpu.Seconds()/small.cpu.Seconds(), "times-the-cpu")
	}
}
