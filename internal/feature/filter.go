package feature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Filter narrows a run. Its zero value keeps everything.
type Filter struct {
	// Tags is a tag expression, in Cucumber's spelling or godog's.
	Tags string
	// Name is text in a scenario's name, or a regular expression that matches it.
	Name string
}

// Apply returns the scenarios that match. Matching none is an error, since a
// run of nothing would be green.
func (f Filter) Apply(scenarios []*Scenario) ([]*Scenario, error) {
	byTags := func(*Scenario) bool { return true }
	if strings.TrimSpace(f.Tags) != "" {
		var err error
		if byTags, err = parseTags(f.Tags, scenarios); err != nil {
			return nil, fmt.Errorf("the tag filter %q: %w", f.Tags, err)
		}
	}
	pattern, patternErr := regexp.Compile(f.Name)
	selected := slices.DeleteFunc(slices.Clone(scenarios), func(s *Scenario) bool {
		named := strings.Contains(s.Name, f.Name) || (patternErr == nil && pattern.MatchString(s.Name))
		return !named || !byTags(s)
	})
	if len(selected) == 0 {
		return nil, fmt.Errorf("no scenario matches, of the %d that were read", len(scenarios))
	}
	return selected, nil
}

type predicate func(*Scenario) bool

// A comma belongs to a tag when a version range continues after it.
var tagToken = regexp.MustCompile(`&&|[(),~]|@[^\s(),&]+(?:,[<>=!\d][^\s(),&]*)*|[^\s(),&~]+|&`)

const maxTagTokens = 1000

// tagParser reads a tag expression. From loosest to tightest: or, and (&&), the
// comma that is godog's or, and not (~).
type tagParser struct {
	tokens    []string
	scenarios []*Scenario
	negations int
}

func parseTags(expression string, scenarios []*Scenario) (predicate, error) {
	p := &tagParser{tokens: tagToken.FindAllString(expression, -1), scenarios: scenarios}
	if len(p.tokens) > maxTagTokens {
		return nil, fmt.Errorf("it has more than %d words", maxTagTokens)
	}
	result, err := p.chain(0)
	if err == nil && len(p.tokens) > 0 {
		return nil, fmt.Errorf("expected \"and\" or \"or\" before %q", p.tokens[0])
	}
	return result, err
}

func (p *tagParser) accept(words ...string) bool {
	if len(p.tokens) == 0 || !slices.Contains(words, p.tokens[0]) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

var tagOperators = []struct {
	words []string
	all   bool
}{{words: []string{"or"}}, {words: []string{"and", "&&"}, all: true}, {words: []string{","}}}

func (p *tagParser) chain(level int) (predicate, error) {
	if level == len(tagOperators) {
		return p.operand()
	}
	operator := tagOperators[level]
	var operands []predicate
	for more := true; more; more = p.accept(operator.words...) {
		operand, err := p.chain(level + 1)
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand)
	}
	return func(s *Scenario) bool {
		decided := slices.ContainsFunc(operands, func(operand predicate) bool { return operand(s) != operator.all })
		return decided != operator.all
	}, nil
}

func (p *tagParser) operand() (predicate, error) {
	switch {
	case p.accept("not", "~"):
		p.negations++
		inner, err := p.operand()
		p.negations--
		return func(s *Scenario) bool { return !inner(s) }, err
	case p.accept("("):
		inner, err := p.chain(0)
		if err == nil && !p.accept(")") {
			err = errors.New("a bracket is not closed")
		}
		return inner, err
	case len(p.tokens) == 0:
		return nil, errors.New("it ends where a tag should follow")
	case !strings.HasPrefix(p.tokens[0], "@"):
		return nil, fmt.Errorf("expected a tag such as @known-bug, not %q", p.tokens[0])
	}
	tag := p.tokens[0]
	p.tokens = p.tokens[1:]
	has := func(s *Scenario) bool { return s.HasTag(tag) }
	if slices.ContainsFunc(p.scenarios, has) {
		return has, nil
	}
	return has, p.unusedTag(tag)
}

// unusedTag tolerates only the exclusion of a tag that resembles none in use, as
// in a standing "not @wip".
func (p *tagParser) unusedTag(tag string) error {
	var inUse []string
	for _, scenario := range p.scenarios {
		for _, own := range scenario.Tags {
			name, _, _ := strings.Cut(own, ":")
			inUse = append(inUse, name)
		}
	}
	slices.Sort(inUse)
	if meant, near := Nearest(tag, slices.Compact(inUse)...); near {
		return fmt.Errorf("no scenario has the tag %s; did you mean %s?", tag, meant)
	}
	if p.negations%2 == 0 {
		return fmt.Errorf("no scenario has the tag %s", tag)
	}
	return nil
}
