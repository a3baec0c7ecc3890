package fakeec2

import (
	"bytes"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

const maxCachedBytes = 1 << 20

// readCache holds the results of reads since the last change. Clients refresh
// and poll with identical requests, whose answers depend on nothing but state.
type readCache struct {
	results map[readKey][]byte
	size    int
}

type readKey struct {
	target *endpoint
	scope  store.Scope
	params string
	inURL  bool // which decides between repeated parameters
}

func (c *readCache) put(key readKey, result []byte) {
	size := len(key.params) + len(result)
	if size > maxCachedBytes {
		return
	}
	if c.results == nil || c.size+size > maxCachedBytes {
		*c = readCache{results: map[readKey][]byte{}}
	}
	key.params, key.scope.Region = strings.Clone(key.params), strings.Clone(key.scope.Region) // parts of longer strings
	c.results[key] = bytes.Clone(result)
	c.size += size
}

// runCached is run, except that it answers a repeated read from the cache.
func (e *Emulator) runCached(call *service.Call, req *request, target *endpoint, out *bytes.Buffer) error {
	// STS answers depend on the caller, and a fault may be counting reads.
	if req.err != nil || target == nil || !target.Reads() || target.service.Open == nil || len(e.faults) > 0 {
		return e.run(call, req, target, out)
	}
	key := readKey{target, call.Scope, req.Encoded, req.inURL}
	if result, ok := e.reads.results[key]; ok {
		out.Write(result)
		return nil
	}
	err := e.run(call, req, target, out)
	if err == nil && call.Assumed == nil {
		e.reads.put(key, out.Bytes())
	}
	return err
}
