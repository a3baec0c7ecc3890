package matrix

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ec2spec/ec2spec/internal/feature"
)

// Shard is part Index, from 1, of Count. Its zero value is the whole matrix. It
// is also the value of the --shard flag.
type Shard struct{ Index, Count int }

// Set reads I/N.
func (s *Shard) Set(text string) error {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return errors.New("it must be I/N with I from 1 to N, as in 2/4")
	}
	*s = Shard{Index: index, Count: count}
	return nil
}

func (s *Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Type names the flag's kind of value.
func (*Shard) Type() string { return "shard" }

// deal returns the shard's positions, ascending. Like cards, the slow jobs go
// round first and then the rest, so each shard gets an even share of both on
// every cell, and of every feature.
func (s *Shard) deal(scenarios []*feature.Scenario, cells int) []int {
	positions, dealt := []int{}, 0
	for _, slow := range []bool{true, false} {
		for position := range cells * len(scenarios) {
			if scenarios[position%len(scenarios)].HasTag(feature.SlowTag) != slow {
				continue
			}
			if s.Count == 0 || dealt%s.Count == s.Index-1 {
				positions = append(positions, position)
			}
			dealt++
		}
	}
	slices.Sort(positions)
	return positions
}

// digest differs between any two matrices whose shards must not be merged.
func digest(scenarios []*feature.Scenario, cells []resolvedCell) string {
	hash := sha256.New()
	for _, cell := range cells {
		fmt.Fprintf(hash, "%q %q\n", cell.Provider, cell.cliName)
	}
	for _, scenario := range scenarios {
		alone := feature.Feature{Name: scenario.Feature.Path, Scenarios: []*feature.Scenario{scenario}}
		fmt.Fprint(hash, alone.Gherkin())
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
