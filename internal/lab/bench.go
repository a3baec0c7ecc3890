// Package lab runs Terraform against an emulated account. A Lab is one account
// and one work directory; a Bench holds what all labs of a run share.
package lab

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/ec2spec/ec2spec/internal/front"
	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// Settings say what a bench runs and how.
type Settings struct {
	// Terraform and Provider are versions or paths, as the flags take them.
	// With no Provider, each configuration's constraints and lock file choose.
	Terraform, Provider string
	// Plain runs an ordinary init and ordinary plugins in place of the front.
	Plain bool
	// Keep leaves the work directories in place.
	Keep bool
	// Endpoint is the loopback URL of an emulator to use instead of our own.
	Endpoint string
	// Allow names what pre-flight would otherwise refuse.
	Allow []string
	// Progress receives notes about fetches.
	Progress io.Writer
}

// Bench makes labs. It is safe for concurrent use.
type Bench struct {
	CLI toolchain.CLI
	// Provider is the one that labs start with.
	Provider toolchain.Provider

	settings Settings
	store    *toolchain.Store
	remote   *remote // nil unless Endpoint is set
	dir      *WorkDir
	labCount atomic.Int64
	// working counts the labs that are running a command.
	working atomic.Int64

	mu       sync.Mutex
	binaries map[string]*front.Binary
}

// Open finds or fetches the binaries and makes the run's temporary directory.
func Open(ctx context.Context, settings Settings) (_ *Bench, err error) {
	if settings.Progress == nil {
		settings.Progress = io.Discard
	}
	b := &Bench{settings: settings, binaries: map[string]*front.Binary{}}
	if settings.Endpoint != "" {
		if b.remote, err = dialRemote(ctx, settings.Endpoint); err != nil {
			return nil, err
		}
	}
	if b.store, err = toolchain.Open(settings.Progress); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.store.Close()
		}
	}()
	if b.CLI, err = b.store.CLI(ctx, settings.Terraform); err != nil {
		return nil, err
	}
	if b.Provider, err = b.store.Provider(ctx, awsProvider, settings.Provider); err != nil {
		return nil, err
	}
	if b.dir, err = NewWorkDir(settings.Keep); err != nil {
		return nil, err
	}
	return b, nil
}

// Close removes the work directories. Close every lab first.
func (b *Bench) Close() error { return errors.Join(b.store.Close(), b.dir.Close()) }

// Settings returns what the bench was opened with.
func (b *Bench) Settings() Settings { return b.settings }

// SharesOneAccount reports whether all labs see the same account, in which case
// they must run one at a time.
func (b *Bench) SharesOneAccount() bool { return b.remote != nil && !b.remote.ours }

// Preflight returns the options with which to load a configuration for this bench.
func (b *Bench) Preflight() preflight.Options {
	return preflight.Options{CLI: b.CLI.Path, Tofu: b.CLI.Tofu, Allow: b.settings.Allow, Progress: b.settings.Progress}
}

// ScratchDir makes a directory that goes when the bench is closed.
func (b *Bench) ScratchDir() (string, error) {
	dir := filepath.Join(b.dir.Path, strconv.FormatInt(b.labCount.Add(1), 10))
	return dir, os.Mkdir(dir, 0o700)
}

// NewLab returns a lab with a fresh account and no configuration.
func (b *Bench) NewLab() *Lab {
	if b.remote != nil {
		return b.newLab(b.remote.newAccount(), &deskPool{})
	}
	return b.newLab(newLocalAccount(), &deskPool{})
}

func (b *Bench) frontBinary(provider toolchain.Provider) *front.Binary {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.binaries[provider.Path] == nil {
		b.binaries[provider.Path] = front.NewBinary(provider.Path, b.store.SchemaDir())
	}
	return b.binaries[provider.Path]
}

// Pinned returns settings that choose the same binaries on another day.
func (b *Bench) Pinned() Settings {
	settings := b.settings
	if settings.Terraform == "" || settings.Terraform == "terraform" {
		settings.Terraform = b.CLI.String() // the reader's PATH may hold another
	}
	if settings.Provider != "" {
		settings.Provider = b.Provider.String()
	}
	return settings
}

// Flags gives the settings as the command line takes them.
func (settings Settings) Flags() []string {
	args := []string{"--terraform", settings.Terraform}
	if settings.Provider != "" {
		args = append(args, "--provider", settings.Provider)
	}
	if settings.Plain {
		args = append(args, "--plain")
	}
	if settings.Endpoint != "" {
		args = append(args, "--endpoint", settings.Endpoint)
	}
	for _, name := range settings.Allow {
		args = append(args, "--allow", name)
	}
	return args
}
