package lab

import (
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

const (
	// The provider sleeps between polls, so a core can serve several labs.
	labsPerCore = 6
	// A provider process and the CLI, with room to spare.
	memoryPerLab = 256 << 20
	// An ordinary provider builds its whole schema, and keeps a core busy doing so.
	memoryPerPlainLab = 1 << 30
)

// Parallelism says how many of the bench's labs should work at once.
func (b *Bench) Parallelism(requested int) int {
	if b.SharesOneAccount() {
		return 1
	}
	return b.settings.Parallelism(requested)
}

// Parallelism says how many labs should work at once: as many as requested, or
// with 0 as many as suit the cores and half of the memory.
func (s Settings) Parallelism(requested int) int {
	if requested > 0 {
		return requested
	}
	available := memory.TotalMemory()
	if limit, err := memlimit.FromCgroup(); err == nil && limit > 0 {
		available = min(available, limit)
	}
	byCores, byMemory := labsPerCore*runtime.GOMAXPROCS(0), available/2/memoryPerLab
	if s.Plain {
		byCores, byMemory = runtime.GOMAXPROCS(0)+1, available/2/memoryPerPlainLab
	}
	return max(1, min(byCores, int(byMemory)))
}
