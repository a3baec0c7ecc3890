package live

import (
	"cmp"
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// lastACLRule is the highest number that a user's entry can have.
const lastACLRule = 32766

func aclEntries(egress bool) *List {
	protocols := map[string]string{"all": "-1"}
	for number, name := range protocolNames {
		protocols[name] = number
	}
	return &List{
		Name: direction(egress), Attribute: direction(egress), idPrefix: "acl-",
		Columns:   []Column{ruleColumn, actionColumn, protocolColumn, fromColumn, toColumn, sourceColumn("source")},
		protocols: protocols,
		describe: func(row Row) string {
			row.Protocol = protocolName(row.Protocol)
			return fmt.Sprintf("rule %s %s %s", row.Rule, row.Action, describeTraffic(row, egress))
		},
		read: func(ctx context.Context, client *ec2.Client, id string) ([]Row, error) {
			out, err := client.DescribeNetworkAcls(ctx, &ec2.DescribeNetworkAclsInput{NetworkAclIds: []string{id}})
			if err != nil {
				return nil, err
			}
			acl, err := only(id, out.NetworkAcls)
			return aclRows(acl, egress), err
		},
		add: eachRow(func(ctx context.Context, client *ec2.Client, id string, row Row) error {
			number, err := parseNumber("rule", row.Rule)
			if err != nil {
				return err
			}
			from, to, err := parsePorts(row)
			if err != nil {
				return err
			}
			// EC2 takes only numbers here; the CLI and the provider translate names too.
			protocol := cmp.Or(protocols[row.Protocol], row.Protocol)
			in := &ec2.CreateNetworkAclEntryInput{
				NetworkAclId: &id, Egress: &egress, RuleNumber: number, RuleAction: types.RuleAction(row.Action), Protocol: &protocol,
			}
			in.CidrBlock, in.Ipv6CidrBlock, _ = splitSource(row.Source)
			if IsICMP(protocol) {
				in.IcmpTypeCode = &types.IcmpTypeCode{Type: from, Code: to}
			} else if from != nil || to != nil {
				in.PortRange = &types.PortRange{From: from, To: to}
			}
			_, err = client.CreateNetworkAclEntry(ctx, in)
			return err
		}),
		remove: eachRow(func(ctx context.Context, client *ec2.Client, id string, row Row) error {
			number, err := parseNumber("rule", row.Rule)
			if err == nil {
				_, err = client.DeleteNetworkAclEntry(ctx, &ec2.DeleteNetworkAclEntryInput{NetworkAclId: &id, Egress: &egress, RuleNumber: number})
			}
			return err
		}),
	}
}

func aclRows(acl types.NetworkAcl, egress bool) (rows []Row) {
	for _, entry := range acl.Entries {
		if aws.ToBool(entry.Egress) != egress || aws.ToInt32(entry.RuleNumber) > lastACLRule {
			continue
		}
		row := Row{
			Rule: formatNumber(entry.RuleNumber), Action: string(entry.RuleAction), Protocol: aws.ToString(entry.Protocol),
			Source: aws.ToString(cmp.Or(entry.CidrBlock, entry.Ipv6CidrBlock)),
		}
		if icmp := entry.IcmpTypeCode; icmp != nil && IsICMP(row.Protocol) {
			row.From, row.To = formatNumber(icmp.Type), formatNumber(icmp.Code)
		} else if ports := entry.PortRange; ports != nil {
			row.From, row.To = formatNumber(ports.From), formatNumber(ports.To)
		}
		rows = append(rows, row)
	}
	return rows
}
