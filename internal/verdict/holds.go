package verdict

import (
	"context"
	"strings"

	"github.com/ec2spec/ec2spec/internal/live"
)

// Holds asserts that an object's list is exactly the wanted rows, in any order.
// Spelling counts, since the spelling that EC2 reports is often the point.
func (v *View) Holds(ctx context.Context, list *live.List, objectID string, want []live.Row, withDescriptions bool) error {
	held, _, err := v.Read(ctx, list, objectID)
	if err != nil {
		return err
	}
	key := func(row live.Row) live.Row {
		if !withDescriptions {
			row.Description = ""
		}
		// EC2 itself has three ways to say "no ports".
		if !live.HasPorts(row.Protocol) && row.From == row.To && (row.From == "0" || row.From == "-1") {
			row.From, row.To = "", ""
		}
		return row
	}
	extra, absent := subtract(held, want, key), subtract(want, held, key)
	if len(extra)+len(absent) == 0 {
		return nil
	}
	subject := Finding{Address: v.Name(objectID), Attribute: list.Attribute}.located(v.lab)
	failure := Failf("EC2 does not hold the expected %s for %s", list.Name, subject.Address)
	if len(extra) > 0 {
		finding := subject
		finding.Kind, finding.Message = LeftBehind, "unexpected: "+strings.Join(v.Describe(list, objectID, extra), "; ")
		for _, row := range extra {
			finding.Causes = addCauses(finding.Causes, v.causesOfExtra(list, objectID, row)...)
		}
		failure.Findings = append(failure.Findings, finding)
	}
	if len(absent) > 0 {
		finding := subject
		finding.Kind, finding.Message = Missing, "missing: "+strings.Join(v.Describe(list, objectID, absent), "; ")
		finding.Stored = orNothing(v.Describe(list, objectID, held))
		failure.Findings = append(failure.Findings, finding)
	}
	return failure
}

func orNothing(lines []string) []string {
	if len(lines) == 0 {
		return []string{"nothing"}
	}
	return lines
}
