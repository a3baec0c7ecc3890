package ec2api

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

// A shortcut saves a filtered Describe call from going through every object. It
// gives the ids of all that can match. The filters still decide, so it may give too many.
type shortcut struct {
	filter string
	// beside names a second filter that the request must have, with one value.
	beside string
	ids    func(c *call, value, besideValue string) []string
}

// byID is the shortcut for a filter on the object's own id.
func byID(filter string) shortcut {
	return shortcut{filter: filter, ids: func(_ *call, id, _ string) []string { return []string{id} }}
}

// byLink is the shortcut for a filter whose value gives a link that all its matches have.
func byLink[T store.Record](filter string, k *kind[T], link func(value string) string) shortcut {
	return shortcut{filter: filter, ids: func(c *call, value, _ string) []string { return k.Keys(c.Region, link(value)) }}
}

func itself(id string) string { return id }

// byPart is the shortcut for a filter on the id of a part, such as an association.
func byPart[P store.Record](filter string, parts store.Table[P], whole func(P) string) shortcut {
	return shortcut{filter: filter, ids: func(c *call, id, _ string) []string {
		part, _ := parts.Get(c.Region, id)
		return []string{whole(part)}
	}}
}

// bySubject is the shortcut for a filter on the subnet or gateway that an association is for.
func bySubject[P store.Record](filter string, associations store.Table[P], whole func(P) string) shortcut {
	return shortcut{filter: filter, ids: func(c *call, id, _ string) []string {
		return mapAll(associations.Linked(c.Region, partOf(id)), whole)
	}}
}

// byFlag is the shortcut for a filter that is true of one object in each VPC.
func byFlag[T store.Record](filter string, k *kind[T], flagged func(c *call, vpcID string) string) shortcut {
	return shortcut{filter, "vpc-id", func(c *call, value, vpcID string) []string {
		if value == "true" {
			return []string{flagged(c, vpcID)}
		}
		return k.Keys(c.Region, vpcID)
	}}
}

// narrow takes the first shortcut that the filters allow, or a tag filter if that leaves fewer objects.
func narrow(c *call, shortcuts []shortcut, resourceType string, filters []types.Filter) (ids []string, narrowed bool) {
	for _, s := range shortcuts {
		values, beside := literalValues(filters, s.filter), []string{""}
		if s.beside != "" {
			beside = literalValues(filters, s.beside)
		}
		if narrowed = len(values) > 0 && len(beside) == 1; narrowed {
			for _, value := range values {
				ids = append(ids, s.ids(c, value, beside[0])...)
			}
			break
		}
	}
	for _, f := range filters {
		key, onTag := strings.CutPrefix(aws.ToString(f.Name), "tag:")
		if !onTag || len(f.Values) != 1 || !isLiteral(f.Values[0]) {
			continue
		}
		if link := tagged(resourceType, key, f.Values[0]); !narrowed || tagSets.Count(c.Region, link) < len(ids) {
			ids, narrowed = tagSets.Keys(c.Region, link), true
		}
	}
	return distinct(ids), narrowed
}

// literalValues returns the values of a filter, unless one has a wildcard.
func literalValues(filters []types.Filter, name string) []string {
	for _, f := range filters {
		if aws.ToString(f.Name) == name && !slices.ContainsFunc(f.Values, func(v string) bool { return !isLiteral(v) }) {
			return f.Values
		}
	}
	return nil
}
