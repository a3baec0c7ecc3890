package query

import (
	"encoding/json"
	"encoding/xml"
)

// Protocol is a way of wrapping results and errors.
type Protocol int

// The protocols of AWS's services. The emulator only ever refuses in S3 and JSON.
const (
	EC2 Protocol = iota
	Query
	S3
	JSON
)

// ContentType is the media type of the protocol's responses.
func (p Protocol) ContentType() string {
	if p == JSON {
		return "application/x-amz-json-1.1"
	}
	return "text/xml;charset=UTF-8"
}

// Envelope wraps the answer to one request.
type Envelope struct {
	Protocol                     Protocol
	Namespace, Action, RequestID string
}

// AppendResult wraps the XML members of a result.
func (e Envelope) AppendResult(b, members []byte) []byte {
	if e.Protocol == EC2 {
		// Recorded: A response holds requestId and the members directly, with no Result wrapper and no indentation.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
		b = appendAll(b, xml.Header, "<", e.Action, `Response xmlns="`, e.Namespace, `"><requestId>`, e.RequestID, "</requestId>")
		return appendAll(append(b, members...), "</", e.Action, "Response>")
	}
	b = appendAll(b, "<", e.Action, `Response xmlns="`, e.Namespace, `"><`, e.Action, "Result>")
	return appendAll(append(b, members...), "</", e.Action, "Result><ResponseMetadata><RequestId>", e.RequestID,
		"</RequestId></ResponseMetadata></", e.Action, "Response>")
}

// AppendError wraps a refusal.
func (e Envelope) AppendError(b []byte, err *Error) []byte {
	detail := string(appendText(append(appendText([]byte("<Code>"), err.Code), "</Code><Message>"...), err.Message)) + "</Message>"
	switch e.Protocol {
	case EC2:
		// Recorded: An error has no namespace and no Type, spells RequestID with a capital D, and leaves quotes
		// unescaped.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
		return appendAll(b, xml.Header, "<Response><Errors><Error>", detail, "</Error></Errors><RequestID>", e.RequestID, "</RequestID></Response>")
	case Query:
		return appendAll(b, "<ErrorResponse><Error><Type>Sender</Type>", detail, "</Error><RequestId>", e.RequestID, "</RequestId></ErrorResponse>")
	case S3:
		return appendAll(b, xml.Header, "<Error>", detail, "<RequestId>", e.RequestID, "</RequestId></Error>")
	}
	body, _ := json.Marshal(map[string]string{"__type": err.Code, "message": err.Message}) // strings always marshal
	return append(b, body...)
}

// AppendElement appends an element that holds text, for services without schemas.
func AppendElement(b []byte, name, text string) []byte {
	return appendAll(appendText(appendAll(b, "<", name, ">"), text), "</", name, ">")
}

// AppendNested appends an element whose content is written by children.
func AppendNested(b []byte, name string, children func([]byte) []byte) []byte {
	return appendAll(children(appendAll(b, "<", name, ">")), "</", name, ">")
}

func appendAll(b []byte, parts ...string) []byte {
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}
