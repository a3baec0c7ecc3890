// Package nopath hides PATH while the program's other packages initialise.
//
// godog runs `go env` as it initialises, for a test builder that we do not use.
// That would show the caller's credentials to whatever `go` is on PATH, and in a
// Go module it can start a toolchain download. Go initialises packages that are
// ready in the order of their paths, so this one, which imports only os, comes
// before os/exec and therefore before godog.
package nopath

import "os"

var path, wasSet = os.LookupEnv("PATH")

func init() { _ = os.Unsetenv("PATH") }

// Restore brings PATH back. Call it from the init function of package main.
func Restore() {
	if wasSet {
		_ = os.Setenv("PATH", path) // it was a valid value a moment ago
	}
}
