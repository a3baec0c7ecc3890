package bench

import (
	"encoding/json"
	"testing"

	"github.com/ec2spec/ec2spec/internal/report"
)

// BenchmarkExplore should manage 60 histories a minute. The time includes
// matching the findings with the known bugs.
func BenchmarkExplore(b *testing.B) {
	for b.Loop() {
		run := timed(b, "explore", "--seed", "2027", "--count", "100", "--shrink=false", "--out", b.TempDir(), "--format", "json")
		var result report.Findings
		if err := json.Unmarshal(run.stdout, &result); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(result.Histories)/run.wall.Minutes(), "histories/min")
	}
}

// BenchmarkMatrix runs the sample on one provider and on five.
func BenchmarkMatrix(b *testing.B) {
	args := append(sample(b), "--format", "json", "--provider")
	for b.Loop() {
		b.ReportMetric(timed(b, "matrix", append(args, "6.46.0")...).wall.Seconds(), "one-s")
		b.ReportMetric(timed(b, "matrix", append(args, "2.30.0,3.47.0,4.67.0,5.100.0,6.46.0")...).wall.Seconds(), "five-s")
	}
}

// BenchmarkBisect times a search whose releases an earlier one has fetched.
func BenchmarkBisect(b *testing.B) {
	args := []string{"builtin:features/terraform/security-groups", "--name", "A deleted rule is planned again", "--good", "5.58.0", "--bad", "5.72.1"}
	timed(b, "bisect", args...)
	for b.Loop() {
		timed(b, "bisect", args...)
	}
}
