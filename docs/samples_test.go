//go:build manual

// Package docs runs the commands and code samples of the README and the manual.
// `make test-docs` runs it.
//
// A page's fenced blocks become one shell script, after testdata/common.sh and
// the page's own testdata/PAGE.sh, which sets up what the page takes as given.
//
//   - An sh block must succeed.
//   - In a console block, each `$ command` must print the lines below it, in which ... matches anything.
//   - A block introduced by "this `FILE`" is written to that file.
//   - Any other block with a language is written to sample-N.LANGUAGE, for the page's `finally` to run.
package docs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/ec2spec/ec2spec/internal/toolchain"
	"github.com/ec2spec/ec2spec/internal/toolchain/toolchaintest"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)(?:this `([^`\n]+)`[^`\n]*:\n\n)?^```(\\w*)\n(.*?)^```$")
	transcript  = regexp.MustCompile(`(?m)^\$ (.*)\n((?:[^$\n].*\n|\n)*)`)
)

// expectation is what a command of a console block must print.
type expectation struct{ command, output string }

func scriptOf(t *testing.T, page, outputs string) (script string, expected []expectation) {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	samples := 0
	for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
		switch file, language, body := block[1], block[2], block[3]; language {
		case "": // output or a diagram
		case "sh":
			script += body
		case "console":
			for _, entry := range transcript.FindAllStringSubmatch(body, -1) {
				script += fmt.Sprintf("{ %s\n} >%s/%d 2>&1", entry[1], shellescape.Quote(outputs), len(expected))
				if entry[2] != "" {
					script += " || true"
				}
				script, expected = script+"\n", append(expected, expectation{entry[1], entry[2]})
			}
		default:
			if file == "" {
				samples++
				file = fmt.Sprintf("sample-%d.%s", samples, language)
			}
			script += fmt.Sprintf("save %s %s\n", shellescape.Quote(file), shellescape.Quote(body))
		}
	}
	if samples > 0 {
		script += "finally\n"
	}
	return script, expected
}

func (e expectation) matches(output string) bool {
	pattern := strings.NewReplacer(`\.\.\.`+"\n", `.*`, `\.\.\.`, `.*`).Replace(regexp.QuoteMeta(e.output))
	return regexp.MustCompile("(?s)" + pattern).MatchString(output)
}

func TestSamples(t *testing.T) {
	pages, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	config := toolchaintest.Config(t)
	env := append(os.Environ(), "CHECKOUT="+checkout, "EC2SPEC_CACHE_DIR="+config.Dir, "EC2SPEC_SOURCES="+config.Sources,
		"TERRAFORM_BINARY="+toolchaintest.CLI(t, toolchain.DefaultTerraform).Path,
		"PROVIDER_BINARY="+toolchaintest.Provider(t, "aws", toolchain.DefaultProvider).Path)
	for _, page := range append(pages, "../README.md") {
		name := strings.TrimSuffix(filepath.Base(page), ".md")
		t.Run(name, func(t *testing.T) {
			outputs := t.TempDir()
			script, expected := scriptOf(t, page, outputs)
			cmd := exec.CommandContext(t.Context(), "bash", "-euc", `source "$CHECKOUT/docs/testdata/common.sh"`+"\n"+script)
			cmd.Dir, cmd.Env = t.TempDir(), slices.Concat(env, []string{"PAGE=" + name})
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v:\n%s", err, output)
			}
			for i, want := range expected {
				if got, _ := os.ReadFile(filepath.Join(outputs, fmt.Sprint(i))); !want.matches(string(got)) {
					t.Errorf("$ %s\nprinted:\n%s\nwant:\n%s", want.command, got, want.output)
				}
			}
		})
	}
}

var (
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		text, _ := os.ReadFile(page)
		for _, link := range relativeLink.FindAllStringSubmatch(string(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			found := err == nil && link[2] == ""
			content, _ := os.ReadFile(target)
			for _, title := range heading.FindAllStringSubmatch(string(content), -1) {
				found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == link[2]
			}
			if !found {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}
