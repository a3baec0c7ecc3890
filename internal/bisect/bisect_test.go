package bisect

import (
	"io"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"pgregory.net/rapid"

	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/report"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

func TestSearchFindsTheClosestPairWithVerdicts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 200).Draw(t, "releases")
		change := rapid.IntRange(1, n-1).Draw(t, "first changed")
		ends := rapid.Permutation([]Verdict{Good, Bad}).Draw(t, "ends")
		row := slices.Concat(slices.Repeat(ends[:1], change), slices.Repeat(ends[1:], n-change))
		skips := rapid.SliceOf(rapid.IntRange(0, n-1)).Draw(t, "skips")
		for _, i := range skips {
			if i > 0 && i < n-1 {
				row[i] = Skipped
			}
		}
		tried := map[int]bool{0: true, n - 1: true}
		low, high, err := search(t.Context(), n, ends[0], func(i int) Verdict {
			if tried[i] {
				t.Fatalf("release %d was tried twice", i)
			}
			tried[i] = true
			return row[i]
		})
		if err != nil || row[low] != ends[0] || row[high] != ends[1] || slices.ContainsFunc(row[low+1:high], func(v Verdict) bool { return v != Skipped }) {
			t.Fatalf("found %d and %d (%v) in %v", low, high, err, row)
		}
		if limit := bits.Len(uint(n - 2)); len(skips) == 0 && len(tried)-2 > limit {
			t.Fatalf("%d trials, where %d are enough", len(tried)-2, limit)
		}
	})
}

func failing(line int, message string) Trial {
	return Trial{Verdict: Bad, result: report.Scenario{Failure: &report.Failure{Line: line, Step: "When I apply", Message: message}}}
}

func TestTraceStepsRoundWhatGivesNoVerdict(t *testing.T) {
	trials := map[string]Trial{
		"5.57.0": {Verdict: Good},
		"5.58.0": {Verdict: Good},
		"5.60.0": failing(7, "the set-up broke"),
		"5.61.0": {Verdict: Unavailable, Reason: "the download broke"},
		"5.62.0": failing(9, "the provider crashed"),
		"5.63.1": failing(9, "the port is open"),
		"5.64.0": failing(9, "the port is open"),
	}
	var row []toolchain.Provider
	for name := range trials {
		row = append(row, toolchain.Provider{Version: version.Must(version.NewVersion(name))})
	}
	slices.SortFunc(row, toolchain.Provider.Compare)
	b := Bisection{Scenario: &feature.Scenario{Description: "Symptom: port is open"}, Progress: io.Discard}
	run := func(p toolchain.Provider) Trial {
		trial := trials[p.String()]
		trial.Provider = p.String()
		return trial
	}
	result, err := b.trace(t.Context(), row, run)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := WriteText(&text, result); err != nil {
		t.Fatal(err)
	}
	const want = `Broken: 5.58.0 is the last good release, and 5.63.1 the first bad one.
The change may have come in one of those between them:
  unavailable: 5.59.0, 5.61.0, 5.63.0
  5.60.0   skipped: another step fails, at line 7 (When I apply): the set-up broke
  5.62.0   skipped: it fails without the symptom "port is open": the provider crashed
`
	if !strings.HasSuffix(text.String(), want) {
		t.Errorf("the text is\n%s\nand should end\n%s", &text, want)
	}

	if _, err := b.trace(t.Context(), row[2:], run); err == nil || !strings.Contains(err.Error(), "fails on both 5.60.0 and 5.64.0") {
		t.Errorf("with two bad ends, the error is %v", err)
	}
	// A failure in the set-up can itself be traced.
	if result, err = b.trace(t.Context(), row[:3], run); err != nil || result.Good != "5.58.0" || result.Bad != "5.60.0" {
		t.Errorf("tracing the set-up's failure gave %+v, %v", result, err)
	}
}

func TestImpliedBetween(t *testing.T) {
	for pair, want := range map[[2]string]string{
		{"5.58.0", "5.62.0"}: "5.59.0 5.60.0 5.61.0",
		{"5.72.1", "5.73.0"}: "",
		{"5.72.0", "5.72.3"}: "5.72.1 5.72.2",
		{"5.71.4", "5.72.1"}: "5.72.0",
		{"2.70.0", "3.0.0"}:  "",
		{"2.70.0", "3.2.0"}:  "3.0.0 3.1.0",
	} {
		got := impliedBetween(version.Must(version.NewVersion(pair[0])), version.Must(version.NewVersion(pair[1])))
		if strings.Join(got, " ") != want {
			t.Errorf("between %v: got %v, want %q", pair, got, want)
		}
	}
}
