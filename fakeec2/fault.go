package fakeec2

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
)

const maxFaults = 1_000

// Fault is one of AWS's bad days: calls that fail (Code), or new objects that
// reads do not find at first (HideReads).
type Fault struct {
	// Action is the call to affect. Empty means any.
	Action string `json:"action,omitempty"`
	// Nth is the first matching call to affect, counting from 1 at injection. 0 means 1.
	Nth int `json:"nth,omitempty"`
	// Times is how many matching calls in a row to affect. 0 means 1, except that
	// HideReads with neither Nth nor Times affects every matching call.
	Times int `json:"times,omitempty"`
	// Rate, instead of Nth and Times, affects each matching call with this seeded probability.
	Rate float64 `json:"rate,omitempty"`
	// Code is the error to answer with, and decides the HTTP status. The call
	// changes nothing. "RequestLimitExceeded" is throttling.
	Code    string `json:"code,omitempty"`
	Message string `json:"message,omitempty"`
	// HideReads keeps each object that the call creates from this many of the
	// reads that would have found it.
	HideReads int `json:"hide_reads,omitempty"`
}

func (f Fault) validate() error {
	switch {
	case f.Nth < 0 || f.Times < 0 || f.HideReads < 0:
		return errors.New("a fault's nth, times and hide_reads cannot be negative")
	case (f.Code == "") == (f.HideReads == 0):
		return errors.New("a fault needs either an error code or a number of reads to hide from")
	case f.Code == "" && f.Message != "":
		return errors.New("a fault's message needs an error code")
	case !(f.Rate >= 0 && f.Rate <= 1):
		return fmt.Errorf("a fault's rate must be between 0 and 1, not %v", f.Rate)
	case f.Rate > 0 && (f.Nth > 0 || f.Times > 0):
		return errors.New("a fault takes either a rate, or nth and times")
	case f.Action != "":
		return checkAction(f.Action)
	}
	return nil
}

// Inject adds a fault. Where several would fail one call, the earliest wins.
func (e *Emulator) Inject(f Fault) error {
	if err := f.validate(); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.faults) == maxFaults {
		return fmt.Errorf("an emulator takes at most %d faults", maxFaults)
	}
	e.faults = append(e.faults, &armedFault{Fault: f, random: rand.New(rand.NewPCG(e.seed, uint64(len(e.faults))))})
	return nil
}

type armedFault struct {
	Fault
	random  *rand.Rand
	matched int
}

// strikes counts a call and reports whether the fault affects it.
func (f *armedFault) strikes(action string) bool {
	if f.Action != "" && f.Action != action {
		return false
	}
	f.matched++
	switch {
	case f.Rate > 0:
		return f.random.Float64() < f.Rate
	case f.HideReads > 0 && f.Nth == 0 && f.Times == 0:
		return true
	}
	since := f.matched - max(f.Nth, 1)
	return since >= 0 && since < max(f.Times, 1)
}

type faultEffect struct {
	err       error
	hideReads int
}

func (e *Emulator) consultFaults(action string) faultEffect {
	var effect faultEffect
	for _, f := range e.faults {
		if !f.strikes(action) {
			continue
		}
		effect.hideReads = max(effect.hideReads, f.HideReads)
		if f.Code != "" && effect.err == nil {
			effect.err = &query.Error{Code: f.Code, Message: cmp.Or(f.Message, usualMessages[f.Code], "Injected fault.")}
		}
	}
	return effect
}

var usualMessages = map[string]string{
	// Documented: Throttling is RequestLimitExceeded, "Request limit exceeded."
	// https://docs.amazonaws.cn/ec2/latest/devguide/ec2-api-throttling.html
	"RequestLimitExceeded":  "Request limit exceeded.",
	"InternalError":         "An internal error has occurred",
	"UnauthorizedOperation": "You are not authorized to perform this operation.",
}
