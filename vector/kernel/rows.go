package kernel

import (
	"fmt"
	"math"
	"slices"
)

// A rowKernel does the same work on each row of a tensor, in some passes. Its code
// does not know whether the lanes run along one row, or across as many rows.
type rowKernel struct {
	name  string
	space     // of the input, the output and then any other inputs
	free  int // the axes that tell rows apart; the rest make up a row

	work       float64 // cycles of arithmetic for each register of elements
	reads      int     // passes over a row that does not stay in registers
	folds      int     // passes that give one value for the row
	sequential bool    // the lanes must run across rows
	widest     int     // the largest register group worth trying

	body func(r *row)
}

// The tensors of a rowKernel.
const (
	rowInput = iota
	rowOutput
	rowOperands
)

// A rowTiling is a choice of lanes for a rowKernel.
type rowTiling struct {
	along, lanes int
	resident     bool // a row stays in registers
	cycles       float64
}

// residentRegisters returns how many registers may hold a row from one pass to
// the next. Attempts that run out of them take turns with halving the groups.
func (p *planner) residentRegisters() int {
	switch {
	case p.squeeze == 0 && !p.target.IsGo():
		return 24
	case p.squeeze == 0 || p.squeeze%2 == 1:
		return 16
	}
	return 0
}

// rowStep returns the step of k, and says in the plan how it is tiled.
func (p *planner) rowStep(k rowKernel, out Buffer, in ...Buffer) Step {
	k.space = k.simplify(k.free, len(k.shape))
	inner := len(k.shape) - k.free
	k.space = k.simplify(0, k.free)
	k.free = len(k.shape) - inner
	t := p.tileRows(k)

	axes := eachOf(k.shape[:k.free])
	p.Tile = fmt.Sprintf("%d lanes along a row", t.lanes)
	if t.along < k.free {
		axes[t.along], p.Tile = cut(k.shape[t.along], t.lanes), fmt.Sprintf("%d rows", t.lanes)
	}
	unroll := 4
	if p.target.IsGo() || p.lmul(t.lanes) == 8 {
		unroll = 2
	}
	return p.step(nest{name: k.name, out: out, in: in, axes: axes, cycles: t.cycles, body: func(s stage, at []tile) {
		r := &row{stage: s, space: k.space, rowTiling: t, corner: starts(at), unroll: unroll}
		if t.along < k.free {
			r.lanes = at[t.along].size
		}
		r.strip = s.Lanes(r.lanes)
		k.body(r)
	}})
}

func (p *planner) tileRows(k rowKernel) rowTiling {
	best := rowTiling{cycles: math.Inf(1)}
	last := len(k.shape) - 1
	for along, n := range slices.Backward(k.shape) {
		if along >= k.free && (along != last || k.sequential) {
			continue
		}
		for lmul := max(k.widest>>(max(p.squeeze-1, 0)/2), 1); lmul >= 1; lmul /= 2 {
			if t := p.priceRows(k, along, min(p.lanes(lmul), n)); t.cycles < best.cycles {
				best = t
			}
		}
	}
	return best
}

func (p *planner) priceRows(k rowKernel, along, lanes int) rowTiling {
	rows, pieces := product(k.shape[:k.free]...), product(k.shape[k.free:]...)
	n, lmul := k.shape[along], p.lmul(lanes)
	perFold := 8.0
	if along < k.free {
		rows = rows / n * ceilDiv(n, lanes)
	} else {
		pieces, perFold = pieces/n*ceilDiv(n, lanes), float64(30+6*lmul)
	}
	t := rowTiling{along: along, lanes: lanes, resident: pieces*lmul <= p.residentRegisters()}
	var perPiece, perRow float64
	for i, strides := range k.tensors {
		switch cycles := transferCycles(strides[along], lmul); {
		case i == rowInput && !t.resident:
			perPiece += float64(k.reads) * cycles
		case strides.last() != 0:
			perPiece += cycles
		case along < k.free:
			perRow += cycles
		}
	}
	// An operation on a small group waits for the one before, unless there are many pieces to take turns with.
	wait := 3.0
	if t.resident && pieces >= 4 {
		wait = 2
	}
	perPiece += 1 + k.work*max(float64(lmul), wait)
	t.cycles = float64(rows) * (float64(pieces)*perPiece + perRow + float64(k.folds)*perFold + 4)
	return t
}

// requireRows is requireShape for a kernel that works along the last axis.
func (p *planner) requireRows(what string, shape []int, strides ...Strides) bool {
	return p.require(len(shape) > 0, "%s needs an axis", what) && p.requireShape(what, shape, strides...)
}
