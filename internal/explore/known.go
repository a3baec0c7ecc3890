package explore

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/lab"
	"github.com/ec2spec/ec2spec/internal/runner"
)

// knownBugs recognises a fault by running the known bugs and comparing how they
// fail, so there is no second list to keep in step with the suite.
type knownBugs struct {
	scenarios []*feature.Scenario

	mu       sync.Mutex
	outcomes map[knownRun]func() (outcome, error)
}

type knownRun struct {
	bench    *lab.Bench
	scenario *feature.Scenario
}

func newKnownBugs(scenarios []*feature.Scenario) *knownBugs {
	// The quick ones first: a match ends the search.
	scenarios = slices.Clone(scenarios)
	slices.SortStableFunc(scenarios, func(a, b *feature.Scenario) int {
		switch aSlow, bSlow := a.HasTag(feature.SlowTag), b.HasTag(feature.SlowTag); {
		case aSlow == bSlow:
			return 0
		case aSlow:
			return 1
		}
		return -1
	})
	return &knownBugs{scenarios: scenarios, outcomes: map[knownRun]func() (outcome, error){}}
}

// match returns the known bug that fails with the same signature, or nil.
func (k *knownBugs) match(ctx context.Context, bench *lab.Bench, want signature) (*feature.Scenario, error) {
	for _, scenario := range k.scenarios {
		applies := slices.ContainsFunc(scenario.KnownBug, bench.Provider.Satisfies) && runner.UnmetNeed(bench, scenario) == ""
		if !applies || !mentions(scenario, want.resourceType) {
			continue
		}
		o, err := k.outcome(ctx, knownRun{bench, scenario})
		if err != nil {
			return nil, err
		}
		if _, found := o.find(want); found {
			return scenario, nil
		}
	}
	return nil, nil
}

func mentions(scenario *feature.Scenario, resourceType string) bool {
	return slices.ContainsFunc(scenario.Steps, func(step feature.Step) bool {
		return step.Doc != nil && strings.Contains(oneDirection(step.Doc.Content), `"`+resourceType+`"`)
	})
}

func (k *knownBugs) outcome(ctx context.Context, run knownRun) (outcome, error) {
	k.mu.Lock()
	if k.outcomes[run] == nil {
		k.outcomes[run] = sync.OnceValues(func() (outcome, error) { return try(ctx, run.bench, run.scenario) })
	}
	once := k.outcomes[run]
	k.mu.Unlock()
	return once()
}
