package lab

import (
	"context"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/ec2spec/ec2spec/internal/front"
	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// This file holds what labs share with a Terraform that another program starts.

// ProviderFor returns the binary that a new lab would use for one of a configuration's providers.
func (b *Bench) ProviderFor(ctx context.Context, config *preflight.Config, name string) (_ toolchain.Provider, err error) {
	if name != awsProvider {
		return b.resolve(ctx, config, name)
	}
	l := &Lab{bench: b, config: config, provider: b.Provider, providerChosen: b.settings.Provider != ""}
	if l.provider, err = l.providerFor(ctx, config); err != nil {
		return l.provider, err
	}
	return l.provider, l.checkProviderConstraints()
}

// StartFront starts a front whose provider processes run in dir with env, and
// says how the bench's CLI attaches to it.
func (b *Bench) StartFront(ctx context.Context, provider toolchain.Provider, dir string, env []string) (*front.Front, tfexec.ReattachInfo, error) {
	f, err := b.frontBinary(provider).Start(ctx, dir, env)
	if err != nil {
		return nil, nil, err
	}
	return f, reattachInfo(b.CLI, f.Socket), nil
}

// ServeTypes adds a configuration's types to those that a front serves.
func ServeTypes(f *front.Front, config *preflight.Config) {
	f.Keep(config.TypeTokens...)
	for _, block := range config.Blocks {
		if isAWSType(block.Type) {
			f.Declare(block.Type, block.Mode == preflight.Data)
		}
	}
}
