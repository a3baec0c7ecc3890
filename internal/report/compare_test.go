package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// resultsFrom reads rows of FILE NAME PROVIDER CLI OUTCOME.
func resultsFrom(scope *Scope, rows ...string) *Results {
	r := &Results{Scope: scope}
	for _, row := range rows {
		f := strings.Fields(row)
		s := Scenario{File: f[0], Name: f[1], Provider: f[2], Terraform: f[3], Status: Status(f[4])}
		if s.Status != Passed && s.Status != Skipped {
			s.Failure = &Failure{LooksFixed: f[4] == "looks_fixed", CouldNotRun: f[4] == "could_not_run"}
			if s.Status != KnownBug {
				s.Status = Failed
			}
		}
		r.Scenarios = append(r.Scenarios, s)
		if feature := (Feature{File: s.File, Name: filepath.Base(s.File)}); !slices.Contains(r.Features, feature) {
			r.Features = append(r.Features, feature)
		}
	}
	return r
}

func changesBetween(baseline, now *Results) (lines []string) {
	now.CompareWith(baseline)
	for _, group := range now.Changes.Groups() {
		for _, c := range group.Changes {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s %s %s %s%s", group.Title, c.File, c.Name, c.Provider, c.WasProvider, c.WasTerraform)))
		}
	}
	return lines
}

func TestEveryChangeOfStatus(t *testing.T) {
	const failing, fixed, gone, added, same = "Newly failing", "Newly fixed", "Disappeared", "New", ""
	outcomes := []string{"passed", "failed", "known_bug", "looks_fixed", "could_not_run", "skipped", "absent"}
	run := func(outcome string) *Results {
		rows := []string{"a other 6.0.0 1.0.0 passed"}
		if outcome != "absent" {
			rows = append(rows, "a it 6.0.0 1.0.0 "+outcome)
		}
		return resultsFrom(&Scope{Paths: []string{"."}}, rows...)
	}
	for was, wants := range map[string][]string{
		"passed":        {same, failing, failing, failing, failing, gone, gone},
		"failed":        {fixed, same, same, fixed, gone, gone, gone},
		"known_bug":     {fixed, failing, same, fixed, failing, gone, gone},
		"looks_fixed":   {same, failing, failing, same, gone, gone, gone},
		"could_not_run": {added, failing, added, added, same, same, same},
		"skipped":       {added, failing, added, failing, failing, same, same},
		"absent":        {added, failing, added, failing, failing, same, same},
	} {
		for i, want := range wants {
			got, _, _ := strings.Cut(strings.Join(changesBetween(run(was), run(outcomes[i])), "; "), ": a it 6.0.0")
			if got != want {
				t.Errorf("from %s to %s: got %q, want %q", was, outcomes[i], got, want)
			}
		}
	}
}

func TestCompareWithADifferentRun(t *testing.T) {
	baseline := resultsFrom(nil,
		"f/api/tags x 5.9.0 1.15.5 failed", "f/api/tags x 5.10.0 1.15.5 passed", "f/api/tags x 5.10.0 tofu@1.11.5 failed",
		"f/tf/tags x 5.10.0 1.15.5 failed", "f/tf/tags y 5.10.0 1.15.5 passed", "f/tf/rules z 5.10.0 1.15.5 passed",
	)
	in := func(paths ...string) *Scope { return &Scope{Paths: paths} }
	for name, test := range map[string]struct {
		now  *Results
		want []string
	}{
		"one file on one cell": {resultsFrom(in("f/api/tags"), "f/api/tags x 5.9.0 1.15.5 failed"), nil},
		"latest moved on":      {resultsFrom(nil, "f/api/tags x 5.11.0 1.15.5 failed"), []string{"Newly failing: f/api/tags x 5.11.0 5.10.0"}},
		"a local build":        {resultsFrom(nil, "f/api/tags x /src/aws 1.15.5 failed"), []string{"Newly failing: f/api/tags x /src/aws 5.10.0"}},
		"a newer CLI":          {resultsFrom(nil, "f/api/tags x 5.10.0 tofu@1.12.0 passed"), []string{"Newly fixed: f/api/tags x 5.10.0 tofu@1.11.5"}},
		"an older provider":    {resultsFrom(nil, "f/api/tags x 4.0.0 1.15.5 passed"), []string{"New: f/api/tags x 4.0.0"}},
		"a filter or a shard": {
			resultsFrom(&Scope{Paths: []string{"f/tf"}, LeftOut: []ScenarioID{{"f/tf/tags", "y"}}}, "f/tf/tags x 5.10.0 1.15.5 failed"),
			[]string{"Disappeared: f/tf/rules z 5.10.0"},
		},
		"absolute paths, and two files of one name": {
			resultsFrom(in("/ci/f"), "/ci/f/tf/tags x 5.10.0 1.15.5 failed", "/ci/f/tf/tags y 5.10.0 1.15.5 passed", "/ci/f/api/tags x 5.10.0 1.15.5 passed"),
			[]string{"Disappeared: /ci/f/tf/rules z 5.10.0"},
		},
		"from inside one directory": {
			resultsFrom(in("."), "rules z 5.10.0 1.15.5 passed", "tags x 5.10.0 1.15.5 failed"),
			[]string{"Disappeared: tags y 5.10.0"},
		},
	} {
		if diff := cmp.Diff(test.want, changesBetween(baseline, test.now)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
