package feature

import (
	"bufio"
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLineLength is the most that the Gherkin parser's scanner takes.
const maxLineLength = bufio.MaxScanTokenSize - 1

// Parse reads a feature file. A file with no feature in it has no scenarios.
func Parse(path string, content []byte) (*Feature, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, line := range bytes.Split(content, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, i+1)
		}
		if len(line) > maxLineLength {
			return nil, fmt.Errorf("%s:%d: the line is longer than %d bytes", path, i+1, maxLineLength)
		}
		if bytes.ContainsRune(bytes.TrimRight(line, "\r"), '\r') {
			return nil, fmt.Errorf("%s:%d: lines end in a bare carriage return; save the file with LF or CRLF", path, i+1)
		}
	}
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(bytes.NewReader(content), newID)
	if err != nil {
		return nil, syntaxError(path, err)
	}
	f := &Feature{Path: path}
	if document.Feature == nil {
		return f, nil
	}
	f.Name, f.Description = document.Feature.Name, dedent(document.Feature.Description)
	nodes := indexNodes(document.Feature, string(content))
	pickles := gherkin.Pickles(*document, path, newID)
	if err := nodes.checkAllRun(path, pickles); err != nil {
		return nil, err
	}
	if err := nodes.checkProse(path); err != nil {
		return nil, err
	}
	names := map[string]int{}
	for _, pickle := range pickles {
		scenario, err := nodes.scenario(f, pickle)
		if err != nil {
			return nil, err
		}
		if names[scenario.Name]++; names[scenario.Name] > 1 {
			scenario.Name = fmt.Sprintf("%s #%d", scenario.Name, names[scenario.Name])
		}
		f.Scenarios = append(f.Scenarios, scenario)
	}
	return f, nil
}

var parserComplaint = regexp.MustCompile(`\((\d+):\d+\): (?:expected: .*, got (.*)|(.*))`)

// syntaxError keeps the parser's first complaint; the rest follow from it.
func syntaxError(path string, err error) error {
	match := parserComplaint.FindStringSubmatch(err.Error())
	switch {
	case match == nil:
		return fmt.Errorf("%s: %w", path, err)
	case match[2] != "":
		return fmt.Errorf("%s:%s: Gherkin does not allow this line here: '%s'", path, match[1], strings.Trim(match[2], "' \t"))
	case strings.HasPrefix(match[3], "unexpected end of file"):
		return fmt.Errorf("%s:%s: the file ends too soon; is a doc string left open?", path, match[1])
	}
	return fmt.Errorf("%s:%s: %s", path, match[1], match[3])
}

// nodes finds the parts of a document by id, for the lines and prose that pickles lack.
type nodes struct {
	lines     []string
	scenarios []*messages.Scenario
	byID      map[string]*messages.Scenario
	steps     map[string]*messages.Step
	rows      map[string]*messages.TableRow
	// prose holds each description by the line of its heading.
	prose map[int64]string
}

func indexNodes(f *messages.Feature, content string) *nodes {
	n := &nodes{byID: map[string]*messages.Scenario{}, steps: map[string]*messages.Step{}, rows: map[string]*messages.TableRow{}}
	n.lines = strings.Split(content, "\n")
	n.prose = map[int64]string{f.Location.Line: f.Description}
	for _, child := range f.Children {
		n.add(child.Background, child.Scenario)
		if child.Rule != nil {
			n.prose[child.Rule.Location.Line] = child.Rule.Description
			for _, ruleChild := range child.Rule.Children {
				n.add(ruleChild.Background, ruleChild.Scenario)
			}
		}
	}
	return n
}

func (n *nodes) add(background *messages.Background, scenario *messages.Scenario) {
	var steps []*messages.Step
	if background != nil {
		steps, n.prose[background.Location.Line] = background.Steps, background.Description
	}
	if scenario != nil {
		n.scenarios, n.byID[scenario.Id], steps = append(n.scenarios, scenario), scenario, scenario.Steps
		n.prose[scenario.Location.Line] = scenario.Description
		for _, examples := range scenario.Examples {
			for _, row := range examples.TableBody {
				n.rows[row.Id] = row
			}
		}
	}
	for _, step := range steps {
		n.steps[step.Id] = step
	}
}

// checkAllRun refuses a scenario that would pass by doing nothing.
func (n *nodes) checkAllRun(path string, pickles []*messages.Pickle) error {
	runs := map[string]bool{}
	for _, pickle := range pickles {
		runs[pickle.AstNodeIds[0]] = true
	}
	for _, scenario := range n.scenarios {
		if len(scenario.Steps) == 0 {
			return fmt.Errorf("%s:%d: the scenario has no steps; each starts with Given, When, Then, And or But", path, scenario.Location.Line)
		}
		if !runs[scenario.Id] {
			return fmt.Errorf("%s:%d: the outline has no example rows", path, scenario.Location.Line)
		}
	}
	return nil
}

// strayStep matches a line of prose that was meant as a step: a keyword in any
// case before the opening words of one.
var strayStep = regexp.MustCompile(`^\s*(?:Given |(?i:given|when|then|and|but) +(?:I (?:apply|call|destroy|forget|import)\b|EC2 (?:holds (?:no|exactly)|matches a fresh)|` +
	`the (?:configuration( becomes)?:|configuration converges\s*$|plan is (?:empty\s*$|exactly:)|module "|variable ")))`)

// checkProse refuses steps that Gherkin has taken for a description, after a
// misspelt keyword. They would silently not run.
func (n *nodes) checkProse(path string) error {
	for _, heading := range slices.Sorted(maps.Keys(n.prose)) {
		for text := range strings.Lines(n.prose[heading]) {
			if !strayStep.MatchString(text) || len(strings.Fields(text)) > maxStrayWords {
				continue
			}
			offset := slices.IndexFunc(n.lines[heading:], func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(text) })
			return fmt.Errorf("%s:%d: this looks like a step, but Gherkin reads it as prose; check its keyword and the Scenario: line above it",
				path, int(heading)+offset+1)
		}
	}
	return nil
}

// maxStrayWords tells a step from a sentence that happens to open like one.
const maxStrayWords = 9

func (n *nodes) scenario(f *Feature, pickle *messages.Pickle) (*Scenario, error) {
	node := n.byID[pickle.AstNodeIds[0]]
	s := &Scenario{Feature: f, Name: pickle.Name, Description: dedent(node.Description), Line: int(node.Location.Line)}
	if len(pickle.AstNodeIds) > 1 {
		s.applyExample(node, n.rows[pickle.AstNodeIds[1]])
	}
	for _, tag := range pickle.Tags {
		s.Tags = append(s.Tags, tag.Name)
		if err := s.readTag(tag.Name); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Location(), err)
		}
	}
	if slices.Contains(s.Symptoms(), "") {
		return nil, fmt.Errorf("%s: a Symptom: line has no text, so any failure would match it", s.Location())
	}
	for _, step := range pickle.Steps {
		s.Steps = append(s.Steps, n.step(step))
	}
	return s, nil
}

// applyExample fills in the description, which Gherkin leaves alone, so that
// each row can have its own symptom.
func (s *Scenario) applyExample(outline *messages.Scenario, row *messages.TableRow) {
	s.outlineLine, s.Line = s.Line, int(row.Location.Line)
	var values []string
	for _, examples := range outline.Examples {
		if !slices.Contains(examples.TableBody, row) {
			continue
		}
		for i, cell := range row.Cells {
			s.Description = strings.ReplaceAll(s.Description, "<"+examples.TableHeader.Cells[i].Value+">", cell.Value)
			values = append(values, cell.Value)
		}
	}
	if s.Name == outline.Name {
		s.Name += " [" + strings.Join(values, ", ") + "]"
	}
}

func (n *nodes) step(pickled *messages.PickleStep) Step {
	node := n.steps[pickled.AstNodeIds[0]]
	step := Step{Keyword: strings.TrimSpace(node.Keyword), Text: pickled.Text, Line: int(node.Location.Line)}
	if pickled.Argument == nil {
		return step
	}
	if doc := pickled.Argument.DocString; doc != nil {
		step.Doc = &Doc{MediaType: doc.MediaType, Content: doc.Content, Line: int(node.DocString.Location.Line) + 1}
		// The parser removes indentation made of spaces, but not of tabs.
		opening := n.lines[node.DocString.Location.Line-1]
		if tabs := strings.TrimLeft(indentOf(opening), " "); tabs != "" {
			step.Doc.Content = strings.ReplaceAll("\n"+doc.Content, "\n"+tabs, "\n")[1:]
		}
	}
	if table := pickled.Argument.DataTable; table != nil {
		for _, row := range table.Rows {
			cells := make([]string, len(row.Cells))
			for i, cell := range row.Cells {
				cells[i] = cell.Value
			}
			step.Table = append(step.Table, cells)
		}
		for _, row := range node.DataTable.Rows {
			step.RowLines = append(step.RowLines, int(row.Location.Line))
		}
	}
	return step
}

// dedent removes the first line's indentation from every line.
func dedent(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\n"+indentOf(text), "\n"))
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
