package ec2api

import (
	"cmp"
	"net/netip"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

var vpcResource = service.Resource{
	Title: "VPCs",
	Actions: []service.Action{
		action(createVpc, "CidrBlock! InstanceTenancy AmazonProvidedIpv6CidrBlock Ipv6CidrBlockNetworkBorderGroup"+tagParams),
		action(deleteVpc, "VpcId!"),
		action(describeVpcs, "VpcIds"+listParams, vpcListing.filters.names()...),
		action(describeVpcAttribute, "VpcId! Attribute!"),
		action(modifyVpcAttribute, "VpcId! EnableDnsSupport(Value) EnableDnsHostnames(Value) EnableNetworkAddressUsageMetrics(Value)"),
		action(modifyVpcTenancy, "VpcId! InstanceTenancy!"),
		action(describeClassicLink, "VpcIds"),
		action(describeClassicLinkDNS, "VpcIds"+pageParams),
	},
	Quotas:        []service.Quota{vpcsPerRegion},
	Terraform:     []string{"aws_vpc"},
	TerraformData: []string{"aws_vpc", "aws_vpcs"},
}

// Documented: A region holds 5 VPCs, the default one included.
// https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md
var vpcsPerRegion = service.Quota{Name: "vpcs-per-region", Default: 5, Code: "VpcLimitExceeded", Message: "The maximum number of VPCs has been reached."}

type vpc struct {
	ID                                     string
	CIDR                                   netip.Prefix // the primary block
	Default                                bool
	Tenancy                                types.Tenancy
	DhcpOptions                            string
	DNSSupport, DNSHostnames, UsageMetrics bool
}

func (v vpc) Key() string { return v.ID }

func (v vpc) Links() []string {
	if v.Default {
		return []string{v.DhcpOptions, isDefault}
	}
	return []string{v.DhcpOptions}
}

// isDefault links the objects that a region starts with.
const isDefault = "is default"

var vpcs = newKind[vpc](types.ResourceTypeVpc, "vpc", "InvalidVpcID.NotFound", "The vpc ID '%s' does not exist")

// Recorded: A new VPC has DNS support on and DNS hostnames off.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
func newVpc(c *call, cidr netip.Prefix) vpc {
	options, _ := dhcpOptionSets.First(c.Region, isDefault)
	return vpc{ID: vpcs.newID(c), CIDR: cidr, Tenancy: types.TenancyDefault, DhcpOptions: options.ID, DNSSupport: true}
}

// furnishVpc adds what comes with every VPC.
func furnishVpc(c *call, v vpc) {
	addBlock(c, v.ID, v.CIDR)
	addDefaultGroup(c, v.ID)
	addMainRouteTable(c, v.ID)
	addDefaultACL(c, v.ID)
}

func createVpc(c *call, in *ec2.CreateVpcInput) (*ec2.CreateVpcOutput, error) {
	cidr, err := parseVpcCIDR(*in.CidrBlock)
	if err != nil {
		return nil, err
	}
	v := newVpc(c, cidr)
	v.Tenancy = cmp.Or(in.InstanceTenancy, v.Tenancy)
	if v.Tenancy != types.TenancyDefault && v.Tenancy != types.TenancyDedicated {
		return nil, invalidParameter("instanceTenancy", v.Tenancy, "The tenancy must be default or dedicated.")
	}
	if err := cmp.Or(vpcs.create(c, v, in.TagSpecifications), checkVpcQuota(c)); err != nil {
		return nil, err
	}
	furnishVpc(c, v)
	if aws.ToBool(in.AmazonProvidedIpv6CidrBlock) {
		if _, err := addAmazonBlock(c, v.ID, in.Ipv6CidrBlockNetworkBorderGroup); err != nil {
			return nil, err
		}
	} else if countSet(in.Ipv6CidrBlockNetworkBorderGroup) == 1 {
		return nil, borderGroupWithoutBlock(c)
	}
	return &ec2.CreateVpcOutput{Vpc: viewNewVpc(c, v)}, nil
}

func checkVpcQuota(c *call) error {
	return c.Within(vpcsPerRegion, vpcs.Count(c.Region, store.Everything))
}

// Recorded: CreateVpc answers `pending`, and the next read `available`. Only the first has an empty list of IPv6
// blocks.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
func viewNewVpc(c *call, v vpc) *types.Vpc {
	view := viewVpc(c, v)
	view.State = types.VpcStatePending
	view.Ipv6CidrBlockAssociationSet = append([]types.VpcIpv6CidrBlockAssociation{}, view.Ipv6CidrBlockAssociationSet...)
	return &view
}

// Recorded: A VPC's default group, main route table and default ACL go with it. Anything else in it is a
// DependencyViolation.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
func deleteVpc(c *call, in *ec2.DeleteVpcInput) (*ec2.DeleteVpcOutput, error) {
	v, err := vpcs.get(c, *in.VpcId)
	if err != nil {
		return nil, err
	}
	removeGroup(c, defaultGroupOf(c, v.ID).ID)
	removeMainRouteTable(c, v.ID)
	removeACL(c, defaultACLOf(c, v.ID).ID)
	deleteLinked(c, blocks, partOf(v.ID))
	return &ec2.DeleteVpcOutput{}, vpcs.removeUnused(c, "vpc", v.ID)
}

var vpcListing = listing[vpc, types.Vpc]{
	kind: vpcs, view: viewVpc,
	shortcuts: []shortcut{
		byID("vpc-id"),
		byPart("cidr-block-association.association-id", blocks, block.whole),
		byPart("ipv6-cidr-block-association.association-id", blocks, block.whole),
		byDefault("is-default"),
		byDefault("isDefault"),
	},
	filters: filterSet{
		"cidr": "CidrBlock", "cidr-block": "CidrBlock", "cidrBlock": "CidrBlock", "is-default": "IsDefault", "isDefault": "IsDefault",
		"dhcp-options-id": "DhcpOptionsId", "owner-id": "OwnerId", "state": "State", "vpc-id": "VpcId", "tag": "Tags",

		"cidr-block-association.association-id":       "CidrBlockAssociationSet.AssociationId",
		"cidr-block-association.cidr-block":           "CidrBlockAssociationSet.CidrBlock",
		"cidr-block-association.state":                "CidrBlockAssociationSet.CidrBlockState.State",
		"ipv6-cidr-block-association.association-id":  "Ipv6CidrBlockAssociationSet.AssociationId",
		"ipv6-cidr-block-association.ipv6-cidr-block": "Ipv6CidrBlockAssociationSet.Ipv6CidrBlock",
		"ipv6-cidr-block-association.ipv6-pool":       "Ipv6CidrBlockAssociationSet.Ipv6Pool",
		"ipv6-cidr-block-association.state":           "Ipv6CidrBlockAssociationSet.Ipv6CidrBlockState.State",
	},
}

func byDefault(filter string) shortcut {
	return byLink(filter, vpcs, func(value string) string {
		if value == "true" {
			return isDefault
		}
		return store.Everything
	})
}

func describeVpcs(c *call, in *ec2.DescribeVpcsInput) (*ec2.DescribeVpcsOutput, error) {
	views, next, err := vpcListing.describe(c, selection{in.VpcIds, in.Filters, in.MaxResults, in.NextToken})
	for i := range views {
		// Recorded: DescribeVpcs, unlike CreateVpc, says that public access is not blocked.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/dhcp_options.json
		views[i].BlockPublicAccessStates = &types.BlockPublicAccessStates{InternetGatewayBlockMode: types.BlockPublicAccessModeOff}
	}
	return &ec2.DescribeVpcsOutput{Vpcs: views, NextToken: next}, err
}

func viewVpc(c *call, v vpc) types.Vpc {
	view := types.Vpc{
		VpcId: &v.ID, CidrBlock: cidrText(v.CIDR, ipv4), State: types.VpcStateAvailable, OwnerId: &c.Scope.Account, IsDefault: &v.Default,
		InstanceTenancy: v.Tenancy, DhcpOptionsId: new(cmp.Or(v.DhcpOptions, noDhcpOptions)), Tags: tagsOf(c, v.ID),
	}
	for _, b := range blocks.Linked(c.Region, partOf(v.ID)) {
		if v4, v6 := viewVpcBlock(c, b); v4 != nil {
			view.CidrBlockAssociationSet = append(view.CidrBlockAssociationSet, *v4)
		} else {
			view.Ipv6CidrBlockAssociationSet = append(view.Ipv6CidrBlockAssociationSet, *v6)
		}
	}
	return view
}

func describeVpcAttribute(c *call, in *ec2.DescribeVpcAttributeInput) (*ec2.DescribeVpcAttributeOutput, error) {
	v, err := vpcs.get(c, *in.VpcId)
	out := &ec2.DescribeVpcAttributeOutput{VpcId: &v.ID}
	switch in.Attribute {
	case types.VpcAttributeNameEnableDnsSupport:
		out.EnableDnsSupport = &types.AttributeBooleanValue{Value: &v.DNSSupport}
	case types.VpcAttributeNameEnableDnsHostnames:
		out.EnableDnsHostnames = &types.AttributeBooleanValue{Value: &v.DNSHostnames}
	case types.VpcAttributeNameEnableNetworkAddressUsageMetrics:
		out.EnableNetworkAddressUsageMetrics = &types.AttributeBooleanValue{Value: &v.UsageMetrics}
	default:
		return nil, invalidParameter("attribute", in.Attribute, "Unknown attribute.")
	}
	return out, err
}

// Documented: ModifyVpcAttribute changes one attribute at a time, and DNS hostnames can be turned on only while
// DNS support is.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func modifyVpcAttribute(c *call, in *ec2.ModifyVpcAttributeInput) (*ec2.ModifyVpcAttributeOutput, error) {
	v, err := vpcs.get(c, *in.VpcId)
	if err != nil {
		return nil, err
	}
	if err := oneAttribute(setFlags(map[*bool]*types.AttributeBooleanValue{
		&v.DNSSupport: in.EnableDnsSupport, &v.DNSHostnames: in.EnableDnsHostnames, &v.UsageMetrics: in.EnableNetworkAddressUsageMetrics,
	})); err != nil {
		return nil, err
	}
	if in.EnableDnsHostnames != nil && v.DNSHostnames && !v.DNSSupport {
		return nil, invalidValue("DNS hostnames cannot be enabled while DNS support is disabled for %s", v.ID)
	}
	vpcs.Put(c.Region, v)
	return &ec2.ModifyVpcAttributeOutput{}, nil
}

func oneAttribute(given int) error {
	switch given {
	case 0:
		return invalidCombination("No attributes specified.")
	case 1:
		return nil
	}
	return invalidCombination("Fields for multiple attribute types specified")
}

// Documented: A VPC's tenancy can be changed only to `default`.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func modifyVpcTenancy(c *call, in *ec2.ModifyVpcTenancyInput) (*ec2.ModifyVpcTenancyOutput, error) {
	v, err := vpcs.get(c, *in.VpcId)
	if err != nil {
		return nil, err
	}
	if in.InstanceTenancy != types.VpcTenancyDefault {
		return nil, invalidValue("The tenancy value %s is not supported.", in.InstanceTenancy)
	}
	v.Tenancy = types.TenancyDefault
	vpcs.Put(c.Region, v)
	return &ec2.ModifyVpcTenancyOutput{ReturnValue: new(true)}, nil
}

// Providers before 5.0 read both ClassicLink flags of every VPC.

func describeClassicLink(c *call, in *ec2.DescribeVpcClassicLinkInput) (*ec2.DescribeVpcClassicLinkOutput, error) {
	views, _, err := vpcListing.describe(c, selection{ids: in.VpcIds})
	return &ec2.DescribeVpcClassicLinkOutput{Vpcs: mapAll(views, func(v types.Vpc) types.VpcClassicLink {
		return types.VpcClassicLink{VpcId: v.VpcId, ClassicLinkEnabled: new(false), Tags: v.Tags}
	})}, err
}

func describeClassicLinkDNS(c *call, in *ec2.DescribeVpcClassicLinkDnsSupportInput) (*ec2.DescribeVpcClassicLinkDnsSupportOutput, error) {
	listing := vpcListing
	listing.paging.most = 255
	views, next, err := listing.describe(c, selection{in.VpcIds, nil, in.MaxResults, in.NextToken})
	return &ec2.DescribeVpcClassicLinkDnsSupportOutput{NextToken: next, Vpcs: mapAll(views, func(v types.Vpc) types.ClassicLinkDnsSupport {
		return types.ClassicLinkDnsSupport{VpcId: v.VpcId, ClassicLinkDnsSupported: new(false)}
	})}, err
}
