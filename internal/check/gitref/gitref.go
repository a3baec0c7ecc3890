// Package gitref reads an earlier commit out of a git repository. It reads
// objects and nothing else, so the work tree and the index stay as they are, and
// no hook, filter or fetch runs.
package gitref

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Commit is one commit, seen from a directory of the work tree.
type Commit struct {
	ID string
	// Top is the top of the work tree, and Prefix the path from there to the directory.
	Top, Prefix string
}

// Resolve finds the commit that ref names in the repository that holds dir.
func Resolve(ctx context.Context, dir, ref string) (Commit, error) {
	top, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return Commit{}, fmt.Errorf("%s is not a directory of Terraform files, and cannot be read as a git ref: %w", ref, err)
	}
	prefix, err := git(ctx, dir, "rev-parse", "--show-prefix")
	if err != nil {
		return Commit{}, err
	}
	id, err := git(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err == nil {
		return Commit{ID: id, Top: top, Prefix: prefix}, nil
	}
	if shallow, _ := git(ctx, dir, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return Commit{}, fmt.Errorf("%s is not in this clone, which is shallow: fetch it first, or give actions/checkout `fetch-depth: 0`", ref)
	}
	return Commit{}, fmt.Errorf("%s is neither a directory of Terraform files nor a commit in %s", ref, top)
}

// Ignored returns the files in dir that match the patterns and that git ignores.
func Ignored(ctx context.Context, dir string, patterns ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}
	for _, pattern := range patterns {
		args = append(args, ":(glob)"+pattern)
	}
	names, err := git(ctx, dir, args...)
	return records(names), err
}

func records(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"}, args...)...)
	// A git hook sets these, for a directory other than dir.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	return cmd
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	output, err := command(ctx, dir, args...).Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return "", fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}
