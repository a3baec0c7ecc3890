package feature

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Gherkin writes the feature so that Parse reads it back. Text in a name,
// description, doc string or cell cannot become a step.
func (f *Feature) Gherkin() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Feature: %s\n", oneLine(f.Name))
	writeDescription(&b, "  ", f.Description)
	for _, scenario := range f.Scenarios {
		b.WriteString("\n")
		if len(scenario.Tags) > 0 {
			fmt.Fprintf(&b, "  %s\n", oneLine(strings.Join(scenario.Tags, " ")))
		}
		fmt.Fprintf(&b, "  Scenario: %s\n", oneLine(scenario.Name))
		if scenario.Description != "" {
			writeDescription(&b, "    ", scenario.Description)
			b.WriteString("\n")
		}
		for _, step := range scenario.Steps {
			step.write(&b)
		}
	}
	return b.String()
}

var lineBreaks = strings.NewReplacer("\r", " ", "\n", " ")

func oneLine(text string) string { return lineBreaks.Replace(text) }

// meaningful matches a line of prose that Gherkin would take for something else.
var meaningful = regexp.MustCompile("^\\s*([@#|]|\"\"\"|```|(Given|When|Then|And|But|\\*) |" +
	"(Feature|Business Need|Ability|Rule|Background|Scenario( Outline| Template|s)?|Examples?):)")

func writeDescription(b *strings.Builder, indent, description string) {
	for line := range strings.Lines(description) {
		line = strings.TrimRight(oneLine(line), " ")
		if meaningful.MatchString(line) || isStrayStep(line) {
			line = "> " + line
		}
		b.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
}

var cellEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`, "\n", `\n`, "\r", " ")

func (s Step) write(b *strings.Builder) {
	const indent = "      "
	fmt.Fprintf(b, "    %s %s\n", s.Keyword, oneLine(s.Text))
	if s.Doc != nil {
		fmt.Fprintf(b, "%s\"\"\"%s\n", indent, oneLine(s.Doc.MediaType))
		for line := range strings.SplitSeq(strings.ReplaceAll(s.Doc.Content, `"""`, `\"\"\"`), "\n") {
			if line != "" {
				b.WriteString(indent + line)
			}
			b.WriteString("\n")
		}
		fmt.Fprintf(b, "%s\"\"\"\n", indent)
	}
	widths := map[int]int{}
	for _, row := range s.Table {
		for i, cell := range row {
			widths[i] = max(widths[i], min(utf8.RuneCountInString(cellEscapes.Replace(cell)), maxPaddedCell))
		}
	}
	for _, row := range s.Table {
		b.WriteString(indent + "|")
		for i, cell := range row {
			fmt.Fprintf(b, " %-*s |", widths[i], cellEscapes.Replace(cell))
		}
		b.WriteString("\n")
	}
}

// maxPaddedCell stops one long cell from widening every row.
const maxPaddedCell = 80
