// Package query reads and writes AWS's query protocols from the server's side:
// URL-encoded parameters in, XML out. For EC2 both directions are planned once
// per type from the SDK's own schemas, so no action has wire code of its own.
package query

import (
	"net/url"
	"strings"
)

// Limits on a request, all well above what AWS accepts.
const (
	MaxRequestBytes = 2 << 20
	MaxParams       = 50_000
	MaxListIndex    = 10_000
	MaxNesting      = 16
)

// Request is a parsed query.
type Request struct {
	Action string
	Params []Param // all but the action, the version and the signature
	// Encoded is Params as the client wrote them.
	Encoded string
}

// Param is one name and value.
type Param struct {
	Name, Value string

	// The decoder's place in Name: the segment it is on, as text and as a list index, and what follows.
	head, rest string
	index      int
}

// Parse splits a URL-encoded query, keeping the order of its parameters.
func Parse(encoded string) (Request, error) {
	count := strings.Count(encoded, "&") + 1
	if count > MaxParams {
		return Request{}, Errorf("InvalidParameterValue", "The request has more than %d parameters", MaxParams)
	}
	req := Request{Params: make([]Param, 0, count)}
	var kept strings.Builder
	kept.Grow(len(encoded))
	for pair := range strings.SplitSeq(encoded, "&") {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		switch {
		case nameErr != nil || valueErr != nil:
			return req, Errorf("MalformedQueryString", "The parameter %.100s is not URL-encoded correctly", rawName)
		case strings.Count(name, ".") >= MaxNesting:
			return req, Errorf("InvalidParameterValue", "The parameter %.100s is nested more than %d deep", name, MaxNesting)
		case name == "Action":
			req.Action = value
		case name == "Version", pair == "", strings.HasPrefix(name, "X-Amz-"):
		default:
			if len(req.Params) > 0 {
				kept.WriteByte('&')
			}
			kept.WriteString(pair)
			req.Params = append(req.Params, Param{Name: name, Value: value})
		}
	}
	req.Encoded = kept.String()
	return req, nil
}
