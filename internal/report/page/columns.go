package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/ec2spec/ec2spec/internal/report"
)

// versions is a provider and a CLI, as results name them.
type versions struct{ Provider, terraform string }

func versionsOf(s *report.Scenario) versions { return versions{s.Provider, s.Terraform} }

const tofuPrefix = "tofu@"

// CLI names the program and its version.
func (v versions) CLI() string {
	if release, isTofu := strings.CutPrefix(v.terraform, tofuPrefix); isTofu {
		return "OpenTofu " + release
	}
	return "Terraform " + v.terraform
}

// column is one pair of versions in the grid.
type column struct {
	versions
	Summary report.Summary
	// Aside is a short name for the CLI, where the provider alone would not identify the column.
	Aside string
}

func (c *column) String() string {
	if c.Aside == "" {
		return c.Provider
	}
	return c.Provider + " (" + c.CLI() + ")"
}

type columns []*column

func (cs columns) String() string {
	names := make([]string, len(cs))
	for i, c := range cs {
		names[i] = c.String()
	}
	return strings.Join(names, ", ")
}

// columnsOf counts the results of each pair of versions, oldest provider first.
func columnsOf(results []report.Scenario) []*column {
	found := map[versions]*column{}
	for i := range results {
		v := versionsOf(&results[i])
		if found[v] == nil {
			found[v] = &column{versions: v}
		}
		found[v].Summary.Add(results[i].Status)
	}
	sorted := slices.SortedFunc(maps.Values(found), func(a, b *column) int {
		return cmp.Or(compareReleases(a.Provider, b.Provider), compareReleases(a.terraform, b.terraform))
	})
	for i := 1; i < len(sorted); i++ {
		if before, c := sorted[i-1], sorted[i]; before.Provider == c.Provider {
			c.Aside = strings.Replace(c.terraform, tofuPrefix, "tofu ", 1)
			if !strings.HasPrefix(c.terraform, tofuPrefix) {
				before.Aside = before.terraform
			}
		}
	}
	return sorted
}

// compareReleases orders version numbers, and after them anything else, such as a local build.
func compareReleases(a, b string) int {
	first, _ := version.NewVersion(a)
	second, _ := version.NewVersion(b)
	switch {
	case first != nil && second != nil:
		return cmp.Or(first.Compare(second), cmp.Compare(a, b))
	case first != nil:
		return -1
	case second != nil:
		return 1
	}
	return cmp.Compare(a, b)
}
