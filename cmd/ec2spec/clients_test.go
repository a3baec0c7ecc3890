//go:build clients

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestServeWorksWithPythonClients(t *testing.T) {
	t.Parallel()
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "AWS_ENDPOINT_URL=" + startServer(t),
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_DEFAULT_REGION=eu-west-1", "AWS_EC2_METADATA_DISABLED=true",
	}
	run := func(program string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env, cmd.Stderr = env, t.Output()
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v (`make test-clients` installs the AWS CLI and boto3)", cmd, err)
		}
		return strings.TrimSpace(string(output))
	}
	group := run("aws", "ec2", "create-security-group", "--group-name", "web", "--description", "web", "--query", "GroupId", "--output", "text")
	run("aws", "ec2", "authorize-security-group-ingress", "--group-id", group, "--protocol", "tcp", "--port", "443", "--cidr", "10.42.32.231/16")

	const script = `
import sys, boto3, botocore.exceptions
ec2 = boto3.client("ec2")
try:
    ec2.authorize_security_group_ingress(GroupId=sys.argv[1], IpProtocol="TCP", FromPort=443, ToPort=443, CidrIp="10.42.0.0/16")
except botocore.exceptions.ClientError as error:
    print(error.response["Error"]["Code"])
print(ec2.describe_security_groups(GroupIds=[sys.argv[1]])["SecurityGroups"][0]["IpPermissions"][0]["IpRanges"])
print(boto3.client("sts").get_caller_identity()["Account"])
`
	want := "InvalidPermission.Duplicate\n[{'CidrIp': '10.42.0.0/16'}]\n123456789012"
	if got := run("python3", "-c", script, group); got != want {
		t.Errorf("boto3 printed\n%s\nwant\n%s", got, want)
	}
}
