// Package rows has the kernels that do the same work on each row of a tensor:
// reductions, softmax, layer norm, running sums and resampling.
//
// A kernel is written once, as passes over a [row]. Its code does not know whether
// the lanes run along one row or across many, nor whether the row stays in registers
// from one pass to the next. The planner chooses that from the shape and the strides.
package rows

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A rowKernel is some passes over each row, with what it takes to price them.
type rowKernel struct {
	name  string
	space tile.Space  // of the input, the output and then any operands
	free  int         // the leading axes, which tell rows apart; the rest make up a row
	lane  tensor.Type // the widest type that it computes in

	work       float64 // cycles of arithmetic for each register of elements
	reads      int     // passes over a row that does not stay in registers
	folds      int     // passes that give one value for the row
	sequential bool    // each element needs the one before, so the lanes must run across rows
	widest     int     // the largest register group worth trying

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
	resident bool // a row stays in registers
}

const (
	// residentRegisters may hold a row. The rest are for the arithmetic on it.
	residentRegisters = 24
	// residentVariables is as many in plain Go, where most machines have 16 or 32 for floats.
	residentVariables = 16
)

// emit adds the step of k.
func (k rowKernel) emit(p *tile.Planner) {
	k.space = k.space.Simplify(k.free, k.space.Rank())
	rowAxes := k.space.Rank() - k.free
	k.space = k.space.Simplify(0, k.free)
	k.free = k.space.Rank() - rowAxes

	tried := map[tiling]bool{}
	p.Choose(func(budget tile.Budget) (methods []tile.Method) {
		v := p.Vectors(k.lane, budget)
		for _, t := range k.tilings(v) {
			if !tried[t] {
				tried[t] = true
				cycles := k.estimate(v, t)
				methods = append(methods, tile.Method{Cycles: cycles, Build: func() { k.build(v, t, cycles) }})
			}
		}
		return methods
	})
}

// tilings lists the choices that are worth pricing.
func (k rowKernel) tilings(v tile.Vectors) (list []tiling) {
	room := residentRegisters - int(tile.FullBudget-v.Budget)
	if v.IsGo() {
		room = min(room, residentVariables)
	}
	for along, n := range slices.Backward(k.space.Shape()) {
		if along >= k.free && (along != k.space.Rank()-1 || k.sequential) {
			continue
		}
		for lmul := k.widest; lmul >= 1; lmul /= 2 {
			t := tiling{along: along, lanes: min(v.Lanes(lmul), n)}
			_, pieces := k.count(t)
			t.resident = pieces*v.LMUL(t.lanes) <= room
			list = append(list, t)
		}
	}
	return list
}

// count returns how often the body runs, and how many vectors each of its passes takes.
func (k rowKernel) count(t tiling) (rows, pieces int) {
	shape := slices.Clone(k.space.Shape())
	shape[t.along] = tensor.CeilDiv(shape[t.along], t.lanes)
	return tensor.Product(shape[:k.free]...), tensor.Product(shape[k.free:]...)
}

// estimate returns the cycles for all rows.
func (k rowKernel) estimate(v tile.Vectors, t tiling) float64 {
	const (
		rowCycles        = 4  // to step to the next row
		acrossFoldCycles = 8  // to start a fold and use its result, where each lane has its own
		alongFoldCycles  = 30 // the same where the lanes must be combined,
		reductionCycles  = 6  // which takes that much more for each register

		// An operation on a small group waits for the one before, unless there are many pieces to take turns with.
		waitCycles, sharedWaitCycles, manyPieces = 3, 2, 4
	)
	rows, pieces := k.count(t)
	lmul, across := v.LMUL(t.lanes), t.along < k.free
	perRow := float64(rowCycles + k.folds*(alongFoldCycles+reductionCycles*lmul))
	if across {
		perRow = float64(rowCycles + k.folds*acrossFoldCycles)
	}
	wait := waitCycles
	if t.resident && pieces >= manyPieces {
		wait = sharedWaitCycles
	}
	perPiece := 1 + k.work*float64(max(lmul, wait))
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
	return float64(rows) * (float64(pieces)*perPiece + perRow)
}

func (k rowKernel) build(v tile.Vectors, t tiling, cycles float64) {
	across := t.along < k.free
	axes := tile.EachOf(k.space[input], k.free)
	v.Tile = fmt.Sprintf("%d lanes along a row", t.lanes)
	if across {
		axes[t.along] = tile.CutAlong(k.space[input], t.along, t.lanes)
		v.Tile = fmt.Sprintf("%d rows", t.lanes)
	}
	unroll := 4
	if v.IsGo() || v.LMUL(t.lanes) == tile.MaxLMUL {
		unroll = 2
	}
	body := func(s tile.Stage, at []tile.Tile) {
		r := &row{Stage: s, space: k.space, tiling: t, corner: tile.Starts(at), unroll: unroll}
		if across {
			r.lanes = at[t.along].Size
		}
		r.strip = s.Lanes(r.lanes)
		k.body(r)
	}
	tensors := append([]tensor.Tensor{k.space[output]}, k.space...)
	v.Emit(tile.Nest{Name: k.name, Tensors: tensors, Axes: axes, Cycles: cycles, Body: body})
}

// requireRows checks a kernel that maps each row along the last axis of in to one of out.
func requireRows(p *tile.Planner, in, out tensor.Tensor) bool {
	return p.Require(in.Rank() > 0, "the input needs an axis") && p.RequireShape("the output", out, in.Shape...)
}

// eachRow calls visit for each row along the last axis of a, with its elements
// and a function that gives the index of one. It is for naive evaluation.
func eachRow(a tensor.Array, visit func(row []tensor.Number, index func(j int) []int)) {
	last := a.Rank() - 1
	row := make([]tensor.Number, a.Shape[last])
	for outer := range tensor.Indices(a.Shape[:last]...) {
		full := append(slices.Clone(outer), 0)
		index := func(j int) []int {
			full[last] = j
			return full
		}
		for j := range row {
			row[j] = a.At(index(j)...)
		}
		visit(row, index)
	}
}
