package ec2api

import (
	"encoding/binary"
	"net/netip"
)

// family is an IP version, spelt as prefix lists spell it.
type family string

const (
	ipv4 family = "IPv4"
	ipv6 family = "IPv6"
)

func familyOf(p netip.Prefix) family {
	if p.Addr().Is4() {
		return ipv4
	}
	return ipv6
}

// parseCIDR returns the form in which EC2 stores a CIDR of a family.
//
// Recorded: An IPv4 CIDR with host bits is accepted and masked, in rules, routes, ACL entries, VPCs and subnets.
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/networking.json
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
//
// Recorded: IPv6 text is rewritten in lower case.
// https://github.com/hashicorp/terraform-provider-aws/pull/25588
//
// Documented: An IPv6 CIDR with host bits is masked too.
// https://github.com/boto/botocore/blob/1.43.11/botocore/data/ec2/2016-11-15/service-2.json
//
// Assumed: Zeros in IPv6 text are compressed as RFC 5952 says.
// https://github.com/hashicorp/terraform-provider-aws/issues/15982
func parseCIDR(text string, f family) (netip.Prefix, bool) {
	p, err := netip.ParsePrefix(text)
	return p.Masked(), err == nil && familyOf(p) == f
}

// Recorded: A destination that is not a CIDR is InvalidParameterValue, "This is not a valid CIDR block."
// https://github.com/radkawar/stackd/blob/9dc356f5e5cc49d2d334178a09c1398dd1c62617/testdata/aws/ec2/internet_gateways.json
func cidrParameter(name, text string, f family) (netip.Prefix, error) {
	p, ok := parseCIDR(text, f)
	if !ok {
		return p, invalidParameter(name, text, "This is not a valid CIDR block.")
	}
	return p, nil
}

// covers reports whether inner is outer or a part of it.
func covers(outer, inner netip.Prefix) bool {
	return outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}

// cidrText leaves a CIDR out of a response unless it is of the field's family.
func cidrText(p netip.Prefix, f family) *string {
	if !p.IsValid() || familyOf(p) != f {
		return nil
	}
	return new(p.String())
}

// nthAddress returns an address of a masked prefix that is large enough to have it.
func nthAddress(p netip.Prefix, n uint32) netip.Addr {
	raw := p.Addr().AsSlice()
	low := raw[len(raw)-4:]
	binary.BigEndian.PutUint32(low, binary.BigEndian.Uint32(low)+n)
	addr, _ := netip.AddrFromSlice(raw)
	return addr
}

var everywhere = map[family]netip.Prefix{ipv4: netip.MustParsePrefix("0.0.0.0/0"), ipv6: netip.MustParsePrefix("::/0")}
