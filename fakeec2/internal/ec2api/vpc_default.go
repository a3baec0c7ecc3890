package ec2api

import (
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/query"
	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
)

var defaultVpcResource = service.Resource{
	Title: "The default VPC",
	Actions: []service.Action{
		action(createDefaultVpc, ""),
		action(createDefaultSubnet, "AvailabilityZone AvailabilityZoneId Ipv6Native=false"),
	},
	Terraform: []string{"aws_default_vpc", "aws_default_subnet"},
}

var defaultVpcCIDR = netip.MustParsePrefix("172.31.0.0/16")

func defaultVpc(c *call) (vpc, bool) { return vpcs.First(c.Region, isDefault) }

func inDefaultVpc(c *call, vpcID string) bool {
	home, ok := defaultVpc(c)
	return ok && home.ID == vpcID
}

// Documented: The default VPC is a /16 with a default subnet in each zone.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
//
// Assumed: It is 172.31.0.0/16, with DNS hostnames, an internet gateway and public /20 subnets.
func addDefaultVpc(c *call) vpc {
	v := newVpc(c, defaultVpcCIDR)
	v.Default, v.DNSHostnames = true, true
	vpcs.Put(c.Region, v)
	furnishVpc(c, v)
	gateway := internetGateway{internetGateways.newID(c), v.ID}
	internetGateways.Put(c.Region, gateway)
	routes.Put(c.Region, route{
		Table: mainAssociationOf(c, v.ID).Table, destination: destination{CIDR: everywhere[ipv4]},
		Target: gateway.ID, Origin: types.RouteOriginCreateRoute,
	})
	for i, z := range zonesOf(c) {
		addDefaultSubnet(c, v, z, defaultSubnetCIDR(i))
	}
	return v
}

func defaultSubnetCIDR(n int) netip.Prefix {
	return netip.PrefixFrom(nthAddress(defaultVpcCIDR, uint32(n)<<12), 20)
}

func addDefaultSubnet(c *call, v vpc, z zone, cidr netip.Prefix) subnet {
	s := subnet{ID: subnets.newID(c), Vpc: v.ID, Zone: z, CIDR: cidr, Default: true, MapPublicIP: true, HostnameType: types.HostnameTypeIpName}
	subnets.Put(c.Region, s)
	associateACL(c, defaultACLOf(c, v.ID).ID, s.ID)
	return s
}

func createDefaultVpc(c *call, _ *ec2.CreateDefaultVpcInput) (*ec2.CreateDefaultVpcOutput, error) {
	if _, exists := defaultVpc(c); exists {
		return nil, query.Errorf("DefaultVpcAlreadyExists", "A Default VPC already exists for this account in this region.")
	}
	v := addDefaultVpc(c)
	return &ec2.CreateDefaultVpcOutput{Vpc: viewNewVpc(c, v)}, checkVpcQuota(c)
}

func createDefaultSubnet(c *call, in *ec2.CreateDefaultSubnetInput) (*ec2.CreateDefaultSubnetOutput, error) {
	if countSet(in.AvailabilityZone, in.AvailabilityZoneId) == 0 {
		return nil, query.Missing("availabilityZone or availabilityZoneId")
	}
	z, err := findZone(c, in.AvailabilityZone, in.AvailabilityZoneId)
	if err != nil {
		return nil, err
	}
	home, ok := defaultVpc(c)
	if !ok {
		return nil, query.Errorf("DefaultVpcDoesNotExist", "No default VPC exists for this account in this region.")
	}
	for _, s := range subnets.Linked(c.Region, home.ID) {
		if s.Default && s.Zone == z {
			return nil, query.Errorf("DefaultSubnetAlreadyExistsInAvailabilityZone", "'%s' is already the default subnet in %s.", s.ID, z)
		}
	}
	for n := range 16 {
		if cidr := defaultSubnetCIDR(n); !subnetOverlaps(c, home.ID, cidr) {
			view := viewSubnet(c, addDefaultSubnet(c, home, z, cidr))
			return &ec2.CreateDefaultSubnetOutput{Subnet: &view}, c.Within(subnetsPerVpc, subnets.Count(c.Region, home.ID))
		}
	}
	return nil, query.Errorf("InsufficientFreeAddressesInSubnet", "The default VPC has no free /20 block.")
}
