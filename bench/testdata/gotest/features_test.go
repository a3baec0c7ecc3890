package gotest

import (
	"flag"
	"testing"

	"github.com/ec2spec/ec2spec"
	"github.com/ec2spec/ec2spec/internal/toolchain"
)

func TestFeatures(t *testing.T) {
	ec2spec.Run(t, flag.Arg(0), ec2spec.WithTerraform(toolchain.DefaultTerraform), ec2spec.WithTags(flag.Arg(1)))
}
