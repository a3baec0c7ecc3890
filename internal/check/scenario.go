package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/ec2spec/ec2spec/internal/feature"
	"github.com/ec2spec/ec2spec/internal/live"
	"github.com/ec2spec/ec2spec/internal/verdict"
)

// This file writes findings as scenarios that fail for as long as the finding stands.

func step(keyword, text string) feature.Step { return feature.Step{Keyword: keyword, Text: text} }

func (s *survey) rowsStep(keyword, text string, at stake, rows []live.Row) feature.Step {
	step := step(keyword, fmt.Sprintf("%s %q:", text, s.reference(at.ObjectID)))
	step.Table = make([][]string, len(rows)+1)
	for _, column := range at.List.Columns {
		step.Table[0] = append(step.Table[0], column.Name)
		for i, row := range rows {
			cell := strings.ReplaceAll(*column.Field(&row), "${", "$${")
			if verdict.IsObjectID(cell) && column.Name != "description" {
				cell = s.reference(cell)
			}
			step.Table[i+1] = append(step.Table[i+1], cell)
		}
	}
	return step
}

// reference names an object in a way that holds in another account. It is the id itself if nothing does.
func (s *survey) reference(id string) string {
	if name := s.Name(id); name != id {
		return name
	}
	for _, resource := range s.State.Resources {
		for attribute := range resource.Values.Type().AttributeTypes() {
			if resource.Text(attribute) == id {
				return "${" + resource.Address + "." + attribute + "}"
			}
		}
	}
	return id
}

func (s *survey) holdsStep(at stake, rows []live.Row) feature.Step {
	switch {
	case len(rows) == 0:
		return step("Then", fmt.Sprintf("EC2 holds no %s for %q", at.List.Name, s.reference(at.ObjectID)))
	case at.List == live.Routes || at.List == live.Entries:
		return s.rowsStep("Then", "EC2 holds exactly these "+at.List.Name+" for", at, rows)
	}
	return s.rowsStep("Then", "EC2 holds exactly this "+at.List.Name+" for", at, rows)
}

func (s *survey) driftSteps(t tampering) []feature.Step {
	steps := []feature.Step{step("And", "I apply")}
	if len(t.Before) > 0 {
		steps = append(steps, s.rowsStep("When", "someone removes from the "+t.List.Name+" of", t.stake, t.Before))
	}
	if len(t.After) > 0 {
		steps = append(steps, s.rowsStep("When", "someone adds to the "+t.List.Name+" of", t.stake, t.After))
	}
	return append(steps, step("And", "applying succeeds"), s.holdsStep(t.stake, s.objects[t.ObjectID].Lists[t.List]))
}

// scenarios returns nil if there is no finding.
func (r *run) scenarios(ctx context.Context) (*feature.Feature, error) {
	f := &feature.Feature{Name: "What ec2spec check found in " + r.Dir, Description: "Each scenario fails for as long as its finding stands."}
	if len(r.current.LeftOut) > 0 {
		f.Description += "\nThey run the whole module, so first take out what --skip-unsupported left out."
	}
	if !r.secrets.Empty() {
		f.Description += "\nSensitive values are masked; put them, or stand-ins, back before a run."
	}
	names := map[string]int{}
	for _, found := range r.findings {
		if r.acceptance(found.Finding) != "" {
			continue
		}
		name := string(found.Kind) + " in " + r.maskKeys(found.Address)
		if names[name]++; names[name] > 1 {
			name += fmt.Sprintf(" (%d)", names[name])
		}
		if len(found.steps) == 0 || slices.ContainsFunc(found.steps, needsSpareObject) {
			f.Description += "\nNo steps can show " + name + "."
			continue
		}
		steps, err := r.preamble(ctx, found.afterEarlier && r.earlier != nil)
		if err != nil {
			return nil, err
		}
		for _, step := range found.steps {
			step.Text = r.maskKeys(step.Text)
			for i := 1; i < len(step.Table); i++ {
				step.Table[i] = r.secrets.MaskAll(step.Table[i])
			}
			steps = append(steps, step)
		}
		steps[0].Keyword = "Given"
		f.Scenarios = append(f.Scenarios, &feature.Scenario{Name: name, Description: r.clean(found.Message), Steps: steps})
	}
	if len(f.Scenarios) == 0 {
		return nil, nil
	}
	return f, nil
}

// needsSpareObject reports whether a step names something that a probe made for itself.
func needsSpareObject(step feature.Step) bool {
	return slices.ContainsFunc(step.Table, func(row []string) bool { return verdict.IsObjectID(row[len(row)-1]) })
}

// preamble gives the steps that lead up to the current version, not yet applied.
func (r *run) preamble(ctx context.Context, afterEarlier bool) (steps []feature.Step, err error) {
	for name, limit := range r.Quotas {
		steps = append(steps, step("And", fmt.Sprintf("the quota %q is %d", name, limit)))
	}
	set := map[string]string{}
	use := func(m *module, dir string) {
		path, _ := filepath.Rel(physical(filepath.Dir(r.Feature)), physical(dir)) // both are absolute
		steps = append(steps, step("And", fmt.Sprintf("the module %q", path)))
		for _, variable := range m.Variables {
			_, given := m.values[variable.Name]
			literal := r.literal(m.valueOf(variable), "")
			if slices.Contains(m.fromSetup, variable.Name) {
				literal = r.literal(m.valueOf(variable), "output."+variable.Name)
			}
			// Outputs are read once, while the state still has them.
			if earlier, isSet := set[variable.Name]; earlier != literal && (given || isSet) {
				set[variable.Name] = literal
				steps = append(steps, step("And", fmt.Sprintf("the variable %q is %s", variable.Name, literal)))
			}
		}
	}
	if r.setup != nil {
		use(r.setup, r.Setup)
		steps = append(steps, step("And", "I apply"))
		for _, resource := range r.setupState.Resources {
			if !resource.Data {
				steps = append(steps, step("And", fmt.Sprintf("I forget %q", r.maskKeys(resource.Address))))
			}
		}
	}
	if afterEarlier {
		dir, err := r.lastingEarlierDir(ctx)
		if err != nil {
			return nil, err
		}
		use(r.earlier, dir)
		steps = append(steps, step("And", "I apply"))
	}
	use(r.current, r.Dir)
	return steps, nil
}

// lastingEarlierDir writes a commit out beside the feature file, since a scenario can only name a directory.
func (r *run) lastingEarlierDir(ctx context.Context) (string, error) {
	commit := r.earlier.commit
	if commit == nil {
		return r.earlier.dir, nil
	}
	top := filepath.Join(r.Feature+"."+commit.ID[:12], filepath.Base(commit.Top))
	_, err := os.Stat(top)
	if errors.Is(err, fs.ErrNotExist) {
		err = commit.Export(ctx, top)
	}
	return filepath.Join(top, commit.Prefix), err
}

// literal writes a value on one line. With a path, strings and numbers become references below it.
func (r *run) literal(value cty.Value, path string) string {
	text := func(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }
	switch {
	case value.IsNull() || value.Type() == cty.Bool:
		return text(value)
	case value.Type().IsPrimitiveType() && path != "":
		return `"${` + path + `}"`
	case value.Type().IsPrimitiveType():
		if r.secrets.Mask(verdict.ValueText(value)) != verdict.ValueText(value) {
			return text(cty.StringVal(verdict.Masked))
		}
		return text(value)
	}
	isObject := value.Type().IsObjectType() || value.Type().IsMapType()
	var parts []string
	for key, element := range value.Elements() {
		inner := ""
		if path != "" {
			inner = path + "[" + text(key) + "]"
		}
		part := r.literal(element, inner)
		if isObject {
			part = text(key) + " = " + part
		}
		parts = append(parts, part)
	}
	if isObject {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
