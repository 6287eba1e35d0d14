package main

import (
	"math"
	"runtime/debug"
)

// heapRoom returns how large the heap can grow, and makes the collector work harder near that.
func heapRoom() int64 {
	const reserved = 1400 << 20 // by Go's runtime
	space := addressSpace()
	room := max(space-reserved, 64<<20)
	if space < math.MaxInt64 {
		debug.SetMemoryLimit(room / 4 * 3)
	}
	return room
}
