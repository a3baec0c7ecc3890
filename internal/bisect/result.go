package bisect

import (
	"fmt"
	"io"
	"strings"

	"github.com/ec2spec/ec2spec/internal/report"
)

// Result is where the verdict changes.
type Result struct {
	FormatVersion int `json:"format_version"`
	// Good and Bad are neighbours among the releases that gave a verdict.
	Good string `json:"good"`
	Bad  string `json:"bad"`
	// Fixed is true when Good is the newer.
	Fixed bool `json:"fixed"`
	// Unavailable and Skipped lie between them, so any of these may be the one that changed.
	Unavailable []string `json:"unavailable"`
	Skipped     []Trial  `json:"skipped"`
	// Trials holds every run, in order.
	Trials []Trial `json:"trials"`
	// Scenario is the result on Bad.
	Scenario report.Scenario `json:"scenario"`
}

// WriteText writes the failure on the bad release, then the conclusion.
func WriteText(w io.Writer, r *Result) error {
	var b strings.Builder
	fmt.Fprintf(&b, "\n%s\n%s\n\n", r.Scenario.Name, report.Indent("  ", r.Scenario.Explanation()))
	if r.Fixed {
		fmt.Fprintf(&b, "Fixed: %s is the last bad release, and %s the first good one.\n", r.Bad, r.Good)
	} else {
		fmt.Fprintf(&b, "Broken: %s is the last good release, and %s the first bad one.\n", r.Good, r.Bad)
	}
	if len(r.Unavailable)+len(r.Skipped) > 0 {
		b.WriteString("The change may have come in one of those between them:\n")
	}
	if len(r.Unavailable) > 0 {
		fmt.Fprintf(&b, "  unavailable: %s\n", strings.Join(r.Unavailable, ", "))
	}
	for _, trial := range r.Skipped {
		fmt.Fprintln(&b, report.Indent("  ", trial.String()))
	}
	_, err := io.WriteString(w, report.Printable(b.String()))
	return err
}
