package fakeec2_test

import (
	"encoding/xml"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ec2spec/ec2spec/fakeec2/internal/ec2api"
)

// otherCalls are the actions that neither randomCalls nor lookUps has. A line may start with its service and a colon.
var otherCalls = []string{
	"DescribeSubnets Filter.1.Name=tag:a Filter.1.Value.1=*?%5C MaxResults=5 NextToken=AA",
	"ModifyVpcTenancy VpcId=$vpc InstanceTenancy=default",
	"ModifyVpcAttribute VpcId=$vpc EnableDnsHostnames.Value=true",
	"DescribeVpcClassicLink\nDescribeVpcClassicLinkDnsSupport MaxResults=5",
	"CreateDefaultVpc\nCreateDefaultSubnet AvailabilityZone=us-east-1a",
	"CreateDhcpOptions DhcpConfiguration.1.Key=ntp-servers DhcpConfiguration.1.Value.1=10.0.0.1,::1",
	"ModifySubnetAttribute SubnetId=$subnet EnableDns64.Value=true",
	"DisassociateSubnetCidrBlock AssociationId=$subnetBlock\nAssociateSubnetCidrBlock SubnetId=$subnet Ipv6CidrBlock=$ipv6",
	"ReplaceNetworkAclEntry NetworkAclId=$acl RuleNumber=1 Egress=true Protocol=1 RuleAction=deny CidrBlock=0.0.0.0/0 Icmp.Type=8 Icmp.Code=0",
	"RestoreManagedPrefixListVersion PrefixListId=$pl CurrentVersion=1 PreviousVersion=1",
	"AssociateNatGatewayAddress NatGatewayId=$nat AllocationId.1=$eip\nDisassociateNatGatewayAddress NatGatewayId=$nat AssociationId.1=$eipassoc",
	"AssignPrivateNatGatewayAddress NatGatewayId=$nat PrivateIpAddress.1=10.0.0.9\nUnassignPrivateNatGatewayAddress NatGatewayId=$nat PrivateIpAddress.1=10.0.0.9",
	"AssignPrivateIpAddresses NetworkInterfaceId=$eni PrivateIpAddress.1=10.0.0.9\nUnassignPrivateIpAddresses NetworkInterfaceId=$eni PrivateIpAddress.1=10.0.0.9",
	"AssignIpv6Addresses NetworkInterfaceId=$eni Ipv6AddressCount=2\nUnassignIpv6Addresses NetworkInterfaceId=$eni Ipv6Addresses.1=::1",
	"ModifyNetworkInterfaceAttribute NetworkInterfaceId=$eni SecurityGroupId.1=$sg",
	"AcceptVpcPeeringConnection VpcPeeringConnectionId=$pcx\n" +
		"ModifyVpcPeeringConnectionOptions VpcPeeringConnectionId=$pcx AccepterPeeringConnectionOptions.AllowDnsResolutionFromRemoteVpc=true",
	"RejectVpcPeeringConnection VpcPeeringConnectionId=$pcx DryRun=true",
	"DescribeAddressesAttribute\nDescribeVpcEndpointServices MaxResults=1",
	"DescribeRegions RegionName.1=us-east-1\nDescribeAvailabilityZones ZoneId.1=use1-az1\nDescribeAccountAttributes",
	"AuthorizeSecurityGroupIngress GroupName=default SourceSecurityGroupName=default\nRevokeSecurityGroupIngress GroupId=$sg IpProtocol=-1 CidrIp=10.0.0.0/8",
	"AuthorizeSecurityGroupEgress GroupId=$sg" + tcp(1, 22, anywhere) + " TagSpecification.1.ResourceType=security-group-rule TagSpecification.1.Tag.1.Key=k\n" +
		"UpdateSecurityGroupRuleDescriptionsEgress GroupId=$sg" + tcp(1, 22, anywhere) + "\nRevokeSecurityGroupEgress GroupId=$sg" + tcp(1, 22, anywhere),
	"UpdateSecurityGroupRuleDescriptionsIngress GroupId=$sg SecurityGroupRuleDescription.1.SecurityGroupRuleId=$sgr",
	"sts:AssumeRole RoleArn=arn:aws:iam::222222222222:role/r RoleSessionName=session\nsts:GetCallerIdentity",
	"redshift:CreateClusterSubnetGroup ClusterSubnetGroupName=g Description=d SubnetIds.SubnetIdentifier.1=$subnet Tags.Tag.1.Key=k\n" +
		"redshift:DescribeClusterSubnetGroups\nredshift:DeleteClusterSubnetGroup ClusterSubnetGroupName=g",
}

// FuzzRequest sends a few calls, one a line, to an account that has an object of every type. Instrumenting the SDK
// takes minutes and guides nothing, so build it apart:
//
//	go test -c -o /tmp/fuzz -gcflags=github.com/ec2spec/ec2spec/fakeec2/...=-d=libfuzzer ./fakeec2
//	/tmp/fuzz -test.run '^$' -test.fuzz FuzzRequest -test.fuzzcachedir /tmp/fuzz-cache
func FuzzRequest(f *testing.F) {
	base, ids := populated(f, 1, false)
	ids.run(newCaller(f, base), `
		ipv6=ipv6CidrBlock AssociateVpcCidrBlock VpcId=$vpc AmazonProvidedIpv6CidrBlock=true
		subnetBlock=associationId AssociateSubnetCidrBlock SubnetId=$subnet Ipv6CidrBlock=$ipv6`)
	state := dump(base)
	g := callGenerator{rand.New(rand.NewPCG(1, 0)), map[string][]string{}}
	g.learn(state)
	seeds := slices.Concat(randomCalls, otherCalls)
	for _, lookUp := range lookUps {
		seeds = append(seeds, spell(lookUp, ""))
	}
	var words []string
	for _, seed := range seeds {
		calls := ids.expand(g.expand(seed))
		words = append(words, strings.Fields(calls)...)
		f.Add(strings.ReplaceAll(calls, " ", "&"))
	}
	for _, resource := range ec2api.Service.Resources {
		for _, action := range resource.Actions {
			if !slices.Contains(words, action.Name) {
				f.Errorf("no seed calls %s", action.Name)
			}
		}
	}
	f.Fuzz(func(t *testing.T, calls string) {
		e, before := base.Clone(), state
		for _, call := range strings.SplitN(calls, "\n", 4) {
			c := newCaller(t, e)
			if service, rest, _ := strings.Cut(call, ":"); service == "sts" || service == "redshift" {
				c.service, call = service, rest
			}
			got, after := serve(e, c.request("Action="+call)), dump(e)
			if got.status >= 500 || got.code() == "FakeEC2.InternalError" || xml.Unmarshal([]byte(got.body), new(struct{})) != nil {
				t.Errorf("answered %d %s", got.status, got.body)
			}
			if got.status != http.StatusOK {
				equal(t, "state after a refusal", after, before)
			}
			before = after
		}
	})
}
