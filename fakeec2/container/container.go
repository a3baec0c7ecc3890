// Package container is a testcontainers module for the EC2 emulator. It runs
// the image that `make image` builds, in which each access key has an account
// of its own.
//
// A Go test that needs no container can use fakeec2.Start instead.
package container

import (
	"context"
	"fmt"
	"slices"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

// Port is where the emulator listens inside the container.
const Port = "4566/tcp"

// Container is a running emulator.
type Container struct {
	testcontainers.Container
}

// Run starts the image and waits until it answers. A container that failed to
// start is returned with the error, so that it can be cleaned up.
func Run(ctx context.Context, img string, opts ...testcontainers.ContainerCustomizer) (*Container, error) {
	defaults := []testcontainers.ContainerCustomizer{
		testcontainers.WithExposedPorts(Port),
		testcontainers.WithWaitStrategy(wait.ForHTTP("/_ec2spec/health").WithPort(Port)),
	}
	started, err := testcontainers.Run(ctx, img, slices.Concat(defaults, opts)...)
	var c *Container
	if started != nil {
		c = &Container{Container: started}
	}
	if err != nil {
		return c, fmt.Errorf("run fakeec2: %w", err)
	}
	return c, nil
}

// URL returns the endpoint for an AWS client, such as http://localhost:32768.
func (c *Container) URL(ctx context.Context) (string, error) {
	return c.PortEndpoint(ctx, Port, "http")
}
