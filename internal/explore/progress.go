package explore

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ec2spec/ec2spec/internal/report"
)

// logInterval is how often the count is printed where it cannot be redrawn.
const logInterval = 15 * time.Second

// progress counts histories, and prints the count and each finding.
type progress struct {
	w       io.Writer
	redraws bool
	total   int
	started time.Time

	mu           sync.Mutex
	tally        map[ending]int
	count        int
	findings     int
	firstProblem string
	lastPrinted  time.Time
}

func newProgress(w io.Writer, total int) *progress {
	now := time.Now()
	return &progress{w: w, redraws: report.IsTerminal(w), total: total, started: now, lastPrinted: now, tally: map[ending]int{}}
}

func (p *progress) elapsed() time.Duration { return time.Since(p.started).Round(time.Millisecond) }

func (p *progress) examined(o outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count++
	p.tally[o.ending]++
	p.firstProblem = cmp.Or(p.firstProblem, o.problem)
	if p.redraws {
		fmt.Fprint(p.w, report.ClearLine, p.status())
	} else if time.Since(p.lastPrinted) >= logInterval {
		p.lastPrinted = time.Now()
		fmt.Fprintln(p.w, p.status())
	}
}

func (p *progress) status() string {
	count := fmt.Sprint(p.count)
	if p.total > 0 {
		count += fmt.Sprintf(" of %d", p.total)
	}
	return fmt.Sprintf("[%s] %s histories, %d failing, %d findings written so far", p.elapsed().Round(time.Second), count, p.tally[faulty], p.findings)
}

func (p *progress) found(novelty string, f report.Finding) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.findings++
	line := fmt.Sprintf("%-5s %s\n", novelty, report.Printable(f.File))
	if p.redraws {
		line = report.ClearLine + line + p.status()
	}
	fmt.Fprint(p.w, line)
}

func (p *progress) close() {
	if p.redraws {
		fmt.Fprint(p.w, report.ClearLine)
	}
}
