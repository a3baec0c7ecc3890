package store

import (
	"iter"
	"slices"
)

// Record is a value that a table can hold. Once stored, neither it nor any
// slice or map inside it may be changed: put a changed copy instead.
type Record interface {
	// Key is unique within the table. For an AWS object it is the id.
	Key() string
	// Links are the names that the record can be found under. A link that is
	// another object's id makes that object Referenced. Empty links are ignored.
	Links() []string
}

// Everything is the link that all records have.
const Everything = ""

// Table is the name of a table, typed by its records.
type Table[T Record] string

// Get returns the record with a key, hidden or not.
func (t Table[T]) Get(r *Region, name string) (T, bool) {
	return recordOf[T](r.rows[key{string(t), name}])
}

// Find returns the record with a key, if the call can see it.
func (t Table[T]) Find(r *Region, name string) (T, bool) {
	row := r.rows[key{string(t), name}]
	if row != nil && !r.sees(string(t), row) {
		row = nil
	}
	return recordOf[T](row)
}

// First returns the oldest record with a link, hidden or not.
func (t Table[T]) First(r *Region, link string) (T, bool) {
	if rows := r.index[key{string(t), link}]; len(rows) > 0 {
		return recordOf[T](rows[0])
	}
	return recordOf[T](nil)
}

func recordOf[T Record](r *row) (record T, ok bool) {
	if r == nil {
		return record, false
	}
	return *r.record.(*T), true
}

// Linked returns copies of the records with a link that the call can see, oldest first.
func (t Table[T]) Linked(r *Region, link string) []T {
	records := make([]T, 0, t.Count(r, link))
	for record := range t.Scan(r, link) {
		records = append(records, *record)
	}
	return records
}

// Scan is Linked without the copies. The loop may change neither the records nor the table.
func (t Table[T]) Scan(r *Region, link string) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, row := range r.index[key{string(t), link}] {
			if r.sees(string(t), row) && !yield(row.record.(*T)) {
				return
			}
		}
	}
}

// Any reports whether a record that Scan would give passes a test.
func (t Table[T]) Any(r *Region, link string, pass func(*T) bool) bool {
	for record := range t.Scan(r, link) {
		if pass(record) {
			return true
		}
	}
	return false
}

// Keys returns the keys of the records with a link, hidden or not.
func (t Table[T]) Keys(r *Region, link string) []string {
	rows := r.index[key{string(t), link}]
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = row.key
	}
	return keys
}

// Count is the number of records with a link.
func (t Table[T]) Count(r *Region, link string) int { return len(r.index[key{string(t), link}]) }

// Put adds a record or replaces the one with its key.
func (t Table[T]) Put(r *Region, record T) {
	k := key{string(t), record.Key()}
	next := &row{key: k.name, record: &record, links: append(record.Links(), Everything)}
	slices.Sort(next.links)
	next.links = slices.Compact(next.links)
	if old := r.rows[k]; old != nil {
		next.order = old.order
	} else {
		r.created++
		next.order = r.created
	}
	r.write(k, next)
}

// Delete removes the record with a key, if there is one.
func (t Table[T]) Delete(r *Region, name string) {
	if k := (key{string(t), name}); r.rows[k] != nil {
		r.write(k, nil)
	}
}
