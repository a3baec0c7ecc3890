package ec2api

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

// What most Describe calls honour beside their ids.
const (
	filterParams = " Filters(Name Values)"
	pageParams   = " MaxResults NextToken"
	listParams   = filterParams + pageParams
)

// selection is what a Describe call asks for.
type selection struct {
	ids        []string
	filters    []types.Filter
	maxResults *int32
	nextToken  *string
}

// listing is how records of type T are described as values of type V.
type listing[T store.Record, V any] struct {
	kind    *kind[T]
	view    func(*call, T) V
	filters filterSet
	// shortcuts has the most selective first.
	shortcuts []shortcut
	paging    paging
}

// describe returns one page of objects, in the order of their ids, which is not the order of creation.
func (l listing[T, V]) describe(c *call, s selection) ([]V, *string, error) {
	m, err := l.filters.compile(s.filters)
	if err != nil {
		return nil, nil, err
	}
	records, err := l.candidates(c, s)
	if err != nil {
		return nil, nil, err
	}
	return page(l.paging, s, records, T.Key, func(record T) (V, bool) {
		view := l.view(c, record)
		return view, len(m) == 0 || m.matches(view)
	})
}

func (l listing[T, V]) candidates(c *call, s selection) ([]T, error) {
	if len(s.ids) == 0 {
		ids, narrowed := narrow(c, l.shortcuts, l.kind.resourceType(), s.filters)
		if !narrowed {
			return l.kind.Linked(c.Region, store.Everything), nil
		}
		return findAll(c, l.kind.Table, ids), nil
	}
	// Recorded: One unknown id fails a whole Describe call.
	// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
	records := make([]T, 0, len(s.ids))
	for _, id := range distinct(s.ids) {
		record, err := l.kind.get(c, id)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// findAll returns those of the records that exist and that the call can see.
func findAll[T store.Record](c *call, table store.Table[T], ids []string) []T {
	records := make([]T, 0, len(ids))
	for _, id := range ids {
		if record, ok := table.Find(c.Region, id); ok {
			records = append(records, record)
		}
	}
	return records
}

// paging is how one call's pages differ from the usual.
type paging struct {
	least, most   int32 // the range of MaxResults, if not 5 to 1000
	alwaysPaged   bool  // without MaxResults a page holds the most, not everything
	capped        bool  // a greater MaxResults means the most, and is no error
	anyFilters    bool  // a token may be reused with other filters
	anyTags       bool  // or with other tag filters
	trailingToken bool  // the last page of several still has a token
}

// Documented: DescribeVpcEndpoints and DescribeVpcEndpointServices take any MaxResults, and return at most 1,000
// items. DescribePrefixLists has no range either.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
var lenientPaging = paging{least: 1, capped: true}

// page sorts items by key and returns the views of the next ones that match.
func page[T, V any](p paging, s selection, items []T, key func(T) string, view func(T) (V, bool)) ([]V, *string, error) {
	size, err := p.size(s)
	if err != nil {
		return nil, nil, err
	}
	after, err := p.readToken(s)
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(items, func(a, b T) int { return strings.Compare(key(a), key(b)) })
	views, last := []V{}, ""
	for _, item := range items {
		if key(item) <= after {
			continue
		}
		if v, matches := view(item); matches {
			if len(views) == size {
				return views, p.token(s, last), nil
			}
			views, last = append(views, v), key(item)
		}
	}
	if p.trailingToken && s.maxResults != nil && after != "" && last != "" {
		return views, p.token(s, last), nil
	}
	return views, nil, nil
}

// describeFixed is describe for a list that is not a table. unknown gives the error for an id that is not in it.
func describeFixed[V any](fs filterSet, p paging, s selection, items []V, id func(V) string, unknown func(id string) error) ([]V, *string, error) {
	m, filterErr := fs.compile(s.filters)
	items, err := named(items, s.ids, id, unknown)
	if err := cmp.Or(filterErr, err); err != nil {
		return nil, nil, err
	}
	return page(p, s, items, id, func(item V) (V, bool) { return item, m.matches(item) })
}

// Recorded: MaxResults is 5 to 1000, and cannot be combined with ids.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
func (p paging) size(s selection) (int, error) {
	least, most := cmp.Or(p.least, 5), cmp.Or(p.most, 1000)
	switch {
	case s.maxResults == nil && p.alwaysPaged:
		return int(most), nil
	case s.maxResults == nil:
		return math.MaxInt, nil
	case len(s.ids) > 0:
		return 0, invalidCombination("A list of ids cannot be used with the parameter maxResults")
	case *s.maxResults > most && p.capped:
		return int(most), nil
	case *s.maxResults < least || *s.maxResults > most:
		return 0, invalidValue("Value ( %d ) for parameter maxResults is invalid. Expecting a value between %d and %d.", *s.maxResults, least, most)
	}
	return int(*s.maxResults), nil
}

// Recorded: A page token reused with other filters is InvalidParameterValue, except on DescribeSubnets.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
func (p paging) tokenPrefix(s selection) string {
	var h uint64
	for _, f := range s.filters {
		name := aws.ToString(f.Name)
		if free := p.anyFilters || p.anyTags && strings.HasPrefix(name, "tag"); !free {
			h += store.Hash(store.Hash(0, name), f.Values...)
		}
	}
	return fmt.Sprintf("%016x", h)
}

func (p paging) token(s selection, last string) *string {
	return new(base64.RawURLEncoding.EncodeToString([]byte(p.tokenPrefix(s) + last)))
}

func (p paging) readToken(s selection) (string, error) {
	token := aws.ToString(s.nextToken)
	if token == "" {
		return "", nil
	}
	decoded, err := base64.RawURLEncoding.DecodeString(token)
	after, ok := strings.CutPrefix(string(decoded), p.tokenPrefix(s))
	if err != nil || !ok {
		return "", invalidParameter("nextToken", token, "The token does not belong to this request.")
	}
	return after, nil
}

// named keeps the items that a request names, or all if it names none.
func named[V any](items []V, names []string, name func(V) string, unknown func(name string) error) ([]V, error) {
	if len(names) == 0 {
		return items, nil
	}
	known := mapAll(items, name)
	for _, wanted := range names {
		if !slices.Contains(known, wanted) {
			return nil, unknown(wanted)
		}
	}
	return keep(items, func(item V) bool { return slices.Contains(names, name(item)) }), nil
}
