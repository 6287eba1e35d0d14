package tile

import (
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Methods and tiles are chosen by estimates of their cycles on the target's core. Only the ranking counts.

// Vectors are the target's registers as a kernel uses them: a group holds lanes of one
// type, and narrower types take a part of that. Its methods count cycles and elements.
type Vectors struct {
	*Planner
	Type   tensor.Type
	Budget Budget
}

// Vectors returns the registers for lanes of type t.
func (p *Planner) Vectors(t tensor.Type, budget Budget) Vectors { return Vectors{p, t, budget} }

// MaxLMUL is the most registers in a group.
const MaxLMUL = 8

// Lanes returns how many elements a group of lmul registers holds. In plain Go a variable stands for a register.
func (v Vectors) Lanes(lmul int) int {
	if v.IsGo() {
		return lmul
	}
	return lmul * v.Target.VLEN / v.Type.Bits()
}

// LMUL returns the size of the smallest group that holds n lanes.
func (v Vectors) LMUL(n int) int {
	lmul := 1
	for v.Lanes(lmul) < n {
		lmul *= 2
	}
	return lmul
}

// Line returns the elements of type t in a cache line.
func (p *Planner) Line(t tensor.Type) int { return p.Core.LineBytes / tensor.Size(t) }

// OddLines rounds n elements up to an odd number of cache lines. Rows that far apart use all sets of a cache.
func (p *Planner) OddLines(t tensor.Type, n int) int {
	return (tensor.CeilDiv(n, p.Line(t)) | 1) * p.Line(t)
}

// cacheShare is the part of a cache that one operand can count on.
const cacheShare = 0.75

// Level1 returns how many elements of type t one operand can keep in the first cache.
func (p *Planner) Level1(t tensor.Type) int {
	return int(cacheShare*float64(p.Core.L1Bytes)) / tensor.Size(t)
}

// Level2 is like [Planner.Level1] for the second cache.
func (p *Planner) Level2(t tensor.Type) int {
	return int(cacheShare*float64(p.Core.L2Bytes)) / tensor.Size(t)
}

// StreamCycles returns what it takes to read n elements of type t that no cache holds.
func (p *Planner) StreamCycles(t tensor.Type, n int) float64 {
	return float64(n) / float64(p.Line(t)) * p.coldLineCycles()
}

// AccessCycles returns what a load or store of a group takes.
func (p *Planner) AccessCycles(lmul, stride int) float64 {
	if stride == 1 {
		return float64(max(p.Core.AccessCycles*lmul, p.Core.LeastAccessCycles))
	}
	return float64(p.Core.StridedCycles * lmul)
}

// TransferCycles returns what it takes to load or store the elements of type t for the lanes of a group.
// Those of stride zero are one scalar.
func (v Vectors) TransferCycles(t tensor.Type, lmul, stride int) float64 {
	switch stride {
	case 0:
		return 1
	case 1:
		return v.AccessCycles(max(lmul*t.Bits()/v.Type.Bits(), 1), 1)
	}
	const strideBits = 32 // the core's figure is for elements of that width, and each takes as long
	return v.AccessCycles(lmul, stride) * strideBits / float64(v.Type.Bits())
}

// Traffic returns what it takes to load or store a group of each tensor of s, with the lanes along an axis.
func (v Vectors) Traffic(s Space, along, lmul int) float64 {
	cycles := 0.0
	for _, t := range s {
		cycles += v.TransferCycles(t.Type, lmul, t.Strides[along])
	}
	return cycles
}

// CoverCycles adds up the cost of the vectors that cover n elements, given that of a group of lmul registers.
func (v Vectors) CoverCycles(n, lanes int, cost func(lmul int) float64) float64 {
	cycles := 0.0
	for _, r := range Cut(n, lanes) {
		cycles += float64(r.Count) * cost(v.LMUL(r.Size))
	}
	return cycles
}

// chainCycles is how soon a multiply-add can follow one into the same accumulator,
// in units of the time for one register.
func (p *Planner) chainCycles() int { return tensor.CeilDiv(p.Core.MulAddLatency, p.Core.MulAddCycles) }

// PointerCycles returns what stepping a pointer takes between operations on groups of that size. Longer ones hide it.
func (p *Planner) PointerCycles(lmul int) float64 { return float64(max(p.chainCycles()-1-lmul, 0)) }

// TermCycles returns what it takes to add one term to each of rows accumulators,
// with one vector load of that many cycles.
func (p *Planner) TermCycles(rows, lmul int, load float64) float64 {
	const issueBound = 1.15 // with one register a group, each cycle must issue a scalar load and a multiply-add
	products := float64(rows * lmul)
	if lmul == 1 && !p.IsGo() && !p.Core.Chains {
		products *= issueBound
	}
	return max(products+p.PointerCycles(lmul), load+1, float64(p.chainCycles()))
}

// TileCycles returns what it takes to make and store rows accumulators of that many terms.
func (p *Planner) TileCycles(rows, lmul, terms int, load float64) float64 {
	const loopCycles = 24
	stores := float64(rows) * (p.AccessCycles(lmul, 1) + p.PointerCycles(lmul))
	return float64(terms)*p.TermCycles(rows, lmul, load) + stores + loopCycles
}

// OutputCycles returns what the epilogue and the store of a group of results take, beyond what TileCycles counts.
func (v Vectors) OutputCycles(e Epilogue, out tensor.Type, lmul, stride int) float64 {
	return float64(lmul)*e.Cycles() + v.TransferCycles(out, lmul, stride) - v.AccessCycles(lmul, 1)
}
