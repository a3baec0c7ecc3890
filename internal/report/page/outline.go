// Package page writes results for people to read: the living specification in
// HTML, and a summary in Markdown.
package page

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/internal/report"
)

// outline is a run's results regrouped by feature and scenario, so that what
// the versions share is said once.
type outline struct {
	*report.Results
	Columns []*column
	Parts   []*part
	// Rows holds every scenario in reading order.
	Rows []*row
	byID map[report.ScenarioID]*row
}

// part is the features of one directory.
type part struct {
	Title    string
	rank     int
	Chapters []*chapter
}

// chapter is a feature and its scenarios.
type chapter struct {
	report.Feature
	ID   string
	Rows []*row
}

// row is one scenario on every pair of versions.
type row struct {
	// Scenario is any one of the results, for what they have in common.
	*report.Scenario
	ID      string
	Chapter *chapter
	// Cells has an entry for each of the outline's columns.
	Cells []cell
}

// cell is a scenario's result in one column. Result is nil if it did not run there.
type cell struct {
	Column *column
	Result *report.Scenario
}

// builtinParts are the directories of the built-in suite, in reading order.
var builtinParts = []struct{ directory, title string }{
	{"terraform/security-groups", "Terraform: security groups"},
	{"terraform/networking", "Terraform: networking"},
	{"terraform", "Terraform: other topics"},
	{"ec2/security-groups", "EC2 API: security groups"},
	{"ec2", "EC2 API: networking"},
}

func newOutline(results *report.Results) *outline {
	o := &outline{Results: results, Columns: columnsOf(results.Scenarios), byID: map[report.ScenarioID]*row{}}
	position := map[versions]int{}
	empty := make([]cell, len(o.Columns))
	for i, c := range o.Columns {
		position[c.versions], empty[i].Column = i, c
	}
	chapters := o.arrangeChapters()
	for i := range results.Scenarios {
		result := &results.Scenarios[i]
		key := report.ScenarioID{File: result.File, Name: result.Name}
		r := o.byID[key]
		if r == nil {
			r = &row{Scenario: result, ID: scenarioID(result.File, result.Name), Chapter: chapters[result.File], Cells: slices.Clone(empty)}
			o.byID[key], r.Chapter.Rows = r, append(r.Chapter.Rows, r)
		}
		// A module's constraints can steer two runs to one provider. A failure must not be hidden.
		if c := &r.Cells[position[versionsOf(result)]]; c.Result == nil || result.Status == report.Failed {
			c.Result = result
		}
	}
	for _, p := range o.Parts {
		slices.SortFunc(p.Chapters, func(a, b *chapter) int { return cmp.Or(foundingFirst(a.Rows, b.Rows), cmp.Compare(a.File, b.File)) })
		for _, c := range p.Chapters {
			slices.SortStableFunc(c.Rows, func(a, b *row) int { return cmp.Compare(a.Line, b.Line) })
			o.Rows = append(o.Rows, c.Rows...)
		}
	}
	return o
}

// foundingFirst puts first the list with more of the built-in scenarios about the faults that people meet most.
func foundingFirst(a, b []*row) int {
	count := func(rows []*row) (n int) {
		for _, r := range rows {
			if slices.Contains(r.Tags, "@founding") {
				n++
			}
		}
		return n
	}
	return cmp.Compare(count(b), count(a))
}

// arrangeChapters fills in the parts, and returns their chapters by file.
func (o *outline) arrangeChapters() map[string]*chapter {
	described := map[string]report.Feature{}
	for _, f := range o.Features {
		described[f.File] = f
	}
	chapters, parts, taken := map[string]*chapter{}, map[string]*part{}, map[string]bool{}
	for i := range o.Scenarios {
		file := o.Scenarios[i].File
		if chapters[file] != nil {
			continue
		}
		c := &chapter{Feature: described[file], ID: "feature-" + slug(strings.TrimPrefix(strings.TrimSuffix(file, ".feature"), "features/"))}
		c.File, c.Name = file, cmp.Or(c.Name, path.Base(file))
		if taken[c.ID] {
			c.ID += "-" + digest(file)
		}
		chapters[file], taken[c.ID] = c, true

		title, rank := partOf(file)
		if parts[title] == nil {
			parts[title] = &part{Title: title, rank: rank}
			o.Parts = append(o.Parts, parts[title])
		}
		parts[title].Chapters = append(parts[title].Chapters, c)
	}
	slices.SortStableFunc(o.Parts, func(a, b *part) int { return cmp.Compare(a.rank, b.rank) })
	return chapters
}

// HasBuiltinFeatures reports whether the page is about more than a user's own features.
func (o *outline) HasBuiltinFeatures() bool {
	return slices.ContainsFunc(o.Parts, func(p *part) bool { return p.rank > 0 })
}

// partOf places a file. A user's own features come before the built-in ones.
func partOf(file string) (title string, rank int) {
	for i, p := range builtinParts {
		if strings.Contains("/"+file, "/features/"+p.directory+"/") {
			return p.title, i + 1
		}
	}
	if directory := path.Dir(file); directory != "." {
		return directory, 0
	}
	return "Features", 0
}

// scenarioID depends on nothing but the file and the name, so that a link
// outlives edits and works on the page of any selection. The digest tells apart
// names such as "[TCP]" and "[tcp]".
func scenarioID(file, name string) string {
	return cmp.Or(slug(name), "scenario") + "-" + digest(file+"\n"+name)
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

func slug(text string) string {
	const maxLength = 60
	text = notInSlug.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(text[:min(len(text), maxLength)], "-")
}

func digest(text string) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text))) }

// With returns the scenarios that have a status on any version.
func (o *outline) With(status report.Status) []*row { return rowsWith(o.Rows, status) }

// With returns the feature's scenarios that have a status on any version.
func (c *chapter) With(status report.Status) []*row { return rowsWith(c.Rows, status) }

func rowsWith(rows []*row, status report.Status) (found []*row) {
	for _, r := range rows {
		if slices.ContainsFunc(r.Cells, func(c cell) bool { return c.Status() == status }) {
			found = append(found, r)
		}
	}
	return found
}

// notRun is the status of a cell that has no result.
const notRun report.Status = "not_run"

func (c cell) Status() report.Status {
	if c.Result == nil {
		return notRun
	}
	return c.Result.Status
}

// Statuses lists the scenario's statuses across versions, each once.
func (r *row) Statuses() (statuses []report.Status) {
	for _, c := range r.Cells {
		if c.Result != nil && !slices.Contains(statuses, c.Status()) {
			statuses = append(statuses, c.Status())
		}
	}
	return statuses
}

// On returns the columns in which the scenario has a status.
func (r *row) On(status report.Status) (on columns) {
	for _, c := range r.Cells {
		if c.Status() == status {
			on = append(on, c.Column)
		}
	}
	return on
}

// legend gives each status a word and a sign, so that colour is never the only clue.
var legend = map[report.Status]struct{ word, sign, meaning string }{
	report.Passed:   {"Passed", "✓", "it happens as stated"},
	report.KnownBug: {"Known bug", "!", "it does not"},
	report.Failed:   {"Failed", "✕", "unexpectedly wrong"},
	report.Skipped:  {"Skipped", "–", "does not apply"},
	notRun:          {"Not run", "·", ""},
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
