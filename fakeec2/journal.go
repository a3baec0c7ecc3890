package fakeec2

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Bounds on what an emulator remembers.
const (
	maxJournal     = 10_000
	maxUnsupported = 1_000
	maxText        = 2_048
	maxName        = 200
)

// Call is one entry of the journal.
type Call struct {
	Seq     uint64    `json:"seq"` // counts from 1
	Time    time.Time `json:"time"`
	Service string    `json:"service"`
	Action  string    `json:"action"`
	Account string    `json:"account"`
	Region  string    `json:"region"`
	// Params is the URL-encoded request without Action and Version, cut off after 2 KiB.
	Params       string `json:"params"`
	ErrorCode    string `json:"error_code,omitempty"`
	ErrorMessage string `json:"error_message,omitempty"`
	// Changed is true if state differs after the call.
	Changed bool `json:"changed"`
	// Injected is true if a [Fault] shaped the answer.
	Injected bool `json:"injected"`
	// Assumed lists the behaviours without public evidence that the answer rested on.
	Assumed []string `json:"assumed,omitempty"`
}

// String describes the call and its outcome on one line.
func (c Call) String() string {
	line := c.Action
	if c.Service != "ec2" {
		line = c.Service + ":" + line
	}
	if c.Params != "" {
		params := strings.ReplaceAll(c.Params, "&", " ")
		readable, _ := url.QueryUnescape(params) // empty if the journal cut an escape in two
		line += " " + cmp.Or(readable, params)
	}
	if c.ErrorCode != "" {
		line += fmt.Sprintf(" -> %s: %s", c.ErrorCode, c.ErrorMessage)
	}
	if c.Injected {
		line += " (injected)"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
}

// journal is a ring of the latest calls.
type journal struct {
	calls []Call
	total uint64
	last  struct{ service, action, account, region string }
}

// detach copies a name out of its request, which the journal would otherwise
// keep alive. A name that repeats the last one shares its copy.
func detach(name string, last *string) string {
	if name != *last {
		*last = strings.Clone(name)
	}
	return *last
}

func (j *journal) add(c *Call) {
	c.Seq = j.total + 1
	last := &j.last
	c.Service, c.Action = detach(c.Service, &last.service), detach(c.Action, &last.action)
	c.Account, c.Region = detach(c.Account, &last.account), detach(c.Region, &last.region)
	if len(j.calls) < maxJournal {
		j.calls = append(j.calls, *c)
	} else {
		j.calls[j.total%maxJournal] = *c
	}
	j.total++
}

// Journal returns the latest 10,000 calls, oldest first.
func (e *Emulator) Journal() []Call {
	e.mu.Lock()
	defer e.mu.Unlock()
	calls := e.journal.calls
	oldest := e.journal.total % maxJournal
	return append(append(make([]Call, 0, len(calls)), calls[oldest:]...), calls[:oldest]...)
}

// Unsupported names each distinct thing that the emulator has refused with
// [CodeUnsupported], such as "ec2:RunInstances" or "ec2:CreateSubnet parameter
// OutpostArn", even if the client ignored the error. It keeps the first 1,000.
func (e *Emulator) Unsupported() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return append([]string{}, e.unsupported...)
}

func (e *Emulator) noteUnsupported(name string) {
	if len(e.unsupported) < maxUnsupported && !slices.Contains(e.unsupported, name) {
		e.unsupported = append(e.unsupported, name)
	}
}

func clip(s string, limit int) string {
	if len(s) > limit {
		return strings.ToValidUTF8(s[:limit], "") + "..."
	}
	return s
}
