package lab

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/front"
	"github.com/ec2spec/ec2spec/internal/preflight"
	"github.com/ec2spec/ec2spec/internal/sandbox"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// desk is where a command runs: files, proxy and provider processes. It keeps
// nothing that a lab needs, since each command first brings it in line with its lab.
type desk struct {
	dir     string
	sandbox *sandbox.Sandbox
	watch   *stallWatch

	// config is what root holds, and terraform runs there.
	config    *preflight.Config
	root      string
	terraform *tfexec.Terraform
	// installed holds the path of each provider that init has installed.
	installed map[string]string

	front         *front.Front // nil in plain mode
	frontProvider string
	reattach      tfexec.ReattachInfo
}

const (
	stateFile = "terraform.tfstate"
	lockFile  = ".terraform.lock.hcl"
)

// interruptGrace is how long an interrupted Terraform has before it is killed.
const interruptGrace = 2 * time.Second

// atDesk runs a command at a desk that has been prepared for it.
func (l *Lab) atDesk(ctx context.Context, command func(*desk) error) (err error) {
	if l.config == nil {
		return errors.New("there is no configuration yet")
	}
	defer func() { err = CannotRun(err) }()
	if err := l.checkProviderConstraints(); err != nil {
		return err
	}
	l.bench.working.Add(1)
	defer l.bench.working.Add(-1)
	if l.desk = l.desks.take(); l.desk == nil {
		if l.desk, err = l.newDesk(); err != nil {
			return err
		}
	}
	defer func() {
		l.lastRoot = l.desk.root
		l.desks.put(l.desk)
		l.desk = nil
	}()
	if err := l.prepare(ctx); err != nil {
		return err
	}
	return command(l.desk)
}

func (l *Lab) prepare(ctx context.Context) error {
	if !l.bench.settings.Plain {
		if err := l.prepareFront(ctx); err != nil {
			return err
		}
	}
	if l.desk.config != l.config {
		if err := l.writeConfig(); err != nil {
			return err
		}
	}
	if err := errors.Join(l.setUpCLI(), l.writeVariables(), l.writeState()); err != nil {
		return err
	}
	return l.installPlugins(ctx)
}

func (l *Lab) newDesk() (*desk, error) {
	dir, err := l.bench.ScratchDir()
	if err != nil {
		return nil, err
	}
	watch := &stallWatch{}
	box, err := sandbox.Start(sandbox.Settings{Dir: dir, AWS: watch, AccessKey: l.account.accessKey(), Region: fakeec2.DefaultRegion})
	if err != nil {
		return nil, err
	}
	return &desk{dir: dir, sandbox: box, watch: watch, installed: map[string]string{}}, nil
}

func (l *Lab) prepareFront(ctx context.Context) error {
	state, err := l.State()
	if err != nil {
		return err
	}
	d := l.desk
	started := d.frontProvider != l.provider.Path
	if started {
		d.closeFront()
		if d.front, d.reattach, err = l.bench.StartFront(ctx, l.provider, d.dir, sandbox.Environ(l.env())); err != nil {
			return err
		}
		d.frontProvider = l.provider.Path
	}
	for _, resource := range state.Resources {
		d.front.Keep(resource.Type)
	}
	if started || d.config != l.config {
		ServeTypes(d.front, l.config)
	}
	return nil
}

var firstWithProviderSources = version.Must(version.NewVersion("0.13.0"))

func reattachInfo(cli toolchain.CLI, socket string) tfexec.ReattachInfo {
	// Without Test, Terraform kills the process that Pid names when it is done.
	config := tfexec.ReattachConfig{
		Protocol: "grpc", ProtocolVersion: 5, Pid: os.Getpid(), Test: true,
		Addr: tfexec.ReattachConfigAddr{Network: "unix", String: socket},
	}
	switch {
	case cli.Tofu:
		return tfexec.ReattachInfo{"registry.opentofu.org/hashicorp/aws": config, "registry.terraform.io/hashicorp/aws": config}
	case cli.Version.LessThan(firstWithProviderSources):
		return tfexec.ReattachInfo{"registry.terraform.io/-/aws": config}
	}
	return tfexec.ReattachInfo{"registry.terraform.io/hashicorp/aws": config}
}

func (l *Lab) writeConfig() error {
	d := l.desk
	base, parked := filepath.Join(d.dir, "src"), filepath.Join(d.dir, "parked")
	if len(d.installed) > 0 {
		if err := moveInitFiles(d.root, parked); err != nil {
			return err
		}
	}
	d.config = nil
	if err := os.RemoveAll(base); err != nil {
		return err
	}
	root, err := l.config.Write(base)
	if err != nil {
		return err
	}
	if len(d.installed) > 0 {
		if err := moveInitFiles(parked, root); err != nil {
			return err
		}
	}
	if root != d.root {
		if d.terraform, err = tfexec.NewTerraform(root, l.bench.CLI.Path); err != nil {
			return err
		}
	}
	d.config, d.root = l.config, root
	return d.sandbox.SetProfiles(l.config.Profiles)
}

func (d *desk) variablesPath() string { return filepath.Join(d.dir, "variables.tfvars") }

func (l *Lab) writeVariables() error {
	file := hclwrite.NewEmptyFile()
	for _, variable := range l.config.Variables {
		if value, set := l.variables[variable.Name]; set {
			file.Body().SetAttributeValue(variable.Name, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.variables)) {
		if !l.declared[name] {
			return errors.New("the configuration declares no variable named " + name)
		}
	}
	return os.WriteFile(l.desk.variablesPath(), file.Bytes(), 0o600)
}

func (l *Lab) writeState() error {
	path := filepath.Join(l.desk.root, stateFile)
	if len(l.state.content) == 0 {
		return os.RemoveAll(path)
	}
	return os.WriteFile(path, l.state.content, 0o600)
}

func (l *Lab) readState() error {
	state, err := os.ReadFile(filepath.Join(l.desk.root, stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !bytes.Equal(state, l.state.content) {
		l.setState(state)
	}
	return err
}

func (d *desk) closeFront() {
	if d.front != nil {
		d.front.Close()
		d.front, d.frontProvider = nil, ""
	}
}
