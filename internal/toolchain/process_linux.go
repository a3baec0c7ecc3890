package toolchain

import "syscall"

// dieWithParent keeps a download from outliving a killed ec2spec.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
