package fakeec2_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ec2spec/ec2spec/fakeec2"
)

func TestSourceGroupNameAloneAllowsThreeProtocols(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	c.do("CreateSecurityGroup GroupName=web GroupDescription=web")
	const rule = " GroupName=web SourceSecurityGroupName=default"
	equal(t, "protocols", c.do("AuthorizeSecurityGroupIngress"+rule).all("ipProtocol"), []string{"icmp", "udp", "tcp"})
	equal(t, "groups that name it", c.do("DescribeSecurityGroups Filter.1.Name=ip-permission.group-name Filter.1.Value.1=default "+
		"Filter.2.Name=ip-permission.protocol Filter.2.Value.1=udp").all("groupName"), []string{"web"})
	equal(t, "revoked", c.do("RevokeSecurityGroupIngress"+rule).all("toPort"), []string{"-1", "65535", "65535"})
}

func TestIPv6OpensOnlyUnchangedDirections(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	vpc := c.newVpc("10.0.0.0/16")
	inVpc := " Filter.1.Name=vpc-id Filter.1.Value.1=" + vpc
	acl := c.do("DescribeNetworkAcls %s", inVpc).first("networkAclId")
	c.do("ReplaceNetworkAclEntry NetworkAclId=%s Egress=false RuleNumber=100 Protocol=-1 RuleAction=allow CidrBlock=10.0.0.0/8", acl)
	c.do("AuthorizeSecurityGroupEgress GroupId=%s %s", c.newGroup(vpc, "changed"), tcp(1, 22, anywhere))

	c.do("AssociateVpcCidrBlock VpcId=%s AmazonProvidedIpv6CidrBlock=true", vpc)
	equal(t, "entries", c.do("DescribeNetworkAcls %s", inVpc).all("ruleNumber"), []string{"100", "101", "32767", "32768", "100", "32767", "32768"})
	equal(t, "groups", c.do("DescribeSecurityGroups Filter.1.Name=egress.ip-permission.ipv6-cidr Filter.1.Value.1=::/0").all("groupName"), []string{"default"})
}

func TestVpcAttributes(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	id := c.do("CreateVpc CidrBlock=10.0.0.0/16 InstanceTenancy=dedicated").first("vpcId")
	for name, initial := range map[string]bool{"nableDnsSupport": true, "nableDnsHostnames": false, "nableNetworkAddressUsageMetrics": false} {
		for _, value := range []bool{!initial, initial} {
			equal(t, "e"+name, c.do("DescribeVpcAttribute VpcId=%s Attribute=e%s", id, name).first("value"), fmt.Sprint(!value))
			c.do("ModifyVpcAttribute VpcId=%s E%s.Value=%v", id, name, value)
		}
	}
	c.do("ModifyVpcTenancy VpcId=%s InstanceTenancy=default", id)
	equal(t, "tenancy", c.do("DescribeVpcs VpcId.1=%s", id).first("instanceTenancy"), "default")
	equal(t, "ClassicLink", c.do("DescribeVpcClassicLink VpcId.1=%s", id).all("classicLinkEnabled"), []string{"false"})
	equal(t, "ClassicLink DNS", c.do("DescribeVpcClassicLinkDnsSupport VpcIds.1=%s", id).all("classicLinkDnsSupported"), []string{"false"})
}

func TestInterfaceAttributesAndPublicAddress(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	subnet := c.do("DescribeSubnets")
	id := " NetworkInterfaceId=" + c.do("CreateNetworkInterface SubnetId=%s", subnet.first("subnetId")).first("networkInterfaceId")
	for _, change := range []string{"Description.Value=new", "SourceDestCheck.Value=false", "SecurityGroupId.1=" + c.newGroup(subnet.first("vpcId"), "web")} {
		c.do("ModifyNetworkInterfaceAttribute %s %s", id, change)
	}
	address := c.do("AllocateAddress")
	ip := address.first("publicIp")
	association := c.do("AssociateAddress %s AllocationId=%s", id, address.first("allocationId")).first("associationId")
	contains(t, c.do("DescribeNetworkInterfaces Filter.1.Name=association.public-ip Filter.1.Value.1=%s", ip).body,
		"<description>new<", "<sourceDestCheck>false<", "<groupName>web<")
	equal(t, "association", c.do("DescribeAddresses PublicIp.1=%s", ip).first("associationId"), association)
	c.do("DeleteNetworkInterface %s", id)
	equal(t, "association afterwards", c.do("DescribeAddresses PublicIp.1=%s", ip).first("associationId"), "")
}

func TestPrefixListVersionsAndPages(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	id := " PrefixListId=" + c.do("CreateManagedPrefixList PrefixListName=l AddressFamily=IPv4 MaxEntries=200 Entry.1.Cidr=192.0.2.0/24").first("prefixListId")
	more := ""
	for i := range 100 {
		more += fmt.Sprintf(" AddEntry.%[1]d.Cidr=10.%[1]d.0.0/16", i)
	}
	c.do("ModifyManagedPrefixList %s CurrentVersion=1 %s", id, more)
	c.do("RestoreManagedPrefixListVersion %s CurrentVersion=2 PreviousVersion=1", id)
	equal(t, "entries at version 3", c.do("GetManagedPrefixListEntries %s", id).all("cidr"), []string{"192.0.2.0/24"})
	first := c.do("GetManagedPrefixListEntries %s TargetVersion=2", id)
	second := c.do("GetManagedPrefixListEntries %s TargetVersion=2 NextToken=%s", id, first.first("nextToken"))
	equal(t, "pages of version 2", []int{len(first.all("cidr")), len(second.all("cidr"))}, []int{100, 1})
}

func TestDescribeTags(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	vpc := c.newVpc("10.0.0.0/16")
	c.do("CreateTags ResourceId.1=%s ResourceId.2=%s Tag.1.Key=a Tag.1.Value=1 Tag.2.Key=b Tag.2.Value=2", vpc, c.newGroup(vpc, "web"))
	got := c.do("DescribeTags Filter.1.Name=resource-type Filter.1.Value.1=vpc Filter.2.Name=tag:b Filter.2.Value.1=*")
	equal(t, "tags", slices.Concat(got.all("resourceId"), got.all("key"), got.all("value")), []string{vpc, "b", "2"})
}

func TestRegionsStayInTheirPartition(t *testing.T) {
	c := newCaller(t, fakeec2.New())
	c.region = "cn-north-1"
	names := c.do("DescribeRegions").all("regionName")
	slices.Sort(names)
	equal(t, "regions", names, []string{"cn-north-1", "cn-northwest-1"})
	contains(t, c.do("DescribeSubnets").first("subnetArn"), "arn:aws-cn:ec2:cn-north-1:")
}
