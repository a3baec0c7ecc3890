package explore

import (
	"fmt"
	"strings"

	"github.com/ec2spec/ec2spec/internal/feature"
)

// script is a history in the core vocabulary. Running it is how a history is
// judged, so the scenario that is written down is the one that failed.
type script struct {
	steps []feature.Step
	// eventsUpTo holds, for each step, how many events it and the earlier ones cover.
	eventsUpTo []int
}

func (h history) script() script {
	var s script
	events, lastKeyword := 0, ""
	add := func(keyword string, step feature.Step) {
		if step.Keyword = keyword; keyword == lastKeyword {
			step.Keyword = "And"
		}
		lastKeyword = keyword
		s.steps, s.eventsUpTo = append(s.steps, step), append(s.eventsUpTo, events)
	}
	say := func(keyword, format string, args ...any) {
		add(keyword, feature.Step{Text: fmt.Sprintf(format, args...)})
	}
	now := config{rules: h.rules}
	configure := func(keyword, text string) {
		add(keyword, feature.Step{Text: text, Doc: &feature.Doc{MediaType: "hcl", Content: h.hcl(now), Line: 1}})
	}

	configure("Given", "the configuration:")
	say("Then", "the configuration converges")
	for _, e := range h.events {
		events++
		now = now.after(e)
		subject, _ := now.find(e.rule.id)
		switch e.kind {
		case importAlone:
			say("Then", "importing %q loses nothing", subject.address())
			continue
		case reimport:
			say("When", "I forget %q", subject.address())
			say("When", `I import %q from "${%[1]s.id}"`, subject.address())
		case driftAdd:
			add("When", driftStep("adds to", e.rule))
		case driftRemove:
			add("When", driftStep("removes from", subject))
		case driftDescribe:
			add("When", driftStep("removes from", subject))
			subject.row.Description = e.rule.row.Description
			add("When", driftStep("adds to", subject))
		default:
			configure("When", "the configuration becomes:")
		}
		if !e.kind.isEdit() {
			say("When", "I apply")
		}
		say("Then", "the configuration converges")
		say("Then", "EC2 matches a fresh apply")
	}
	return s
}

// driftStep changes a rule's first row, in the spelling that EC2 reports.
func driftStep(verb string, r rule) feature.Step {
	row := r.list.Canonical(r.rows()[0])
	var heading, cells []string
	for _, column := range r.list.Columns {
		cell := *column.Field(&row)
		if !column.Optional || (cell != "" && verb == "adds to") {
			heading, cells = append(heading, column.Name), append(cells, cell)
		}
	}
	return feature.Step{Text: fmt.Sprintf("someone %s the %s of %q:", verb, r.list.Name, ownerOf(r.list).address()), Table: [][]string{heading, cells}}
}

func (s script) scenario() *feature.Scenario {
	return &feature.Scenario{Feature: &feature.Feature{Path: "history.feature"}, Name: "A generated history", Steps: s.steps}
}

// text tells histories apart.
func (h history) text() string {
	return (&feature.Feature{Scenarios: []*feature.Scenario{h.script().scenario()}}).Gherkin()
}

// resourceCount is the size of the history's largest configuration.
func (h history) resourceCount() (most int) {
	for _, step := range h.script().steps {
		if step.Doc != nil {
			most = max(most, strings.Count(step.Doc.Content, `resource "`))
		}
	}
	return most
}
