package lab

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// killProcessesIn kills what a killed Terraform left running: plugins ignore
// SIGINT and outlive it. They are known by their working directory, which is
// private to one lab.
func killProcessesIn(dir string) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return
	}
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		cwd, err := os.Readlink(link)
		if err != nil || !strings.HasPrefix(cwd, dir+"/") {
			continue
		}
		if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(link))); err == nil && isSandboxed(pid, dir) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have gone already
		}
	}
}

// isSandboxed tells our processes from a user's shell that looks into a kept directory.
func isSandboxed(pid int, dir string) bool {
	environment, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	run := filepath.Join(filepath.Base(filepath.Dir(dir)), filepath.Base(dir))
	return err == nil && strings.Contains(string(environment), run+"/ca.pem\x00")
}
