package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ec2spec/ec2spec/internal/toolchain"
	"github.com/ec2spec/ec2spec/internal/toolchain/toolchaintest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ec2spec": main})
}

// testEnv is what ec2spec needs from the test's surroundings: the user's cache of
// binaries, and first on PATH the Terraform that the suite is written against.
func testEnv(t *testing.T) []string {
	t.Helper()
	terraform := toolchaintest.CLI(t, toolchain.DefaultTerraform)
	toolchaintest.Provider(t, "aws", toolchain.DefaultProvider)
	bin := t.TempDir()
	if err := os.Symlink(terraform.Path, filepath.Join(bin, "terraform")); err != nil {
		t.Fatal(err)
	}
	config := toolchaintest.Config(t)
	return []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
		"EC2SPEC_CACHE_DIR=" + config.Dir,
		"EC2SPEC_SOURCES=" + config.Sources,
		"GORACE=atexit_sleep_ms=0",
	}
}

// TestScripts runs the command line as a user does, one case for each file in testdata/script.
func TestScripts(t *testing.T) {
	env := testEnv(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireUniqueNames:  true,
		RequireExplicitExec: true,
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, env...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits is the script command `exits STATUS PROGRAM ARG...`.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
}
