package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/ec2spec/ec2spec/fakeec2"
)

// Only the first scenario calls CreateVpc, which is where these tests interfere.
const victimAndBystander = `Feature: Faults
  Scenario: Victim
    Given the configuration:
      """
      resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
      """
    When I apply
  Scenario: Bystander
    Given the configuration:
      """
      resource "aws_security_group" "web" {}
      """
    Then the configuration converges
`

// interceptedRun is ec2spec running against a server whose CreateVpc a test answers.
type interceptedRun struct {
	*exec.Cmd
	output  bytes.Buffer
	tempDir string
	// reached is closed when the provider first calls CreateVpc.
	reached chan struct{}
}

const realLookingSecret = "wJalrXUtnFEMI-not-for-children"

func startIntercepted(t *testing.T, createVpc http.HandlerFunc, args ...string) *interceptedRun {
	t.Helper()
	run := &interceptedRun{reached: make(chan struct{})}
	emulator, reach := fakeec2.NewServer(), sync.OnceFunc(func() { close(run.reached) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bytes.Contains(body, []byte("Action=CreateVpc&")) {
			reach()
			createVpc(w, r)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		emulator.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)

	var err error
	if run.tempDir, err = os.MkdirTemp("/tmp", "t"); err != nil { //nolint:usetesting // t.TempDir is too long for sockets.
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(run.tempDir) })
	run.Cmd = ec2specIn(t, victimAndBystander, append(args, "--endpoint", server.URL)...)
	run.Env = append(run.Env, "TMPDIR="+run.tempDir, "AWS_ACCESS_KEY_ID=AKIA"+realLookingSecret, "AWS_SECRET_ACCESS_KEY="+realLookingSecret,
		"AWS_SESSION_TOKEN="+realLookingSecret, "AWS_PROFILE="+realLookingSecret, "TF_VAR_token="+realLookingSecret)
	run.Stdout, run.Stderr = &run.output, &run.output
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-run.reached:
	case <-time.After(3 * time.Minute):
		t.Fatal("the provider never called CreateVpc")
	}
	return run
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// children gives the command line and environment of each process that the run has started.
func (r *interceptedRun) children() map[int]string {
	found := map[int]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		command, _ := os.ReadFile(dir + "/cmdline")
		environment, _ := os.ReadFile(dir + "/environ")
		if text := string(command) + string(environment); strings.Contains(text, r.tempDir+"/ec2spec-") {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			found[pid] = text
		}
	}
	return found
}

func (r *interceptedRun) wantNothingLeft(t *testing.T) {
	t.Helper()
	// After SIGKILL the janitor works on for a moment.
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		files, _ := os.ReadDir(r.tempDir)
		children := r.children()
		if len(files)+len(children) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: files %v and processes %v", files, children)
		}
	}
}

func TestSignalsLeaveNothingAndChildrenSeeNoCredentials(t *testing.T) {
	modes := map[string][]string{
		"default": nil,
		// The oldest pair starts fastest, and is the most reluctant to stop.
		"plain": {"--plain", "--terraform", "0.12.31", "--provider", "2.30.0"},
	}
	for mode, args := range modes {
		for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGKILL: -1} {
			t.Run(mode+"/"+signal.String(), func(t *testing.T) {
				t.Parallel()
				run := startIntercepted(t, hang, append([]string{"--name", "Victim", "--format", "json:results.json"}, args...)...)
				children := run.children()
				if len(children) < 3 {
					t.Errorf("want the janitor, Terraform and the provider, got %v", children)
				}
				for _, text := range children {
					if strings.Contains(text, realLookingSecret) || strings.Contains(text, "HOME="+run.Dir) {
						t.Errorf("a child sees the caller's credentials or home: %q", text)
					}
				}
				if err := run.Process.Signal(signal); err != nil {
					t.Fatal(err)
				}
				_ = run.Wait()
				wantOutput(t, run.Cmd, run.output.String(), status)
				run.wantNothingLeft(t)
				if written, _ := filepath.Glob(filepath.Join(run.Dir, "*json*")); len(written) > 0 {
					t.Errorf("an interrupted run wrote %v", written)
				}
			})
		}
	}
}

func TestProviderPanicIsShownAndHarmsNoOtherScenario(t *testing.T) {
	t.Parallel()
	run := startIntercepted(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<CreateVpcResponse></CreateVpcResponse>")
	})
	_ = run.Wait()
	wantOutput(t, run.Cmd, run.output.String(), 1, "The provider crashed:", "panic: runtime error", "1 passed, 1 failed")
	run.wantNothingLeft(t)
}

func TestKilledTerraformIsNamedAndHarmsNoOtherScenario(t *testing.T) {
	for signal, cause := range map[syscall.Signal]string{syscall.SIGKILL: "signal: killed", syscall.SIGABRT: "exit status 2"} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			run := startIntercepted(t, hang, "--parallel", "1")
			for pid, text := range run.children() {
				if strings.Contains(text, "\x00apply\x00") {
					_ = syscall.Kill(pid, signal)
				}
			}
			_ = run.Wait()
			wantOutput(t, run.Cmd, run.output.String(), 2, "terraform apply could not finish: "+cause, "1 passed, 1 failed")
			run.wantNothingLeft(t)
		})
	}
}
