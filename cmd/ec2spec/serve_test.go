package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startServer runs `ec2spec serve` until the test ends, and returns its URL.
func startServer(t *testing.T, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	stdout, writer := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer writer.Close()
		status <- execute(ctx, append([]string{"serve"}, args...), writer, t.Output())
	}()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != 0 {
			t.Errorf("serve ended with status %d", got)
		}
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("serve printed no URL: %v", err)
	}
	return strings.TrimSpace(line)
}

func TestServeIsLoopbackUnlessToldOtherwise(t *testing.T) {
	for _, args := range [][]string{nil, {"--listen", ":0"}} {
		if url := startServer(t, args...); !strings.HasPrefix(url, "http://127.0.0.1:") {
			t.Errorf("serve %v listens at %s", args, url)
		}
	}
}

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
			t.Fatalf("%s: %v (`make test` installs the AWS CLI and boto3)", cmd, err)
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
