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
	run        tile.Run
	panels     tensor.Tensor // B, over (batch..., k, first column of a panel)
	laneStride int
	rows       int       // of a tile
	blocks     tile.Axis // of rows: each meets a panel as a whole
	rowsFirst  bool      // a block meets all panels before the next starts

	lists      *tile.Lists // if they are set, only their terms are added
	fillsLists bool

	depth   int           // the terms of one pass, XNNPACK's kc
	partial tensor.Tensor // where sums wait between passes
}

func (j job) newTiling(panels tile.Run, inPanels bool) tiling {
	t := tiling{job: j, run: panels, panels: j.B[0], laneStride: j.B[0].Strides.Last()}
	t.rows = max(j.tileRows(j.LMUL(panels.Size)), 1)
	if inPanels {
		t.panels.Strides = slices.Concat(t.panels.Strides[:j.rowAxis()], tensor.Strides{panels.Size, j.k()})
		t.laneStride = 1
	}
	t.cutForCaches(panels)
	return t
}

func (t tiling) nest() tile.Nest {
	axes := []tile.Axis{{t.run}, t.blocks}
	if t.rowsFirst {
		slices.Reverse(axes)
	}
	tied := 0
	if t.Overwrites && t.run.Count > 1 {
		tied = len(axes)
	}
	return tile.Nest{
		Name:     "Mul",
		Tensors:  slices.Concat(t.tensors(), t.lists.Tensors(), tile.Space{t.partial}),
		Axes:     append(tile.EachOf(t.Out, t.rowAxis()), axes...),
		Cycles:   float64(t.run.Count) * t.panelCycles(t.LMUL(t.run.Size), t.laneStride),
		Body:     t.body,
		TiedAxes: tied,
	}
}

// cutForCaches chooses the blocks of rows, the passes and the order of the loops with which the caches miss least.
func (t *tiling) cutForCaches(panels tile.Run) {
	t.partial = t.Out
	best, _ := t.chooseBlocking(panels, t.rows)
	t.depth, t.rowsFirst = best.depth, best.rowsFirst
	switch {
	case t.openM():
		t.blocks = tile.CutAlong(t.Out, t.rowAxis(), best.rows)
	case best.rows == t.rows:
		t.blocks = tile.CutEvenly(t.m(), t.rows)
	default:
		t.blocks = tile.Cut(t.m(), best.rows)
	}
	if t.depth < t.k() && t.Out.Type != t.Type {
		t.partial = t.Reserve(tensor.Scratch, t.Type, t.Out.Shape...)
	}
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
		s.Over(tile.CutEvenly(block.Size, t.rows), block.Scalar, func(rows tile.Tile) {
			t.multiply(s, batch, rows, p, panel)
		})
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

	a := s.At(t.A, index(rows.Scalar, p.Scalar)...)
	var list tile.List
	if t.lists != nil {
		list = t.list(s, a, rows, p, panel) // before the sums take the registers
	}

	// The passes of a long sum each start afresh, so that rounding errors do not pile up.
	afresh := t.k() > t.Arithmetic.LongestChain()
	sums := s.NewBlock(v, t.Arithmetic, rows.Size)
	if !p.first && !afresh {
		sums.Start(earlier)
	}
	b := s.At(t.panels, index(p.Scalar, panel.Scalar)...)
	term := func(sums *tile.Block, i, j vector.Scalar) {
		weights := v.LoadStrided(b.From(j), vector.Const(t.laneStride))
		for r := range rows.Size {
			x := s.Load(a.From(i).Skip(r * t.A.Strides[t.rowAxis()]))
			sums.Add(r, t.Arithmetic.Input(v, x), weights)
		}
	}
	span := tile.Span{N: p.Size, A: t.A.Strides.Last(), B: t.panels.Strides[t.rowAxis()]}
	switch {
	case t.lists != nil:
		sums.SumListed(list, span, term)
	case t.openK():
		sums.SumOpen(span, s.Length(t.A, t.columnAxis()), term)
	default:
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
