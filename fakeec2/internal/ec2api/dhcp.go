package ec2api

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
)

var dhcpResource = service.Resource{
	Title: "DHCP option sets",
	Actions: []service.Action{
		action(createDhcpOptions, "DhcpConfigurations!(Key! Values!)"+tagParams),
		action(deleteDhcpOptions, "DhcpOptionsId!"),
		action(associateDhcpOptions, "DhcpOptionsId! VpcId!"),
		action(describeDhcpOptions, "DhcpOptionsIds"+listParams, dhcpListing.filters.names()...),
	},
	Terraform:     []string{"aws_vpc_dhcp_options", "aws_vpc_dhcp_options_association", "aws_default_vpc_dhcp_options"},
	TerraformData: []string{"aws_vpc_dhcp_options"},
}

// noDhcpOptions is the id by which a VPC has no option set.
const noDhcpOptions = "default"

type dhcpOptions struct {
	ID      string
	Default bool
	Options map[string][]string
}

func (d dhcpOptions) Key() string { return d.ID }

func (d dhcpOptions) Links() []string {
	if d.Default {
		return []string{isDefault}
	}
	return nil
}

var dhcpOptionSets = newKind[dhcpOptions](types.ResourceTypeDhcpOptions, "dopt", "InvalidDhcpOptionID.NotFound", "The dhcpOption ID '%s' does not exist")

var dhcpKeys = []string{"domain-name", "domain-name-servers", "ntp-servers", "netbios-name-servers", "netbios-node-type", "ipv6-address-preferred-lease-time"}

func addDefaultDhcpOptions(c *call) {
	dhcpOptionSets.Put(c.Region, dhcpOptions{dhcpOptionSets.newID(c), true, map[string][]string{
		"domain-name": {internalDomain(c)}, "domain-name-servers": {"AmazonProvidedDNS"},
	}})
}

// Assumed: The values of DHCP options are stored as sent, unchecked.
func createDhcpOptions(c *call, in *ec2.CreateDhcpOptionsInput) (*ec2.CreateDhcpOptionsOutput, error) {
	d := dhcpOptions{ID: dhcpOptionSets.newID(c), Options: map[string][]string{}}
	for _, option := range in.DhcpConfigurations {
		if !slices.Contains(dhcpKeys, *option.Key) {
			return nil, invalidParameter("name", *option.Key, "Unknown DHCP option")
		}
		d.Options[*option.Key] = append(d.Options[*option.Key], option.Values...)
	}
	err := dhcpOptionSets.create(c, d, in.TagSpecifications)
	return &ec2.CreateDhcpOptionsOutput{DhcpOptions: new(viewDhcpOptions(c, d))}, err
}

// Documented: An option set that a VPC uses cannot be deleted.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func deleteDhcpOptions(c *call, in *ec2.DeleteDhcpOptionsInput) (*ec2.DeleteDhcpOptionsOutput, error) {
	return &ec2.DeleteDhcpOptionsOutput{}, dhcpOptionSets.removeUnused(c, "dhcpOptions", *in.DhcpOptionsId)
}

func associateDhcpOptions(c *call, in *ec2.AssociateDhcpOptionsInput) (*ec2.AssociateDhcpOptionsOutput, error) {
	v, err := vpcs.get(c, *in.VpcId)
	if err != nil {
		return nil, err
	}
	v.DhcpOptions = ""
	if id := *in.DhcpOptionsId; id != noDhcpOptions {
		v.DhcpOptions, err = id, dhcpOptionSets.require(c, id)
	}
	vpcs.Put(c.Region, v)
	return &ec2.AssociateDhcpOptionsOutput{}, err
}

var dhcpListing = listing[dhcpOptions, types.DhcpOptions]{
	kind: dhcpOptionSets, view: viewDhcpOptions,
	shortcuts: []shortcut{byID("dhcp-options-id")},
	filters: filterSet{
		"dhcp-options-id": "DhcpOptionsId", "key": "DhcpConfigurations.Key", "value": "DhcpConfigurations.Values.Value",
		"owner-id": "OwnerId", "tag": "Tags",
	},
}

func describeDhcpOptions(c *call, in *ec2.DescribeDhcpOptionsInput) (*ec2.DescribeDhcpOptionsOutput, error) {
	views, next, err := dhcpListing.describe(c, selection{in.DhcpOptionsIds, in.Filters, in.MaxResults, in.NextToken})
	return &ec2.DescribeDhcpOptionsOutput{DhcpOptions: views, NextToken: next}, err
}

func viewDhcpOptions(c *call, d dhcpOptions) types.DhcpOptions {
	view := types.DhcpOptions{DhcpOptionsId: &d.ID, OwnerId: &c.Scope.Account, Tags: tagsOf(c, d.ID)}
	for _, key := range dhcpKeys {
		if values, ok := d.Options[key]; ok {
			view.DhcpConfigurations = append(view.DhcpConfigurations, types.DhcpConfiguration{
				Key: &key, Values: mapAll(values, func(v string) types.AttributeValue { return types.AttributeValue{Value: &v} }),
			})
		}
	}
	return view
}
