package ec2api

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

var aclResource = service.Resource{
	Title: "Network ACLs",
	Actions: []service.Action{
		action(createACL, "VpcId!"+tagParams),
		action(deleteACL, "NetworkAclId!"),
		action(describeACLs, "NetworkAclIds"+listParams, aclListing.filters.names()...),
		action(replaceACLAssociation, "AssociationId! NetworkAclId!"),
	},
	Quotas:        []service.Quota{aclsPerVpc},
	Terraform:     []string{"aws_network_acl", "aws_default_network_acl", "aws_network_acl_association"},
	TerraformData: []string{"aws_network_acls"},
}

// Documented: A VPC holds 200 network ACLs.
// https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/amazon-vpc-limits.md
var aclsPerVpc = service.Quota{
	Name: "network-acls-per-vpc", Default: 200, Code: "NetworkAclLimitExceeded", Message: "The maximum number of network ACLs has been reached.",
}

type acl struct {
	ID, Vpc string
	Default bool
}

func (a acl) Key() string     { return a.ID }
func (a acl) Links() []string { return []string{a.Vpc} }

// Recorded: An unknown network ACL is InvalidNetworkAclID.NotFound.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/network_acl_idempotency.json
var acls = newKind[acl](types.ResourceTypeNetworkAcl, "acl", "InvalidNetworkAclID.NotFound", "The networkAcl ID '%s' does not exist")

// defaultACLOf relies on the default ACL being the oldest, and never deleted.
func defaultACLOf(c *call, vpcID string) acl {
	a, _ := acls.First(c.Region, vpcID)
	return a
}

type aclAssociation struct {
	ID, ACL, Subnet string
}

func (a aclAssociation) Key() string     { return a.ID }
func (a aclAssociation) Links() []string { return []string{a.ACL, partOf(a.Subnet)} }
func (a aclAssociation) whole() string   { return a.ACL }

const aclAssociations = store.Table[aclAssociation]("network-acl-association")

func associateACL(c *call, aclID, subnetID string) aclAssociation {
	a := aclAssociation{c.Region.NewID("aclassoc"), aclID, subnetID}
	aclAssociations.Put(c.Region, a)
	return a
}

// The numbers of the entries that EC2 adds.
var (
	allowAllNumber = map[family]int32{ipv4: 100, ipv6: 101}
	denyAllNumber  = map[family]int32{ipv4: 32767, ipv6: 32768}
)

func catchAll(aclID string, outbound bool, number int32, verdict types.RuleAction, f family) aclEntry {
	return aclEntry{ACL: aclID, Egress: outbound, Number: number, Action: verdict, Protocol: "-1", CIDR: everywhere[f]}
}

// Recorded: Every ACL ends in deny 32767 in each direction, and in deny 32768 if its VPC has IPv6. The default
// ACL also has allow 100.
// https://github.com/localstack/localstack/blob/8b9a79f05846835cf4dff63ab7eefdde9df83783/tests/aws/services/cloudformation/resource_providers/ec2/aws_ec2_networkacl/test_basic.snapshot.json
// https://github.com/ansible/ansible/pull/49979
// https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_network_acl_s3_missing
//
// Documented: With IPv6 the default ACL has allow 101 too, in each direction whose entries have not been
// changed.
// https://github.com/awsdocs/amazon-vpc-user-guide/blob/a16ab76ed2f6b230672e98a0b2bfdab6d165ac4a/doc_source/vpc-network-acls.md
func addBuiltInEntries(c *call, a acl, f family) {
	for _, outbound := range []bool{ingress, egress} {
		aclEntries.Put(c.Region, catchAll(a.ID, outbound, denyAllNumber[f], types.RuleActionDeny, f))
		custom := keep(aclEntries.Linked(c.Region, partOf(a.ID)), func(e aclEntry) bool { return e.Egress == outbound && e.Number <= highestRuleNumber })
		original := []aclEntry{catchAll(a.ID, outbound, allowAllNumber[ipv4], types.RuleActionAllow, ipv4)}
		if a.Default && (f == ipv4 || slices.Equal(custom, original)) {
			aclEntries.Put(c.Region, catchAll(a.ID, outbound, allowAllNumber[f], types.RuleActionAllow, f))
		}
	}
}

func addDefaultACL(c *call, vpcID string) {
	a := acl{acls.newID(c), vpcID, true}
	acls.Put(c.Region, a)
	addBuiltInEntries(c, a, ipv4)
}

func openACLsToIPv6(c *call, vpcID string) {
	for _, a := range acls.Linked(c.Region, vpcID) {
		addBuiltInEntries(c, a, ipv6)
	}
}

func createACL(c *call, in *ec2.CreateNetworkAclInput) (*ec2.CreateNetworkAclOutput, error) {
	a := acl{ID: acls.newID(c), Vpc: *in.VpcId}
	if err := cmp.Or(vpcs.require(c, a.Vpc), acls.create(c, a, in.TagSpecifications), c.Within(aclsPerVpc, acls.Count(c.Region, a.Vpc))); err != nil {
		return nil, err
	}
	addBuiltInEntries(c, a, ipv4)
	if hasIPv6(c, a.Vpc) {
		addBuiltInEntries(c, a, ipv6)
	}
	view := viewACL(c, a)
	for i := range view.Entries {
		// Recorded: Only in the answer to CreateNetworkAcl do the built-in entries have an empty IcmpTypeCode and
		// PortRange.
		// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
		view.Entries[i].IcmpTypeCode, view.Entries[i].PortRange = &types.IcmpTypeCode{}, &types.PortRange{}
	}
	return &ec2.CreateNetworkAclOutput{NetworkAcl: &view, ClientToken: in.ClientToken}, nil
}

// Documented: Neither the default ACL nor one that has subnets can be deleted.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func deleteACL(c *call, in *ec2.DeleteNetworkAclInput) (*ec2.DeleteNetworkAclOutput, error) {
	a, err := acls.get(c, *in.NetworkAclId)
	switch {
	case err != nil:
		return nil, err
	case a.Default:
		c.Assume("Deleting a default network ACL is InvalidParameterValue.")
		return nil, invalidValue("cannot delete default network ACL %s", a.ID)
	case c.Region.Referenced(a.ID):
		return nil, hasDependencies("networkAcl", a.ID)
	}
	removeACL(c, a.ID)
	return &ec2.DeleteNetworkAclOutput{}, nil
}

func removeACL(c *call, id string) {
	deleteLinked(c, aclEntries, partOf(id))
	acls.remove(c, id)
}

// Documented: Moving a subnet to another ACL gives the association a new id.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
func replaceACLAssociation(c *call, in *ec2.ReplaceNetworkAclAssociationInput) (*ec2.ReplaceNetworkAclAssociationOutput, error) {
	old, ok := aclAssociations.Get(c.Region, *in.AssociationId)
	if !ok {
		return nil, associationNotFound(*in.AssociationId)
	}
	a, err := acls.get(c, *in.NetworkAclId)
	if err != nil {
		return nil, err
	}
	if s, _ := subnets.Get(c.Region, old.Subnet); s.Vpc != a.Vpc {
		return nil, differentNetworks("network ACL", a.ID, "subnet", s.ID)
	}
	aclAssociations.Delete(c.Region, old.ID)
	return &ec2.ReplaceNetworkAclAssociationOutput{NewAssociationId: new(associateACL(c, a.ID, old.Subnet).ID)}, nil
}

var aclListing = listing[acl, types.NetworkAcl]{
	kind: acls, view: viewACL,
	shortcuts: []shortcut{
		byID("network-acl-id"),
		byPart("association.association-id", aclAssociations, aclAssociation.whole),
		bySubject("association.subnet-id", aclAssociations, aclAssociation.whole),
		byFlag("default", acls, func(c *call, vpcID string) string { return defaultACLOf(c, vpcID).ID }),
		byLink("vpc-id", acls, itself),
	},
	filters: filterSet{
		"default": "IsDefault", "network-acl-id": "NetworkAclId", "owner-id": "OwnerId", "vpc-id": "VpcId", "tag": "Tags",

		"association.association-id": "Associations.NetworkAclAssociationId",
		"association.network-acl-id": "Associations.NetworkAclId",
		"association.subnet-id":      "Associations.SubnetId",
		"entry.cidr":                 "Entries.CidrBlock",
		"entry.egress":               "Entries.Egress",
		"entry.icmp.code":            "Entries.IcmpTypeCode.Code",
		"entry.icmp.type":            "Entries.IcmpTypeCode.Type",
		"entry.ipv6-cidr":            "Entries.Ipv6CidrBlock",
		"entry.port-range.from":      "Entries.PortRange.From",
		"entry.port-range.to":        "Entries.PortRange.To",
		"entry.protocol":             "Entries.Protocol",
		"entry.rule-action":          "Entries.RuleAction",
		"entry.rule-number":          "Entries.RuleNumber",
	},
}

func describeACLs(c *call, in *ec2.DescribeNetworkAclsInput) (*ec2.DescribeNetworkAclsOutput, error) {
	// Documented: The filter entry.protocol takes `tcp`, `udp` and `icmp` as well as numbers.
	// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
	for _, filter := range in.Filters {
		if aws.ToString(filter.Name) == "entry.protocol" {
			for i, value := range filter.Values {
				filter.Values[i] = cmp.Or(map[string]string{"tcp": "6", "udp": "17", "icmp": "1"}[value], value)
			}
		}
	}
	views, next, err := aclListing.describe(c, selection{in.NetworkAclIds, in.Filters, in.MaxResults, in.NextToken})
	return &ec2.DescribeNetworkAclsOutput{NetworkAcls: views, NextToken: next}, err
}

func viewACL(c *call, a acl) types.NetworkAcl {
	entries, associations := aclEntries.Linked(c.Region, partOf(a.ID)), aclAssociations.Linked(c.Region, a.ID)
	// Recorded: Entries come back egress first, each direction in ascending order.
	// https://github.com/cloud-custodian/cloud-custodian/tree/df800e9e94d0860e0d8fbfebd9bc5b9b2d50367d/tests/data/placebo/test_network_acl_s3_missing
	slices.SortFunc(entries, func(a, b aclEntry) int {
		return cmp.Or(cmp.Compare(directionName(a.Egress), directionName(b.Egress)), cmp.Compare(a.Number, b.Number))
	})
	scramble(c, associations, aclAssociation.Key)
	return types.NetworkAcl{
		NetworkAclId: &a.ID, VpcId: &a.Vpc, IsDefault: &a.Default, OwnerId: &c.Scope.Account, Tags: tagListOf(c, a.ID),
		Entries: mapAll(entries, viewACLEntry),
		Associations: mapAll(associations, func(link aclAssociation) types.NetworkAclAssociation {
			return types.NetworkAclAssociation{NetworkAclAssociationId: &link.ID, NetworkAclId: &a.ID, SubnetId: &link.Subnet}
		}),
	}
}
