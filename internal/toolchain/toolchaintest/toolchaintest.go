// Package toolchaintest gives tests real binaries from the user's cache.
//
// Unless EC2SPEC_SOURCES says otherwise, a machine with micromamba fetches from
// conda-forge alone.
package toolchaintest

import (
	"os/exec"
	"testing"

	"github.com/ec2spec/ec2spec/internal/toolchain"
)

// CLI returns the CLI that spec names, or fails the test.
func CLI(t testing.TB, spec string) toolchain.CLI {
	t.Helper()
	cli, err := open(t).CLI(t.Context(), spec)
	if err != nil {
		t.Fatalf("this test needs the CLI %q: %v", spec, err)
	}
	return cli
}

// Provider returns the provider that name and spec name, or fails the test.
func Provider(t testing.TB, name, spec string) toolchain.Provider {
	t.Helper()
	p, err := open(t).Provider(t.Context(), name, spec)
	if err != nil {
		t.Fatalf("this test needs the %s provider %q: %v", name, spec, err)
	}
	return p
}

// Config returns the cache and sources that tests use.
func Config(t testing.TB) toolchain.Config {
	t.Helper()
	config, err := toolchain.ConfigFromEnv()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := exec.LookPath("micromamba"); err == nil && config.Sources == "" {
		config.Sources = "conda-forge"
	}
	return config
}

// open returns a store that protects its binaries until the test ends.
func open(t testing.TB) *toolchain.Store {
	t.Helper()
	store, err := Config(t).Open(t.Output())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}
