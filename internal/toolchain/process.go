package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// output runs cmd and returns its standard output. A failure carries what it
// wrote to standard error.
func output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	// The kernel ties the child to the thread that starts it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = dieWithParent()
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

// executableAt checks a path that the user gave and makes it absolute.
// alternative says what else they might have meant to write.
func executableAt(path, alternative string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%q is neither a file nor %s", path, alternative)
	case err != nil:
		return "", err
	case info.IsDir():
		return "", fmt.Errorf("%s is a directory: name the executable itself", path)
	case !canRun(info):
		return "", fmt.Errorf("%s is empty or not executable", path)
	}
	return filepath.Abs(path)
}

func canRun(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && info.Mode()&0o111 != 0 && info.Size() > 0
}
