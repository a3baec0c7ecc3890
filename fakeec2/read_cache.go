package fakeec2

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/ec2spec/ec2spec/fakeec2/internal/service"
	"github.com/ec2spec/ec2spec/fakeec2/internal/store"
)

const maxCachedBytes = 1 << 20

// readCache holds the results of repeated reads since the last change of an
// object or a quota. Clients refresh and poll with identical requests.
type readCache struct {
	results map[readKey][]byte
	size    int
	// recent holds hashes of requests, so that one that comes only once is not copied.
	recent [128][4]uint16
}

type readKey struct {
	target *endpoint
	scope  store.Scope
	params string
	inURL  bool // which decides between repeated parameters
}

func (c *readCache) forget() { c.results, c.size = nil, 0 }

var readSeed = maphash.MakeSeed()

// isRepeat notes a request, and reports whether it has probably come lately.
func (c *readCache) isRepeat(params string) bool {
	hash := maphash.String(readSeed, params)
	bucket, mark := &c.recent[hash%uint64(len(c.recent))], uint16(hash>>48)
	if slices.Contains(bucket[:], mark) {
		return true
	}
	copy(bucket[1:], bucket[:])
	bucket[0] = mark
	return false
}

func (c *readCache) put(key readKey, result []byte) {
	size := len(key.params) + len(result)
	if size > maxCachedBytes || !c.isRepeat(key.params) {
		return
	}
	if c.results == nil || c.size+size > maxCachedBytes {
		c.results, c.size = map[readKey][]byte{}, 0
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
	if err == nil && call.Assumed == nil && !call.ReadClock {
		e.reads.put(key, out.Bytes())
	}
	return err
}
