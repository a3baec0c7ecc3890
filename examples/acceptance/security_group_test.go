// Package acceptance_test is a terraform-plugin-testing acceptance test that
// needs no change to run against the emulator:
//
//	TF_ACC=1 ec2spec exec -- go test .
package acceptance_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
)

func group(port int) string {
	return fmt.Sprintf(`
resource "aws_security_group" "web" {
  ingress {
    protocol    = "TCP"
    from_port   = %[1]d
    to_port     = %[1]d
    cidr_blocks = ["10.0.0.0/8"]
  }
}`, port)
}

func TestAccSecurityGroup(t *testing.T) {
	const address = "aws_security_group.web"
	holds := func(port string) resource.TestCheckFunc {
		return resource.ComposeAggregateTestCheckFunc(
			resource.TestCheckResourceAttr(address, "ingress.#", "1"),
			resource.TestCheckTypeSetElemNestedAttrs(address, "ingress.*", map[string]string{"protocol": "tcp", "from_port": port}),
		)
	}
	resource.Test(t, resource.TestCase{
		PreCheck: func() {
			if !strings.HasPrefix(os.Getenv("AWS_ENDPOINT_URL"), "http://127.0.0.1:") {
				t.Fatal("run this under `ec2spec exec`")
			}
		},
		ExternalProviders: map[string]resource.ExternalProvider{"aws": {Source: "hashicorp/aws"}},
		Steps: []resource.TestStep{
			{Config: group(80), Check: holds("80")},
			{Config: group(443), Check: holds("443")},
			{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"revoke_rules_on_delete"}},
		},
	})
}
