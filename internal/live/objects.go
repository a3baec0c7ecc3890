package live

import (
	"context"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// Object is something that exists in a region, reduced to what verdicts compare.
type Object struct {
	ID string
	// Type is the Terraform resource type that manages such objects.
	Type string
	VPC  string
	// Default is true of what EC2 makes along with a VPC or a region.
	Default bool
	Lists   map[*List][]Row
	// Links are its associations, each in words.
	Links []string
	// Scalars holds its settings, by Terraform's name for them. Tags are "tags.KEY".
	Scalars map[string]string
	// IPv6Blocks and Addresses were chosen by EC2, and differ between accounts.
	IPv6Blocks []netip.Prefix
	Addresses  []string
}

func newObject(resourceType string, id, vpc *string, tags []types.Tag) Object {
	o := Object{ID: aws.ToString(id), Type: resourceType, VPC: aws.ToString(vpc), Scalars: map[string]string{}}
	for _, tag := range tags {
		o.Scalars["tags."+aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return o
}

// link records an association, unless what it points to is absent.
func (o *Object) link(relation string, target *string) {
	if aws.ToString(target) != "" {
		o.Links = append(o.Links, relation+" "+*target)
	}
}

type objectReader func(context.Context, *ec2.Client) ([]Object, error)

// Objects returns everything in the client's region. No call names a page size,
// so each answer is complete.
func Objects(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	for _, read := range []objectReader{
		readVPCs, readSubnets, readGroups, readACLs, readRouteTables, readPrefixLists, readDHCPOptions,
		readInternetGateways, readEgressOnlyGateways, readNATGateways, readAddresses, readInterfaces, readEndpoints, readPeerings,
	} {
		found, err := read(ctx, client)
		if err != nil {
			return nil, fmt.Errorf("read what EC2 holds: %w", err)
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// isGone reports whether a state is one in which EC2 still lists what has been removed.
func isGone[State ~string](state State) bool {
	for _, prefix := range []string{"delet", "disassociat", "detach", "fail", "reject", "expired"} {
		if strings.HasPrefix(strings.ToLower(string(state)), prefix) {
			return true
		}
	}
	return false
}

func readVPCs(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{})
	if err != nil {
		return nil, err
	}
	for _, vpc := range out.Vpcs {
		o := newObject("aws_vpc", vpc.VpcId, nil, vpc.Tags)
		o.Default = aws.ToBool(vpc.IsDefault)
		o.Scalars["cidr_block"] = aws.ToString(vpc.CidrBlock)
		o.Scalars["instance_tenancy"] = string(vpc.InstanceTenancy)
		o.Scalars["dhcp_options_id"] = aws.ToString(vpc.DhcpOptionsId)
		for _, block := range vpc.CidrBlockAssociationSet {
			if block.CidrBlockState == nil || !isGone(block.CidrBlockState.State) {
				o.link("the block", block.CidrBlock)
			}
		}
		for _, block := range vpc.Ipv6CidrBlockAssociationSet {
			prefix, err := netip.ParsePrefix(aws.ToString(block.Ipv6CidrBlock))
			if err == nil && (block.Ipv6CidrBlockState == nil || !isGone(block.Ipv6CidrBlockState.State)) {
				o.link("the block", block.Ipv6CidrBlock)
				o.IPv6Blocks = append(o.IPv6Blocks, prefix)
			}
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readSubnets(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{})
	if err != nil {
		return nil, err
	}
	for _, subnet := range out.Subnets {
		o := newObject("aws_subnet", subnet.SubnetId, subnet.VpcId, subnet.Tags)
		o.Default = aws.ToBool(subnet.DefaultForAz)
		o.Scalars["cidr_block"] = aws.ToString(subnet.CidrBlock)
		o.Scalars["map_public_ip_on_launch"] = strconv.FormatBool(aws.ToBool(subnet.MapPublicIpOnLaunch))
		o.Scalars["assign_ipv6_address_on_creation"] = strconv.FormatBool(aws.ToBool(subnet.AssignIpv6AddressOnCreation))
		o.Scalars["enable_dns64"] = strconv.FormatBool(aws.ToBool(subnet.EnableDns64))
		for _, block := range subnet.Ipv6CidrBlockAssociationSet {
			if block.Ipv6CidrBlockState == nil || !isGone(block.Ipv6CidrBlockState.State) {
				o.link("the block", block.Ipv6CidrBlock)
			}
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readGroups(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{})
	if err != nil {
		return nil, err
	}
	for _, group := range out.SecurityGroups {
		o := newObject("aws_security_group", group.GroupId, group.VpcId, group.Tags)
		o.Default = aws.ToString(group.GroupName) == "default"
		o.Scalars["name"] = aws.ToString(group.GroupName)
		o.Scalars["description"] = aws.ToString(group.Description)
		o.Lists = map[*List][]Row{GroupIngress: permissionRows(group.IpPermissions), GroupEgress: permissionRows(group.IpPermissionsEgress)}
		objects = append(objects, o)
	}
	return objects, nil
}

func readACLs(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeNetworkAcls(ctx, &ec2.DescribeNetworkAclsInput{})
	if err != nil {
		return nil, err
	}
	for _, acl := range out.NetworkAcls {
		o := newObject("aws_network_acl", acl.NetworkAclId, acl.VpcId, acl.Tags)
		o.Default = aws.ToBool(acl.IsDefault)
		o.Lists = map[*List][]Row{ACLIngress: aclRows(acl, false), ACLEgress: aclRows(acl, true)}
		for _, association := range acl.Associations {
			// The default ACL has whichever subnets the others lack.
			if !o.Default {
				o.link("an association with", association.SubnetId)
			}
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readRouteTables(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{})
	if err != nil {
		return nil, err
	}
	for _, table := range out.RouteTables {
		o := newObject("aws_route_table", table.RouteTableId, table.VpcId, table.Tags)
		o.Lists = map[*List][]Row{Routes: routeRows(table)}
		for _, association := range table.Associations {
			if association.AssociationState != nil && isGone(association.AssociationState.State) {
				continue
			}
			o.link("an association with", association.SubnetId)
			o.link("an association with", association.GatewayId)
			if aws.ToBool(association.Main) {
				o.Default = true
				o.link("the main association of", table.VpcId)
			}
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readPrefixLists(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeManagedPrefixLists(ctx, &ec2.DescribeManagedPrefixListsInput{})
	if err != nil {
		return nil, err
	}
	for _, list := range out.PrefixLists {
		if aws.ToString(list.OwnerId) == "AWS" || strings.HasPrefix(string(list.State), "delete") {
			continue
		}
		o := newObject("aws_ec2_managed_prefix_list", list.PrefixListId, nil, list.Tags)
		o.Scalars["name"] = aws.ToString(list.PrefixListName)
		o.Scalars["max_entries"] = formatNumber(list.MaxEntries)
		rows, err := readEntries(ctx, client, o.ID)
		if err != nil {
			return nil, err
		}
		o.Lists = map[*List][]Row{Entries: rows}
		objects = append(objects, o)
	}
	return objects, nil
}

func readDHCPOptions(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeDhcpOptions(ctx, &ec2.DescribeDhcpOptionsInput{})
	if err != nil {
		return nil, err
	}
	for _, options := range out.DhcpOptions {
		objects = append(objects, newObject("aws_vpc_dhcp_options", options.DhcpOptionsId, nil, options.Tags))
	}
	return objects, nil
}
