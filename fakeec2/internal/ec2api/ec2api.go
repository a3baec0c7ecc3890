// Package ec2api implements EC2's actions. Handlers take and return the SDK's
// own types. Each type of object is one file that declares a service.Resource,
// and one line in Service; ids, tags, filters, paging, DryRun and client tokens
// are shared. A handler may refuse at any point: the emulator undoes its writes.
//
// Where EC2 does something surprising, a comment gives the evidence. It starts
// with "Recorded:", "Documented:" or "Assumed:" and ends with its links, one a
// line. Those comments and the sentences given to Assume make docs/fidelity.md.
package ec2api

import (
	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

// Service declares EC2.
var Service = service.Service{
	Name: "ec2", Namespace: "http://ec2.amazonaws.com/doc/2016-11-15/", Open: openRegion,
	Resources: []service.Resource{
		groupResource,
		ruleResource,
		vpcResource,
		vpcBlockResource,
		defaultVpcResource,
		dhcpResource,
		subnetResource,
		routeTableResource,
		routeResource,
		aclResource,
		aclEntryResource,
		prefixListResource,
		awsPrefixListResource,
		internetGatewayResource,
		egressGatewayResource,
		natGatewayResource,
		addressResource,
		interfaceResource,
		endpointResource,
		endpointServiceResource,
		peeringResource,
		tagResource,
		regionResource,
	},
}

func openRegion(w *store.World, scope store.Scope) (*store.Region, error) {
	if _, known := regions[scope.Region]; !known {
		return nil, query.Unsupported("in region %s", scope.Region)
	}
	return regionOf(w, scope), nil
}

// regionOf returns the objects of a scope whose region is known to exist.
func regionOf(w *store.World, scope store.Scope) *store.Region {
	return w.Region(scope, func(r *store.Region) {
		c := &call{Call: &service.Call{Scope: scope, Region: r}}
		addDefaultDhcpOptions(c)
		addAWSPrefixLists(c)
		addDefaultVpc(c)
	})
}
