// Package steps gives a project's own godog steps a handle on the scenario that
// ec2spec is running, so they can work beside the built-in ones.
package steps

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/verdict"
	"github.com/ec2spec/ec2spec/internal/vocabulary"
)

// Lab is one scenario's account and Terraform work directory.
type Lab struct{ session *vocabulary.Session }

// From returns the lab of the scenario that a step belongs to. ctx must be the
// context that godog passed to the step.
func From(ctx context.Context) Lab {
	session := vocabulary.FromContext(ctx)
	if session == nil {
		panic("steps.From needs the context of a step that ec2spec is running")
	}
	return Lab{session}
}

// EC2 returns a client for the scenario's account.
func (l Lab) EC2() *ec2.Client { return l.session.EC2() }

// Expand replaces each ${ADDRESS.attribute} in a text with its value in Terraform's state.
func (l Lab) Expand(text string) (string, error) { return l.session.Expand(text) }

// Journal returns the account's recent calls, oldest first.
func (l Lab) Journal(ctx context.Context) ([]fakeec2.Call, error) { return l.session.Lab.Journal(ctx) }

// Failf reports that a step's assertion does not hold. Only such an error, from
// the last step, satisfies a @known-bug tag; any other is a real failure.
func Failf(format string, args ...any) error { return verdict.Failf(format, args...) }
