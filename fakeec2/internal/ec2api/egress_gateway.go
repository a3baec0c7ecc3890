package ec2api

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
)

var egressGatewayResource = service.Resource{
	Title: "Egress-only internet gateways",
	Actions: []service.Action{
		action(createEgressGateway, "VpcId!"+tagParams),
		action(deleteEgressGateway, "EgressOnlyInternetGatewayId!"),
		action(describeEgressGateways, "EgressOnlyInternetGatewayIds"+listParams, egressGatewayListing.filters.names()...),
	},
	Terraform: []string{"aws_egress_only_internet_gateway"},
}

type egressGateway struct {
	ID, Vpc string
}

func (g egressGateway) Key() string     { return g.ID }
func (g egressGateway) Links() []string { return []string{g.Vpc} }

var egressGateways = newKind[egressGateway](types.ResourceTypeEgressOnlyInternetGateway, "eigw", "InvalidGatewayID.NotFound", "The eigw ID '%s' does not exist")

func createEgressGateway(c *call, in *ec2.CreateEgressOnlyInternetGatewayInput) (*ec2.CreateEgressOnlyInternetGatewayOutput, error) {
	g := egressGateway{egressGateways.newID(c), *in.VpcId}
	if err := cmp.Or(vpcs.require(c, g.Vpc), egressGateways.create(c, g, in.TagSpecifications)); err != nil {
		return nil, err
	}
	// Documented: A VPC takes one egress-only internet gateway.
	// https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md
	if egressGateways.Count(c.Region, g.Vpc) > 1 {
		return nil, invalidValue("Network %s already has an egress-only internet gateway attached", g.Vpc)
	}
	return &ec2.CreateEgressOnlyInternetGatewayOutput{EgressOnlyInternetGateway: new(viewEgressGateway(c, g)), ClientToken: in.ClientToken}, nil
}

func deleteEgressGateway(c *call, in *ec2.DeleteEgressOnlyInternetGatewayInput) (*ec2.DeleteEgressOnlyInternetGatewayOutput, error) {
	err := egressGateways.removeUnused(c, "gateway", *in.EgressOnlyInternetGatewayId)
	return &ec2.DeleteEgressOnlyInternetGatewayOutput{ReturnCode: new(true)}, err
}

var egressGatewayListing = listing[egressGateway, types.EgressOnlyInternetGateway]{
	kind: egressGateways, view: viewEgressGateway, filters: filterSet{"tag": "Tags"}, paging: paging{most: 255},
}

// Assumed: Describing an unknown egress-only gateway gives an empty list, which is all that the provider copes with.
func describeEgressGateways(c *call, in *ec2.DescribeEgressOnlyInternetGatewaysInput) (*ec2.DescribeEgressOnlyInternetGatewaysOutput, error) {
	ids := keep(in.EgressOnlyInternetGatewayIds, func(id string) bool { return egressGateways.require(c, id) == nil })
	if len(ids) == 0 && len(in.EgressOnlyInternetGatewayIds) > 0 {
		return &ec2.DescribeEgressOnlyInternetGatewaysOutput{EgressOnlyInternetGateways: []types.EgressOnlyInternetGateway{}}, nil
	}
	views, next, err := egressGatewayListing.describe(c, selection{ids, in.Filters, in.MaxResults, in.NextToken})
	return &ec2.DescribeEgressOnlyInternetGatewaysOutput{EgressOnlyInternetGateways: views, NextToken: next}, err
}

func viewEgressGateway(c *call, g egressGateway) types.EgressOnlyInternetGateway {
	return types.EgressOnlyInternetGateway{
		EgressOnlyInternetGatewayId: &g.ID, Tags: tagListOf(c, g.ID),
		Attachments: []types.InternetGatewayAttachment{{VpcId: &g.Vpc, State: types.AttachmentStatusAttached}},
	}
}
