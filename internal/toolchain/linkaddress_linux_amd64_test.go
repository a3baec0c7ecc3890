package toolchain

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// buildPIE builds a program, as conda-forge does, whose output rests on relocated pointers.
func buildPIE(t *testing.T) []byte {
	t.Helper()
	dir := t.TempDir()
	const source = `package main
var words = []func() string{func() string { return "still " }, func() string { return "works" }}
func main() { for _, word := range words { print(word()) } }`
	check(os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o600))
	build := exec.CommandContext(t.Context(), "go", "build", "-buildmode=pie", "-o", "pie", "main.go")
	build.Dir, build.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return must(os.ReadFile(filepath.Join(dir, "pie")))
}

func TestLoadAtLinkAddress(t *testing.T) {
	pie := buildPIE(t)
	write := func(t *testing.T, content []byte) string {
		t.Helper()
		path := filepath.Join(t.TempDir(), "program")
		check(os.WriteFile(path, content, 0o700))
		return path
	}

	t.Run("changes two header fields", func(t *testing.T) {
		path := write(t, pie)
		check(loadAtLinkAddress(path))
		after := must(os.ReadFile(path))
		exe := must(elf.NewFile(bytes.NewReader(after)))
		if sizes := must(exe.DynValue(elf.DT_RELASZ)); exe.Type != elf.ET_EXEC || !slices.Equal(sizes, []uint64{0}) {
			t.Errorf("got a %s with relocation tables of %v bytes", exe.Type, sizes)
		}
		changed := 0
		for i := range pie {
			if pie[i] != after[i] {
				changed++
			}
		}
		if changed > 2+pointerSize {
			t.Errorf("%d bytes changed", changed)
		}
		if out, err := exec.CommandContext(t.Context(), path).CombinedOutput(); err != nil || string(out) != "still works" {
			t.Errorf("the program gave %q, %v", out, err)
		}
	})

	altered := func(field int, value uint64) []byte {
		content := slices.Clone(pie)
		table := must(elf.NewFile(bytes.NewReader(pie))).Section(".rela")
		binary.LittleEndian.PutUint64(content[int(table.Offset+table.Size)-relocationSize+field*8:], value)
		return content
	}
	for name, content := range map[string][]byte{
		"a pointer that the file lacks": altered(2, 1),
		"another kind of relocation":    altered(1, uint64(elf.R_X86_64_IRELATIVE)),
		"a target outside the file":     altered(0, 0),
		"a truncated file":              pie[:len(pie)/2],
		"a script":                      []byte("#!/bin/sh\n"),
	} {
		t.Run("leaves "+name, func(t *testing.T) {
			path := write(t, content)
			check(loadAtLinkAddress(path))
			if !bytes.Equal(must(os.ReadFile(path)), content) {
				t.Error("the file changed")
			}
		})
	}

	t.Run("leaves a file with another name", func(t *testing.T) {
		path := write(t, pie)
		check(os.Link(path, path+"-of-the-user"))
		check(loadAtLinkAddress(path))
		if !bytes.Equal(must(os.ReadFile(path)), pie) {
			t.Error("the file changed")
		}
	})
}
