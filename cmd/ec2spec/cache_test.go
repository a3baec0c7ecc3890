package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"
)

func TestCacheCommand(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("EC2SPEC_CACHE_DIR", t.TempDir())
	t.Setenv("EC2SPEC_CACHE_LIMIT", "1GB")
	t.Setenv("EC2SPEC_SOURCES", "none")

	var archive bytes.Buffer
	z := zip.NewWriter(&archive)
	w, err := z.Create("terraform-provider-aws_v5.1.99_x5")
	if err != nil {
		t.Fatal(err)
	}
	_, err = w.Write(make([]byte, 2000))
	mirror := filepath.Join(home, ".terraform.d/plugins/registry.terraform.io/hashicorp/aws")
	name := "terraform-provider-aws_5.1.99_" + runtime.GOOS + "_" + runtime.GOARCH + ".zip"
	if err := errors.Join(err, z.Close(), os.MkdirAll(mirror, 0o755), os.WriteFile(filepath.Join(mirror, name), archive.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}

	for _, step := range []struct {
		args         []string
		stdout, fail string
	}{
		{[]string{"list"}, `^0 B of 1.0 GB used in `, `^$`},
		{[]string{"fetch", "--provider", "5.1.98,aws@5.1.99"}, `^/.*/5.1.99/terraform-provider-aws\n$`, `5.1.98 is not available`},
		{[]string{"list"}, `terraform-provider-aws +5.1.99 +2.0 kB +a filesystem mirror`, `^$`},
		{[]string{"fetch", "5.1.99"}, `^$`, `as in --provider 5.1.99`},
		{[]string{"fetch"}, ``, `(?s)aws 6.46.0 is not available.*aws 3.47.0 is not.*aws 5.100.0 is not.*provider-random is not`},
		{[]string{"prune"}, `^2.0 kB of `, `^$`},
		{[]string{"prune", "--limit", "5"}, `^$`, `--limit: "5" is not a size`},
		{[]string{"prune", "--limit", "1kB"}, `^Removed terraform-provider-aws 5.1.99 .*\n0 B of `, `^$`},
		{[]string{"purge"}, `^$`, `unknown command`},
	} {
		var stdout bytes.Buffer
		cmd := newCacheCommand()
		cmd.SilenceUsage = true
		cmd.SetArgs(step.args)
		cmd.SetOut(&stdout)
		cmd.SetErr(t.Output())
		var failure string
		if err := cmd.ExecuteContext(t.Context()); err != nil {
			failure = err.Error()
		}
		if !regexp.MustCompile(step.stdout).Match(stdout.Bytes()) || !regexp.MustCompile(step.fail).MatchString(failure) {
			t.Errorf("cache %v printed %q and failed with %q; want %s and %s", step.args, &stdout, failure, step.stdout, step.fail)
		}
	}
}
