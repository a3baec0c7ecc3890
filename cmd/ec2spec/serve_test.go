package main

import (
	"bufio"
	"context"
	"io"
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
