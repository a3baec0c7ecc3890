package query

import (
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/aws/smithy-go"
)

// Encoder writes the members of one of the EC2 SDK's output types as XML.
type Encoder[T any] struct {
	encode encodeFunc
}

type encodeFunc func(b []byte, v reflect.Value) []byte

// NewEncoder plans the encoding of T.
func NewEncoder[T any]() Encoder[T] {
	t := reflect.TypeFor[T]()
	schema := schemaOf(t)
	if schema == nil {
		// Recorded: An action with no output answers `<return>true</return>`.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
		return Encoder[T]{func(b []byte, _ reflect.Value) []byte { return append(b, ReturnTrue...) }}
	}
	return Encoder[T]{planStructEncoder(t, schema)}
}

// ReturnTrue is the element with which EC2 acknowledges a call.
const ReturnTrue = "<return>true</return>"

// Append appends the members of out to b. A nil list is left out; an empty one is written.
func (e Encoder[T]) Append(b []byte, out *T) []byte {
	return e.encode(b, reflect.ValueOf(out).Elem())
}

func planStructEncoder(t reflect.Type, s *smithy.Schema) encodeFunc {
	type fieldEncoder struct {
		index  int
		encode encodeFunc
	}
	var fields []fieldEncoder
	for _, m := range membersOf(t, s) {
		fields = append(fields, fieldEncoder{m.Index[0], planElement(m.Type, m.schema)})
	}
	return func(b []byte, v reflect.Value) []byte {
		for _, f := range fields {
			// Recorded: Unset scalars are left out of a response, not sent empty.
			// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
			if field := v.Field(f.index); !field.IsZero() {
				b = f.encode(b, field)
			}
		}
		return b
	}
}

func planElement(t reflect.Type, s *smithy.Schema) encodeFunc {
	name := xmlName(s)
	start, end := "<"+name+">", "</"+name+">"
	pointer := t.Kind() == reflect.Pointer
	if pointer {
		t = t.Elem()
	}
	content := planContent(t, s)
	return func(b []byte, v reflect.Value) []byte {
		if pointer {
			v = v.Elem()
		}
		b = append(b, start...)
		before := len(b)
		if b = content(b, v); len(b) == before {
			// Recorded: An empty list is a self-closed element.
			// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
			return append(b[:before-1], "/>"...)
		}
		return append(b, end...)
	}
}

func planContent(t reflect.Type, s *smithy.Schema) encodeFunc {
	if t == reflect.TypeFor[time.Time]() {
		return func(b []byte, v reflect.Value) []byte {
			return v.Interface().(time.Time).UTC().AppendFormat(b, "2006-01-02T15:04:05.000Z")
		}
	}
	switch t.Kind() {
	case reflect.Struct:
		return planStructEncoder(t, s)
	case reflect.Slice:
		item := planElement(t.Elem(), s.ListMember())
		return func(b []byte, v reflect.Value) []byte {
			for i := range v.Len() {
				b = item(b, v.Index(i))
			}
			return b
		}
	case reflect.String:
		return func(b []byte, v reflect.Value) []byte { return appendText(b, v.String()) }
	case reflect.Bool:
		return func(b []byte, v reflect.Value) []byte { return strconv.AppendBool(b, v.Bool()) }
	case reflect.Int32, reflect.Int64:
		return func(b []byte, v reflect.Value) []byte { return strconv.AppendInt(b, v.Int(), 10) }
	}
	panic(fmt.Sprintf("query: cannot encode %s, a %s", s.MemberName(), t))
}

// appendText escapes as EC2 does, which unlike encoding/xml leaves quotes alone.
func appendText(b []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r == '&':
			b = append(b, "&amp;"...)
		case r == '<':
			b = append(b, "&lt;"...)
		case r == '>':
			b = append(b, "&gt;"...)
		case r == '\r':
			b = append(b, "&#xD;"...)
		case r < ' ' && r != '\t' && r != '\n', r == 0xFFFE, r == 0xFFFF:
			b = utf8.AppendRune(b, utf8.RuneError) // XML cannot carry these
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}
