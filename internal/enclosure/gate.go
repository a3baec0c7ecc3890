package enclosure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/ec2spec/ec2spec/internal/front"
	"github.com/ec2spec/ec2spec/internal/lab"
	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/sandbox"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// gate rules on each start of the CLI, and supplies its providers. It lives
// outside the sandbox, so it can fetch, and fetches nothing until it is asked.
type gate struct {
	settings lab.Settings
	sandbox  *sandbox.Sandbox
	server   *http.Server
	// run is the work directory, free of links, and bin holds the shims.
	run, bin string

	mu    sync.Mutex
	bench *lab.Bench
	// original is the root module that the command started in, if any, and copy is where it went.
	original *preflight.Config
	copy     string
	profiles []string
	mirrors  map[string]string     // by directory
	fronts   map[string]attachment // by provider and AWS variables
}

type attachment struct {
	front    *front.Front
	reattach tfexec.ReattachInfo
}

func openGate(work string, box *sandbox.Sandbox, s Settings) (_ *gate, err error) {
	g := &gate{settings: s.Lab, sandbox: box, bin: filepath.Join(work, "bin"), mirrors: map[string]string{}, fronts: map[string]attachment{}}
	g.settings.Keep = false // the bench holds only sockets and links
	if g.run, err = filepath.EvalSymlinks(work); err != nil {
		return nil, err
	}
	socket := filepath.Join(work, "gate.sock")
	if err := writeShims(g.bin, s.Gate, socket); err != nil {
		return nil, err
	}
	_, g.server, err = serve("unix", socket, g)
	return g, err
}

func (g *gate) close() error {
	errs := []error{g.server.Close()}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, a := range g.fronts {
		a.front.Close()
	}
	if g.original != nil {
		errs = append(errs, g.original.Close())
	}
	if g.bench != nil {
		errs = append(errs, g.bench.Close())
	}
	return errors.Join(errs...)
}

func (g *gate) openBench(ctx context.Context) (err error) {
	if g.bench == nil {
		g.bench, err = lab.Open(ctx, g.settings)
	}
	return err
}

func (g *gate) load(ctx context.Context, dir string) (*preflight.Config, error) {
	options := g.bench.Preflight()
	options.Tests = true
	return preflight.Load(ctx, dir, options)
}

// copyModule writes a harmless copy of the user's root module, and returns where.
func (g *gate) copyModule(ctx context.Context, dir string) (_ string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.openBench(ctx); err != nil {
		return "", err
	}
	if g.original, err = g.load(ctx, dir); err != nil {
		return "", err
	}
	g.copy, err = g.original.WriteDetached(g.copyBase())
	return g.copy, err
}

func (g *gate) copyBase() string { return filepath.Join(g.run, "src") }

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var c call
	err := json.NewDecoder(r.Body).Decode(&c)
	if err == nil {
		err = g.admit(r.Context(), c)
	}
	var answer ruling
	if err != nil {
		answer.Refusal = err.Error()
	} else {
		answer.Path, answer.Env = g.bench.CLI.Path, c.Env
	}
	_ = json.NewEncoder(w).Encode(answer) // a caller that has gone needs no answer
}

// admit refuses a call, or completes its environment.
func (g *gate) admit(ctx context.Context, c call) error {
	dir, subcommand, _ := c.split()
	stateless := subcommand == "" || subcommand == "version"
	if !stateless {
		if err := c.checkConfined(g.run); err != nil {
			return err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.openBench(ctx); err != nil {
		return err
	}
	if c.Name == "tofu" && !g.bench.CLI.Tofu {
		return fmt.Errorf("this run's CLI is Terraform %s; pass --terraform tofu", g.bench.CLI)
	}
	c.Env["TF_CLI_ARGS"] = strings.ReplaceAll(c.Env["TF_CLI_ARGS"], tripwire, "")
	if stateless {
		return nil
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	if place, copied := strings.CutPrefix(dir, g.copyBase()); copied && dir != g.copy {
		// Terraform would find files missing, and a test run of nothing passes.
		if isModule, _ := preflight.IsModule(place); isModule {
			return fmt.Errorf("the copy holds only what its root module needs; start `ec2spec exec` in %s", place)
		}
	}
	if isModule, err := preflight.IsModule(dir); !isModule {
		return err
	}
	// Each time, since the command may have written or changed the configuration.
	config, err := g.load(ctx, dir)
	if err != nil {
		return err
	}
	defer config.Close()
	if err := checkHarmless(config); err != nil {
		return err
	}
	if dir == g.copy {
		config.Locked = g.original.Locked // the copy has no lock file
	}
	g.profiles = slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.profiles, config.Profiles))))
	if err := g.sandbox.SetProfiles(g.profiles); err != nil {
		return err
	}
	return g.supplyProviders(ctx, dir, config, c.Env)
}

// tolerated is what pre-flight removes, but which cannot lead anywhere by itself.
var tolerated = []string{"access_key", "secret_key", "token", "profile", "allowed_account_ids"}

// checkHarmless judges a configuration that runs as it stands.
func checkHarmless(config *preflight.Config) error {
	var errs []error
	for _, removal := range config.Removed() {
		if !slices.Contains(tolerated, removal.Name) {
			errs = append(errs, fmt.Errorf("%s: %q could lead out of the run, and only the directory that exec starts in has it removed", removal.Block, removal.Name))
		}
	}
	return errors.Join(errs...)
}

const reattachVariable = "TF_REATTACH_PROVIDERS"

// supplyProviders attaches the AWS provider through a front, and mirrors the
// rest for an offline init. One that the caller attaches, as an acceptance test
// does with the provider under test, is left to the caller.
func (g *gate) supplyProviders(ctx context.Context, dir string, config *preflight.Config, env map[string]string) (err error) {
	attached := tfexec.ReattachInfo{}
	if text := env[reattachVariable]; text != "" {
		if err := json.Unmarshal([]byte(text), &attached); err != nil {
			return fmt.Errorf("%s: %w", reattachVariable, err)
		}
	}
	callers := map[string]bool{}
	for address := range attached {
		callers[filepath.Base(address)] = true
	}
	var plugins []toolchain.Provider
	for name := range config.Providers {
		if callers[name] {
			continue
		}
		provider, err := g.bench.ProviderFor(ctx, config, name)
		if err != nil {
			return err
		}
		if name != "aws" || g.settings.Plain {
			plugins = append(plugins, provider)
			continue
		}
		a, err := g.frontFor(ctx, provider, env)
		if err != nil {
			return err
		}
		lab.ServeTypes(a.front, config)
		all := maps.Clone(a.reattach)
		maps.Copy(all, attached)
		text, _ := json.Marshal(all) // it holds only plain values
		env[reattachVariable] = string(text)
	}
	if g.mirrors[dir] == "" {
		if g.mirrors[dir], err = g.bench.ScratchDir(); err != nil {
			return err
		}
	}
	env["TF_CLI_ARGS_init"] += " " + shellescape.Quote("-plugin-dir="+g.mirrors[dir])
	return toolchain.Mirror(g.mirrors[dir], g.bench.CLI, plugins...)
}

// frontFor shares a front between calls whose providers would see the same AWS settings.
func (g *gate) frontFor(ctx context.Context, provider toolchain.Provider, env map[string]string) (attachment, error) {
	settings := maps.Clone(env)
	maps.DeleteFunc(settings, func(name, _ string) bool { return !strings.Contains(name, "AWS_") })
	key := fmt.Sprint(provider.Path, settings)
	if a, running := g.fronts[key]; running {
		return a, nil
	}
	dir, err := g.bench.ScratchDir()
	if err != nil {
		return attachment{}, err
	}
	var a attachment
	if a.front, a.reattach, err = g.bench.StartFront(ctx, provider, dir, sandbox.Environ(env)); err == nil {
		g.fronts[key] = a
	}
	return a, err
}
