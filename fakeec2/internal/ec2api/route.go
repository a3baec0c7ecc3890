package ec2api

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

const (
	destinationParams = "RouteTableId! DestinationCidrBlock DestinationIpv6CidrBlock DestinationPrefixListId"
	targetParams      = " GatewayId NatGatewayId EgressOnlyInternetGatewayId NetworkInterfaceId VpcPeeringConnectionId"
)

var routeResource = service.Resource{
	Title: "Routes",
	Actions: []service.Action{
		action(createRoute, destinationParams+targetParams),
		action(replaceRoute, destinationParams+targetParams+" LocalTarget"),
		action(deleteRoute, destinationParams),
	},
	Quotas:        []service.Quota{routesPerTable},
	Terraform:     []string{"aws_route"},
	TerraformData: []string{"aws_route"},
}

// Documented: A route table holds 500 routes of each IP family (50 before June 2025), and a prefix list counts
// as its size.
// https://docs.aws.amazon.com/vpc/latest/userguide/amazon-vpc-limits.html
// https://stackpioneers.com/2025/06/24/amazon-vpc-default-route-table-capacity-enhancement
var routesPerTable = service.Quota{Name: "routes-per-route-table", Default: 500, Code: "RouteLimitExceeded", Message: "The maximum number of routes has been reached."}

const localTarget = "local"

type route struct {
	Table string
	destination
	Target string
	Origin types.RouteOrigin
}

// destination is a CIDR or a prefix list.
type destination struct {
	CIDR       netip.Prefix
	PrefixList string
}

func (d destination) text() string { return cmp.Or(d.PrefixList, d.CIDR.String()) }

func routeKey(tableID string, d destination) string { return tableID + " " + d.text() }

func (r route) Key() string   { return routeKey(r.Table, r.destination) }
func (r route) isLocal() bool { return r.Origin == types.RouteOriginCreateRouteTable }

func (r route) Links() []string {
	links := []string{partOf(r.Table), r.PrefixList, mentions(r.Target)}
	switch {
	case r.isLocal():
		return links
	case r.PrefixList != "":
		return append(links, tally(r.Table, "prefix list"))
	}
	return append(links, tally(r.Table, string(familyOf(r.CIDR))))
}

const routes = store.Table[route]("route")

func routesOf(c *call, tableID string) []route { return routes.Linked(c.Region, partOf(tableID)) }

func addLocalRoute(c *call, tableID string, cidr netip.Prefix) {
	routes.Put(c.Region, route{tableID, destination{CIDR: cidr}, localTarget, types.RouteOriginCreateRouteTable})
}

// Recorded: Creating, replacing or deleting a route takes exactly one destination.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
func findDestination(c *call, tableID string, v4, v6, list *string) (t routeTable, d destination, err error) {
	if t, err = routeTables.get(c, tableID); err != nil {
		return t, d, err
	}
	const exactlyOne = "The request must contain exactly one of: destinationCidrBlock, destinationIpv6CidrBlock, destinationPrefixListId"
	switch given := countSet(v4, v6, list); {
	case given == 0:
		err = query.Errorf("MissingParameter", exactlyOne)
	case given > 1:
		err = invalidCombination(exactlyOne)
	case countSet(v4) == 1:
		d.CIDR, err = cidrParameter("destinationCidrBlock", *v4, ipv4)
	case countSet(v6) == 1:
		d.CIDR, err = cidrParameter("destinationIpv6CidrBlock", *v6, ipv6)
	default:
		d.PrefixList, err = *list, prefixLists.require(c, *list)
	}
	return t, d, err
}

func createRoute(c *call, in *ec2.CreateRouteInput) (*ec2.CreateRouteOutput, error) {
	t, d, err := findDestination(c, *in.RouteTableId, in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId)
	if err != nil {
		return nil, err
	}
	target, err := requestedTarget{in.GatewayId, in.NatGatewayId, in.EgressOnlyInternetGatewayId, in.NetworkInterfaceId, in.VpcPeeringConnectionId}.resolve(c, t, d)
	if err != nil {
		return nil, err
	}
	return &ec2.CreateRouteOutput{Return: new(true)}, addRoute(c, route{t.ID, d, target, types.RouteOriginCreateRoute})
}

func addRoute(c *call, r route) error {
	switch existing, exists := routes.Get(c.Region, r.Key()); {
	case !exists:
		routes.Put(c.Region, r)
		t, _ := routeTables.Get(c.Region, r.Table)
		return cmp.Or(checkGatewayTable(c, t), checkRouteQuota(c, r.Table))
	case existing.Target == r.Target:
		// Recorded: Creating a route again with the same target succeeds.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
		return nil
	case prefixOf(existing.Target) == "igw" && prefixOf(r.Target) == "eigw":
		// Recorded: Routing to an egress-only gateway what goes to an internet gateway is OperationNotPermitted.
		// https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_route_table_routes_read_back_with_origin_and_state_beside_the_local_routes.py
		return query.Errorf("OperationNotPermitted", "There are existing ipv6 routes with next hop as internet Gateway.")
	}
	// Recorded: A destination that is routed elsewhere is RouteAlreadyExists, once the new target has been
	// validated.
	// https://github.com/hashicorp/terraform-provider-aws/issues/23866
	// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
	return query.Errorf("RouteAlreadyExists", "The route identified by %s already exists.", r.text())
}

// Assumed: Local routes do not count against the route quota.
func checkRouteQuota(c *call, tableID string) error {
	used := map[family]int{ipv4: routes.Count(c.Region, tally(tableID, string(ipv4))), ipv6: routes.Count(c.Region, tally(tableID, string(ipv6)))}
	for r := range routes.Scan(c.Region, tally(tableID, "prefix list")) {
		list, _ := prefixLists.Get(c.Region, r.PrefixList)
		used[list.Family] += int(list.Size)
	}
	return c.Within(routesPerTable, max(used[ipv4], used[ipv6]))
}

// Documented: ReplaceRoute can retarget a local route, and LocalTarget restores it.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func replaceRoute(c *call, in *ec2.ReplaceRouteInput) (*ec2.ReplaceRouteOutput, error) {
	t, d, err := findDestination(c, *in.RouteTableId, in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId)
	if err != nil {
		return nil, err
	}
	requested := requestedTarget{in.GatewayId, in.NatGatewayId, in.EgressOnlyInternetGatewayId, in.NetworkInterfaceId, in.VpcPeeringConnectionId}
	target := localTarget
	if !aws.ToBool(in.LocalTarget) {
		if target, err = requested.resolve(c, t, d); err != nil {
			return nil, err
		}
	} else if requested != (requestedTarget{}) {
		return nil, invalidCombination("The parameter localTarget cannot be used with another target")
	}
	r, exists := routes.Get(c.Region, routeKey(t.ID, d))
	switch {
	case !exists:
		return nil, invalidValue("There is no route defined for '%s' in the route table. Use CreateRoute instead.", d.text())
	case target == localTarget && !r.isLocal():
		return nil, invalidValue("Only a route to one of the VPC's CIDR blocks can have the local target")
	case prefixOf(r.Target) == "vpce":
		return nil, endpointRouteError(r)
	}
	r.Target = target
	routes.Put(c.Region, r)
	return &ec2.ReplaceRouteOutput{}, checkGatewayTable(c, t)
}

func endpointRouteError(r route) error {
	return invalidValue("cannot change VPC endpoint route %s in route table %s", r.text(), r.Table)
}

func deleteRoute(c *call, in *ec2.DeleteRouteInput) (*ec2.DeleteRouteOutput, error) {
	t, d, err := findDestination(c, *in.RouteTableId, in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId)
	if err != nil {
		return nil, err
	}
	r, exists := routes.Get(c.Region, routeKey(t.ID, d))
	switch {
	case !exists:
		// Assumed: Deleting a missing route is InvalidRoute.NotFound.
		// https://github.com/hashicorp/terraform-provider-aws/blob/0128541e0711766f28540143a9d73738aced60aa/internal/service/ec2/vpc_route.go
		return nil, query.Errorf("InvalidRoute.NotFound", "no route with destination-cidr-block %s in route table %s", d.text(), t.ID)
	case r.isLocal():
		// Recorded: A local route cannot be deleted.
		// https://github.com/aws/aws-emulator-evaluation-suite/blob/4df2823bafface2ada35f482c07ff6668cc078e1/behavioral/ec2/check_route_table_local_route_and_main_association_immutable.py
		return nil, invalidValue("cannot remove local route %s in route table %s", d.text(), t.ID)
	case prefixOf(r.Target) == "vpce":
		return nil, endpointRouteError(r)
	}
	routes.Delete(c.Region, r.Key())
	return &ec2.DeleteRouteOutput{}, nil
}

// Assumed: Routes come back IPv4 first, longest prefix first, and prefix lists last, which fits every recording.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
// https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_peer_miss_route_filter_one
func viewRoutes(c *call, t routeTable) []types.Route {
	held := routesOf(c, t.ID)
	slices.SortFunc(held, func(a, b route) int {
		return cmp.Or(cmp.Compare(a.PrefixList, b.PrefixList), cmp.Compare(a.CIDR.Addr().BitLen(), b.CIDR.Addr().BitLen()),
			cmp.Compare(b.CIDR.Bits(), a.CIDR.Bits()), a.CIDR.Addr().Compare(b.CIDR.Addr()))
	})
	return mapAll(held, func(r route) types.Route {
		view := types.Route{
			DestinationCidrBlock: cidrText(r.CIDR, ipv4), DestinationIpv6CidrBlock: cidrText(r.CIDR, ipv6), DestinationPrefixListId: optional(r.PrefixList),
			// Recorded: A gateway endpoint's route has the endpoint in GatewayId.
			// https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_cross_az_nat_gateway_route_filter
			GatewayId:    idIf(r.Target, "igw", "vpce", prefixOf(localTarget)),
			NatGatewayId: idIf(r.Target, "nat"), EgressOnlyInternetGatewayId: idIf(r.Target, "eigw"),
			NetworkInterfaceId: idIf(r.Target, "eni"), VpcPeeringConnectionId: idIf(r.Target, "pcx"),
			Origin: r.Origin, State: types.RouteStateActive,
		}
		// Recorded: A route outlives its target, as a `blackhole`.
		// https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_peer_miss_route_filter
		if kind, ok := targetKinds[prefixOf(r.Target)]; ok {
			if state := kind.state(c, r.Target); !state.forwards || !slices.Contains(state.vpcs, t.Vpc) {
				view.State = types.RouteStateBlackhole
			}
		}
		return view
	})
}
