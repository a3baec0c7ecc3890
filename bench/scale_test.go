package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// outlineFeature has n scenarios that call the API alone.
func outlineFeature(b *testing.B, n int) string {
	b.Helper()
	var text strings.Builder
	text.WriteString(`Feature: Many
  Scenario Outline: Host bits are masked in <range>
    When I call "CreateVpc" with:
      """
      {"CidrBlock": "<range>.9/24"}
      """
    Then the response contains:
      """
      {"Vpc": {"CidrBlock": "<range>.0/24"}}
      """

    Examples:
      | range |
`)
	for i := range n {
		fmt.Fprintf(&text, "      | 10.%d.%d |\n", i/256, i%256)
	}
	path := filepath.Join(b.TempDir(), "many.feature")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkRunTenTimesTheScenarios compares 1,000 scenarios with 10,000, which shows what ec2spec itself costs.
func BenchmarkRunTenTimesTheScenarios(b *testing.B) {
	few, many := outlineFeature(b, 1_000), outlineFeature(b, 10_000)
	for b.Loop() {
		small, large := timed(b, "run", few, "--format", "json"), timed(b, "run", many, "--format", "json")
		if got := len(verdicts(b, large)); got != 10_000 {
			b.Fatalf("%d scenarios ran", got)
		}
		b.ReportMetric(large.wall.Seconds(), "large-s")
		b.ReportMetric(large.wall.Seconds()/small.wall.Seconds(), "times-slower")
	}
}

// BenchmarkGoTestAgainstRun runs the same features through ec2spec.Run and through the command.
func BenchmarkGoTestAgainstRun(b *testing.B) {
	const features, tags = "builtin:features/terraform/networking", "not @slow and not @upgrade and not @needs-cli"
	test := filepath.Join(b.TempDir(), "features.test")
	if output, err := exec.CommandContext(b.Context(), "go", "test", "-c", "-o", test, "./testdata/gotest").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	for b.Loop() {
		run := timed(b, "run", features, "--tags", tags, "--format", "json")
		started := time.Now()
		if output, err := exec.CommandContext(b.Context(), test, features, tags).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		b.ReportMetric(time.Since(started).Seconds(), "go-test-s")
		b.ReportMetric(run.wall.Seconds(), "run-s")
		b.ReportMetric(float64(len(verdicts(b, run))), "scenarios")
	}
}
