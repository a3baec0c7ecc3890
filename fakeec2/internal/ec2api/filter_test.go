package ec2api

import (
	"reflect"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

func TestFiltersNameScalarFields(t *testing.T) {
	checkListing(t, groupListing)
	checkListing(t, ruleListing)
	checkListing(t, vpcListing)
	checkListing(t, dhcpListing)
	checkListing(t, subnetListing)
	checkListing(t, routeTableListing)
	checkListing(t, aclListing)
	checkListing(t, prefixListListing)
	checkListing(t, internetGatewayListing)
	checkListing(t, egressGatewayListing)
	checkListing(t, natGatewayListing)
	checkListing(t, addressListing)
	checkListing(t, interfaceListing)
	checkListing(t, endpointListing)
	checkListing(t, peeringListing)
	checkFilters[types.Region](t, regionFilters)
	checkFilters[types.AvailabilityZone](t, zoneFilters)
	checkFilters[types.PrefixList](t, serviceListFilters)
	checkFilters[types.ServiceDetail](t, endpointServiceFilters)
}

func checkListing[T store.Record, V any](t *testing.T, l listing[T, V]) {
	checkFilters[V](t, l.filters)
}

func checkFilters[V any](t *testing.T, filters filterSet) {
	for name, path := range filters {
		if name == "tag" {
			path += ".Key"
		}
		if path != "" && !leadsToScalar(reflect.TypeFor[V](), path) {
			t.Errorf("filter %s: %s has no scalar at %s", name, reflect.TypeFor[V](), path)
		}
	}
}

func leadsToScalar(t reflect.Type, path string) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return leadsToScalar(t.Elem(), path)
	case reflect.Struct:
		name, rest, _ := strings.Cut(path, ".")
		field, ok := t.FieldByName(name)
		return ok && leadsToScalar(field.Type, rest)
	}
	return path == ""
}
