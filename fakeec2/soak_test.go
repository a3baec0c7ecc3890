package fakeec2_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/sync/errgroup"

	"github.com/ec2spec/ec2spec/fakeec2"
)

var soak = flag.Duration("soak", time.Second, "how long TestConcurrentClients runs; from a minute on it also checks that memory levels off")

// churn takes one group through its life. With retries off, any 500 is an error here.
func churn(ctx context.Context, client *ec2.Client, name string) error {
	group, err := client.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{GroupName: &name, Description: &name})
	if err != nil {
		return err
	}
	_, authorizeErr := client.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: group.GroupId, IpProtocol: new("TCP"), FromPort: new(int32(1)), ToPort: new(int32(2)), CidrIp: new("10.1.2.3/8"),
	})
	out, describeErr := client.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{*group.GroupId}})
	if describeErr == nil && len(out.SecurityGroups[0].IpPermissions) != 1 {
		describeErr = fmt.Errorf("%s does not hold its one rule", name)
	}
	_, listErr := client.DescribeSecurityGroupRules(ctx, nil)
	_, deleteErr := client.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: group.GroupId})
	return errors.Join(authorizeErr, describeErr, listErr, deleteErr)
}

func TestConcurrentClients(t *testing.T) {
	const clients, accounts, samples = 64, 2, 10
	server := httptest.NewServer(fakeec2.NewServer())
	defer server.Close()
	var rounds atomic.Int64
	var group errgroup.Group
	deadline := time.Now().Add(*soak)
	for i := range clients {
		client := ec2.New(ec2.Options{
			Region: fakeec2.DefaultRegion, BaseEndpoint: &server.URL, Retryer: aws.NopRetryer{}, HTTPClient: &http.Client{Transport: &http.Transport{}},
			Credentials: credentials.NewStaticCredentialsProvider(fmt.Sprint("key", i%accounts), "dummy", ""),
		})
		group.Go(func() (err error) {
			for more := true; more; more = err == nil && time.Now().Before(deadline) {
				err = churn(t.Context(), client, fmt.Sprint("group", rounds.Add(1)))
			}
			return err
		})
	}
	var megabytes []float64
	for range samples {
		time.Sleep(*soak / samples)
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		megabytes = append(megabytes, float64(stats.HeapAlloc)/1e6)
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d rounds of five calls; live heap in MB: %.1f", rounds.Load(), megabytes)
	// The last sample comes after the clients have stopped.
	if *soak >= time.Minute && megabytes[samples-2] > 1.25*megabytes[samples/2] {
		t.Error("memory is still growing in the second half")
	}
}
