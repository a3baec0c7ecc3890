package fakeec2

import "net/http/httptest"

// TB is the part of [testing.TB] that [Start] needs.
type TB interface {
	Cleanup(func())
}

// Instance is an emulator that also listens on a loopback port.
type Instance struct {
	*Emulator
	// URL is the endpoint for clients in other processes, such as http://127.0.0.1:40123.
	URL string
}

// Start serves a new emulator until the test ends.
func Start(t TB, opts ...Option) *Instance {
	e := New(opts...)
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	return &Instance{e, server.URL}
}
