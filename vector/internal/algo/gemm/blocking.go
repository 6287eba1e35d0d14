package gemm

import (
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A blocking is an order in which the tiles of a product are done. A block
// of rows meets a panel in passes, each of which adds some of the terms.
type blocking struct {
	rows      int  // of a block
	depth     int  // the terms of a pass, XNNPACK's kc
	rowsFirst bool // a block meets all panels before the next starts
}

// The axes of a product, as the caches see it.
const (
	alongM = iota
	alongN
	alongK
)

// mayCutDepth reports whether sums can wait in memory between passes.
func (j job) mayCutDepth() bool {
	return !j.openK() && j.Out.Strides.Last() == 1 && !j.Overwrites
}

// leastPasses returns those that keep the stretch of a panel of that many lanes in the first cache.
func (j job) leastPasses(lanes int) int {
	return tensor.CeilDiv(j.k()*min(lanes, j.n()), j.Level1(j.Arithmetic.Factor))
}

// cutsDepth reports whether tiles of that many rows by lanes always take K in several passes.
func (j job) cutsDepth(rows, lanes int) bool {
	passes := j.leastPasses(lanes)
	return passes > 1 && passes <= j.Arithmetic.LongestChain() && j.m() >= minReuse*rows && j.mayCutDepth()
}

// depths returns the candidates for the terms of a pass.
func (j job) depths(rows, lanes int) []int {
	depth := func(passes int) int { return tensor.RoundUp(tensor.CeilDiv(j.k(), passes), tile.UnrolledTerms) }
	passes := j.leastPasses(lanes)
	switch {
	case j.cutsDepth(rows, lanes):
		passes = max(passes, 1+j.k()/(j.Arithmetic.LongestChain()/2))
		return []int{depth(passes), depth(passes + (passes+1)/2)}
	case passes > 1 && j.m() > rows && !j.openM() && j.mayCutDepth() && j.k() <= j.Arithmetic.LongestChain():
		return []int{j.k(), depth(passes), depth(2 * passes)}
	}
	return []int{j.k()}
}

// blockSizes returns the candidates for the rows of a block, within the bounds on one call and the need for units.
func (j job) blockSizes(panels tile.Run, rows int) []int {
	const tallBlock = 16 // tiles; lower blocks would make more units, but each reads the panels again
	tiles := tensor.CeilDiv(j.m(), rows)
	inCall := tile.CallCycles / (j.k() * rows * j.LMUL(panels.Size))
	if j.openM() { // each bit of a block's height takes code of its own, so blocks are only as tall as passes need
		if j.cutsDepth(rows, panels.Size) {
			return []int{rows * max(min(minReuse, inCall), 1)}
		}
		return []int{rows}
	}
	inUnit := j.batch() * tiles * panels.Count / tile.WantedUnits
	most := min(max(inUnit, tallBlock), inCall, tiles)
	sizes := []int{rows}
	for size := 2; size < 2*most; size *= 2 {
		blocks := tensor.CeilDiv(tiles, min(size, most))
		sizes = append(sizes, rows*tensor.CeilDiv(tiles, blocks))
	}
	return sizes
}

// chooseBlocking returns the best blocking for a run of panels and tiles of that many rows, and what it costs
// for the whole batch: the lines that are read again, and the sums that are stored and loaded between passes.
func (j job) chooseBlocking(panels tile.Run, rows int) (best blocking, least float64) {
	const margin = 0.95 // a near tie goes to the simpler loops
	least = tile.Never()
	for _, depth := range j.depths(rows, panels.Size) {
		for _, block := range j.blockSizes(panels, rows) {
			for _, rowsFirst := range []bool{false, true} {
				b := blocking{block, depth, rowsFirst}
				cycles := j.blockingCycles(b, panels, rows)
				if cycles < margin*least {
					best, least = b, cycles
				}
			}
		}
	}
	return best, least * float64(j.batch())
}

func (j job) blockingCycles(b blocking, panels tile.Run, rows int) float64 {
	matrix := func(t tensor.Tensor) tensor.Tensor { return t.Pick(j.rowAxis(), j.columnAxis()) }
	a, results := matrix(j.A), tile.NewSpace(j.Out, j.Epilogue.Operands...).Restate(matrix)
	lines := func(box []int) float64 {
		count := j.Lines(a, box[alongM], box[alongK])
		count += float64(box[alongK]*box[alongN]) / float64(j.Line(j.Arithmetic.Factor))
		for _, t := range results {
			count += j.Lines(t, box[alongM], box[alongN])
		}
		return count
	}
	outer, inner := tile.Level{Axis: alongN, Size: panels.Size}, tile.Level{Axis: alongM, Size: b.rows}
	if b.rowsFirst {
		outer, inner = inner, outer
	}
	rereads := j.RereadCycles(tile.Walk{
		Shape:  []int{j.m(), panels.Count * panels.Size, j.k()},
		Levels: []tile.Level{outer, inner, {Axis: alongK, Size: b.depth}, {Axis: alongM, Size: rows}},
		Lines:  lines,
	})
	lmul := j.LMUL(panels.Size)
	resume := j.TileCycles(rows, lmul, 0, 0) + float64(rows)*j.AccessCycles(lmul, 1)
	resumptions := (tensor.CeilDiv(j.k(), b.depth) - 1) * tensor.CeilDiv(j.m(), rows) * panels.Count
	return rereads + resume*float64(resumptions)
}
