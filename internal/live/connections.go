package live

import (
	"context"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// This file reads the objects that connect a VPC to something else.

func gatewayObject(resourceType string, id *string, tags []types.Tag, attachments []types.InternetGatewayAttachment) Object {
	o := newObject(resourceType, id, nil, tags)
	for _, attachment := range attachments {
		if !isGone(attachment.State) {
			o.link("an attachment to", attachment.VpcId)
		}
	}
	return o
}

func readInternetGateways(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeInternetGateways(ctx, &ec2.DescribeInternetGatewaysInput{})
	if err != nil {
		return nil, err
	}
	for _, gateway := range out.InternetGateways {
		objects = append(objects, gatewayObject("aws_internet_gateway", gateway.InternetGatewayId, gateway.Tags, gateway.Attachments))
	}
	return objects, nil
}

func readEgressOnlyGateways(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeEgressOnlyInternetGateways(ctx, &ec2.DescribeEgressOnlyInternetGatewaysInput{})
	if err != nil {
		return nil, err
	}
	for _, gateway := range out.EgressOnlyInternetGateways {
		objects = append(objects, gatewayObject("aws_egress_only_internet_gateway", gateway.EgressOnlyInternetGatewayId, gateway.Tags, gateway.Attachments))
	}
	return objects, nil
}

func readNATGateways(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{})
	if err != nil {
		return nil, err
	}
	for _, gateway := range out.NatGateways {
		if isGone(gateway.State) {
			continue
		}
		o := newObject("aws_nat_gateway", gateway.NatGatewayId, gateway.VpcId, gateway.Tags)
		o.Scalars["subnet_id"] = aws.ToString(gateway.SubnetId)
		for _, address := range gateway.NatGatewayAddresses {
			o.link("an association with", address.AllocationId)
			o.Addresses = append(o.Addresses, aws.ToString(address.PrivateIp))
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readAddresses(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{})
	if err != nil {
		return nil, err
	}
	for _, address := range out.Addresses {
		o := newObject("aws_eip", address.AllocationId, nil, address.Tags)
		o.Addresses = []string{aws.ToString(address.PublicIp)}
		objects = append(objects, o)
	}
	return objects, nil
}

func readInterfaces(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeNetworkInterfaces(ctx, &ec2.DescribeNetworkInterfacesInput{})
	if err != nil {
		return nil, err
	}
	for _, eni := range out.NetworkInterfaces {
		// Those of NAT gateways and endpoints come and go with their owners.
		if aws.ToBool(eni.RequesterManaged) {
			continue
		}
		o := newObject("aws_network_interface", eni.NetworkInterfaceId, eni.VpcId, eni.TagSet)
		o.Scalars["subnet_id"] = aws.ToString(eni.SubnetId)
		o.Scalars["description"] = aws.ToString(eni.Description)
		o.Scalars["source_dest_check"] = strconv.FormatBool(aws.ToBool(eni.SourceDestCheck))
		for _, address := range eni.PrivateIpAddresses {
			o.Addresses = append(o.Addresses, aws.ToString(address.PrivateIpAddress))
		}
		for _, address := range eni.Ipv6Addresses {
			o.Addresses = append(o.Addresses, aws.ToString(address.Ipv6Address))
		}
		for _, group := range eni.Groups {
			o.link("an association with", group.GroupId)
		}
		if eni.Association != nil {
			o.link("an association with", eni.Association.AllocationId)
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readEndpoints(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{})
	if err != nil {
		return nil, err
	}
	for _, endpoint := range out.VpcEndpoints {
		if isGone(endpoint.State) {
			continue
		}
		o := newObject("aws_vpc_endpoint", endpoint.VpcEndpointId, endpoint.VpcId, endpoint.Tags)
		o.Scalars["service_name"] = aws.ToString(endpoint.ServiceName)
		for _, id := range slices.Concat(endpoint.RouteTableIds, endpoint.SubnetIds) {
			o.link("an association with", &id)
		}
		for _, group := range endpoint.Groups {
			o.link("an association with", group.GroupId)
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func readPeerings(ctx context.Context, client *ec2.Client) (objects []Object, err error) {
	out, err := client.DescribeVpcPeeringConnections(ctx, &ec2.DescribeVpcPeeringConnectionsInput{})
	if err != nil {
		return nil, err
	}
	for _, peering := range out.VpcPeeringConnections {
		if peering.Status == nil || isGone(peering.Status.Code) {
			continue
		}
		o := newObject("aws_vpc_peering_connection", peering.VpcPeeringConnectionId, nil, peering.Tags)
		o.Scalars["accept_status"] = string(peering.Status.Code)
		for _, end := range []*types.VpcPeeringConnectionVpcInfo{peering.RequesterVpcInfo, peering.AccepterVpcInfo} {
			if end != nil {
				o.link("an end in", end.VpcId)
			}
		}
		objects = append(objects, o)
	}
	return objects, nil
}
