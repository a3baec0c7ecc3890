package lab

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

const awsProvider = "aws"

// UseProvider switches the AWS provider for the commands that follow, as an
// upgrade does. An empty spec means the bench's own.
func (l *Lab) UseProvider(ctx context.Context, spec string) error {
	provider := l.bench.Provider
	if spec != "" {
		var err error
		if provider, err = l.bench.store.Provider(ctx, awsProvider, spec); err != nil {
			return err
		}
	}
	l.provider, l.providerChosen = provider, true
	return nil
}

// providerFor honours the configuration's lock file and constraints, which
// Terraform ignores for a provider that it attaches to.
func (l *Lab) providerFor(ctx context.Context, config *preflight.Config) (toolchain.Provider, error) {
	if l.providerChosen || (config.Locked[awsProvider] == nil && l.provider.Satisfies(config.Providers[awsProvider])) {
		return l.provider, nil
	}
	provider, err := l.bench.resolve(ctx, config, awsProvider)
	if err != nil && config.Locked[awsProvider] != nil {
		err = fmt.Errorf("%w\n--provider overrides the lock file", err)
	}
	return provider, err
}

func (b *Bench) resolve(ctx context.Context, config *preflight.Config, name string) (toolchain.Provider, error) {
	locked, want := config.Locked[name], config.Providers[name]
	if locked == nil {
		return b.store.ProviderMatching(ctx, name, want)
	}
	if !want.Check(locked) {
		return toolchain.Provider{}, fmt.Errorf("the lock file selects %s %s, but the configuration requires %s", name, locked, want)
	}
	provider, err := b.store.Provider(ctx, name, locked.String())
	if err != nil {
		return provider, fmt.Errorf("the lock file selects %s %s: %w", name, locked, err)
	}
	return provider, nil
}

func (l *Lab) checkProviderConstraints() error {
	if want := l.config.Providers[awsProvider]; !l.provider.Satisfies(want) {
		return fmt.Errorf("the configuration requires an AWS provider %s, but %s was asked for", want, l.provider)
	}
	return nil
}

// plugins returns the providers that Terraform must install and start itself:
// those of the configuration, and those that only the state still needs.
func (l *Lab) plugins(ctx context.Context) (map[string]toolchain.Provider, error) {
	state, err := l.State()
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(l.config.Providers))
	for _, resource := range state.Resources {
		names = append(names, resource.providerName())
	}
	plugins := map[string]toolchain.Provider{}
	for _, name := range names {
		if _, known := plugins[name]; known || name == awsProvider || name == "terraform" {
			continue
		}
		if plugins[name], err = l.bench.resolve(ctx, l.config, name); err != nil {
			return nil, err
		}
	}
	if l.bench.settings.Plain {
		plugins[awsProvider] = l.provider
	}
	return plugins, nil
}
