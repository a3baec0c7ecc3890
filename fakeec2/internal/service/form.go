package service

import (
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
)

// Form is the request of a service whose SDK the emulator does not link.
type Form []query.Param

// Get returns the value of a parameter, or "".
func (f Form) Get(name string) string {
	for _, p := range slices.Backward(f) {
		if p.Name == name {
			return strings.Clone(p.Value)
		}
	}
	return ""
}

// List returns the values below a parameter, in the order sent.
func (f Form) List(name string) []string {
	var values []string
	for _, p := range f {
		if strings.HasPrefix(p.Name, name+".") {
			values = append(values, strings.Clone(p.Value))
		}
	}
	return values
}

// Pairs returns the Key and Value members of the items below a parameter.
func (f Form) Pairs(name string) map[string]string {
	values := make(map[string]string, len(f))
	for _, p := range f {
		values[p.Name] = p.Value
	}
	pairs := map[string]string{}
	for _, p := range f {
		if item, ok := strings.CutSuffix(p.Name, ".Key"); ok && strings.HasPrefix(item, name+".") {
			pairs[strings.Clone(p.Value)] = strings.Clone(values[item+".Value"])
		}
	}
	return pairs
}

// FormAction declares an action that reads a Form. Only the outermost level of honoured applies.
func FormAction(name string, honoured query.Honoured, run func(c *Call, form Form, b []byte) ([]byte, error)) Action {
	fields := honoured.Fields()
	return Action{Name: name, Honoured: honoured, Run: func(c *Call, req query.Request, b []byte) ([]byte, error) {
		given := map[string]bool{}
		for _, p := range req.Params {
			outer, _, _ := strings.Cut(p.Name, ".")
			if !slices.ContainsFunc(fields, func(f query.Field) bool { return f.Name == outer }) {
				return nil, query.Unsupported("parameter %s", outer)
			}
			given[outer] = given[outer] || p.Value != ""
		}
		for _, f := range fields {
			if f.Required && !given[f.Name] {
				return nil, query.Missing(f.Name)
			}
		}
		return run(c, req.Params, b)
	}}
}
