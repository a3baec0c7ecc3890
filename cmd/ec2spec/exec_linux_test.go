package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// countInterrupts says when it is ready and when it is interrupted, and exits on
// SIGTERM with 40 plus the number of interrupts.
const countInterrupts = `n=40; trap 'n=$((n+1)); echo interrupted' INT; trap 'exit $n' TERM
test -t 0 && echo terminal; echo ready; while :; do sleep 0.05 & wait; done`

func TestExecPassesEachSignalOnOnce(t *testing.T) {
	for _, atTerminal := range []bool{false, true} {
		t.Run(fmt.Sprint("terminal=", atTerminal), func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "ec2spec", "exec", "--", "sh", "-c", countInterrupts)
			cmd.Dir = t.TempDir()
			cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: atTerminal}
			interrupt := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
			if atTerminal {
				var keyboard *os.File
				keyboard, cmd.Stdin = openTerminal(t)
				interrupt = func() error { _, err := keyboard.WriteString("\x03"); return err }
			}
			stdout, err := cmd.StdoutPipe()
			noError(t, err)
			noError(t, cmd.Start())
			lines := bufio.NewReader(stdout)
			expect := func(want string) {
				t.Helper()
				if got, err := lines.ReadString('\n'); strings.TrimSpace(got) != want {
					t.Fatalf("the command said %q (%v), want %q", got, err, want)
				}
			}
			if atTerminal {
				expect("terminal")
			}
			expect("ready")
			noError(t, interrupt())
			expect("interrupted")
			noError(t, cmd.Process.Signal(syscall.SIGTERM))
			if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 41 {
				t.Errorf("got %v, want exit status 41", err)
			}
		})
	}
}

func openTerminal(t *testing.T) (keyboard *os.File, terminal io.Reader) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(t, err)
	t.Cleanup(func() { keyboard.Close() })
	noError(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	noError(t, err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(t, err)
	t.Cleanup(func() { device.Close() })
	return keyboard, device
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
