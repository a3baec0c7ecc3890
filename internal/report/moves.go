package report

import (
	"path/filepath"
	"slices"
)

// Results name files as the user gave them, so a run from another directory
// spells them all differently. moves translates a baseline's spelling.
type moves struct {
	files map[string]string
	// dirs holds the pairs of directories that those files imply, which place
	// the files that no longer exist.
	dirs [][2]string
}

// findMoves pairs each present feature with the baseline's file of the same
// path, or else with the one of the same title whose path ends most like it.
func findMoves(before, now []Feature) moves {
	m := moves{files: map[string]string{}}
	present := map[string]bool{}
	for _, f := range now {
		present[f.File] = true
	}
	byTitle := map[string][]string{}
	for _, old := range before {
		if present[old.File] {
			m.pair(old.File, old.File)
			delete(present, old.File)
		} else {
			byTitle[old.Name] = append(byTitle[old.Name], old.File)
		}
	}
	// Files with one candidate go first, since where they moved settles the others' ties.
	for _, ambiguous := range []bool{false, true} {
		for _, f := range now {
			if candidates := byTitle[f.Name]; present[f.File] && len(candidates) > 0 && (ambiguous || len(candidates) == 1) {
				if old := m.likeliest(candidates, f.File); old != "" {
					m.pair(old, f.File)
					delete(present, f.File)
					byTitle[f.Name] = slices.DeleteFunc(candidates, func(other string) bool { return other == old })
				}
			}
		}
	}
	return m
}

func (m *moves) likeliest(candidates []string, file string) (likeliest string) {
	most := 0
	for _, old := range candidates {
		if moved, _ := m.apply(old); moved == file {
			return old
		}
		if _, _, shared := splitSharedEnd(old, file); shared > most {
			likeliest, most = old, shared
		}
	}
	return likeliest
}

func (m *moves) pair(old, now string) {
	m.files[old] = now
	if from, to, _ := splitSharedEnd(old, now); !slices.Contains(m.dirs, [2]string{from, to}) {
		m.dirs = append(m.dirs, [2]string{from, to})
	}
}

// splitSharedEnd removes the elements that two paths end with, and counts them.
func splitSharedEnd(a, b string) (restA, restB string, shared int) {
	for filepath.Dir(a) != a && filepath.Dir(b) != b && filepath.Base(a) == filepath.Base(b) {
		a, b, shared = filepath.Dir(a), filepath.Dir(b), shared+1
	}
	return a, b, shared
}

// apply spells a baseline's file as the present run would, if it can.
func (m *moves) apply(old string) (string, bool) {
	if now, paired := m.files[old]; paired {
		return now, true
	}
	for _, dirs := range m.dirs {
		if dirs[0] == dirs[1] {
			return old, true
		}
		if rest, inside := below(dirs[0], old); inside {
			return filepath.Join(dirs[1], rest), true
		}
	}
	return old, len(m.dirs) == 0
}

func below(dir, path string) (rest string, inside bool) {
	rest, err := filepath.Rel(dir, path)
	return rest, err == nil && filepath.IsLocal(rest)
}

// covers reports whether the run would have read a file, had it existed.
func (s *Scope) covers(file string) bool {
	return s != nil && slices.ContainsFunc(s.Paths, func(path string) bool { _, inside := below(path, file); return inside })
}
