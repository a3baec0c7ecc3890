package importer

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/ec2spec/ec2spec"
	"github.com/ec2spec/ec2spec/fakeec2"
)

func TestEC2MasksTheBlock(t *testing.T) {
	client := ec2.NewFromConfig(fakeec2.Start(t).Config())
	out, err := client.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: aws.String("10.0.0.7/16")})
	if err != nil {
		t.Fatal(err)
	}
	if got := *out.Vpc.CidrBlock; got != "10.0.0.0/16" {
		t.Errorf("the block is %s", got)
	}
}

func TestFeatures(t *testing.T) {
	ec2spec.Run(t, "features", ec2spec.WithTerraform("1.15.5"))
}
