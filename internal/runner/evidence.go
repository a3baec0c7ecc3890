package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/lab"
	"github.com/ec2spec/ec2spec/internal/report"
	"github.com/ec2spec/ec2spec/internal/verdict"
	"github.com/ec2spec/ec2spec/internal/vocabulary"
)

// shownCalls is enough to see what the last apply did to a resource.
const shownCalls = 8

func gatherEvidence(ctx context.Context, session *vocabulary.Session, ended ending, message string) *report.Failure {
	l, step := session.Lab, session.Scenario.Steps[ended.step]
	if session.UnpackedAt != "" {
		message = strings.ReplaceAll(message, session.UnpackedAt+"/", "")
	}
	failure := &report.Failure{
		Step: step.Keyword + " " + step.Text, Line: step.Line, Message: message,
		CouldNotRun: errors.As(ended.err, new(lab.SetupError)), LooksFixed: ended.err == nil,
		Rerun: rerun(l.Bench(), session.Scenario),
	}
	var assertion *verdict.Failure
	if !errors.As(ended.err, &assertion) {
		return failure
	}
	failure.Plan = assertion.Plan
	// The rest is context: without it the failure is still reported.
	view, err := verdict.NewView(l)
	if err != nil || slices.ContainsFunc(view.State.Resources, func(r lab.Resource) bool { return len(r.Sensitive) > 0 }) {
		return failure
	}
	failure.Live = view.Holdings(ctx)
	if journal, err := l.Journal(ctx); err == nil {
		failure.Calls = relevantCalls(journal, view, assertion.Findings)
	}
	return failure
}

// relevantCalls picks the last calls that changed something or were refused,
// preferring those about the resources at fault.
func relevantCalls(journal []fakeec2.Call, view *verdict.View, findings []verdict.Finding) []string {
	var all, aboutFindings []string
	for _, call := range journal {
		if !call.Changed && call.ErrorCode == "" {
			continue
		}
		line := call.String()
		all = append(all, line)
		named := view.Name(line)
		if slices.ContainsFunc(findings, func(f verdict.Finding) bool { return f.Address != "" && strings.Contains(named, f.Address) }) {
			aboutFindings = append(aboutFindings, line)
		}
	}
	if len(aboutFindings) > 0 {
		all = aboutFindings
	}
	return all[max(0, len(all)-shownCalls):]
}

// rerun gives the command that runs just this scenario, in the same way.
func rerun(bench *lab.Bench, scenario *feature.Scenario) string {
	settings := bench.Settings()
	if settings.Terraform == "" || settings.Terraform == "terraform" {
		settings.Terraform = bench.CLI.String() // the reader's PATH may hold another
	}
	if settings.Provider != "" {
		settings.Provider = bench.Provider.String()
	}
	return rerunWith(settings, scenario)
}

func rerunWith(settings lab.Settings, scenario *feature.Scenario) string {
	args := []string{"ec2spec", "run", scenario.Reference(), "--terraform", settings.Terraform}
	if settings.Provider != "" {
		args = append(args, "--provider", settings.Provider)
	}
	if settings.Plain {
		args = append(args, "--plain")
	}
	if settings.Endpoint != "" {
		args = append(args, "--endpoint", settings.Endpoint)
	}
	for _, name := range settings.Allow {
		args = append(args, "--allow", name)
	}
	return shellescape.QuoteCommand(args)
}
