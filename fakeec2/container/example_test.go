package container_test

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/testcontainers/testcontainers-go"

	"github.com/ec2spec/ec2spec/fakeec2/container"
)

func ExampleRun() {
	ctx := context.Background()
	ec2, err := container.Run(ctx, "ec2spec:dev")
	defer func() {
		if err := testcontainers.TerminateContainer(ec2); err != nil {
			fmt.Println(err)
		}
	}()
	if err != nil {
		fmt.Println(err)
		return
	}
	url, err := ec2.URL(ctx) // an SDK's BaseEndpoint, or AWS_ENDPOINT_URL
	if err != nil {
		fmt.Println(err)
		return
	}

	response, err := http.Get(url + "/_ec2spec/health")
	if err != nil {
		fmt.Println(err)
		return
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	fmt.Printf("%s", body)
	// Output: {"service":"ec2spec"}
}
