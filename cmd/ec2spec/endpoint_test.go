package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ec2spec/ec2spec/fakeec2"
)

// ec2specIn prepares a run of the command line in a new directory that holds one feature file.
func ec2specIn(t *testing.T, featureText string, args ...string) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "test.feature"), []byte(featureText), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "ec2spec", append([]string{"run", "test.feature"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(testEnv(t), "HOME="+dir)
	return cmd
}

func wantOutput(t *testing.T, cmd *exec.Cmd, output string, status int, texts ...string) {
	t.Helper()
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Errorf("the exit status is %d, not %d:\n%s", got, status, output)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

// Both scenarios make a group of the same name, so they pass together only if kept apart.
const twoScenarios = `Feature: Endpoints
  Background:
    Given the configuration:
      """
      resource "aws_security_group" "web" { name = "web" }
      """
  Scenario: Converges
    Then the configuration converges
  Scenario: Needs a clone
    Then EC2 matches a fresh apply
`

func TestEndpointOfOursGivesEachScenarioAnAccount(t *testing.T) {
	t.Parallel()
	cmd := ec2specIn(t, twoScenarios, "--endpoint", startServer(t))
	output, _ := cmd.CombinedOutput()
	wantOutput(t, cmd, string(output), 0, "2 passed, 0 failed")
}

func TestForeignEndpointSkipsWhatItCannotServe(t *testing.T) {
	t.Parallel()
	oneAccount := fakeec2.New()
	foreign := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		oneAccount.ServeHTTP(w, r)
	}))
	defer foreign.Close()
	cmd := ec2specIn(t, twoScenarios, "--endpoint", foreign.URL)
	output, _ := cmd.CombinedOutput()
	wantOutput(t, cmd, string(output), 0, "1 passed, 0 failed, 0 known bugs, 1 skipped", "needs accounts that can be cloned")
}
