package vocabulary

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/ec2spec/ec2spec/internal/lab"
)

func TestFormerResourcesAreReadOnlyOnRequest(t *testing.T) {
	id := cty.StringVal("vpc-0000000a")
	gone := lab.Resource{Address: "aws_vpc.a", Values: cty.ObjectVal(map[string]cty.Value{"id": id})}
	if got, err := readState("aws_vpc.a.id", &lab.State{}, gone); err != nil || !got.RawEquals(id) {
		t.Errorf("with the former resource: got %#v, %v; want its id", got, err)
	}
	if _, err := readState("aws_vpc.a.id", &lab.State{}); err == nil || !strings.Contains(err.Error(), "aws_vpc.a is not in Terraform's state") {
		t.Errorf("without it: got %v, want it to be reported absent", err)
	}
}
