package vocabulary

import (
	"fmt"
	"slices"
	"strings"
)

// readTable gives each row as cells by column name. Columns may come in any
// order and case; one that is unknown, repeated or missing is an error.
func readTable(table [][]string, required []string, optional ...string) (rows []map[string]string, err error) {
	layout := "the columns are " + strings.Join(required, ", ")
	switch {
	case len(required) == 0:
		layout = "the columns, all optional, are " + strings.Join(optional, ", ")
	case len(optional) > 0:
		layout += " and, optionally, " + strings.Join(optional, ", ")
	}
	if len(table) < 2 {
		return nil, fmt.Errorf("the table needs a heading and at least one row; %s", layout)
	}
	var heading []string
	for _, cell := range table[0] {
		name := strings.ToLower(cell)
		if !slices.Contains(required, name) && !slices.Contains(optional, name) {
			return nil, fmt.Errorf("the table has an unknown column %q; %s", cell, layout)
		}
		if slices.Contains(heading, name) {
			return nil, fmt.Errorf("the table has the column %q twice", name)
		}
		heading = append(heading, name)
	}
	for _, name := range required {
		if !slices.Contains(heading, name) {
			return nil, fmt.Errorf("the table lacks the column %q; %s", name, layout)
		}
	}
	// Gherkin has already refused rows of unequal length.
	for _, cells := range table[1:] {
		row := map[string]string{}
		for i, name := range heading {
			row[name] = cells[i]
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// table is readTable with references expanded.
func (s *Session) table(c call, required []string, optional ...string) ([]map[string]string, error) {
	rows, err := readTable(c.Table, required, optional...)
	for _, row := range rows {
		for name, cell := range row {
			if row[name], err = s.Expand(cell); err != nil {
				return nil, err
			}
		}
	}
	return rows, err
}
