package kernel

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// Algorithms and tiles are chosen by estimates of their cycles on a dual-issue,
// in-order core that multiplies and adds one vector register a cycle, and loads
// or stores one in two. Only the ranking counts, and that holds on other cores too.

const (
	stridedCycles = 8 // for each register of a strided load or store
	missCycles    = 8 // for each cache line that comes from memory, with some of the wait hidden

	// The parts of the caches, in elements, that one operand can count on.
	level1, level2 = 24 << 10 / 4, 384 << 10 / 4
)

var mulAddLatency = target.TunedFor(target.Go, 0).MulAddLatency

func coreOf(t vector.Target) *target.Core { return target.TunedFor(t.Dialect, t.VLEN) }

// accessCycles returns what a load or store of a group takes.
func accessCycles(lmul, stride int) float64 {
	if stride == 1 {
		return max(2*float64(lmul), 3)
	}
	return stridedCycles * float64(lmul)
}

// pointerCycles returns what stepping a pointer takes between operations on groups of that size. Longer ones hide it.
func pointerCycles(lmul int) float64 { return float64(max(mulAddLatency-1-lmul, 0)) }

// termCycles returns what it takes to add one term to each of rows accumulators, with one vector load.
func termCycles(rows, lmul, stride int) float64 {
	return max(float64(rows*lmul)+pointerCycles(lmul), accessCycles(lmul, stride)+1, float64(mulAddLatency))
}

// tileCycles returns what it takes to make and store rows accumulators of that many terms.
func tileCycles(rows, lmul, terms int) float64 {
	const loopCycles = 24
	return float64(terms)*termCycles(rows, lmul, 1) + float64(rows)*(accessCycles(lmul, 1)+pointerCycles(lmul)) + loopCycles
}

// streamCycles returns what it takes to read n elements that no cache holds.
func streamCycles(n int) float64 { return float64(n) / lineSize * missCycles }

// maxRows returns how many accumulators of that size a tile may have. Two groups
// are left for the other factor, so that one is loaded while the other is in use.
func (p *planner) maxRows(lmul int) int {
	const goSums, mostRows = 6, 20 // Go has 15 registers on amd64, and needs one for each product too
	if p.target.IsGo() {
		return min(goSums/lmul, 6)
	}
	groups := 32 / lmul
	return min(groups-2-p.squeeze*max(groups/8, 1), mostRows)
}

// rowsWithin limits rows, which lie stride apart, to what the scalar registers can point at.
func rowsWithin(rows, stride int) int {
	const pointers, reach = 10, 1000
	return min(rows, pointers*max(reach/max(stride, -stride, 1), 1))
}

// never is the cost of what cannot be done.
func never() float64 { return math.Inf(1) }

// shortGroupPenalty returns how much more than its size a multiply-add of a group costs, against one of four
// registers. Cores with long vectors work through them in several beats, and take long to start on each.
func (p *planner) shortGroupPenalty(lmul int) float64 {
	if !coreOf(p.target).Chains {
		return 1
	}
	return (float64(max(lmul, 2)) + 0.5) / float64(lmul) / (4.5 / 4)
}

// choosePanels cuts n columns into panels, each a vector of some LMUL, at the least
// cost: as many as fit of one size, and the rest in one or two smaller ones.
func (p *planner) choosePanels(n int, cycles func(lmul int) float64) (best axis, least float64) {
	var costs [9]float64
	for lmul := 1; lmul <= 8; lmul *= 2 {
		costs[lmul] = cycles(lmul) * p.shortGroupPenalty(lmul)
	}
	least = never()
	consider := func(a axis) {
		total := 0.0
		for _, r := range a {
			total += float64(r.count) * costs[p.lmul(r.size)]
		}
		if total *= 1 + 0.005*float64(len(a)); total < least { // each run is more code
			best, least = a, total
		}
	}
	for lmul := 8; lmul >= 1; lmul /= 2 {
		width := p.lanes(lmul)
		consider(cut(n, width))
		if rest := n % width; rest > p.lanes(1) {
			half := p.lanes(p.lmul(rest) / 2)
			consider(axis{}.then(n/width, width).then(1, half).then(1, rest-half))
		}
	}
	return best, least
}

// A method is one way to do a kernel.
type method struct {
	cycles float64
	build  func()
}

func cheapest(methods []method) method {
	best := method{cycles: never()}
	for _, m := range methods {
		if m.build != nil && m.cycles < best.cycles {
			best = m
		}
	}
	return best
}

// buildBest builds the method with the fewest cycles.
func (p *planner) buildBest(methods ...method) {
	if best := cheapest(methods); p.require(best.build != nil, "the epilogue leaves no %w for a tile", vector.ErrRegisters) {
		best.build()
	}
}

// describeTile adds rows by width to the plan's account of its tiles.
func (p *planner) describeTile(rows, width int) {
	text := fmt.Sprintf("%dx%d", rows, width)
	if p.Tile == "" {
		p.Tile = text
	} else if !slices.Contains(strings.Split(p.Tile, "+"), text) {
		p.Tile += "+" + text
	}
}
