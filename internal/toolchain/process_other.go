//go:build !linux

package toolchain

import "syscall"

// dieWithParent has no equivalent here. An orphaned download finishes into a
// temporary directory that the next fetch removes.
func dieWithParent() *syscall.SysProcAttr { return nil }
