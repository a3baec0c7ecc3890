package gitref

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	linkMode      = "120000"
	submoduleMode = "160000"
	maxExportSize = 1 << 30
)

var (
	terraformFile = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$|(^|/)\.terraform\.lock\.hcl$`)
	readsFiles    = regexp.MustCompile(`\b(template)?file\w*\s*\(`)
)

type entry struct{ mode, object, path string }

// Export writes the commit's Terraform files, its links and the paths in also
// below dest. It writes the other files too if a Terraform file may read them.
func (c Commit) Export(ctx context.Context, dest string, also ...string) error {
	if err := os.MkdirAll(dest, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dest) // a link in the commit cannot lead a write out of it
	if err != nil {
		return err
	}
	defer root.Close()
	listing, err := git(ctx, c.Top, "ls-tree", "-r", "-z", "--full-tree", c.ID)
	if err != nil {
		return err
	}
	var needed, others []entry
	for _, record := range records(listing) {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		switch e := (entry{fields[0], fields[2], name}); {
		case e.mode == submoduleMode:
			err = errors.Join(err, c.exportSubmodule(ctx, root, e))
		case e.mode == linkMode || terraformFile.MatchString(name) || slices.Contains(also, name):
			needed = append(needed, e)
		default:
			others = append(others, e)
		}
	}
	if err != nil {
		return err
	}
	x := &export{top: c.Top, root: root}
	if err := x.write(ctx, needed); err != nil || !x.needsOthers {
		return err
	}
	return x.write(ctx, others)
}

// exportSubmodule leaves out one that lacks the commit. A module that needs it then fails to load.
func (c Commit) exportSubmodule(ctx context.Context, root *os.Root, e entry) error {
	sub := Commit{ID: e.object, Top: filepath.Join(c.Top, e.path)}
	if kind, _ := git(ctx, sub.Top, "cat-file", "-t", sub.ID); kind != "commit" {
		return nil
	}
	if err := root.MkdirAll(e.path, 0o755); err != nil {
		return err
	}
	return sub.Export(ctx, filepath.Join(root.Name(), e.path))
}

type export struct {
	top         string
	root        *os.Root
	size        int
	needsOthers bool
}

func (x *export) write(ctx context.Context, entries []entry) error {
	var objects strings.Builder
	for _, e := range entries {
		objects.WriteString(e.object + "\n")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := command(ctx, x.top, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(objects.String())
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	blobs := bufio.NewReader(stdout)
	for _, e := range entries {
		if err := x.writeNext(blobs, e); err != nil {
			cancel()
			_ = cmd.Wait() // it was killed
			return err
		}
	}
	return cmd.Wait()
}

func (x *export) writeNext(blobs *bufio.Reader, e entry) error {
	header, _ := blobs.ReadString('\n')
	size, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(header), e.object+" blob "))
	if err != nil {
		return fmt.Errorf("this clone lacks the earlier content of %s: fetch it without --filter", e.path)
	}
	if x.size += size; x.size > maxExportSize {
		return fmt.Errorf("the commit holds more than %d MiB: check it out, and give --from that directory", maxExportSize>>20)
	}
	content := make([]byte, size+1) // git ends each with a newline
	if _, err := io.ReadFull(blobs, content); err != nil {
		return err
	}
	content = content[:size]
	if err := x.root.MkdirAll(path.Dir(e.path), 0o755); err != nil {
		return err
	}
	if e.mode == linkMode {
		x.needsOthers = x.needsOthers || (terraformFile.MatchString(e.path) && !terraformFile.Match(content))
		return x.root.Symlink(string(content), e.path)
	}
	x.needsOthers = x.needsOthers || readsFiles.Match(content)
	return x.root.WriteFile(e.path, content, 0o644)
}
