package feature

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// BuiltinPrefix starts a path into the built-in suite.
const BuiltinPrefix = "builtin:"

// maxFileSize is far above any feature that a person would read.
const maxFileSize = 16 << 20

var pathWithLine = regexp.MustCompile(`^(.+):(\d+)$`)

// Load reads the scenarios at the paths: directories, files and FILE:LINE. No
// paths means the whole built-in suite. A scenario named twice is loaded once.
func Load(builtin fs.FS, paths ...string) ([]*Scenario, error) {
	var scenarios []*Scenario
	seen := map[string]bool{}
	for _, path := range orBuiltin(paths) {
		found, err := loadPath(builtin, path)
		if err != nil {
			return nil, err
		}
		for _, scenario := range found {
			if !seen[scenario.Reference()] {
				seen[scenario.Reference()] = true
				scenarios = append(scenarios, scenario)
			}
		}
	}
	return scenarios, nil
}

func orBuiltin(paths []string) []string {
	if len(paths) == 0 {
		return []string{BuiltinPrefix + "features"}
	}
	return paths
}

// ReadWhole returns the files and directories among the paths that Load reads
// whole, spelled as a Feature's Path is.
func ReadWhole(paths []string) (whole []string) {
	for _, path := range orBuiltin(paths) {
		if !pathWithLine.MatchString(path) {
			whole = append(whole, filepath.Clean(strings.TrimPrefix(path, BuiltinPrefix)))
		}
	}
	return whole
}

// Reference is the path that selects just this scenario.
func (s *Scenario) Reference() string {
	if s.Feature.FS != nil {
		return BuiltinPrefix + s.Location()
	}
	return s.Location()
}

func loadPath(builtin fs.FS, path string) ([]*Scenario, error) {
	line := 0
	if match := pathWithLine.FindStringSubmatch(path); match != nil {
		path = match[1]
		line, _ = strconv.Atoi(match[2]) // too large a number gives a line that no scenario has
	}
	var scenarios []*Scenario
	var err error
	if inner, isBuiltin := strings.CutPrefix(path, BuiltinPrefix); isBuiltin {
		scenarios, err = walk(builtin, filepath.Clean(inner), func(f string) (string, fs.FS) { return f, builtin })
	} else {
		scenarios, err = walkDisk(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file or directory%s", path, builtinHint(builtin, path))
	}
	if err != nil {
		return nil, err
	}
	if line > 0 {
		scenarios = slices.DeleteFunc(scenarios, func(s *Scenario) bool { return s.Line != line && s.outlineLine != line })
		if len(scenarios) == 0 {
			return nil, fmt.Errorf("%s:%d: no scenario or example row starts on this line", path, line)
		}
	}
	if len(scenarios) == 0 {
		return nil, fmt.Errorf("%s holds no scenarios", path)
	}
	return scenarios, nil
}

// builtinHint suggests the part of the built-in suite that a missing path may stand for.
func builtinHint(builtin fs.FS, path string) string {
	inner := filepath.Clean(strings.TrimPrefix(path, BuiltinPrefix))
	for _, candidate := range []string{inner, "features/" + inner} {
		if _, err := fs.Stat(builtin, candidate); err == nil {
			return "; the built-in suite has " + BuiltinPrefix + candidate
		}
	}
	return ""
}

func walkDisk(path string) ([]*Scenario, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	dir, start := path, "."
	if !info.IsDir() {
		dir, start = filepath.Dir(path), filepath.Base(path)
	}
	return walk(os.DirFS(dir), start, func(name string) (string, fs.FS) { return filepath.Join(dir, name), nil })
}

// walk parses start if it is a file, or else every feature file below it.
// origin says where a file is to be found again.
func walk(files fs.FS, start string, origin func(name string) (string, fs.FS)) (scenarios []*Scenario, err error) {
	err = fs.WalkDir(files, start, func(name string, entry fs.DirEntry, err error) error {
		hidden := name != start && err == nil && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir() || hidden || (name != start && !strings.EqualFold(filepath.Ext(name), ".feature")):
			return nil
		}
		path, source := origin(name)
		if info, err := fs.Stat(files, name); err == nil && info.Size() > maxFileSize {
			return fmt.Errorf("%s is larger than the limit of %d MiB", path, maxFileSize>>20)
		}
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		f, err := Parse(path, content)
		if err != nil {
			return err
		}
		f.FS = source
		scenarios = append(scenarios, f.Scenarios...)
		return nil
	})
	return scenarios, err
}
