package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ec2spec/ec2spec/fakeec2"
	"github.com/ec2spec/ec2spec/internal/report"
)

// shutdownGrace is how long calls in flight may take once a signal has come.
const shutdownGrace = 2 * time.Second

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the emulator over HTTP, with an account for each access key",
		Long: `Serve the emulator over HTTP. The first line on standard output is its URL; give that to
any AWS client as AWS_ENDPOINT_URL, with dummy keys. Each access key has an account of its own.
Signatures are not checked, so anyone who can reach the port can use every account.`,
		Args: cobra.NoArgs,
	}
	address := cmd.Flags().String("listen", "127.0.0.1:0", "listen on this `ADDRESS`; with no host it is loopback, and port 0 picks a free one")
	seed := cmd.Flags().Uint64("seed", 0, "the `SEED` of ids and of the order of unordered lists")
	logCalls := cmd.Flags().Bool("log", false, "write each call to standard error")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if strings.HasPrefix(*address, ":") {
			*address = "127.0.0.1" + *address
		}
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return err
		}
		emulator := fakeec2.NewServer(fakeec2.WithSeed(*seed))
		if *logCalls {
			logger := log.New(cmd.ErrOrStderr(), "", log.Ltime|log.Lmicroseconds)
			emulator.Log = func(accessKey string, call fakeec2.Call) {
				logger.Print(report.Printable(accessKey + " " + call.Region + " " + call.String()))
			}
		}
		fmt.Fprintf(cmd.OutOrStdout(), "http://%s\n", reachable(listener.Addr().(*net.TCPAddr)))
		return serveUntilDone(cmd.Context(), listener, emulator)
	}
	return cmd
}

// reachable turns "every address" into one that a client can dial.
func reachable(address *net.TCPAddr) *net.TCPAddr {
	if address.IP.IsUnspecified() {
		return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}
	}
	return address
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
