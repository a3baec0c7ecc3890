package query

import (
	"reflect"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"
)

// schemaProbe learns the schema of an SDK type by letting its zero value
// serialise itself. Embedding keeps it compiling as the interface grows.
type schemaProbe struct {
	smithy.ShapeSerializer
	schema *smithy.Schema
}

func (p *schemaProbe) WriteStruct(s *smithy.Schema) { p.schema = s }
func (p *schemaProbe) CloseStruct()                 {}

// schemaOf returns the schema of an SDK input or output, or nil if it has no members.
func schemaOf(t reflect.Type) *smithy.Schema {
	var probe schemaProbe
	reflect.New(t).Interface().(smithy.Serializable).Serialize(&probe)
	return probe.schema
}

// member pairs a struct field with its schema.
type member struct {
	reflect.StructField
	schema *smithy.Schema
}

func membersOf(t reflect.Type, s *smithy.Schema) []member {
	if s == nil {
		return nil
	}
	byField := map[string]*smithy.Schema{}
	for name, m := range s.Members() {
		byField[upperFirst(name)] = m
	}
	var members []member
	for i := range t.NumField() {
		if field := t.Field(i); byField[field.Name] != nil {
			members = append(members, member{field, byField[field.Name]})
		}
	}
	return members
}

func xmlName(s *smithy.Schema) string {
	if name, ok := smithy.SchemaDirectTrait[*traits.XMLName](s); ok {
		return name.Name
	}
	return s.MemberName()
}

// Documented: A parameter is named by the model's wire name with a capital first letter, and list items are
// numbered with no member level.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func queryName(s *smithy.Schema) string {
	if name, ok := smithy.SchemaDirectTrait[*traits.EC2QueryName](s); ok {
		return name.Name
	}
	return upperFirst(xmlName(s))
}

func upperFirst(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
func lowerFirst(s string) string { return strings.ToLower(s[:1]) + s[1:] }
