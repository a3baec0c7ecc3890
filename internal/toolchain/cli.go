package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	"github.com/hashicorp/go-version"
)

// CLI is a Terraform or OpenTofu executable.
type CLI struct {
	Path    string
	Tofu    bool
	Version *version.Version
	// Shim marks a stand-in, which may look for the real CLI on PATH.
	Shim bool
}

// String spells the CLI as --terraform takes it: 1.15.5 or tofu@1.11.5.
func (c CLI) String() string {
	if c.Tofu {
		return "tofu@" + c.Version.String()
	}
	return c.Version.String()
}

func (c CLI) release() release {
	if c.Tofu {
		return release{tofu, c.Version}
	}
	return release{terraform, c.Version}
}

// CLI returns the CLI that spec names, fetching it if need be:
//
//	"" or terraform  the terraform on PATH, else DefaultTerraform
//	tofu             the tofu on PATH, else the newest cached, else the latest
//	1.15.5, latest   that Terraform
//	tofu@1.11.5      that OpenTofu; tofu@latest works too
//	anything else    a path
//
// A cached CLI is safe from eviction until Close.
func (s *Store) CLI(ctx context.Context, spec string) (CLI, error) {
	p, wanted := terraform, strings.TrimPrefix(spec, "terraform@")
	if rest, ok := strings.CutPrefix(spec, "tofu@"); ok {
		p, wanted = tofu, rest
	}
	switch spec {
	case "", "terraform":
		wanted = DefaultTerraform
		if path, err := exec.LookPath("terraform"); err == nil {
			return s.cliAt(ctx, path)
		}
	case "tofu":
		p, wanted = tofu, latest
		if path, err := exec.LookPath("tofu"); err == nil {
			return s.cliAt(ctx, path)
		}
		if v := newestMatching(p.usable(s.localVersions(p)), nil); v != nil {
			wanted = v.String()
		}
	}
	v, err := s.resolve(ctx, p, wanted)
	if err != nil {
		return CLI{}, err
	}
	if v == nil {
		return s.cliAt(ctx, spec)
	}
	path, err := s.obtain(ctx, release{p, v})
	if err != nil {
		return CLI{}, err
	}
	return CLI{Path: path, Tofu: p == tofu, Version: v}, nil
}

func (s *Store) cliAt(ctx context.Context, path string) (CLI, error) {
	path, err := executableAt(path, "a version such as "+DefaultTerraform+" or tofu@1.11.5")
	if err != nil {
		return CLI{}, err
	}
	cli, err := s.identify(ctx, path)
	if err != nil {
		return CLI{}, err
	}
	if err := cli.release().checkSupported(); err != nil {
		return CLI{}, fmt.Errorf("%s: %w", path, err)
	}
	return cli, nil
}

// identify is probe, remembered for as long as the file stays the same.
func (s *Store) identify(ctx context.Context, path string) (CLI, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return CLI{}, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return CLI{}, err
	}
	if isShim(path, info) {
		cli, err := probe(ctx, path)
		cli.Shim = true
		return cli, err
	}
	key := sha256.Sum256(fmt.Appendln(nil, target, info.Size(), info.ModTime().UnixNano()))
	note := filepath.Join(s.dir, probeDir, fmt.Sprintf("%x", key))
	if text, err := os.ReadFile(note); err == nil {
		number, isTofu := strings.CutPrefix(string(text), "tofu@")
		if v, ok := parseVersion(number); ok {
			return CLI{Path: path, Tofu: isTofu, Version: v}, nil
		}
	}
	cli, err := probe(ctx, path)
	if err == nil {
		_ = renameio.WriteFile(note, []byte(cli.String()), 0o644) // a lost note costs one more probe
	}
	return cli, err
}

// Every real CLI is larger than this.
const largestShim = 20 << 20

// isShim recognises a version manager's stand-in, which changes version without
// changing itself: a small program, or a link to a program of another name.
func isShim(path string, target os.FileInfo) bool {
	name := target.Name()
	return target.Size() <= largestShim ||
		name != filepath.Base(path) && !strings.Contains(name, "terraform") && !strings.Contains(name, "tofu")
}

const probeTimeout = 30 * time.Second

var versionLine = regexp.MustCompile(`(?m)^(Terraform|OpenTofu) (v\d+\.\d+\.\d+(?:-[0-9A-Za-z.]+)?)`)

// probe asks a CLI for its version, from an empty directory and with nothing
// of the caller's environment but PATH.
func probe(ctx context.Context, path string) (CLI, error) {
	home, err := os.MkdirTemp("", "ec2spec-probe-")
	if err != nil {
		return CLI{}, err
	}
	defer os.RemoveAll(home)
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Dir = home
	cmd.Env = []string{"CHECKPOINT_DISABLE=1", "HOME=" + home, "PATH=" + os.Getenv("PATH")}
	out, err := output(ctx, cmd)
	if err != nil {
		return CLI{}, fmt.Errorf("%s version: %w", path, err)
	}
	if m := versionLine.FindSubmatch(out); m != nil {
		if v, ok := parseVersion(string(m[2])); ok {
			return CLI{Path: path, Tofu: string(m[1]) == "OpenTofu", Version: v}, nil
		}
	}
	first, _, _ := strings.Cut(string(out), "\n")
	return CLI{}, fmt.Errorf("%s is neither Terraform nor OpenTofu: its version command prints %.80q", path, first)
}
