package matrix

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/report"
	"github.com/ec2spec/ec2spec/internal/runner"
	"github.com/ec2spec/ec2spec/internal/toolchain"
	"github.com/ec2spec/ec2spec/internal/toolchain/toolchaintest"
)

const (
	passes = `Then EC2 has received exactly 0 calls to "CreateVpc"`
	fails  = `Then EC2 has received exactly 1 call to "CreateVpc"`
)

func testRequest(t *testing.T) Request {
	t.Setenv("EC2SPEC_SOURCES", toolchaintest.Config(t).Sources)
	cells, err := Cells([]string{"2.30.0", "1.0.0", "3.47.0"}, []string{toolchain.DefaultTerraform}, nil)
	if err != nil {
		t.Fatal(err)
	}
	file := func(lines ...string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(strings.Join(lines, "\n"))} }
	return Request{
		Builtin: fstest.MapFS{
			"features/a.feature": file("Feature: A", "Scenario: Passes", passes, "@slow", "Scenario: Fails", fails, "@wip", "Scenario: Unfinished", fails),
			"features/b.feature": file("Feature: B", "@known-bug", "Scenario: Known", fails, "@needs:>=3.0.0", "Scenario: Newer", passes),
		},
		Filter: feature.Filter{Tags: "not @wip"},
		Cells:  cells,
	}
}

func run(t *testing.T, request Request) *report.Results {
	t.Helper()
	plan, err := NewPlan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	results, err := plan.Run(t.Context(), runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestShardsMergedEqualOneRun(t *testing.T) {
	request := testRequest(t)
	whole := run(t, request)
	if want := (report.Summary{Passed: 3, Failed: 6, KnownBugs: 2, Skipped: 1}); whole.Summary != want {
		t.Fatalf("the whole run has %v, want %v", whole.Summary, want)
	}
	for _, count := range []int{2, 5, 13} { // the last leaves a shard empty
		var parts []report.Part
		for index := count; index > 0; index-- {
			request.Shard = Shard{Index: index, Count: count}
			parts = append(parts, report.Part{Path: request.Shard.String(), Results: run(t, request)})
		}
		merged, err := report.Merge(parts)
		if err != nil {
			t.Fatal(err)
		}
		timings := cmp.Options{cmpopts.IgnoreFields(report.Results{}, "Seconds"), cmpopts.IgnoreFields(report.Scenario{}, "Seconds")}
		if diff := cmp.Diff(whole, merged, timings); diff != "" {
			t.Errorf("%d shards differ from one run (-whole +merged):\n%s", count, diff)
		}
	}
}

func TestShardsAreBalancedAndCoverEverythingOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var scenarios []*feature.Scenario
		for _, tag := range rapid.SliceOfN(rapid.SampledFrom([]string{feature.SlowTag, "@other"}), 1, 30).Draw(t, "tags") {
			scenarios = append(scenarios, &feature.Scenario{Tags: []string{tag}})
		}
		cells, count := rapid.IntRange(1, 6).Draw(t, "cells"), rapid.IntRange(1, 9).Draw(t, "shards")
		var all []int
		shares := map[string][]int{}
		for index := range count {
			positions := (&Shard{Index: index + 1, Count: count}).deal(scenarios, cells)
			all = append(all, positions...)
			for _, position := range positions {
				tag := scenarios[position%len(scenarios)].Tags[0]
				for _, kind := range []string{"all", tag, fmt.Sprint(tag, " on cell ", position/len(scenarios))} {
					if shares[kind] == nil {
						shares[kind] = make([]int, count)
					}
					shares[kind][index]++
				}
			}
		}
		slices.Sort(all)
		if want := new(Shard).deal(scenarios, cells); len(want) != cells*len(scenarios) || !slices.Equal(all, want) {
			t.Fatalf("the shards hold %v, and the whole matrix %v", all, want)
		}
		for kind, sizes := range shares {
			if slices.Max(sizes)-slices.Min(sizes) > 1 {
				t.Fatalf("the shares of %s are %v", kind, sizes)
			}
		}
	})
}

func TestShardFlag(t *testing.T) {
	for _, text := range []string{"", "1", "0/2", "3/2", "1/0", "-1/-1", "a/b", "1/2/3"} {
		if err := new(Shard).Set(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
