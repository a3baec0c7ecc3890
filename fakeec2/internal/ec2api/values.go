package ec2api

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
)

func invalidValue(format string, args ...any) error {
	return query.Errorf("InvalidParameterValue", format, args...)
}

func invalidCombination(format string, args ...any) error {
	return query.Errorf("InvalidParameterCombination", format, args...)
}

func invalidParameter(name string, value any, why string) error {
	return invalidValue("Value (%v) for parameter %s is invalid. %s", value, name, why)
}

// checkRange refuses an optional number outside 1 to most.
func checkRange(name string, value *int32, most int32) error {
	if value != nil && (*value < 1 || *value > most) {
		return invalidParameter(name, *value, fmt.Sprintf("The value must be between 1 and %d.", most))
	}
	return nil
}

func hasDependencies(noun, id string) error {
	return query.Errorf("DependencyViolation", "The %s '%s' has dependencies and cannot be deleted.", noun, id)
}

func differentNetworks(noun, id, otherNoun, otherID string) error {
	return invalidValue("%s %s and %s %s belong to different networks", noun, id, otherNoun, otherID)
}

func associationNotFound(id string) error {
	return query.Errorf("InvalidAssociationID.NotFound", "The association ID '%s' does not exist", id)
}

// optional leaves an empty string out of a response.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return new(s)
}

// countSet is the number of non-empty values.
func countSet(values ...*string) int {
	n := 0
	for _, v := range values {
		if aws.ToString(v) != "" {
			n++
		}
	}
	return n
}

// firstSet is the first non-empty value.
func firstSet(values ...*string) string {
	for _, v := range values {
		if s := aws.ToString(v); s != "" {
			return s
		}
	}
	return ""
}

// setFlags copies each attribute that a request sets to its destination, and counts them.
func setFlags(flags map[*bool]*types.AttributeBooleanValue) int {
	n := 0
	for destination, attribute := range flags {
		if attribute != nil {
			*destination = aws.ToBool(attribute.Value)
			n++
		}
	}
	return n
}

// mapAll never returns nil, so that an empty result is sent as an empty list.
func mapAll[T, V any](items []T, convert func(T) V) []V {
	converted := make([]V, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// keep returns the items that pass, in a new slice.
func keep[T any](items []T, pass func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}

// scramble puts a list into the arbitrary but stable order of its keys.
func scramble[T any](c *call, items []T, key func(T) string) {
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(c.Region.Rank(key(a)), c.Region.Rank(key(b))) })
}

// edited returns a sorted set of ids with some added and some removed.
func edited(ids, add, remove []string) []string {
	remove = distinct(remove)
	return slices.DeleteFunc(distinct(slices.Concat(ids, add)), func(id string) bool {
		_, removed := slices.BinarySearch(remove, id)
		return removed
	})
}

// distinct returns a sorted set. It reuses the slice.
func distinct(ids []string) []string {
	slices.Sort(ids)
	return slices.Compact(ids)
}
