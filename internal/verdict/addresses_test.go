package verdict

import (
	"testing"

	"github.com/ec2spec/ec2spec/internal/live"
)

func TestAddressesAreNamedAlikeInBothCensuses(t *testing.T) {
	holding := func(a, b, c string) *census {
		return &census{View: &View{}, names: map[string]string{}, objects: map[string]live.Object{
			"a": {Addresses: []string{a}}, "b": {Addresses: []string{b}}, "c": {Addresses: []string{c}},
		}}
	}
	lived, fresh := holding("10.0.0.4", "10.0.0.4", "10.0.0.9"), holding("10.0.0.5", "10.0.0.6", "10.0.0.8")
	nameAddresses([2]*census{lived, fresh}, func(address string) bool { return address == "10.0.0.9" })
	for _, test := range []struct {
		lived, fresh string
		same         bool
	}{
		{"10.0.0.4/32", "10.0.0.5/32", true},
		{"10.0.0.4/32", "10.0.0.6/32", true},
		{"10.0.0.9/32", "10.0.0.8/32", true},
		{"10.0.0.9/32", "10.0.0.9/32", true}, // written, and c's by chance
		{"10.0.0.8/29", "10.0.0.8/29", true}, // a range that starts at c's
		{"10.0.0.4/32", "10.0.0.8/32", false},
		{"10.0.0.5/32", "10.0.0.5/32", false}, // no longer a's
	} {
		if was, is := lived.neutral(test.lived), fresh.neutral(test.fresh); (was == is) != test.same {
			t.Errorf("%s is %s and %s is %s; want them the same: %v", test.lived, was, test.fresh, is, test.same)
		}
	}
}
