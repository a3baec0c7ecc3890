package fakeec2_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/ec2spec/ec2spec/fakeec2"
)

// caller sends raw queries, which is shorter and much faster than the SDK.
type caller struct {
	t       testing.TB
	handler http.Handler
	// Where the calls go, and as whom.
	key, region, service, observer string
}

func newCaller(t testing.TB, h http.Handler) caller {
	return caller{t: t, handler: h, key: "key", region: fakeec2.DefaultRegion, service: "ec2"}
}

type answer struct {
	status int
	body   string
}

func (c caller) request(body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "http://localhost/", strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential="+c.key+"/20260101/"+c.region+"/"+c.service+"/aws4_request, Signature=0")
	if c.observer != "" {
		r.Header.Set(fakeec2.ObserverHeader, c.observer)
	}
	return r
}

func serve(h http.Handler, r *http.Request) answer {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return answer{w.Code, w.Body.String()}
}

// try sends "Action Name=value ...", formatted.
func (c caller) try(format string, args ...any) answer {
	return serve(c.handler, c.request("Action="+strings.Join(strings.Fields(fmt.Sprintf(format, args...)), "&")))
}

// do is try for a call that must succeed.
func (c caller) do(format string, args ...any) answer {
	c.t.Helper()
	a := c.try(format, args...)
	if a.status != http.StatusOK {
		c.t.Fatalf("%s failed: %s", fmt.Sprintf(format, args...), a.body)
	}
	return a
}

// fails is try for a call that must be refused with code.
func (c caller) fails(code, format string, args ...any) answer {
	c.t.Helper()
	a := c.try(format, args...)
	if a.code() != code {
		c.t.Errorf("%s answered %s\nwant the error %s", fmt.Sprintf(format, args...), a.body, code)
	}
	return a
}

func (c caller) newVpc(cidr string) string {
	c.t.Helper()
	return c.do("CreateVpc CidrBlock=%s", cidr).first("vpcId")
}

func (c caller) newGroup(vpcID, name string) string {
	c.t.Helper()
	return c.do("CreateSecurityGroup VpcId=%s GroupName=%s GroupDescription=test", vpcID, name).first("groupId")
}

func (c caller) newSubnet(vpcID, cidr, zoneLetter string) string {
	c.t.Helper()
	return c.do("CreateSubnet VpcId=%s CidrBlock=%s AvailabilityZone=%s%s", vpcID, cidr, c.region, zoneLetter).first("subnetId")
}

// tcp spells the nth permission of a request.
func tcp(n, port int, source string) string {
	return fmt.Sprintf(" IpPermissions.%[1]d.IpProtocol=tcp IpPermissions.%[1]d.FromPort=%[2]d IpPermissions.%[1]d.ToPort=%[2]d IpPermissions.%[1]d.%[3]s", n, port, source)
}

const anywhere = "IpRanges.1.CidrIp=0.0.0.0/0"

// all returns the text of every element with a name.
func (a answer) all(name string) []string {
	var texts []string
	for _, after := range strings.Split(a.body, "<"+name+">")[1:] {
		text, _, _ := strings.Cut(after, "</"+name+">")
		texts = append(texts, text)
	}
	return texts
}

func (a answer) first(name string) string { return append(a.all(name), "")[0] }
func (a answer) code() string             { return a.first("Code") }

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func dump(e *fakeec2.Emulator) string {
	var b strings.Builder
	_ = e.Dump(&b) // a Builder does not fail
	return b.String()
}

func lastCall(e *fakeec2.Emulator) fakeec2.Call {
	calls := e.Journal()
	return calls[len(calls)-1]
}
