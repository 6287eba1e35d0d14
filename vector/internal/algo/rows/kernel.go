// Package rows has the kernels that do the same work on each row of a tensor:
// reductions, softmax, layer norm, running sums and resampling.
//
// A kernel is written once, as passes over a [row]. Its code does not know whether
// the lanes run along one row or across many, nor whether the row stays in registers
// from one pass to the next. The planner chooses that from the shape and the strides.
//
// Any axis may be open. The input's variables count, and a row of open length is a loop with a masked end.
package rows

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A rowKernel is some passes over each row, with what it takes to price them.
type rowKernel struct {
	name     string
	space    tile.Space      // of the input, the output and then the operands of the epilogue
	others   []tensor.Tensor // whose lengths it reads
	free     int             // the leading axes, which tell rows apart; the rest make up a row
	result   tensor.Type     // that it computes in
	epilogue *expr.Expr

	work        float64 // cycles of arithmetic for each register of elements
	temporaries int     // the vectors that this takes
	reads       int     // passes over a row that does not stay in registers
	folds       int     // values that passes give for the whole row
	sequential  bool    // each element needs the one before, so the lanes must run across rows
	widest      int     // the largest register group worth trying

	body func(r *row)
}

// The places of the tensors in the space of a rowKernel.
const (
	input = iota
	output
	firstOperand
)

// A tiling is a choice of lanes for a rowKernel.
type tiling struct {
	along    int  // the axis of the lanes
	lanes    int  // of a whole vector
	together int  // the rows that take turns, so that each hides the others' waits; 1 if the lanes run across rows
	resident bool // those rows stay in registers
}

const (
	// residentRegisters may hold rows. The rest are for the arithmetic on them.
	residentRegisters = 24
	// residentVariables is as many in plain Go, where most machines have 16 or 32 for floats.
	residentVariables = 16
	// mostTogether is enough to fill the wait for a reduction, and more would only be more code.
	mostTogether = 4
	// mostLanes can all be numbered in a byte, for the mask of an open row's end.
	mostLanes = 256
)

// emit adds the step of k.
func (k rowKernel) emit(p *tile.Planner) {
	k.space = k.space.Simplify(k.free, k.space.Rank())
	rowAxes := k.space.Rank() - k.free
	k.space = k.space.Simplify(0, k.free)
	k.free = k.space.Rank() - rowAxes
	lane := k.epilogue.Widest(k.result)
	if k.space.Widest().Bits() > lane.Bits() {
		lane = k.space.Widest()
	}

	listed := map[tiling]bool{}
	p.Choose(func(budget tile.Budget) (methods []tile.Method) {
		v := p.Vectors(lane, budget)
		for _, t := range k.tilings(v) {
			if !listed[t] {
				listed[t] = true
				cycles := k.estimate(v, t)
				methods = append(methods, tile.Method{Cycles: cycles, Build: func() { k.build(v, t, cycles) }})
			}
		}
		return methods
	})
}

func (k rowKernel) isOpen(axis int) bool { return k.space[input].Length(axis) != tensor.Fixed }

// tilings lists the choices that are worth pricing.
func (k rowKernel) tilings(v tile.Vectors) (list []tiling) {
	for along, n := range slices.Backward(k.space.Shape()) {
		across := along < k.free
		if !across && (along != k.space.Rank()-1 || k.sequential) {
			continue
		}
		most := min(mostTogether, k.space.Shape()[k.free-1])
		if across || v.IsGo() {
			most = 1
		}
		if !across && k.isOpen(along) {
			n = 1 << bits.Len(uint(n-1)) // whole pieces are then counted with a shift
		}
		for lmul := k.widest; lmul >= 1; lmul /= 2 {
			for together := 1; together <= most; together++ {
				t := tiling{along: along, lanes: min(v.Lanes(lmul), n, mostLanes), together: together}
				t.resident = k.staysInRegisters(v, t)
				if t.resident || together == 1 || k.streamsFit(v, t) {
					list = append(list, t)
				}
			}
		}
	}
	return list
}

// room returns the registers for rows, or for their totals, beside the arithmetic on groups of that size.
func (k rowKernel) room(v tile.Vectors, lmul int) int {
	if v.IsGo() {
		return min(int(v.Budget), residentVariables)
	}
	const leastShare = 2.5 // registers for each temporary: small groups need several pieces under way
	spare := float64(k.temporaries) * max(float64(lmul), leastShare)
	return min(int(v.Budget)-int(spare), residentRegisters)
}

func (k rowKernel) staysInRegisters(v tile.Vectors, t tiling) bool {
	_, pieces := k.count(t)
	lmul := v.LMUL(t.lanes)
	isFixed := !slices.ContainsFunc(tensor.Axes(k.free, k.space.Rank()), k.isOpen)
	return isFixed && t.together*pieces*lmul <= k.room(v, lmul)
}

// streamsFit reports whether rows that are read from memory in each pass have room for their totals.
func (k rowKernel) streamsFit(v tile.Vectors, t tiling) bool {
	lmul := v.LMUL(t.lanes)
	return t.together*lmul <= k.room(v, lmul)
}

// count returns how many rows or vectors of rows there are, and how many pieces a pass over each takes.
func (k rowKernel) count(t tiling) (rows, pieces int) {
	shape := slices.Clone(k.space.Shape())
	shape[t.along] = tensor.CeilDiv(shape[t.along], t.lanes)
	return tensor.Product(shape[:k.free]...), tensor.Product(shape[k.free:]...)
}

// estimate returns the cycles for all rows.
func (k rowKernel) estimate(v tile.Vectors, t tiling) float64 {
	const (
		rowCycles     = 4   // to step to the next rows
		foldCycles    = 8   // to start a fold and use its result
		reductionWait = 32  // where the lanes must be combined, which the rows of a turn may share
		leastIssue    = 1.1 // for an operation on a small group, since there are scalar ones to issue too
	)
	rows, pieces := k.count(t)
	lmul, across := v.LMUL(t.lanes), t.along < k.free
	shared := float64(rowCycles)
	perRow := float64(k.folds * foldCycles)
	if !across && !v.IsGo() {
		wait := float64(k.folds * reductionWait)
		if v.Core.Chains { // its one pipe is busy all that time
			perRow += wait
		} else {
			shared += wait
		}
		perRow += float64(k.folds) * float64(v.Core.Timing(target.Reduction, lmul).Busy)
	}

	// An operation waits for the one before, unless there are other pieces to take turns with.
	independent := t.together
	if t.resident {
		independent *= pieces
	} else if !k.isOpen(k.space.Rank() - 1) {
		independent *= min(pieces, 2)
	}
	timing := v.Core.Timing(target.FloatMulAdd, lmul)
	perOperation := max(float64(timing.Busy), float64(timing.Latency)/float64(independent), leastIssue)
	if v.Core.Chains { // of two groups that take as long, the larger has fewer instructions to start
		perOperation += 0.5
	}
	perPiece := 1 + k.work*perOperation
	for i, x := range k.space {
		transfer := v.TransferCycles(x.Type, lmul, x.Strides[t.along])
		switch {
		case i == input && !t.resident:
			perPiece += float64(k.reads) * transfer
		case x.Strides.Last() != 0:
			perPiece += transfer
		case across:
			perRow += transfer
		}
	}
	if k.space[output].Strides.Last() != 0 {
		perPiece += k.epilogue.Cycles() * perOperation
	} else {
		perRow += k.epilogue.Cycles() * perOperation
	}
	height := k.space.Shape()[k.free-1]
	turnsPerRow := float64(tensor.CeilDiv(height, t.together)) / float64(height)
	return float64(rows) * (float64(pieces)*perPiece + perRow + shared*turnsPerRow)
}

func (k rowKernel) build(v tile.Vectors, t tiling, cycles float64) {
	x, across := k.space[input], t.along < k.free
	axes := tile.EachOf(x, k.free)
	if across {
		axes[t.along] = tile.CutAlong(x, t.along, t.lanes)
		v.Tile = fmt.Sprintf("%d rows", t.lanes)
	} else {
		axes[k.free-1] = tile.CutAlong(x, k.free-1, t.together)
		v.Tile = fmt.Sprintf("%d by %d lanes along a row", t.together, t.lanes)
	}
	unroll := 4 // the vectors in one turn of a loop
	if v.IsGo() || v.LMUL(t.lanes) == tile.MaxLMUL {
		unroll = 2
	}
	body := func(s tile.Stage, at []tile.Tile) {
		r := &row{Stage: s, rowKernel: k, tiling: t, corner: tile.Starts(at)}
		if across {
			r.lanes = at[t.along].Size
		} else {
			r.together = at[k.free-1].Size
		}
		r.strip, r.unroll = s.Lanes(r.lanes), max(unroll/r.together, 1)
		k.body(r)
	}
	tensors := slices.Concat(k.space[output:output+1], k.space, k.others)
	v.Emit(tile.Nest{Name: k.name, Tensors: tensors, Axes: axes, Cycles: cycles, Body: body})
}
