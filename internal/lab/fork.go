package lab

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// Fork returns an independent copy: account, state, configuration and variables.
func (l *Lab) Fork(ctx context.Context) (*Lab, error) {
	fork, err := l.forkOn(ctx, l.account)
	if err != nil {
		return nil, err
	}
	fork.applied, fork.everApplied, fork.past = l.applied, l.everApplied, slices.Clone(l.past)
	fork.pastConfigs = slices.Clone(l.pastConfigs)
	if l.origin != nil {
		if fork.origin, err = l.origin.clone(ctx); err != nil {
			return nil, errors.Join(err, fork.Close())
		}
	}
	return fork, nil
}

// ForkFresh returns a lab with the same configuration in the account as it was
// before the first apply. Only the state of resources outside AWS is kept, so
// random names and times come out the same.
func (l *Lab) ForkFresh(ctx context.Context) (*Lab, error) {
	source := l.origin
	if source == nil {
		source = l.account
	}
	fork, err := l.forkOn(ctx, source)
	if err != nil {
		return nil, err
	}
	if err := fork.Forget(func(r Resource) bool { return isAWSType(r.Type) }); err != nil {
		return nil, errors.Join(err, fork.Close())
	}
	return fork, nil
}

// ForkAccount returns a lab with a copy of the account and the same provider,
// and with no state, configuration or variables.
func (l *Lab) ForkAccount(ctx context.Context) (*Lab, error) { return l.emptyLabOn(ctx, l.account) }

func (l *Lab) emptyLabOn(ctx context.Context, source account) (*Lab, error) {
	twin, err := source.clone(ctx)
	if err != nil {
		return nil, err
	}
	desks := l.desks
	// A desk has one access key, and a kept directory must show its own lab.
	if twin.accessKey() != l.account.accessKey() || l.bench.settings.Keep {
		desks = &deskPool{}
	}
	fork := l.bench.newLab(twin, desks)
	fork.provider, fork.providerChosen = l.provider, l.providerChosen
	return fork, nil
}

func (l *Lab) forkOn(ctx context.Context, source account) (*Lab, error) {
	fork, err := l.emptyLabOn(ctx, source)
	if err != nil {
		return nil, err
	}
	fork.config, fork.state = l.config, l.state
	fork.variables, fork.varFiles, fork.declared = maps.Clone(l.variables), l.varFiles, maps.Clone(l.declared)
	return fork, nil
}
