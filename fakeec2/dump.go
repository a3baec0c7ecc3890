package fakeec2

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

// Dump writes every object for a person to read, one a line, grouped by scope
// and type. The layout may change.
func (e *Emulator) Dump(w io.Writer) error {
	var b bytes.Buffer
	e.mu.Lock()
	for _, r := range e.world.Regions() {
		fmt.Fprintf(&b, "account %s, region %s\n", r.Account, r.Region)
		tables := r.Tables()
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			fmt.Fprintf(&b, "  %s\n", name)
			fields := reflect.VisibleFields(reflect.TypeOf(tables[name][0]).Elem())
			for _, record := range tables[name] {
				dumpRecord(&b, record, fields)
			}
		}
	}
	e.mu.Unlock()
	_, err := b.WriteTo(w)
	return err
}

// dumpRecord writes the exported fields that are set.
func dumpRecord(b *bytes.Buffer, record store.Record, fields []reflect.StructField) {
	b.WriteString("   ")
	v := reflect.ValueOf(record).Elem()
	for _, field := range fields {
		value := v.FieldByIndex(field.Index)
		if !field.IsExported() || field.Anonymous || value.IsZero() && !value.CanInt() {
			continue
		}
		switch text := fmt.Sprint(value); {
		case field.Name == "ID":
			fmt.Fprintf(b, " %s", text)
		case value.Kind() == reflect.Map:
			fmt.Fprintf(b, " %s=%q", field.Name, value.Interface())
		case strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' }):
			fmt.Fprintf(b, " %s=%q", field.Name, text)
		default:
			fmt.Fprintf(b, " %s=%s", field.Name, text)
		}
	}
	b.WriteByte('\n')
}
