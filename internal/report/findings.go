package report

import (
	"io"
	"slices"

	"github.com/ec2spec/ec2spec/internal/verdict"
)

// Findings is the result of check or explore.
type Findings struct {
	FormatVersion int `json:"format_version"`
	// Subject says what was examined.
	Subject string `json:"subject"`
	// Home is a file that stands for the subject, where a format wants a place for every finding.
	Home      string  `json:"-"`
	Provider  string  `json:"provider"`
	Terraform string  `json:"terraform"`
	Seconds   float64 `json:"seconds"`
	// Histories is how many explore examined.
	Histories int `json:"histories,omitempty"`
	// Strict makes warnings fail.
	Strict bool `json:"strict"`

	Findings []Finding `json:"findings"`
	// Accepted holds the findings that the author has accepted. They never fail.
	Accepted []Finding `json:"accepted,omitempty"`
	// Checked and Unchecked say what was looked for, and what could not be.
	Checked   []string `json:"checked,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"`
	// Inconclusive says why no verdict could be reached, if none could.
	Inconclusive string `json:"inconclusive,omitempty"`
	// Calls are the last that changed EC2 or were refused before an error was found.
	Calls   []string `json:"calls,omitempty"`
	Rerun   string   `json:"rerun,omitempty"`
	KeptDir string   `json:"kept_dir,omitempty"`
}

// Severity is "error" or "warning".
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is a verdict.Finding as it is published.
type Finding struct {
	Kind     verdict.Kind `json:"kind"`
	Severity Severity     `json:"severity"`
	Address  string       `json:"address"`
	Message  string       `json:"message"`

	Attribute string `json:"attribute,omitempty"`
	File      string `json:"file,omitempty"`
	Line      int    `json:"line,omitempty"`
	// Excerpt is the source text from Line on.
	Excerpt []string `json:"excerpt,omitempty"`
	Written []string `json:"written,omitempty"`
	Stored  []string `json:"stored,omitempty"`
	Causes  []Cause  `json:"causes,omitempty"`
	Detail  string   `json:"detail,omitempty"`
	// Reason is why the author accepts it.
	Reason string `json:"reason,omitempty"`

	// Explored is set for a finding of explore, whose File is the feature written for it.
	*Explored
}

// Explored is what explore knows of a finding.
type Explored struct {
	// Provider is the version that has the fault.
	Provider string `json:"provider"`
	// History is the index of the first history that showed it, and Occurrences how many did.
	History     int `json:"history"`
	Occurrences int `json:"occurrences"`
	// Resources is the size of its largest configuration, after shrinking.
	Resources int `json:"resources"`
	// KnownBug is the path of the built-in scenario that fails in the same way.
	KnownBug string `json:"known_bug,omitempty"`
	// Assumes lists the emulator's behaviours without public evidence that it rests on.
	Assumes []string `json:"assumes,omitempty"`
}

// Cause is a behaviour of EC2 or the provider, and the way round it.
type Cause struct {
	Why      string `json:"why"`
	Fix      string `json:"fix,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// NewFinding gives a finding the severity of its kind.
func NewFinding(f verdict.Finding) Finding {
	finding := Finding{
		Kind: f.Kind, Severity: Warning, Address: f.Address, Message: f.Message,
		Attribute: f.Attribute, File: f.File, Line: f.Line, Written: f.Written, Stored: f.Stored, Detail: f.Detail,
	}
	if f.Kind.IsError() {
		finding.Severity = Error
	}
	for _, cause := range f.Causes {
		finding.Causes = append(finding.Causes, Cause{Why: cause.Why, Fix: cause.Fix, Evidence: cause.Evidence})
	}
	return finding
}

// Failed reports whether any finding fails the run.
func (d *Findings) Failed() bool { return slices.ContainsFunc(d.Findings, d.fails) }

func (d *Findings) fails(f Finding) bool { return d.Strict || f.Severity == Error }

// WriteFindingsJSON writes the document, in which findings is always a list.
func WriteFindingsJSON(w io.Writer, d *Findings) error {
	document := *d
	document.FormatVersion, document.Findings = FormatVersion, append([]Finding{}, d.Findings...)
	return EncodeJSON(w, document)
}

// kindMeanings says of each kind what it means for the author.
var kindMeanings = map[verdict.Kind]string{
	verdict.PerpetualDiff:     "the plan after an apply is not empty",
	verdict.Oscillation:       "each apply undoes the one before",
	verdict.ApplyError:        "the apply fails",
	verdict.NeverCompletes:    "the apply waits for something that EC2 will never hold",
	verdict.LeftBehind:        "EC2 keeps something that the configuration no longer has",
	verdict.Missing:           "EC2 lacks something that the configuration has",
	verdict.DestroyError:      "the destroy fails",
	verdict.Rewritten:         "EC2 holds something other than what was written",
	verdict.UnremovableBlock:  "deleting these blocks later would leave them live",
	verdict.UndetectedDrift:   "the plan would stay empty after these changes outside Terraform",
	verdict.UnrepairableDrift: "an apply would not undo these changes outside Terraform",
	verdict.LossyImport:       "an import would not give what EC2 holds",
	verdict.HistoryDependent:  "the result depends on what was applied before",
}
