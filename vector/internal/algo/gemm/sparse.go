package gemm

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// skipsZeros reports whether the tiles take their terms from a [tile.List].
func (j job) skipsZeros() bool {
	plain := j.batch() == 1 && !j.openK() && !j.openN() && j.A.Strides.Last() == 1
	return j.SparseA && plain && j.ListsPay(j.m(), j.k(), j.n())
}

// listingSteps returns steps in which each tile makes its lists, one for each pass, and then uses them.
func (t *tiling) listingSteps() []tile.Step {
	const leastBlocks = 4 // for threads to share, since one unit has all the panels of a block
	t.lists = t.ReserveLists(t.depth, t.m(), tensor.CeilDiv(t.k(), t.depth))
	t.fillsLists = true
	blocks := t.blocks.Tiles()
	t.rowsFirst = t.rowsFirst && blocks >= leastBlocks && t.nest().Cycles <= float64(blocks*tile.CallCycles)
	panelAxis := t.rowAxis()
	if t.rowsFirst {
		panelAxis = t.columnAxis()
	}
	return t.FirstTileFirst(t.nest(), panelAxis)
}

// list returns that of a tile and a pass, whose elements start at a. At the first panel it fills it.
func (t tiling) list(s tile.Stage, a vector.Slice, rows tile.Tile, p pass, panel tile.Tile) tile.List {
	list := t.lists.At(s, rows.Scalar, p.Div(vector.Const(t.depth)))
	if t.fillsLists {
		starts := make([]vector.Slice, rows.Size)
		for i := range starts {
			starts[i] = a.Skip(i * t.A.Strides[t.rowAxis()])
		}
		s.If(panel.Eq(vector.Const(t.run.Start)), func() { list.Fill(starts, p.Size, t.ListLanes()) })
	}
	return list
}
