package verdict

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/lab"
	"github.com/ec2spec/ec2spec/internal/live"
)

// InconclusiveError means that there was nothing sound to compare with.
type InconclusiveError struct {
	Reason string
	Err    error
}

func (e *InconclusiveError) Error() string {
	return fmt.Sprintf("inconclusive, because %s: %v", e.Reason, e.Err)
}

// compareWithFreshApply is the oracle for removal: applying A and then B must
// leave EC2 as applying only B does. The lab must have converged.
func compareWithFreshApply(ctx context.Context, l *lab.Lab) ([]Finding, error) {
	return compareWithFork(ctx, l, func(fresh *lab.Lab) error {
		err := fresh.Apply(ctx)
		var failed *lab.CommandError
		if errors.As(err, &failed) {
			return &InconclusiveError{Reason: "a fresh apply of this configuration fails", Err: err}
		}
		return err
	})
}

// CompareWithApplied is compareWithFreshApply for a caller that has applied a
// fresh fork itself. It changes neither lab.
func CompareWithApplied(ctx context.Context, l, fresh *lab.Lab) ([]Finding, error) {
	return withOrigin(ctx, l, func(_ *lab.Lab, original map[string]live.Object, scopes []fakeec2.Scope) ([]Finding, error) {
		return compareLabs(ctx, l, fresh, original, scopes)
	})
}

// IsAsItBegan asserts that EC2 holds what it held before the first apply.
func IsAsItBegan(ctx context.Context, l *lab.Lab) error {
	findings, err := compareWithFork(ctx, l, func(*lab.Lab) error { return nil })
	for i := range findings {
		findings[i].Message = strings.Replace(findings[i].Message, afterFreshApply, "at first", 1)
	}
	return failIfErrors("EC2 is not as it was before the first apply", findings, err)
}

func failIfErrors(summary string, findings []Finding, err error) error {
	if err != nil || !slices.ContainsFunc(findings, func(f Finding) bool { return f.Kind.IsError() }) {
		return err
	}
	return &Failure{Summary: summary, Findings: findings}
}

// compareWithFork compares the lab with its account as it was before the first
// apply, after prepare has had its way with that.
func compareWithFork(ctx context.Context, l *lab.Lab, prepare func(fresh *lab.Lab) error) ([]Finding, error) {
	return withOrigin(ctx, l, func(fresh *lab.Lab, original map[string]live.Object, scopes []fakeec2.Scope) ([]Finding, error) {
		if err := prepare(fresh); err != nil {
			return nil, err
		}
		return compareLabs(ctx, l, fresh, original, scopes)
	})
}

type originUser func(fresh *lab.Lab, original map[string]live.Object, scopes []fakeec2.Scope) ([]Finding, error)

// withOrigin lends a fresh fork of the lab, and what its account holds.
func withOrigin(ctx context.Context, l *lab.Lab, use originUser) (findings []Finding, err error) {
	if l.Config() == nil {
		return nil, errors.New("there is no configuration yet")
	}
	scopes, err := l.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	fresh, err := l.ForkFresh(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, fresh.Close()) }()
	original, err := readObjects(ctx, fresh, scopes)
	if err != nil {
		return nil, err
	}
	return use(fresh, original, scopes)
}

func compareLabs(ctx context.Context, l, fresh *lab.Lab, original map[string]live.Object, scopes []fakeec2.Scope) (findings []Finding, err error) {
	var sides [2]*census
	for i, side := range []*lab.Lab{l, fresh} {
		objects, err := readObjects(ctx, side, scopes)
		if err != nil {
			return nil, err
		}
		view, err := NewView(side)
		if err != nil {
			return nil, err
		}
		if side == fresh {
			dropRemade(objects, original, sides[0].View, view)
		}
		sides[i] = takeCensus(view, objects, original)
	}
	for _, finding := range slices.Concat(sides[0].surplus(sides[1], LeftBehind), sides[1].surplus(sides[0], Missing)) {
		findings = append(findings, finding.located(l))
	}
	return findings, nil
}

// dropRemade removes from a fresh apply's objects those that the lab imported and
// the fresh apply has made anew. With an import block, both manage the original.
func dropRemade(objects, original map[string]live.Object, lived, fresh *View) {
	maps.DeleteFunc(objects, func(id string, o live.Object) bool {
		_, wasThere := original[id]
		return wasThere && lived.owners[id].Type == o.Type && fresh.owners[id].Type != o.Type
	})
}

// MatchesFreshApply asserts that the configuration converges and that its
// history has left no trace, other than those that are only warnings.
func MatchesFreshApply(ctx context.Context, l *lab.Lab) error {
	var unsettled *Failure
	if err := Converges(ctx, l); errors.As(err, &unsettled) {
		return &InconclusiveError{Reason: "only a configuration that converges can be compared", Err: err}
	} else if err != nil {
		return err
	}
	return SettledMatchesFreshApply(ctx, l)
}

// SettledMatchesFreshApply is MatchesFreshApply for a lab that has just converged.
func SettledMatchesFreshApply(ctx context.Context, l *lab.Lab) error {
	findings, err := compareWithFreshApply(ctx, l)
	return failIfErrors("EC2 does not match a fresh apply of this configuration", findings, err)
}

const afterFreshApply = "after a fresh apply"

var surplusWording = map[Kind]string{
	LeftBehind: "left behind in EC2, and absent " + afterFreshApply + ": ",
	Missing:    "missing from EC2, and present " + afterFreshApply + ": ",
}

// surplus reports what this census has and the other lacks.
func (c *census) surplus(other *census, kind Kind) (findings []Finding) {
	for _, name := range slices.Sorted(maps.Keys(c.objects)) {
		object := c.objects[name]
		twin, inBoth := other.objects[name]
		if !inBoth {
			// Default objects go with their VPC, which is reported itself.
			if _, vpcInBoth := other.objects[c.names[object.VPC]]; !object.Default || object.VPC == "" || vpcInBoth {
				finding := c.subject(name, object, "")
				finding.Kind, finding.Message = c.unlessAskedFor(kind, finding.Address, ""), surplusWording[kind]+name
				findings = append(findings, finding)
			}
			continue
		}
		for _, list := range slices.SortedFunc(maps.Keys(object.Lists), func(a, b *live.List) int { return strings.Compare(b.Name, a.Name) }) {
			findings = append(findings, c.surplusRows(name, list, other, kind)...)
		}
		if links := subtract(c.neutralAll(object.Links), other.neutralAll(twin.Links), strings.Clone); len(links) > 0 {
			finding := c.subject(name, object, "")
			finding.Kind, finding.Message = kind, surplusWording[kind]+strings.Join(links, "; ")
			if slices.ContainsFunc(linkAttributes, func(a string) bool { return c.unlessAskedFor(kind, finding.Address, a) != kind }) {
				finding.Kind = HistoryDependent
			}
			if finding.Kind == LeftBehind && object.Type == "aws_subnet" && slices.ContainsFunc(links, isBlockLink) {
				finding.Causes = []Cause{keptSubnetBlock}
			}
			findings = append(findings, finding)
		}
		if kind == LeftBehind {
			findings = append(findings, c.scalarDifferences(name, other)...)
		}
	}
	return findings
}

func isBlockLink(link string) bool { return strings.HasPrefix(link, "the block ") }

// linkAttributes are the arguments that make associations.
var linkAttributes = []string{"subnet_ids", "route_table_ids", "security_group_ids", "security_groups", "ipv6_cidr_block", "cidr_block"}

func (c *census) neutralAll(texts []string) (neutral []string) {
	for _, text := range texts {
		neutral = append(neutral, c.neutral(text))
	}
	slices.Sort(neutral)
	return neutral
}

func (c *census) surplusRows(name string, list *live.List, other *census, kind Kind) (findings []Finding) {
	object := c.objects[name]
	// Each identity, with the description that the other side has for it.
	counterparts := map[string]string{}
	for _, row := range other.objects[name].Lists[list] {
		counterparts[other.neutral(list.Describe(identity(list, row)))] = other.neutral(row.Description)
	}
	for _, row := range object.Lists[list] {
		description, inBoth := counterparts[c.neutral(list.Describe(identity(list, row)))]
		finding := c.subject(name, object, list.Attribute)
		text := c.neutral(list.Describe(row))
		switch {
		case !inBoth:
			finding.Kind, finding.Message = c.kindOfRow(kind, list, object.ID, row), surplusWording[kind]+text
			if finding.Kind == LeftBehind {
				finding.Causes = c.causesOfExtra(list, object.ID, row)
			}
		case kind == LeftBehind && description != c.neutral(row.Description):
			finding.Kind, finding.Message = HistoryDependent, fmt.Sprintf("%s has the description %q %s", text, description, afterFreshApply)
		default:
			continue
		}
		findings = append(findings, finding)
	}
	slices.SortFunc(findings, func(a, b Finding) int { return strings.Compare(a.Message, b.Message) })
	return findings
}

// rowAttributes are the arguments that say which row a rule resource is.
var rowAttributes = []string{
	"cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "source_security_group_id", "self", "protocol", "from_port", "to_port",
	"ip_protocol", "cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id", "cidr_block", "ipv6_cidr_block",
	"rule_action", "rule_number", "cidr", "destination_cidr_block", "destination_ipv6_cidr_block", "gateway_id", "nat_gateway_id",
	"network_interface_id", "vpc_peering_connection_id",
}

// kindOfRow lowers a difference in a row to a warning if the author asked for it.
func (c *census) kindOfRow(kind Kind, list *live.List, objectID string, row live.Row) Kind {
	if address, found := c.claimant(list, objectID, row); found {
		if slices.ContainsFunc(rowAttributes, func(a string) bool { return c.unlessAskedFor(kind, address, a) != kind }) {
			return HistoryDependent
		}
		return kind
	}
	former, _ := c.lab.FormerResources() // they were read without error when they were current
	for _, was := range former {
		if c.unlessAskedFor(kind, was.Address, "") != kind && slices.ContainsFunc(Claims(was.Type, was.Values), func(claim Claim) bool {
			return claim.ObjectID == objectID && claim.List == list && claim.Covers(row)
		}) {
			return HistoryDependent
		}
	}
	return c.unlessAskedFor(kind, c.owners[objectID].Address, list.Attribute)
}

var instanceKey = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]`)

// unlessAskedFor returns kind, or HistoryDependent when the configuration
// forgets the resource with a removed block or ignores changes to the attribute.
func (c *census) unlessAskedFor(kind Kind, address, attribute string) Kind {
	static := instanceKey.ReplaceAllString(address, "")
	for _, forgotten := range c.lab.Config().Forgotten {
		if static == forgotten || strings.HasPrefix(static, forgotten+".") {
			return HistoryDependent
		}
	}
	if block, found := c.block(address); found && attribute != "" && block.IgnoresChanges(attribute) {
		return HistoryDependent
	}
	return kind
}

func (c *census) scalarDifferences(name string, other *census) (findings []Finding) {
	object, twin := c.objects[name], other.objects[name]
	all := maps.Clone(object.Scalars)
	maps.Copy(all, twin.Scalars)
	for _, attribute := range slices.Sorted(maps.Keys(all)) {
		held, fresh := c.neutral(object.Scalars[attribute]), other.neutral(twin.Scalars[attribute])
		if held == fresh || (attribute == "name" && c.owners[object.ID].Text("name_prefix") != "") {
			continue
		}
		finding := c.subject(name, object, attribute)
		finding.Kind, finding.Message = HistoryDependent, fmt.Sprintf("it is %q in EC2, and %q %s", held, fresh, afterFreshApply)
		findings = append(findings, finding)
	}
	return findings
}
