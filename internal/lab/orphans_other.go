//go:build !linux

package lab

// killProcessesIn needs /proc, which only Linux has.
func killProcessesIn(string) {}
