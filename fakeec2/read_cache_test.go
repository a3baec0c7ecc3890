package fakeec2_test

import (
	"testing"
	"time"

	"github.com/ec2spec/ec2spec/fakeec2"
)

func TestRepeatedReadsSeeEveryChange(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	e := fakeec2.New(fakeec2.WithClock(func() time.Time { return now }))
	c := newCaller(t, e)
	vpc := c.newVpc("10.0.0.0/16")
	group := c.newGroup(vpc, "web")
	c.do("CreateVpcPeeringConnection VpcId=%s PeerVpcId=%s", vpc, c.newVpc("10.1.0.0/16"))

	for _, tc := range []struct {
		read, field   string
		change        func()
		before, after string
	}{
		{"DescribeSecurityGroups GroupId.1=" + group, "value", func() { c.do("CreateTags ResourceId.1=%s Tag.1.Key=k Tag.1.Value=v", group) }, "", "v"},
		{"DescribeAccountAttributes AttributeName.1=vpc-max-elastic-ips", "attributeValue", func() { check(t, e.SetQuota("addresses-per-region", 9)) }, "5", "9"},
		{"DescribeVpcPeeringConnections", "code", func() { now = now.AddDate(0, 0, 7) }, "pending-acceptance", "expired"},
	} {
		for range 3 {
			equal(t, tc.read, c.do("%s", tc.read).first(tc.field), tc.before)
		}
		tc.change()
		equal(t, tc.read+" after a change", c.do("%s", tc.read).first(tc.field), tc.after)
	}
}
