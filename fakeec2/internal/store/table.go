package store

import "slices"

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
	record, ok := r.rows[key{string(t), name}].value().(T)
	return record, ok
}

// Find returns the record with a key, if the call can see it.
func (t Table[T]) Find(r *Region, name string) (T, bool) {
	record := r.rows[key{string(t), name}].value()
	if record == nil || !r.sees(string(t), record) {
		var none T
		return none, false
	}
	return record.(T), true
}

// Linked returns the records with a link that the call can see, oldest first.
func (t Table[T]) Linked(r *Region, link string) []T {
	rows := r.index[key{string(t), link}]
	records := make([]T, 0, len(rows))
	for _, row := range rows {
		if r.sees(string(t), row.record) {
			records = append(records, row.record.(T))
		}
	}
	return records
}

// First returns the oldest record with a link, hidden or not.
func (t Table[T]) First(r *Region, link string) (T, bool) {
	if rows := r.index[key{string(t), link}]; len(rows) > 0 {
		return rows[0].record.(T), true
	}
	var none T
	return none, false
}

// Count is the number of records with a link.
func (t Table[T]) Count(r *Region, link string) int { return len(r.index[key{string(t), link}]) }

// Put adds a record or replaces the one with its key.
func (t Table[T]) Put(r *Region, record T) {
	k := key{string(t), record.Key()}
	next := &row{record: record, links: append(record.Links(), Everything)}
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
