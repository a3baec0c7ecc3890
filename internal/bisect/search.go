// Package bisect finds the provider release at which a scenario's verdict changes.
package bisect

import (
	"context"
	"slices"
)

// Verdict is what a release says about the failure that is being traced.
type Verdict string

// The verdicts. The last two say nothing, and the search steps round them.
const (
	Good        Verdict = "good"
	Bad         Verdict = "bad"
	Skipped     Verdict = "skipped"
	Unavailable Verdict = "unavailable"
)

// search narrows a row of n releases, whose first has the verdict atStart and
// whose last has the opposite, to the closest pair that still differ.
func search(ctx context.Context, n int, atStart Verdict, judge func(int) Verdict) (low, high int, err error) {
	low, high = 0, n-1
	tried := []int{low, high}
	for ctx.Err() == nil {
		// The middle of the longest untried stretch. With nothing skipped that is plain
		// bisection; otherwise it keeps away from skips, which tend to come in runs.
		next, longest := 0, 1
		for i := slices.Index(tried, low); tried[i] < high; i++ {
			if gap := tried[i+1] - tried[i]; gap > longest {
				next, longest = tried[i]+gap/2, gap
			}
		}
		if longest == 1 {
			break
		}
		switch judge(next) {
		case Skipped, Unavailable:
		case atStart:
			low = next
		default:
			high = next
		}
		tried = append(tried, next)
		slices.Sort(tried)
	}
	return low, high, context.Cause(ctx)
}
