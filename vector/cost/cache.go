package cost

import (
	"math/bits"

	"github.com/rvasm/rvasm/vector/internal/target"
)

// l2Ways is the associativity of the K1's second cache.
const l2Ways = 16

// A cache is set-associative, and evicts the line that was least recently used.
type cache struct {
	lines  []uint64 // set after set, the most recent first
	ways   int
	sets   uint64
	misses int64
}

func newCache(size, ways, lineBytes int) cache {
	return cache{lines: make([]uint64, size/lineBytes), ways: ways, sets: uint64(size / lineBytes / ways)}
}

// hits uses a line, and reports whether it was there.
func (c *cache) hits(line uint64) bool {
	set := c.lines[int(line%c.sets)*c.ways:][:c.ways]
	way := 0
	for way < len(set)-1 && set[way] != line {
		way++
	}
	found := set[way] == line
	copy(set[1:], set[:way])
	set[0] = line
	if !found {
		c.misses++
	}
	return found
}

// caches are a core's two levels. Loads and stores use them alike.
type caches struct {
	l1, l2    cache
	lineShift int
}

func newCaches(c target.Caches) caches {
	return caches{
		l1:        newCache(c.L1Bytes, c.L1Ways, c.LineBytes),
		l2:        newCache(c.L2Bytes, l2Ways, c.LineBytes),
		lineShift: bits.TrailingZeros(uint(c.LineBytes)),
	}
}

// touch uses the lines that hold size bytes from address on.
func (c *caches) touch(address, size uint64) {
	if size == 0 {
		return
	}
	for line := address >> c.lineShift; line <= (address+size-1)>>c.lineShift; line++ {
		if !c.l1.hits(line) {
			c.l2.hits(line)
		}
	}
}
