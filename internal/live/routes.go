package live

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func routes() *List {
	return &List{
		Name: "routes", Attribute: "route", idPrefix: "rtb-",
		Columns:  []Column{sourceColumn("destination"), targetColumn},
		describe: func(row Row) string { return row.Source + " via " + row.Target },
		read: func(ctx context.Context, client *ec2.Client, id string) ([]Row, error) {
			out, err := client.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{RouteTableIds: []string{id}})
			if err != nil {
				return nil, err
			}
			table, err := only(id, out.RouteTables)
			return routeRows(table), err
		},
		add: eachRow(func(ctx context.Context, client *ec2.Client, id string, row Row) error {
			in := &ec2.CreateRouteInput{RouteTableId: &id}
			in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId = splitSource(row.Source)
			switch kind, _, _ := strings.Cut(row.Target, "-"); kind {
			case "nat":
				in.NatGatewayId = &row.Target
			case "eigw":
				in.EgressOnlyInternetGatewayId = &row.Target
			case "eni":
				in.NetworkInterfaceId = &row.Target
			case "pcx":
				in.VpcPeeringConnectionId = &row.Target
			case "vpce":
				in.VpcEndpointId = &row.Target
			default:
				in.GatewayId = &row.Target
			}
			_, err := client.CreateRoute(ctx, in)
			return err
		}),
		remove: eachRow(func(ctx context.Context, client *ec2.Client, id string, row Row) error {
			in := &ec2.DeleteRouteInput{RouteTableId: &id}
			in.DestinationCidrBlock, in.DestinationIpv6CidrBlock, in.DestinationPrefixListId = splitSource(row.Source)
			_, err := client.DeleteRoute(ctx, in)
			return err
		}),
	}
}

func routeRows(table types.RouteTable) (rows []Row) {
	for _, r := range table.Routes {
		target := aws.ToString(cmp.Or(r.NatGatewayId, r.EgressOnlyInternetGatewayId, r.NetworkInterfaceId,
			r.VpcPeeringConnectionId, r.TransitGatewayId, r.GatewayId))
		if target != "local" {
			destination := cmp.Or(r.DestinationCidrBlock, r.DestinationIpv6CidrBlock, r.DestinationPrefixListId)
			rows = append(rows, Row{Source: aws.ToString(destination), Target: target})
		}
	}
	return rows
}
