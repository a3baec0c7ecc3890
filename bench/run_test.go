package bench

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ec2spec/ec2spec"
	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/report"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

const sampleSize = 24

// sample picks scenarios at even steps through the Terraform features, leaving
// out those that mostly sleep, need other versions or switch provider.
func sample(b *testing.B) (paths []string) {
	b.Helper()
	scenarios, err := feature.Load(ec2spec.Suite(), feature.BuiltinPrefix+"features/terraform")
	if err != nil {
		b.Fatal(err)
	}
	scenarios = slices.DeleteFunc(scenarios, func(s *feature.Scenario) bool {
		return s.HasTag(feature.SlowTag) || s.HasTag("@upgrade") || s.HasTag(feature.NeedsCLITag)
	})
	for i := range sampleSize {
		paths = append(paths, scenarios[i*len(scenarios)/sampleSize].Reference())
	}
	return paths
}

func verdicts(b *testing.B, run timing) map[string]report.Status {
	b.Helper()
	var results report.Results
	if err := json.Unmarshal(run.stdout, &results); err != nil {
		b.Fatal(err)
	}
	if results.Summary.Failed > 0 {
		b.Fatalf("the run is not green: %s", results.Summary)
	}
	statuses := map[string]report.Status{}
	for _, s := range results.Scenarios {
		statuses[s.File+": "+s.Name] = s.Status
	}
	return statuses
}

// BenchmarkRunAgainstPlain runs the same scenarios in both modes. Plain gets the
// better of two degrees of parallelism.
func BenchmarkRunAgainstPlain(b *testing.B) {
	args := append(sample(b), "--format", "json")
	timed(b, "run", args...) // fills the caches
	for b.Loop() {
		fast := timed(b, "run", args...)
		var plain timing
		for _, parallel := range []int{runtime.NumCPU(), 2 * runtime.NumCPU()} {
			run := timed(b, "run", slices.Concat(args, []string{"--plain", "--parallel", strconv.Itoa(parallel)})...)
			if diff := cmp.Diff(verdicts(b, run), verdicts(b, fast)); diff != "" {
				b.Fatalf("the verdicts differ (-plain +default):\n%s", diff)
			}
			b.Logf("plain with --parallel %d: %.1f s", parallel, run.wall.Seconds())
			if plain.wall == 0 || run.wall < plain.wall {
				plain = run
			}
		}
		b.ReportMetric(fast.wall.Seconds(), "default-s")
		b.ReportMetric(plain.wall.Seconds(), "plain-s")
		b.ReportMetric(plain.wall.Seconds()/fast.wall.Seconds(), "times-faster")
		b.ReportMetric(plain.cpu.Seconds()/fast.cpu.Seconds(), "times-less-cpu")
	}
}

// BenchmarkRunOneScenario starts a new process for each scenario of the sample.
func BenchmarkRunOneScenario(b *testing.B) {
	paths := sample(b)
	timed(b, "run", paths[0])
	for b.Loop() {
		var seconds []float64
		for _, path := range paths {
			seconds = append(seconds, timed(b, "run", path).wall.Seconds())
		}
		b.ReportMetric(median(seconds), "median-s")
		b.ReportMetric(slices.Max(seconds), "slowest-s")
	}
}

// BenchmarkRunSuite runs the whole built-in suite and samples its memory. It needs Linux.
func BenchmarkRunSuite(b *testing.B) {
	for b.Loop() {
		cmd := command(b, "run", "--terraform", toolchain.DefaultTerraform)
		started := time.Now()
		if err := cmd.Start(); err != nil {
			b.Fatal(err)
		}
		done := make(chan error)
		go func() { done <- cmd.Wait() }()
		peak := 0
		for running := true; running; {
			select {
			case err := <-done:
				if err != nil {
					b.Fatalf("the suite is not green: %v", err)
				}
				running = false
			case <-time.After(500 * time.Millisecond):
				peak = max(peak, treeMemory(strconv.Itoa(cmd.Process.Pid)))
			}
		}
		b.ReportMetric(time.Since(started).Seconds(), "s")
		b.ReportMetric(float64(peak)/1e6, "peak-MB")
	}
}

var proportionalSetSize = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)

// treeMemory gives the bytes that a process and its descendants hold, with each
// shared page counted once. Processes that end meanwhile count as nothing.
func treeMemory(pid string) (total int) {
	rollup, _ := os.ReadFile(filepath.Join("/proc", pid, "smaps_rollup"))
	if match := proportionalSetSize.FindSubmatch(rollup); match != nil {
		kilobytes, _ := strconv.Atoi(string(match[1]))
		total = kilobytes << 10
	}
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += treeMemory(child)
		}
	}
	return total
}
