package verdict

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/internal/live"
)

// This file is the catalogue of behaviours that explain a difference.

const providerIssues = "https://github.com/hashicorp/terraform-provider-aws/issues/"

// RewriteCauses says how EC2 rewrites a row as written. Spellings of a protocol
// are left out: the provider folds those as EC2 does, and no meaning is lost.
func RewriteCauses(list *live.List, written live.Row) []Cause {
	return append(sourceCauses(list, written), portCauses(written)...)
}

// sourceCauses are the rewrites that the provider trips over. It ignores discarded ports.
func sourceCauses(list *live.List, written live.Row) (causes []Cause) {
	stored := list.Canonical(written)
	prefix, err := netip.ParsePrefix(written.Source)
	instead := fmt.Sprintf("write %q", stored.Source)
	switch {
	case stored.Source == written.Source:
	case err != nil:
		causes = append(causes, Cause{
			Why: "EC2 reports a group's account and id apart, and the provider joins them only for another account's group.",
			Fix: "write the group's id alone, without the account", Evidence: providerIssues + "30664",
		})
	case prefix != prefix.Masked():
		causes = append(causes, Cause{
			Why: "EC2 clears the host bits of a CIDR, and the provider compares the text.",
			Fix: instead, Evidence: "https://github.com/hashicorp/terraform/issues/9237",
		})
	default:
		causes = append(causes, Cause{
			Why: "EC2 rewrites an IPv6 range in lower case and in its shortest form, and the provider compares the text.",
			Fix: instead, Evidence: providerIssues + "15982",
		})
	}
	return causes
}

func portCauses(written live.Row) (causes []Cause) {
	namesPort := func(port string) bool { return port != "" && port != "0" && port != "-1" }
	everyPort := written.From == "0" && written.To == "65535"
	if !live.HasPorts(written.Protocol) && (namesPort(written.From) || namesPort(written.To)) && !everyPort {
		causes = append(causes, Cause{
			Why: fmt.Sprintf("Protocol %s has no ports, so EC2 discards them and the rule matches every port.", written.Protocol),
			Fix: `write protocol "tcp" or "udp" to keep the ports`, Evidence: providerIssues + "27254",
		})
	}
	return causes
}

func repeatedSource(source string) Cause {
	return Cause{
		Why: "EC2 holds each source once for a protocol and port range, however often it is written.",
		Fix: fmt.Sprintf("write %q once, or wrap the list in distinct()", source), Evidence: providerIssues + "29492",
	}
}

func mixedOwnership(list *live.List, inline, standalone string) Cause {
	return Cause{
		Why: fmt.Sprintf("EC2 keeps one list and no record of who added what. The %s blocks of %s stand for all of it, "+
			"so they remove what %s adds, and it is added again.", list.Attribute, inline, standalone),
		Fix: "write all of them as blocks, or all as separate resources", Evidence: providerIssues + "32379",
	}
}

func forgottenRule(address string) Cause {
	return Cause{
		Why: fmt.Sprintf("%s held this rule. When its protocol changes, the provider revokes the rule under the new protocol, "+
			"which matches nothing, and then forgets it.", address),
		Fix: "give the resource a new name when its protocol changes, or use aws_vpc_security_group_ingress_rule", Evidence: providerIssues + "8769",
	}
}

func droppedDefault(address string) Cause {
	return Cause{
		Why: fmt.Sprintf("Destroying %s only removes it from the state; EC2 keeps what it last wrote.", address),
		Fix: "keep the resource, or apply the rules that should stay before dropping it",
	}
}

var keptSubnetBlock = Cause{
	Why: `The provider reads a subnet with no ipv6_cidr_block as "keep what is there", not as "there is none".`,
	Fix: "replace the subnet, or call DisassociateSubnetCidrBlock yourself", Evidence: providerIssues + "10815",
}

var natAsGateway = Cause{
	Why: "EC2 accepts a NAT gateway as GatewayId and reports it as NatGatewayId.",
	Fix: "write nat_gateway_id in place of gateway_id", Evidence: providerIssues + "19373",
}

var icmpPortsInACL = Cause{
	Why: "An ICMP entry has a type and a code but no ports, so they read back as 0.",
	Fix: "write from_port = 0 and to_port = 0", Evidence: providerIssues + "58",
}

var icmpv6BesideIPv4 = Cause{
	Why: "EC2 ignores the type and code of an ICMPv6 entry that has an IPv4 range.",
	Fix: `write protocol "icmp" for an IPv4 range, or give ipv6_cidr_block`, Evidence: "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateNetworkAclEntry.html",
}

var portsWithoutProtocol = Cause{
	Why: "EC2 discards the ports of a protocol that has none when a rule is created, reports them as -1, and refuses them when it is changed.",
	Fix: "leave from_port and to_port out", Evidence: providerIssues + "30035",
}

var noSource = Cause{
	Why: "EC2 answers a rule that has no source with success, and stores nothing.",
	Fix: "leave the rule out when it has no source", Evidence: providerIssues + "27196",
}

// errorCauses explain the refusals that a sound-looking configuration runs into.
var errorCauses = []struct {
	text  string
	cause Cause
}{
	{`ALLOW" already exists`, Cause{
		Why: "A rule is its direction, protocol, ports and source, after rewriting. EC2 refuses one that the group already holds, whoever added it.",
		Fix: "write each rule in one place; in place of create_before_destroy, give each range its own resource", Evidence: providerIssues + "25173",
	}},
	{"InvalidGroup.Duplicate", Cause{
		Why:      "A VPC holds one group of each name, and this one is made while another still has the name.",
		Fix:      "if the resource has been renamed, add a moved block; with create_before_destroy, write name_prefix in place of name",
		Evidence: "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateSecurityGroup.html",
	}},
	{"must not appear multiple times", Cause{
		Why: "EC2 refuses a request that names one rule twice.",
		Fix: "write each source once, or wrap the list in distinct()", Evidence: providerIssues + "29492",
	}},
	{"you cannot specify from-port", Cause{
		Why: "EC2 tolerates ports on a protocol without ports when a rule is added, and refuses them when its description changes.",
		Fix: "use aws_vpc_security_group_ingress_rule without ports, or replace the rule", Evidence: providerIssues + "14756",
	}},
	{"You may not specify all protocols and specific ports", portsWithoutProtocol},
	{"RulesPerSecurityGroupLimitExceeded", Cause{
		Why:      "Each source of a block counts as one rule, and a prefix list as many as its max_entries, however few it holds.",
		Fix:      "lower max_entries, spread the rules over several groups, or raise the quota",
		Evidence: "https://docs.aws.amazon.com/vpc/latest/userguide/managed-prefix-lists.html",
	}},
	{"two resources that belong to different networks", Cause{
		Why:      "A rule can name a group of another VPC only once the two VPCs are peered.",
		Fix:      "accept the peering, and add it to the rule's depends_on",
		Evidence: "https://docs.aws.amazon.com/vpc/latest/peering/vpc-peering-security-groups.html",
	}},
	{"PrefixListVersionMismatch", Cause{
		Why: "Each change to a prefix list raises its version, and EC2 refuses a call that quotes an earlier one.",
		Fix: "apply again, since entries may be missing until then, and use provider 6.8.0 or later", Evidence: providerIssues + "43528",
	}},
	{"has an IPv6 CIDR block associated with it", Cause{
		Why: "DNS64, AAAA records and automatic IPv6 addresses need an IPv6 block on the subnet itself, not only on its VPC.",
		Fix: "give the subnet an ipv6_cidr_block, or turn the setting off", Evidence: "https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/930",
	}},
	{"has a dependent object", Cause{
		Why: "EC2 does not delete a group while an interface uses it or another group's rule names it.",
		Fix: "remove what refers to it first, or, for a rule, apply revoke_rules_on_delete = true beforehand (provider 4.29.0 or later)", Evidence: "https://github.com/hashicorp/terraform/issues/2996",
	}},
}

func causesOfError(output string) (causes []Cause) {
	output = OneLine(output)
	for _, known := range errorCauses {
		if strings.Contains(output, known.text) {
			causes = append(causes, known.cause)
		}
	}
	return causes
}

// OneLine undoes the wrapping of Terraform's messages, so text can be found in them.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func addCauses(causes []Cause, more ...Cause) []Cause {
	for _, cause := range more {
		if !slices.Contains(causes, cause) {
			causes = append(causes, cause)
		}
	}
	return causes
}
