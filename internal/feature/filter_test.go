package feature

import (
	"strings"
	"testing"
)

var tagged = []*Scenario{
	{Name: "a", Tags: []string{"@founding"}},
	{Name: "b", Tags: []string{"@founding", "@known-bug"}},
	{Name: "c (x", Tags: []string{"@known-bug:>=5.60.0,<5.73.0", "@slow"}},
	{Name: "d"},
}

func TestFilter(t *testing.T) {
	for filter, want := range map[Filter]string{
		{}:                                       "abcd",
		{Tags: "@known-bug"}:                     "bc",
		{Tags: "@known-bug:>=5.60.0,<5.73.0"}:    "c",
		{Tags: "not @known-bug"}:                 "ad",
		{Tags: "~@known-bug"}:                    "ad",
		{Tags: "@founding and not @known-bug"}:   "a",
		{Tags: "@slow or @founding and @slow"}:   "c",
		{Tags: "not (@founding or @slow)"}:       "d",
		{Tags: "@founding,@slow && @known-bug"}:  "bc",
		{Tags: "@founding&&~@known-bug"}:         "a",
		{Tags: "not @wip"}:                       "abcd",
		{Name: "c (x"}:                           "c",
		{Name: "^[ab]$", Tags: "not @known-bug"}: "a",
	} {
		selected, err := filter.Apply(tagged)
		got := ""
		for _, s := range selected {
			got += s.Name[:1]
		}
		if err != nil || got != want {
			t.Errorf("%+v: got %q, %v; want %q", filter, got, err, want)
		}
	}
}

func TestFilterThatCouldHideScenariosIsAnError(t *testing.T) {
	for tags, want := range map[string]string{
		"@foundnig":           "did you mean @founding?",
		"not @foundnig":       "did you mean @founding?",
		"@slow or @wip":       "no scenario has the tag @wip",
		"@slow and @founding": "no scenario matches",
		"founding":            "expected a tag",
		"@slow @founding":     `expected "and" or "or"`,
		"(@slow":              "a bracket is not closed",
		"@slow,":              "it ends where a tag should follow",

		strings.Repeat("(", 100_000): "more than 1000 words",
	} {
		if _, err := (Filter{Tags: tags}).Apply(tagged); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %.200v, want %q", tags, err, want)
		}
	}
}

func FuzzTagFilter(f *testing.F) {
	f.Add("@founding and not (@slow,~@known-bug:>=1,<2)")
	f.Fuzz(func(t *testing.T, expression string) {
		matches, err := parseTags(expression, tagged)
		if err != nil {
			return
		}
		opposite, err := parseTags("not ("+expression+")", tagged)
		for _, s := range tagged {
			if err == nil && matches(s) == opposite(s) {
				t.Errorf("%q and its negation agree on %s", expression, s.Name)
			}
		}
	})
}
