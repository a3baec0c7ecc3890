package live

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func groupRules(egress bool) *List {
	describe := func(row Row) string { return describeTraffic(row, egress) }
	protocols := map[string]string{"all": "-1"}
	maps.Copy(protocols, protocolNames)
	return &List{
		Name: direction(egress), Attribute: direction(egress), idPrefix: "sg-",
		Columns:   []Column{protocolColumn, fromColumn, toColumn, sourceColumn("source"), descriptionColumn},
		protocols: protocols,
		describe:  describe,
		read: func(ctx context.Context, client *ec2.Client, id string) ([]Row, error) {
			out, err := client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{id}})
			if err != nil {
				return nil, err
			}
			group, err := only(id, out.SecurityGroups)
			if egress {
				return permissionRows(group.IpPermissionsEgress), err
			}
			return permissionRows(group.IpPermissions), err
		},
		add: func(ctx context.Context, client *ec2.Client, id string, rows []Row) error {
			permissions, err := permissionsOf(rows)
			if err != nil {
				return err
			}
			if egress {
				_, err = client.AuthorizeSecurityGroupEgress(ctx, &ec2.AuthorizeSecurityGroupEgressInput{GroupId: &id, IpPermissions: permissions})
			} else {
				_, err = client.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{GroupId: &id, IpPermissions: permissions})
			}
			return err
		},
		remove: func(ctx context.Context, client *ec2.Client, id string, rows []Row) error {
			permissions, err := permissionsOf(rows)
			if err != nil {
				return err
			}
			unknown, err := revoke(ctx, client, id, egress, permissions)
			if missing := permissionRows(unknown); len(missing) > 0 {
				return fmt.Errorf("the group has no rule for %s", describe(missing[0]))
			}
			return err
		},
		modify: func(ctx context.Context, client *ec2.Client, id string, old, changed Row) error {
			ruleID, err := findRule(ctx, client, id, egress, old)
			if err != nil {
				return err
			}
			return modifyRule(ctx, client, id, ruleID, changed)
		},
	}
}

func findRule(ctx context.Context, client *ec2.Client, id string, egress bool, row Row) (ruleID *string, err error) {
	out, err := client.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{
		Filters: []types.Filter{{Name: aws.String("group-id"), Values: []string{id}}},
	})
	if err != nil {
		return nil, err
	}
	for _, rule := range out.SecurityGroupRules {
		source := cmp.Or(rule.CidrIpv4, rule.CidrIpv6, rule.PrefixListId)
		if rule.ReferencedGroupInfo != nil {
			source = rule.ReferencedGroupInfo.GroupId
		}
		samePorts := !HasPorts(row.Protocol) || (formatNumber(rule.FromPort) == row.From && formatNumber(rule.ToPort) == row.To)
		if aws.ToBool(rule.IsEgress) == egress && aws.ToString(rule.IpProtocol) == row.Protocol && samePorts && aws.ToString(source) == row.Source {
			return rule.SecurityGroupRuleId, nil
		}
	}
	return nil, fmt.Errorf("the group has no rule for %s", describeTraffic(row, egress))
}

func modifyRule(ctx context.Context, client *ec2.Client, id string, ruleID *string, row Row) (err error) {
	rule := &types.SecurityGroupRuleRequest{IpProtocol: &row.Protocol, Description: &row.Description}
	if rule.FromPort, rule.ToPort, err = parsePorts(row); err != nil {
		return err
	}
	if strings.HasPrefix(row.Source, "sg-") {
		rule.ReferencedGroupId = &row.Source
	} else {
		rule.CidrIpv4, rule.CidrIpv6, rule.PrefixListId = splitSource(row.Source)
	}
	_, err = client.ModifySecurityGroupRules(ctx, &ec2.ModifySecurityGroupRulesInput{
		GroupId: &id, SecurityGroupRules: []types.SecurityGroupRuleUpdate{{SecurityGroupRuleId: ruleID, SecurityGroupRule: rule}},
	})
	return err
}

// revoke returns the permissions that matched nothing. In a default VPC, EC2
// lists those instead of failing.
func revoke(ctx context.Context, client *ec2.Client, id string, egress bool, permissions []types.IpPermission) ([]types.IpPermission, error) {
	if egress {
		out, err := client.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &id, IpPermissions: permissions})
		if err != nil {
			return nil, err
		}
		return out.UnknownIpPermissions, nil
	}
	out, err := client.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &id, IpPermissions: permissions})
	if err != nil {
		return nil, err
	}
	return out.UnknownIpPermissions, nil
}

func permissionRows(permissions []types.IpPermission) (rows []Row) {
	for _, p := range permissions {
		add := func(source, description *string) {
			rows = append(rows, Row{
				Protocol: aws.ToString(p.IpProtocol), From: formatNumber(p.FromPort), To: formatNumber(p.ToPort),
				Source: aws.ToString(source), Description: aws.ToString(description),
			})
		}
		for _, r := range p.IpRanges {
			add(r.CidrIp, r.Description)
		}
		for _, r := range p.Ipv6Ranges {
			add(r.CidrIpv6, r.Description)
		}
		for _, list := range p.PrefixListIds {
			add(list.PrefixListId, list.Description)
		}
		for _, pair := range p.UserIdGroupPairs {
			add(pair.GroupId, pair.Description)
		}
	}
	return rows
}

func permissionsOf(rows []Row) ([]types.IpPermission, error) {
	permissions := make([]types.IpPermission, len(rows))
	for i, row := range rows {
		from, to, err := parsePorts(row)
		if err != nil {
			return nil, err
		}
		p := types.IpPermission{IpProtocol: &row.Protocol, FromPort: from, ToPort: to}
		description := optional(row.Description)
		switch ipv4, ipv6, prefixList := splitSource(row.Source); {
		case strings.HasPrefix(row.Source, "sg-"):
			p.UserIdGroupPairs = []types.UserIdGroupPair{{GroupId: &row.Source, Description: description}}
		case prefixList != nil:
			p.PrefixListIds = []types.PrefixListId{{PrefixListId: prefixList, Description: description}}
		case ipv6 != nil:
			p.Ipv6Ranges = []types.Ipv6Range{{CidrIpv6: ipv6, Description: description}}
		default:
			p.IpRanges = []types.IpRange{{CidrIp: ipv4, Description: description}}
		}
		permissions[i] = p
	}
	return permissions, nil
}
