package verdict

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
