package lab

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/zclconf/go-cty/cty"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// Lab is one account and one Terraform work directory. Use it from one
// goroutine; its forks are independent, and several may be taken at once.
type Lab struct {
	bench   *Bench
	account account
	// origin is the account as it was before the first apply.
	origin account

	provider toolchain.Provider
	// providerChosen stops a configuration's constraints from changing it.
	providerChosen bool

	config    *preflight.Config
	variables map[string]cty.Value
	varFiles  []string
	// declared holds the variables of every configuration so far.
	declared map[string]bool
	state    storedState
	// applied is true when the last apply had today's configuration and variables.
	applied bool
	// everApplied is true once an apply has started.
	everApplied bool

	// past holds every earlier state, oldest first.
	past []storedState
	// pastConfigs holds every earlier configuration, oldest first.
	pastConfigs []*preflight.Config
	// refused holds the hosts outside AWS that a command tried to reach.
	refused []string
	// excused holds the emulator's refusals that a scenario expected, up to the call excusedUntil.
	excused      []string
	excusedUntil uint64

	desks *deskPool
	// desk is held during a command, and lastRoot is where the last one ran.
	desk     *desk
	lastRoot string
}

func (b *Bench) newLab(a account, desks *deskPool) *Lab {
	desks.join()
	return &Lab{
		bench: b, account: a, desks: desks,
		provider: b.Provider, providerChosen: b.settings.Provider != "",
		variables: map[string]cty.Value{}, declared: map[string]bool{},
		state: newStoredState(nil),
	}
}

// Bench returns the bench that made the lab.
func (l *Lab) Bench() *Bench { return l.bench }

// Config returns the current configuration, or nil.
func (l *Lab) Config() *preflight.Config { return l.config }

// FormerConfigs returns the earlier configurations, oldest first.
func (l *Lab) FormerConfigs() []*preflight.Config { return l.pastConfigs }

// Provider returns the AWS provider that the next command runs.
func (l *Lab) Provider() toolchain.Provider { return l.provider }

// Applied reports whether the configuration and variables are those of the last
// successful apply.
func (l *Lab) Applied() bool { return l.applied }

// EverApplied reports whether an apply has been started.
func (l *Lab) EverApplied() bool { return l.everApplied }

// Configure replaces the configuration and keeps the state.
func (l *Lab) Configure(ctx context.Context, config *preflight.Config) error {
	provider, err := l.providerFor(ctx, config)
	if err != nil {
		return err
	}
	if l.config != nil && l.config != config {
		l.pastConfigs = append(l.pastConfigs, l.config)
	}
	l.provider, l.config, l.applied = provider, config, false
	for _, variable := range config.Variables {
		l.declared[variable.Name] = true
	}
	return nil
}

// SetVariable gives a root variable its value.
func (l *Lab) SetVariable(name string, value cty.Value) {
	l.variables[name], l.applied = value, false
}

// SetInputs replaces all variables and variable files. A variable wins over a file.
func (l *Lab) SetInputs(variables map[string]cty.Value, varFiles []string) {
	clear(l.variables)
	maps.Copy(l.variables, variables)
	l.varFiles, l.applied = varFiles, false
}

// DefaultScope is where a configuration with no provider block lands.
var DefaultScope = fakeec2.Scope{Account: fakeec2.DefaultAccount, Region: fakeec2.DefaultRegion}

// Scopes lists the accounts and regions that have been used.
func (l *Lab) Scopes(ctx context.Context) ([]fakeec2.Scope, error) {
	scopes, err := l.account.scopes(ctx)
	if err != nil || len(scopes) > 0 {
		return scopes, err
	}
	// A foreign emulator does not say, but the ARNs in the state do.
	state, err := l.State()
	if err != nil {
		return nil, err
	}
	scopes = []fakeec2.Scope{DefaultScope}
	for _, resource := range state.Resources {
		name, err := arn.Parse(resource.Text("arn"))
		scope := fakeec2.Scope{Account: DefaultScope.Account, Region: name.Region}
		if err == nil && name.Region != "" && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes, nil
}

// AWSConfig is for calling the account as any client would: faults apply, and
// calls go into the journal.
func (l *Lab) AWSConfig() aws.Config { return l.account.config() }

// Observer returns a client for reading what EC2 holds, or changing it behind
// Terraform's back. Injected faults do not affect it.
func (l *Lab) Observer(scope fakeec2.Scope) *ec2.Client {
	config := l.account.config()
	config.Region = scope.Region
	config.HTTPClient = observingClient{inner: config.HTTPClient, account: scope.Account}
	return ec2.NewFromConfig(config)
}

type observingClient struct {
	inner   aws.HTTPClient
	account string
}

func (c observingClient) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set(fakeec2.ObserverHeader, c.account)
	return c.inner.Do(request)
}

// Journal returns the account's recent calls, oldest first.
func (l *Lab) Journal(ctx context.Context) ([]fakeec2.Call, error) {
	if l.bench.SharesOneAccount() {
		return nil, &NeedsEmulatorError{Need: "a journal of calls"}
	}
	return l.account.journal(ctx)
}

// Inject gives the account a bad day.
func (l *Lab) Inject(ctx context.Context, fault fakeec2.Fault) error {
	return l.account.inject(ctx, fault)
}

// SetQuota changes one of the account's limits.
func (l *Lab) SetQuota(ctx context.Context, name string, limit int) error {
	return l.account.setQuota(ctx, name, limit)
}

// KeptDir returns the directory in which Terraform ran, if it outlasts the lab.
func (l *Lab) KeptDir() string {
	if !l.bench.settings.Keep {
		return ""
	}
	return l.lastRoot
}

// cleanupTimeout bounds the requests that Close makes to another process.
const cleanupTimeout = time.Minute

// Close releases the account. Processes and directories go with the last of a
// lab and its forks.
func (l *Lab) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	errs := []error{l.desks.leave(l.bench.settings.Keep)}
	if l.origin != nil {
		errs = append(errs, l.origin.close(ctx))
	}
	return errors.Join(append(errs, l.account.close(ctx))...)
}
