package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// ReadBaseline reads results to compare a run with.
func ReadBaseline(path string) (*Results, error) {
	baseline, err := ReadResults(path)
	if err == nil && baseline.Shard != nil {
		return nil, fmt.Errorf("%s is only shard %d/%d; merge the shards with `ec2spec report` to make a baseline", path, baseline.Shard.Index, baseline.Shard.Count)
	}
	return baseline, err
}

// cell is a provider and a CLI.
type cell struct{ provider, terraform string }

type resultID struct {
	ScenarioID
	cell
}

func (s Scenario) resultID() resultID {
	return resultID{ScenarioID{File: s.File, Name: s.Name}, cell{s.Provider, s.Terraform}}
}

func idsOf(scenarios []Scenario) map[ScenarioID]bool {
	ids := map[ScenarioID]bool{}
	for _, s := range scenarios {
		ids[s.resultID().ScenarioID] = true
	}
	return ids
}

func (r *Results) cells() (cells []cell) {
	for _, s := range r.Scenarios {
		if c := s.resultID().cell; !slices.Contains(cells, c) {
			cells = append(cells, c)
		}
	}
	return cells
}

// CompareWith sets Changes.
func (r *Results) CompareWith(baseline *Results) {
	moves := findMoves(baseline.Features, r.Features)
	before := map[resultID]Scenario{}
	exists := idsOf(r.Scenarios)
	if r.Scope != nil {
		for _, id := range r.Scope.LeftOut {
			exists[id] = true
		}
	}
	gone := map[cell][]Scenario{}
	for _, old := range baseline.Scenarios {
		var placed bool
		if old.File, placed = moves.apply(old.File); !placed {
			continue
		}
		id := old.resultID()
		before[id] = old
		if !exists[id.ScenarioID] && r.Scope.covers(old.File) {
			gone[id.cell] = append(gone[id.cell], old)
		}
	}

	r.Changes = &Changes{NewlyFailing: []Change{}, NewlyFixed: []Change{}, Disappeared: []Change{}, New: []Change{}}
	oldCells, cells := baseline.cells(), r.cells()
	predecessors := map[cell]cell{}
	for _, c := range cells {
		predecessors[c] = c.predecessor(oldCells)
	}
	for _, s := range r.Scenarios {
		id := s.resultID()
		r.Changes.note(before[resultID{id.ScenarioID, predecessors[id.cell]}], s)
	}
	for _, c := range cells {
		for _, old := range gone[predecessors[c]] {
			r.Changes.note(old, Scenario{File: old.File, Name: old.Name, Provider: c.provider, Terraform: c.terraform})
		}
	}
}

// predecessor picks the baseline's cell to compare with: the same one, or else
// the newest whose provider is no newer, on the same kind of CLI. That is what
// `latest` was the last time, and what a local build was made from.
func (c cell) predecessor(candidates []cell) cell {
	if slices.Contains(candidates, c) {
		return c
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(old cell) bool {
		return strings.HasPrefix(old.terraform, tofuPrefix) != strings.HasPrefix(c.terraform, tofuPrefix) ||
			compareReleases(old.provider, c.provider) > 0
	})
	if len(candidates) == 0 {
		return c
	}
	noNewerCLI := func(old cell) int { return -max(0, compareReleases(old.terraform, c.terraform)) }
	return slices.MaxFunc(candidates, func(a, b cell) int {
		return cmp.Or(compareReleases(a.provider, b.provider), cmp.Compare(noNewerCLI(a), noNewerCLI(b)), compareReleases(a.terraform, b.terraform))
	})
}

const tofuPrefix = "tofu@"

// compareReleases orders versions, with a local build after them all.
func compareReleases(a, b string) int {
	rank := func(name string) *version.Version {
		if v, err := version.NewVersion(strings.TrimPrefix(name, tofuPrefix)); err == nil {
			return v
		}
		return version.Must(version.NewVersion("9999"))
	}
	return rank(a).Compare(rank(b))
}

// behaviour is what a result says of the provider, whatever its tags expect.
type behaviour int

const (
	unjudged behaviour = iota
	right
	wrong
)

func (s Scenario) behaviour() behaviour {
	switch {
	case s.Status == Passed || (s.Failure != nil && s.Failure.LooksFixed):
		return right
	case s.Failure != nil && !s.Failure.CouldNotRun:
		return wrong
	}
	return unjudged
}

// note files the change, if there is one. A side that does not exist has no status.
func (c *Changes) note(old, now Scenario) {
	change := Change{File: now.File, Name: now.Name, Provider: now.Provider, Terraform: now.Terraform, Status: now.Status, Was: old.Status}
	if old.Provider != now.Provider {
		change.WasProvider = old.Provider
	}
	if old.Terraform != now.Terraform {
		change.WasTerraform = old.Terraform
	}
	was, is := old.behaviour(), now.behaviour()
	turnedRed := now.Status == Failed && (old.Status != Failed || (was != wrong && is == wrong))
	switch {
	case was == wrong && is == right:
		c.NewlyFixed = append(c.NewlyFixed, change)
	case turnedRed || (was == right && is == wrong):
		c.NewlyFailing = append(c.NewlyFailing, change)
	case was != unjudged && is == unjudged:
		c.Disappeared = append(c.Disappeared, change)
	case was == unjudged && is != unjudged:
		c.New = append(c.New, change)
	}
}

// text lists the changes for a terminal.
func (c *Changes) text() string {
	groups := c.Groups()
	if len(groups) == 0 {
		return "\nNothing changed since the baseline.\n"
	}
	label := func(status Status, absent string) string {
		return strings.ToLower(cmp.Or(statusStyles[status].label, absent))
	}
	var b strings.Builder
	for _, group := range groups {
		fmt.Fprintf(&b, "\n%s since the baseline (%d):\n", group.Title, len(group.Changes))
		var last ScenarioID
		for _, change := range slices.SortedStableFunc(slices.Values(group.Changes), func(a, b Change) int {
			return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Name, b.Name))
		}) {
			if id := (ScenarioID{File: change.File, Name: change.Name}); id != last {
				fmt.Fprintf(&b, "  %s (%s)\n", id.Name, id.File)
				last = id
			}
			fmt.Fprintf(&b, "    %s: %s, was %s", Scenario{Provider: change.Provider, Terraform: change.Terraform}.versions(),
				label(change.Status, "gone"), label(change.Was, "not there"))
			if change.WasProvider != "" {
				b.WriteString(" on " + change.WasProvider)
			}
			if change.WasTerraform != "" {
				b.WriteString(" with " + change.WasTerraform)
			}
			b.WriteString("\n")
		}
	}
	return Printable(b.String())
}
