package page

import (
	"regexp"
	"strings"
)

// Descriptions are plain text with a few habits: paragraphs, lists, tables,
// indented code, `code` and bare URLs. They are not Markdown, and any other
// markup in them is shown as written.

type blockKind string

const (
	paragraph  blockKind = "paragraph"
	list       blockKind = "list"
	table      blockKind = "table"
	code       blockKind = "code"
	references blockKind = "references"
)

type block struct {
	Kind blockKind
	// Lines are the items, in a list.
	Lines []string
}

func parseProse(text string) (blocks []block) {
	open := false
	for line := range strings.SplitSeq(text, "\n") {
		// A symptom is addressed to the runner, and the evidence repeats it.
		if trimmed := strings.TrimSpace(line); trimmed == "" || strings.HasPrefix(trimmed, "Symptom:") {
			open = false
			continue
		}
		kind, rest := classify(line)
		if !open || !blocks[len(blocks)-1].continuesWith(kind) {
			blocks, open = append(blocks, block{Kind: kind}), true
		}
		if last := &blocks[len(blocks)-1]; last.Kind == list && kind != list {
			last.Lines[len(last.Lines)-1] += " " + strings.TrimSpace(rest)
		} else {
			last.Lines = append(last.Lines, rest)
		}
	}
	return blocks
}

var bullet = regexp.MustCompile(`^ *[-*] +`)

func classify(line string) (kind blockKind, rest string) {
	switch {
	case bullet.MatchString(line):
		return list, bullet.ReplaceAllString(line, "")
	case strings.HasPrefix(strings.TrimSpace(line), "|"):
		return table, line
	case onlyURL.MatchString(line):
		return references, line
	case strings.HasPrefix(line, "  "):
		return code, line
	}
	return paragraph, line
}

func (b block) continuesWith(kind blockKind) bool {
	switch b.Kind {
	case table, code, references:
		return kind == b.Kind
	}
	return kind != table && (kind != list || b.Kind == list)
}

// Text joins the lines, less the first one's indentation.
func (b block) Text() string {
	text := strings.Join(b.Lines, "\n")
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	return strings.ReplaceAll(text[len(indent):], "\n"+indent, "\n")
}

// Table gives the cells, without any rule under the heading.
func (b block) Table() (rows [][]string) {
	for _, line := range b.Lines {
		if strings.Trim(line, "|-: ") == "" {
			continue
		}
		cells := strings.Split(strings.Trim(strings.TrimSpace(line), "|"), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		rows = append(rows, cells)
	}
	return rows
}

// span is a piece of a line: plain text, code or a link.
type span struct {
	Text string
	Code bool
	URL  string
}

const urlPattern = `https?://[^\s<>"'` + "`" + `]*[^\s<>"'` + "`" + `.,;:!?)]`

var (
	codeOrURL   = regexp.MustCompile("`[^`]+`|" + urlPattern)
	onlyURL     = regexp.MustCompile("^" + urlPattern + "$")
	gitHubIssue = regexp.MustCompile(`^https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull)/(\d+)$`)
)

func spans(text string) (found []span) {
	end := 0
	for _, at := range codeOrURL.FindAllStringIndex(text, -1) {
		match := text[at[0]:at[1]]
		marked := span{Text: strings.Trim(match, "`"), Code: true}
		if match[0] != '`' {
			marked = span{Text: strings.TrimPrefix(gitHubIssue.ReplaceAllString(match, "$1#$2"), "https://"), URL: match}
		}
		found, end = append(found, span{Text: text[end:at[0]]}, marked), at[1]
	}
	return append(found, span{Text: text[end:]})
}
