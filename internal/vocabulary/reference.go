package vocabulary

import (
	"fmt"
	"strings"

	"github.com/mitchellh/go-wordwrap"
)

var argumentNotes = [...]string{Nothing: "", DocString: "   + doc string", Table: "   + table"}

// Text lists the vocabulary for a terminal.
func Text() string {
	var b strings.Builder
	for _, section := range sections {
		fmt.Fprintf(&b, "%s\n\n", section.Title)
		for _, definition := range section.Definitions {
			const indent = "\n      "
			help := strings.ReplaceAll(wordwrap.WrapString(definition.Help, 90), "\n", indent)
			fmt.Fprintf(&b, "  %s%s%s%s\n", definition.Usage, argumentNotes[definition.Argument], indent, help)
		}
		b.WriteString("\n")
	}
	b.WriteString("Any step works after any keyword. ${ADDRESS.attribute} in a table, id or JSON reads Terraform's state.\n")
	return b.String()
}

// Markdown lists the vocabulary as the tables of the step reference.
func Markdown() string {
	var b strings.Builder
	escape := strings.NewReplacer("|", `\|`, "${", `\${`).Replace
	for _, section := range sections {
		fmt.Fprintf(&b, "\n### %s\n\n| Step | Meaning |\n|---|---|\n", section.Title)
		for _, definition := range section.Definitions {
			fmt.Fprintf(&b, "| `%s` | %s |\n", escape(definition.Usage), escape(definition.Help))
		}
	}
	return b.String()
}
