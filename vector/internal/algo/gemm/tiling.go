package gemm

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A tiling writes the step for one run of panels.
type tiling struct {
	job
	panels     tensor.Tensor // B, over (batch..., k, first column of a panel)
	laneStride int
	rows       int       // of a tile
	blocks     tile.Axis // of rows: each meets a panel as a whole
	rowsFirst  bool      // a block meets all panels before the next starts

	depth   int           // the terms of one pass, XNNPACK's kc
	partial tensor.Tensor // where sums wait between passes
}

// cutsDepth reports whether tiles of that many rows by lanes take K in several passes.
func (j job) cutsDepth(rows, lanes int) bool {
	passes := tensor.CeilDiv(j.k()*min(lanes, j.n()), j.Level1(j.Arithmetic.Factor))
	fixed := !j.openM() && !j.openK()
	return passes > 1 && passes <= j.Arithmetic.LongestChain() && j.m() >= minReuse*rows && fixed && j.Out.Strides.Last() == 1
}

// cutForCaches keeps a stretch of the panel in the first cache while a block of
// rows passes it, and that block in the second while the panels pass it.
func (t *tiling) cutForCaches(panels tile.Run) {
	t.blocks, t.depth, t.partial = tile.CutEvenly(t.m(), t.rows), t.k(), t.Out
	if t.openM() {
		t.blocks = tile.CutAlong(t.Out, t.rowAxis(), t.rows)
	}
	level2 := t.Level2(t.A.Type)
	t.rowsFirst = t.m()*t.k() > level2 && panels.Count > 1
	deep := t.cutsDepth(t.rows, panels.Size)
	if deep {
		passes := tensor.CeilDiv(t.k()*panels.Size, t.Level1(t.Arithmetic.Factor))
		passes = max(passes, 1+t.k()/(t.Arithmetic.LongestChain()/2))
		t.depth = tensor.RoundUp(tensor.CeilDiv(t.k(), passes), tile.UnrolledTerms)
	}
	if deep && t.Out.Type != t.Type {
		t.partial = t.Reserve(tensor.Scratch, t.Type, t.Out.Shape...)
	}
	if deep || t.rowsFirst && !t.openM() {
		t.blocks = tile.Cut(t.m(), t.rows*t.tilesInBlock(panels))
	}
}

// tilesInBlock fills half of the second cache with rows of A, within the bounds on one call and the need for units.
func (t tiling) tilesInBlock(panels tile.Run) int {
	inCache := max(t.Level2(t.A.Type)/2/(t.k()*t.rows), 2*minReuse)
	inCall := tile.CallCycles / (t.k() * t.rows * t.LMUL(panels.Size))
	inUnit := tensor.CeilDiv(t.m(), t.rows) * panels.Count / tile.WantedUnits
	return max(min(inCache, inCall, inUnit), min(minReuse, inCall), 1)
}

// A pass is some of the terms of a tile's sums.
type pass struct {
	tile.Tile
	first, last bool
}

func (t tiling) body(s tile.Stage, at []tile.Tile) {
	batch, panel, block := tile.Starts(at[:t.rowAxis()]), at[t.rowAxis()], at[t.columnAxis()]
	if t.rowsFirst {
		panel, block = block, panel
	}
	run := func(p pass) {
		s.Over(tile.CutEvenly(block.Size, t.rows), block.Scalar, func(rows tile.Tile) { t.multiply(s, batch, rows, p, panel) })
	}
	passes := tensor.CeilDiv(t.k(), t.depth)
	run(pass{tile.Tile{Scalar: s.Int(0), Size: min(t.depth, t.k())}, true, passes == 1})
	if passes > 1 {
		s.Over(tile.Axis{}.Then(passes-2, t.depth), s.Int(t.depth), func(terms tile.Tile) { run(pass{Tile: terms}) })
		done := (passes - 1) * t.depth
		run(pass{tile.Tile{Scalar: s.Int(done), Size: t.k() - done}, false, true})
	}
}

// multiply is the microkernel: one pass of one tile.
func (t tiling) multiply(s tile.Stage, batch []vector.Scalar, rows tile.Tile, p pass, panel tile.Tile) {
	v := s.Lanes(panel.Size)
	index := func(i, j vector.Scalar) []vector.Scalar { return append(slices.Clip(batch), i, j) }
	row := func(i int) []vector.Scalar { return index(rows.Plus(i), panel.Scalar) }
	earlier := func(i int) vector.Value { return v.Load(s.At(t.partial, row(i)...)) }

	// The passes of a long sum each start afresh, so that rounding errors do not pile up.
	afresh := t.k() > t.Arithmetic.LongestChain()
	sums := s.NewBlock(v, t.Arithmetic, rows.Size)
	if !p.first && !afresh {
		sums.Start(earlier)
	}
	a := s.At(t.A, index(rows.Scalar, p.Scalar)...)
	b := s.At(t.panels, index(p.Scalar, panel.Scalar)...)
	term := func(sums *tile.Block, i, j vector.Scalar) {
		weights := v.LoadStrided(b.From(j), vector.Const(t.laneStride))
		for r := range rows.Size {
			x := s.Load(a.From(i).Skip(r * t.A.Strides[t.rowAxis()]))
			sums.Add(r, t.Arithmetic.Input(v, x), weights)
		}
	}
	span := tile.Span{N: p.Size, A: t.A.Strides.Last(), B: t.panels.Strides[t.rowAxis()]}
	if t.openK() {
		sums.SumOpen(span, s.Length(t.A, t.columnAxis()), term)
	} else {
		sums.Sum([]tile.Span{span}, term)
	}

	total := func(i int) vector.Value {
		if !p.first && afresh {
			return v.Add(sums.Result(i), earlier(i))
		}
		return sums.Result(i)
	}
	if p.last {
		t.finish(s, v, rows.Size, total, row)
		return
	}
	for i := range rows.Size {
		v.Store(s.At(t.partial, row(i)...), total(i))
	}
}
