package container_test

import (
	"encoding/json"
	"os/exec"
	"testing"
	"time"

	"github.com/testcontainers/testcontainers-go"

	"github.com/ec2spec/ec2spec/fakeec2/container"
)

// These tests need a Docker engine, and the image and binary that `make test-container` builds.

func start(t *testing.T) *container.Container {
	t.Helper()
	c, err := container.Run(t.Context(), "ec2spec:dev")
	testcontainers.CleanupContainer(t, c)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestFeaturesRunAgainstTheContainer(t *testing.T) {
	url, err := start(t).URL(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// These use Terraform, separate accounts, cloning and quotas.
	cmd := exec.CommandContext(t.Context(), "../../bin/ec2spec", "run",
		"builtin:features/terraform/security-groups/removing-rules.feature", "builtin:features/ec2/security-groups/quotas.feature",
		"--endpoint", url, "--terraform", "1.15.5", "--format", "json")
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var results struct {
		Summary struct{ Passed, Failed, Skipped int }
	}
	if err := json.Unmarshal(output, &results); err != nil {
		t.Fatal(err)
	}
	if s := results.Summary; s.Passed == 0 || s.Failed+s.Skipped > 0 {
		t.Errorf("got %+v, want passes with no failure or skip", s)
	}
}

func TestRunsAsNonRootAndStopsOnSIGTERM(t *testing.T) {
	c := start(t)
	grace := time.Minute
	if err := c.Stop(t.Context(), &grace); err != nil {
		t.Fatal(err)
	}
	info, err := c.Inspect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if info.Config.User != "65532:65532" {
		t.Errorf("the user is %q", info.Config.User)
	}
	// The engine kills a container that outstays its grace, which gives 137.
	if info.State.ExitCode != 0 {
		t.Errorf("the exit status after SIGTERM is %d", info.State.ExitCode)
	}
}

func TestAFailedContainerIsReturnedForCleanUp(t *testing.T) {
	c, err := container.Run(t.Context(), "ec2spec:dev", testcontainers.WithCmd("no-such-command"))
	testcontainers.CleanupContainer(t, c)
	if err == nil || c == nil {
		t.Errorf("got %v and the error %v, want both", c, err)
	}
}
