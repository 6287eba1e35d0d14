package runner

import (
	"runtime"
	"sync"
	"unsafe"
)

const (
	// leastMapped is the size from which memory lies outside Go's heap.
	// Within it, it would let the program's garbage grow by as much again.
	leastMapped = 1 << 20

	// leastMappedGoal is how much can be mapped before that ever starts the collector.
	leastMappedGoal = 64 << 20

	cacheLine = 64
)

// A memory starts a cache line, and stays valid for as long as it is reachable.
type memory struct {
	data    []byte
	mapped  bool
	cleanup runtime.Cleanup
}

// allocate returns n bytes and some more, so that a pointer to their end is valid.
func allocate(n int) *memory {
	if n < leastMapped || !canMap {
		data := make([]byte, n+2*cacheLine)
		return &memory{data: data[-uintptr(unsafe.Pointer(&data[0]))%cacheLine:]}
	}
	if mappedMemory.grow(n + cacheLine) {
		runtime.GC()
	}
	m := &memory{data: mapPages(n + cacheLine), mapped: true}
	m.cleanup = runtime.AddCleanup(m, unmap, m.data)
	return m
}

// free gives m back now, where it would otherwise wait for the collector.
func (m *memory) free() {
	if m.mapped {
		m.cleanup.Stop()
		runtime.KeepAlive(m)
		unmap(m.data)
	}
}

func unmap(data []byte) {
	unmapPages(data)
	mappedMemory.shrink(len(data))
}

// A mappedCount paces the collector, which does not see mapped memory and would let abandoned
// instances pile up. Like the collector's own, its goal is twice what was last found in use.
type mappedCount struct {
	sync.Mutex
	bytes, goal int64
}

var mappedMemory mappedCount

// grow counts n more bytes, and reports whether the collector should run first.
func (c *mappedCount) grow(n int) (collect bool) {
	c.Lock()
	defer c.Unlock()
	collect = c.bytes > max(c.goal, leastMappedGoal)
	c.bytes += int64(n)
	if collect {
		c.goal = 2 * c.bytes
	}
	return collect
}

func (c *mappedCount) shrink(n int) {
	c.Lock()
	defer c.Unlock()
	c.bytes -= int64(n)
	c.goal = min(c.goal, 2*c.bytes)
}
