package page

import (
	"cmp"
	"strings"

	"github.com/ec2spec/ec2spec/internal/report"
)

// changeList is one kind of difference from the baseline.
type changeList struct {
	Title   string
	Entries []*change
}

// change is a scenario that went from one status to another, on some versions.
type change struct {
	transition
	// ID is empty if the scenario is no longer on the page.
	ID string
	on []string
}

type transition struct {
	report.ScenarioID
	was, Now report.Status
}

// ChangeLists names each changed scenario once, however many versions it changed on.
func (o *outline) ChangeLists() (lists []changeList) {
	if o.Changes == nil {
		return nil
	}
	names := map[versions]string{}
	for _, c := range o.Columns {
		names[c.versions] = c.String()
	}
	for _, group := range o.Changes.Groups() {
		list, entries := changeList{Title: group.Title}, map[transition]*change{}
		for _, c := range group.Changes {
			key := transition{report.ScenarioID{File: c.File, Name: c.Name}, cmp.Or(c.Was, notRun), cmp.Or(c.Status, notRun)}
			if entries[key] == nil {
				entries[key] = &change{transition: key}
				if r := o.byID[key.ScenarioID]; r != nil {
					entries[key].ID = r.ID
				}
				list.Entries = append(list.Entries, entries[key])
			}
			name := cmp.Or(names[versions{c.Provider, c.Terraform}], c.Provider)
			if before := cmp.Or(c.WasProvider, c.WasTerraform); before != "" {
				name += " (was " + before + ")"
			}
			entries[key].on = append(entries[key].on, name)
		}
		lists = append(lists, list)
	}
	return lists
}

func (c *change) Detail() string {
	return strings.ToLower(legend[c.was].word+" → "+legend[c.Now].word) + " on " + strings.Join(c.on, ", ")
}
