package fakeec2_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/ec2spec/ec2spec/fakeec2"
)

// outcomes makes a call n times and marks each failure with an x.
func outcomes(c caller, n int, request string) string {
	marks := ""
	for range n {
		marks += map[bool]string{true: ".", false: "x"}[c.try("%s", request).status == http.StatusOK]
	}
	return marks
}

func TestFaultTiming(t *testing.T) {
	for want, fault := range map[string]fakeec2.Fault{
		"x.....": {Code: "Boom"},
		"..x...": {Code: "Boom", Action: "DescribeVpcs", Nth: 3},
		".xxx..": {Code: "Boom", Nth: 2, Times: 3},
		"......": {Code: "Boom", Action: "CreateVpc"},
		"xxxxxx": {Code: "Boom", Rate: 1},
	} {
		e := fakeec2.New()
		check(t, e.Inject(fault))
		equal(t, fmt.Sprintf("outcomes of %+v", fault), outcomes(newCaller(t, e), 6, "DescribeVpcs"), want)
	}
}

func TestFaultRateIsSeeded(t *testing.T) {
	run := func(seed uint64) string {
		e := fakeec2.New(fakeec2.WithSeed(seed))
		check(t, e.Inject(fakeec2.Fault{Code: "Boom", Rate: 0.25}))
		return outcomes(newCaller(t, e), 400, "DescribeVpcs")
	}
	equal(t, "a second run", run(1), run(1))
	if failed := strings.Count(run(1), "x"); failed < 70 || failed > 130 || run(1) == run(2) {
		t.Errorf("%d of 400 calls failed, want about 100, and other ones for another seed", failed)
	}
}

func TestThrottledCallChangesNothing(t *testing.T) {
	e := fakeec2.New()
	c := newCaller(t, e)
	check(t, e.Inject(fakeec2.Fault{Code: "RequestLimitExceeded"}))
	got := c.fails("RequestLimitExceeded", "CreateVpc CidrBlock=10.0.0.0/16")
	equal(t, "answer", fmt.Sprint(got.status, " ", got.first("Message")), "503 Request limit exceeded.")
	equal(t, "Injected", lastCall(e).Injected, true)
	equal(t, "VPCs", len(c.do("DescribeVpcs").all("vpcId")), 1)
}

func TestHideReads(t *testing.T) {
	e := fakeec2.New()
	c := newCaller(t, e)
	vpc := c.newVpc("10.0.0.0/16")
	check(t, e.Inject(fakeec2.Fault{HideReads: 2}))

	for _, name := range []string{"web", "db"} {
		read := "DescribeSecurityGroups GroupId.1=" + c.newGroup(vpc, name)
		observer := c
		observer.observer = fakeec2.DefaultAccount
		observer.do("%s", read)
		c.fails("InvalidGroup.NotFound", "%s", read)
		equal(t, "Injected", lastCall(e).Injected, true)
		equal(t, "later reads", outcomes(c, 3, read), "x..")
		equal(t, "the egress that came with the group", c.do("%s", read).all("cidrIp"), []string{"0.0.0.0/0"})
		equal(t, "Injected", lastCall(e).Injected, false)
	}

	id := c.newGroup(vpc, "app")
	c.do("AuthorizeSecurityGroupIngress GroupId=%s %s %s", id, tcp(1, 22, anywhere), tcp(2, 80, anywhere))
	for _, want := range []int{1, 1, 3} {
		rules := c.do("DescribeSecurityGroupRules Filter.1.Name=group-id Filter.1.Value.1=%s", id)
		equal(t, "rules", len(rules.all("securityGroupRuleId")), want)
	}
}

func TestInjectRefusesMistakes(t *testing.T) {
	for want, fault := range map[string]fakeec2.Fault{
		"did you mean CreateVpc?":     {Code: "Boom", Action: "createVPC"},
		"needs either an error code":  {},
		"cannot be negative":          {Code: "Boom", Nth: -1},
		"between 0 and 1":             {Code: "Boom", Rate: math.NaN()},
		"either a rate, or nth":       {Code: "Boom", Rate: 0.5, Nth: 2},
		"message needs an error code": {HideReads: 1, Message: "m"},
	} {
		contains(t, fmt.Sprint(fakeec2.New().Inject(fault)), want)
	}
}
