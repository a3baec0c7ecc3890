// Package secret hides sensitive values in text, in every spelling that
// Terraform, the provider or EC2 may give them.
package secret

import (
	"cmp"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/ec2spec/ec2spec/internal/verdict"
)

// Set holds sensitive values. Its zero value is empty, and it is safe for concurrent use.
type Set struct {
	mu       sync.Mutex
	texts    map[string]bool
	prefixes []netip.Prefix
	pattern  *regexp.Regexp // nil until Mask needs it
	// marked is set if a configuration has sensitive values, known or not.
	marked bool
}

// Add adds every string and number in a value.
func (s *Set) Add(value cty.Value) { s.add(value, nil) }

func (s *Set) add(value cty.Value, except []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.texts == nil {
		s.texts = map[string]bool{}
	}
	for _, leaf := range cty.DeepValues(value) {
		if !leaf.IsKnown() || leaf.IsNull() || (leaf.Type() != cty.String && leaf.Type() != cty.Number) {
			continue
		}
		text := verdict.ValueText(leaf)
		if leaf.Type() == cty.String {
			text = leaf.AsString()
		}
		if strings.TrimSpace(text) == "" || s.texts[text] || slices.Contains(except, text) {
			continue
		}
		s.pattern = nil
		if prefix, ok := parseRange(text); ok {
			s.prefixes = append(s.prefixes, prefix)
		}
		for _, spelling := range []string{text, unquote(strconv.Quote(text)), unquote(verdict.ValueText(cty.StringVal(text)))} {
			s.texts[spelling] = true
		}
	}
}

func unquote(quoted string) string { return quoted[1 : len(quoted)-1] }

// parseRange reads a CIDR, or an address as a range of one.
func parseRange(text string) (netip.Prefix, bool) {
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix.Masked(), err == nil
}

// Empty reports whether there is nothing to hide.
func (s *Set) Empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.texts) == 0 && !s.marked
}

var rangeInText = regexp.MustCompile(`(\d+(\.\d+){3}|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:]*)/\d+`)

// Mask replaces the values in a text, and the ranges that they are rewritten or divided into.
func (s *Set) Mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.texts) == 0 {
		return text
	}
	if s.pattern == nil {
		s.pattern = s.compile()
	}
	text = rangeInText.ReplaceAllStringFunc(text, func(token string) string {
		found, ok := parseRange(token)
		if ok && slices.ContainsFunc(s.prefixes, func(p netip.Prefix) bool { return reveals(found, p) }) {
			return verdict.Masked
		}
		return token
	})
	return s.pattern.ReplaceAllLiteralString(text, verdict.Masked)
}

// reveals reports whether a range is a secret one or a part of it. Everything is a part of 0.0.0.0/0.
func reveals(found, secret netip.Prefix) bool {
	return found == secret || (secret.Bits() > 0 && found.Bits() > secret.Bits() && secret.Contains(found.Addr()))
}

// shortText is the length up to which a value is too likely to occur inside other words.
const shortText = 5

var word = regexp.MustCompile(`^\w+$`)

func (s *Set) compile() *regexp.Regexp {
	// What is masked already stays as it is.
	alternatives := []string{regexp.QuoteMeta(verdict.Masked)}
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, text := range slices.SortedFunc(maps.Keys(s.texts), longestFirst) {
		// Terraform wraps its messages at spaces.
		pattern := strings.Join(strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))), `\s+`)
		if len(text) <= shortText && word.MatchString(text) {
			pattern = `\b` + pattern + `\b`
		}
		alternatives = append(alternatives, pattern)
	}
	return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|"))
}

// MaskAll masks each of the texts.
func (s *Set) MaskAll(texts []string) (masked []string) {
	for _, text := range texts {
		masked = append(masked, s.Mask(text))
	}
	return masked
}
