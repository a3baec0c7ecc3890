package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Part is a results file that is to be merged.
type Part struct {
	Path string
	*Results
}

// Merge joins complete sets of shards, and separate complete runs, into one run.
// It refuses a set with a gap and any result that is given twice. Changes
// survive only when there is nothing to join.
func Merge(parts []Part) (*Results, error) {
	if len(parts) == 1 && parts[0].Shard == nil {
		return parts[0].Results, nil
	}
	merged := &Results{FormatVersion: FormatVersion, Scenarios: []Scenario{}}
	features := map[string]Feature{}
	source := map[resultID]string{}
	for _, part := range parts {
		merged.Seconds = max(merged.Seconds, part.Seconds)
		for _, f := range part.Features {
			features[f.File] = f
		}
		for _, s := range part.Scenarios {
			if other, seen := source[s.resultID()]; seen {
				return nil, fmt.Errorf("%s and %s overlap: both hold %q (%s)", other, part.Path, s.Name, s.versions())
			}
			source[s.resultID()] = part.Path
		}
	}
	for _, run := range groupByRun(parts) {
		scenarios, err := joinShards(run, parts)
		if err != nil {
			return nil, err
		}
		merged.Scenarios = append(merged.Scenarios, scenarios...)
	}
	for _, s := range merged.Scenarios {
		if f, pending := features[s.File]; pending {
			merged.Features = append(merged.Features, f)
			delete(features, s.File)
		}
	}
	merged.Scope = mergeScopes(parts, merged.Scenarios)
	merged.Count()
	return merged, nil
}

func sameMatrix(a, b *Shard) bool {
	return a != nil && b != nil && a.Matrix == b.Matrix && a.Count == b.Count
}

// groupByRun puts the shards of each matrix together, and each complete run by itself.
func groupByRun(parts []Part) (runs [][]Part) {
	for _, part := range parts {
		if i := slices.IndexFunc(runs, func(run []Part) bool { return sameMatrix(run[0].Shard, part.Shard) }); i >= 0 {
			runs[i] = append(runs[i], part)
		} else {
			runs = append(runs, []Part{part})
		}
	}
	return runs
}

// joinShards returns a run's results in the order that it would have had unsharded.
func joinShards(run, all []Part) ([]Scenario, error) {
	first := run[0]
	if first.Shard == nil {
		return first.Scenarios, nil
	}
	given := map[int]bool{}
	placed := map[int]Scenario{}
	for _, part := range run {
		given[part.Shard.Index] = true
		for i, position := range part.Shard.Positions {
			placed[position] = part.Scenarios[i]
		}
	}
	if len(given) < first.Shard.Count {
		return nil, incomplete(first, given, all)
	}
	if len(placed) != first.Shard.Total {
		return nil, fmt.Errorf("%s and the other shards hold %d results, but their matrix has %d", first.Path, len(placed), first.Shard.Total)
	}
	var scenarios []Scenario
	for _, position := range slices.Sorted(maps.Keys(placed)) {
		scenarios = append(scenarios, placed[position])
	}
	return scenarios, nil
}

// listedShards bounds the list of missing shards.
const listedShards = 10

func incomplete(first Part, given map[int]bool, all []Part) error {
	count := first.Shard.Count
	var missing []string
	for index := 1; index <= count && len(missing) < listedShards; index++ {
		if !given[index] {
			missing = append(missing, strconv.Itoa(index)+"/"+strconv.Itoa(count))
		}
	}
	if more := count - len(given) - len(missing); more > 0 {
		missing = append(missing, fmt.Sprintf("and %d more", more))
	}
	problem := fmt.Sprintf("the set of shards that %s belongs to is incomplete: missing %s", first.Path, strings.Join(missing, ", "))
	for _, other := range all {
		if other.Shard != nil && !sameMatrix(first.Shard, other.Shard) {
			return fmt.Errorf("%s. %s is shard %d/%d of a different matrix: give every shard the same features, filters, versions and count",
				problem, other.Path, other.Shard.Index, other.Shard.Count)
		}
	}
	return errors.New(problem)
}

func mergeScopes(parts []Part, ran []Scenario) *Scope {
	var merged Scope
	accounted := idsOf(ran)
	for _, part := range parts {
		if part.Scope == nil {
			continue
		}
		for _, path := range part.Scope.Paths {
			if !slices.Contains(merged.Paths, path) {
				merged.Paths = append(merged.Paths, path)
			}
		}
		for _, id := range part.Scope.LeftOut {
			if !accounted[id] {
				accounted[id] = true
				merged.LeftOut = append(merged.LeftOut, id)
			}
		}
	}
	if len(merged.Paths) == 0 {
		return nil
	}
	return &merged
}
