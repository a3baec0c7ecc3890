package page

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/ec2spec/ec2spec/internal/feature"
)

// The style sheet's classes for highlighted text. They are short because a page has thousands.
const (
	plain        = ""
	keywordClass = "k"
	nameClass    = "n"
	stringClass  = "s"
	literalClass = "l"
	commentClass = "c"
)

// painter builds highlighted HTML. All text passes through write, which escapes it.
type painter struct {
	html  strings.Builder
	class string
}

// Quotes need no escaping outside attributes, and code is full of them.
var escapeText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (p *painter) write(class, text string) {
	if text == "" {
		return
	}
	if class != p.class {
		p.close()
		if p.class = class; class != plain {
			p.html.WriteString(`<span class="` + class + `">`)
		}
	}
	p.html.WriteString(escapeText.Replace(text))
}

func (p *painter) close() {
	if p.class != plain {
		p.html.WriteString("</span>")
	}
}

func (p *painter) finish() template.HTML {
	p.close()
	return template.HTML(p.html.String())
}

// highlightDoc colours HCL and JSON, which HCL's lexer also reads. The lexer
// goes on past mistakes, and whatever it passes over is copied.
func highlightDoc(doc *feature.Doc) template.HTML {
	var p painter
	source, end := doc.Content, 0
	if doc.MediaType == "" || doc.MediaType == "hcl" || doc.MediaType == "terraform" || doc.MediaType == "json" {
		tokens, _ := hclsyntax.LexConfig([]byte(source), "", hcl.InitialPos)
		for i, token := range tokens {
			if class := classOf(tokens, i); class != plain {
				p.write(plain, source[end:token.Range.Start.Byte])
				end = token.Range.End.Byte
				p.write(class, source[token.Range.Start.Byte:end])
			}
		}
	}
	p.write(plain, source[end:])
	return p.finish()
}

func classOf(tokens hclsyntax.Tokens, i int) string {
	at := func(offset int) hclsyntax.TokenType {
		if i+offset < 0 || i+offset >= len(tokens) {
			return hclsyntax.TokenNewline
		}
		return tokens[i+offset].Type
	}
	switch at(0) {
	case hclsyntax.TokenComment:
		return commentClass
	case hclsyntax.TokenNumberLit:
		return literalClass
	case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl, hclsyntax.TokenTemplateSeqEnd:
		return keywordClass
	case hclsyntax.TokenStringLit, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc:
		return stringClass
	case hclsyntax.TokenOQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenCQuote:
		for ahead := range 3 {
			if at(ahead) == hclsyntax.TokenCQuote && at(ahead+1) == hclsyntax.TokenColon {
				return nameClass // a JSON key
			}
		}
		return stringClass
	case hclsyntax.TokenIdent:
		switch word := string(tokens[i].Bytes); {
		case at(1) == hclsyntax.TokenEqual:
			return nameClass
		case word == "true" || word == "false" || word == "null":
			return literalClass
		case at(1) == hclsyntax.TokenOBrace || at(1) == hclsyntax.TokenOQuote || word == "for" || word == "in" || word == "if":
			return keywordClass
		}
	}
	return plain
}

var quoted = regexp.MustCompile(`"[^"]*"`)

// highlightStep colours a step's arguments.
func highlightStep(text string) template.HTML {
	var p painter
	end := 0
	for _, at := range quoted.FindAllStringIndex(text, -1) {
		p.write(plain, text[end:at[0]])
		p.write(stringClass, text[at[0]:at[1]])
		end = at[1]
	}
	p.write(plain, text[end:])
	return p.finish()
}

var assignment = regexp.MustCompile(`^\w+ += .*[^.]$`)

// isArgument tells a fix that is a line of HCL from one that is a sentence.
func isArgument(fix string) bool { return assignment.MatchString(fix) }

var planClasses = map[string]string{"+": "add", "-": "remove", "~": "change", "-/+": "change", "+/-": "change", "#": commentClass}

// highlightPlan colours each line of a plan by the sign that Terraform put before it.
func highlightPlan(plan string) template.HTML {
	var p painter
	for line := range strings.Lines(strings.Trim(plan, "\n")) {
		sign, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		p.write(planClasses[sign], line)
	}
	return p.finish()
}

// highlightCalls picks out each call's action.
func highlightCalls(calls string) template.HTML {
	var p painter
	for line := range strings.Lines(calls) {
		action, _, _ := strings.Cut(line, " ")
		p.write(keywordClass, action)
		p.write(plain, line[len(action):])
	}
	return p.finish()
}
