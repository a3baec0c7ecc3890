package report

import (
	"fmt"
	"io"
	"sync"

	"github.com/fatih/color"
)

// Progress prints a line for each scenario as it ends. On a terminal it also
// keeps a live count below them.
type Progress struct {
	// NameVersions adds the provider and the CLI to each line.
	NameVersions bool

	w     io.Writer
	live  bool
	total int

	mu      sync.Mutex
	running int
	summary Summary
	done    int
}

// NewProgress starts counting towards total scenarios.
func NewProgress(w io.Writer, total int) *Progress {
	return &Progress{w: w, live: IsTerminal(w), total: total}
}

// Started notes that a scenario has begun.
func (p *Progress) Started() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running++
	p.print("")
}

// Finished prints a scenario's line.
func (p *Progress) Finished(s Scenario) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running--
	p.done++
	p.summary.Add(s.Status)
	style := statusStyles[s.Status]
	note := fmt.Sprintf("%s:%d, %.1f s", s.File, s.Line, s.Seconds)
	if s.Status == Skipped {
		note = s.SkipReason
	}
	if p.NameVersions {
		note = s.versions() + "; " + note
	}
	if s.KeptDir != "" {
		note += ", kept in " + s.KeptDir
	}
	p.print(fmt.Sprintf("%s %s %s\n",
		paint(p.w, fmt.Sprintf("%-9s", style.label), style.color), Printable(s.Name), paint(p.w, "("+Printable(note)+")", color.Faint)))
}

// Close removes the live count.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = p.total
	p.print("")
}

// ClearLine returns to the start of a terminal's line and erases it.
const ClearLine = "\r\x1b[K"

func (p *Progress) print(line string) {
	if p.live {
		line = ClearLine + line
		if p.done < p.total {
			line += fmt.Sprintf("[%d/%d] %d running, %d failed", p.done, p.total, p.running, p.summary.Failed)
		}
	}
	fmt.Fprint(p.w, line)
}
