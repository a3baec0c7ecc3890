// Package bench times the ec2spec command from outside, as its users meet it.
// `make bench` runs it; docs/performance.md has the method and the figures.
package bench

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// binary is built once, by the first benchmark that needs it.
var binary = sync.OnceValues(func() (string, error) {
	path, err := filepath.Abs(filepath.Join("..", "bin", "ec2spec"))
	if err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-o", path, "../cmd/ec2spec").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

func command(b *testing.B, args ...string) *exec.Cmd {
	b.Helper()
	path, err := binary()
	if err != nil {
		b.Fatal(err)
	}
	cmd := exec.CommandContext(b.Context(), path, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

// timing is one finished command.
type timing struct {
	stdout []byte
	// cpu includes the command's children.
	wall, cpu time.Duration
}

// timed runs a subcommand on the default Terraform. Exit status 1 is a verdict,
// not a fault of the benchmark.
func timed(b *testing.B, subcommand string, args ...string) timing {
	b.Helper()
	cmd := command(b, append([]string{subcommand, "--terraform", toolchain.DefaultTerraform}, args...)...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	started := time.Now()
	err := cmd.Run()
	wall := time.Since(started)
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		b.Fatalf("%s: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	return timing{stdout: stdout.Bytes(), wall: wall, cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}
