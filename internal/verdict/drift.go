package verdict

import (
	"strings"

	"github.com/ec2spec/ec2spec/internal/live"
)

// This file explains why a change made outside Terraform outlives an apply.

// Drift is a change to one list of one object, made behind Terraform's back.
type Drift struct {
	ObjectID string
	List     *live.List
	// Address and Type are those of the resource that answers for the rows.
	Address, Type string
	// Before are the rows that went, and After those that came. When there are
	// both, each row was changed into its counterpart.
	Before, After []live.Row
}

// OnlyDescriptions reports whether the rows stay the same to EC2.
func (d Drift) OnlyDescriptions() bool {
	return len(d.Before) > 0 && len(d.After) > 0 && identity(d.List, d.Before[0]) == identity(d.List, d.After[0])
}

const ruleResources = "aws_vpc_security_group_ingress_rule or aws_vpc_security_group_egress_rule"

var (
	ignoredChanges = Cause{
		Why: "ignore_changes hides changes in EC2 as well as edits to the configuration.",
		Fix: "remove the attribute from ignore_changes",
	}
	uncomparedDescription = Cause{
		Why: "The provider keeps the description that it has in its state, whatever EC2 reports.",
		Fix: "write each rule as an " + ruleResources,
	}
	partlyHeldRule = Cause{
		Why: "An aws_security_group_rule counts as gone when one of its sources is. The provider then adds them all, and EC2 refuses those that it still holds.",
		Fix: "write one source to a resource, as an " + ruleResources + " does",
	}
	unrecognisedRule = Cause{
		Why: "An aws_security_group_rule knows its rule only by its content. The provider adds the original again and leaves the changed rule open.",
		Fix: "write each rule as an " + ruleResources + ", which follows the rule's id",
	}
)

// CausesOfDrift says why an apply does not undo a drift. The view is of the lab before the drift.
func (v *View) CausesOfDrift(d Drift) []Cause {
	block, _ := v.block(d.Address)
	ignored := []string{d.List.Attribute}
	if v.owners[d.ObjectID].Address != d.Address {
		ignored = rowAttributes
	}
	if d.OnlyDescriptions() {
		ignored = []string{d.List.Attribute, "description"}
	}
	for _, attribute := range ignored {
		if block.IgnoresChanges(attribute) {
			return []Cause{ignoredChanges}
		}
	}
	switch {
	case len(d.Before) == 0:
		return v.causesOfExtra(d.List, d.ObjectID, d.After[0])
	case d.OnlyDescriptions() && strings.Contains(d.Type, "security_group"):
		return []Cause{uncomparedDescription}
	case d.Type != "aws_security_group_rule":
		return nil
	case len(d.After) == 0:
		return []Cause{partlyHeldRule}
	}
	return []Cause{unrecognisedRule}
}

// UnremovableBlocks explains to an author who still has a list's blocks why deleting them will not do.
func UnremovableBlocks(list *live.List) Cause {
	cause := absentBlocksOf(list)
	if list != live.Entries {
		cause.Fix = "when the last block goes, write " + list.Attribute + " = [] in its place; or write the list as an attribute now"
	}
	return cause
}

// Locate sets a finding's file and line.
func (v *View) Locate(f Finding) Finding { return f.located(v.lab) }
