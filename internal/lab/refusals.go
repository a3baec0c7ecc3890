package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2"
)

// CheckSupported returns an UnsupportedError if the emulator or the proxy has
// refused anything, whether or not the provider passed the refusal on.
func (l *Lab) CheckSupported(ctx context.Context) error {
	names, err := l.account.unsupported(ctx)
	if err != nil {
		return err
	}
	if len(l.excused) > 0 {
		// The emulator lists each name once, so only the journal shows a repeat.
		calls, err := l.account.journal(ctx)
		if err != nil {
			return err
		}
		names = slices.DeleteFunc(names, func(name string) bool {
			return slices.Contains(l.excused, name) && !slices.ContainsFunc(calls, func(call fakeec2.Call) bool {
				return call.Seq > l.excusedUntil && call.ErrorCode == fakeec2.CodeUnsupported && strings.HasSuffix(call.ErrorMessage, " "+name)
			})
		})
	}
	for _, host := range l.refused {
		names = append(names, fmt.Sprintf("a request to %s, which is outside the run", host))
	}
	if len(names) > 0 {
		return &UnsupportedError{Names: names}
	}
	return nil
}

// ExcuseUnsupported makes CheckSupported overlook the refusals so far.
func (l *Lab) ExcuseUnsupported(ctx context.Context) error {
	calls, err := l.account.journal(ctx)
	if err != nil || len(calls) == 0 {
		return err
	}
	l.excusedUntil = calls[len(calls)-1].Seq
	l.excused, err = l.account.unsupported(ctx)
	return err
}
