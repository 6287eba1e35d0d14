package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// worthPacking reports whether a B that comes at run time is read often enough to repay a copy.
func (g gemm) worthPacking(p *planner) bool {
	const fewRows, manyRows, crowded = 48, 192, 8 * lineSize
	if g.B.last() != 1 {
		return g.M > p.maxRows(4)
	}
	// Rows of B that lie a multiple of several lines apart use only some sets of the cache.
	return g.K*g.N > level1 && (g.M >= manyRows || g.M >= fewRows && g.B[len(g.Batch)]%crowded == 0)
}

// byPanels multiplies a few rows of A, as scalars, by a panel of B, one vector wide.
func (g gemm) byPanels(p *planner, algorithm string) method {
	laneStride := g.B.last()
	packs := g.ConstB || g.worthPacking(p)
	if packs {
		laneStride = 1
	}
	panels, cycles := g.choosePanels(p, laneStride)
	if packs && !g.ConstB {
		cycles += float64(product(distinct(g.Batch, g.B)...)*g.K*ceilDiv(g.N, p.lanes(1))) * (2 + accessCycles(4, g.B.last())/4)
	}
	return method{cycles, func() {
		p.Algorithm = algorithm
		if packs {
			g.packPanels(p, panels)
		}
		if g.rowsCollide(p) && panels.tiles() >= 4 {
			g.spreadRows(p)
		}
		p.Run = append(p.Run, g.panelSteps(p, panels, packs)...)
	}}
}

func (g gemm) choosePanels(p *planner, laneStride int) (axis, float64) {
	return p.choosePanels(g.N, func(lmul int) float64 { return g.panelCycles(p, lmul, laneStride) })
}

func (g gemm) tileRows(p *planner, lmul int) int {
	if lmul == 8 && g.M > 2 { // as fast in theory, but it reads B three times as often
		return 0
	}
	return rowsWithin(p.maxRows(lmul), g.A[len(g.Batch)])
}

// panelCycles returns what one panel takes, for the whole batch.
func (g gemm) panelCycles(p *planner, lmul, laneStride int) float64 {
	rows := g.tileRows(p, lmul)
	if rows < 1 {
		return never()
	}
	cycles := float64(g.M) * (float64(lmul)*g.Epilogue.cycles() + accessCycles(lmul, g.Out.last()) - accessCycles(lmul, 1))
	for _, r := range cutEvenly(g.M, rows) {
		strided := termCycles(r.size, lmul, laneStride) - termCycles(r.size, lmul, 1)
		cycles += float64(r.count) * (tileCycles(r.size, lmul, g.K) + float64(g.K)*strided)
	}
	return cycles * float64(product(g.Batch...))
}

// packPanels copies B so that each panel is K adjacent vectors, at K times its first column.
func (g *gemm) packPanels(p *planner, panels axis) {
	steps, kind := &p.Run, Scratch
	if g.ConstB {
		steps, kind = &p.Pack, Packed
	}
	size, strides := denseBatch(g.Batch, g.B, g.K, g.N)
	packed, rank := p.reserve(kind, size), len(g.Batch)
	for _, r := range panels {
		shape := append(distinct(g.Batch, g.B), r.count, g.K, r.size)
		to := append(slices.Clone(strides[:rank]), r.size*g.K, r.size, 1)
		from := append(slices.Clone(g.B[:rank]), r.size*g.B.last(), g.B[rank], g.B.last())
		*steps = append(*steps, p.copyStep(shape, packed.plus(r.start*g.K), to, g.b.plus(r.start*g.B.last()), from))
	}
	g.b, g.B = packed, strides
}

// rowsCollide reports whether the rows of a tile fall in one set of the first cache, which has fewer ways than that.
func (g gemm) rowsCollide(p *planner) bool {
	const wayElements, ways = 8 << 10 / 4, 4
	stride := g.A[len(g.Batch)]
	return stride != 0 && stride%wayElements == 0 && g.A.last() == 1 && min(g.M, g.tileRows(p, 4)) > ways
}

// spreadRows copies A to rows that are an odd number of lines apart.
func (g *gemm) spreadRows(p *planner) {
	size, strides := denseBatch(g.Batch, g.A, g.M, oddLines(g.K))
	a := p.reserve(Scratch, size)
	p.Run = append(p.Run, p.copyStep(append(distinct(g.Batch, g.A), g.M, g.K), a, strides, g.a, g.A))
	g.a, g.A = a, strides
}

// oddLines rounds n elements up to an odd number of cache lines. Rows that far apart use all sets of a cache.
func oddLines(n int) int { return (ceilDiv(n, lineSize) | 1) * lineSize }

// panelSteps returns a step for each run of panels, since each has its own height of tile.
func (g gemm) panelSteps(p *planner, panels axis, packed bool) []Step {
	var steps []Step
	for _, r := range panels {
		lmul, rank := p.lmul(r.size), len(g.Batch)
		t := gemmTiler{gemm: g, p: p, rows: g.tileRows(p, lmul), b: g.B}
		if packed {
			t.b = append(slices.Clone(g.B[:rank]), r.size, g.K)
			t.laneStride = 1
		} else {
			t.laneStride = g.B.last()
		}
		t.cutForCaches(r)
		axes := []axis{{r}, t.blocks}
		if t.rowsFirst {
			slices.Reverse(axes)
		}
		p.describeTile(min(t.rows, g.M), r.size)
		steps = append(steps, p.step(nest{
			name: "Mul", out: g.out, in: g.buffers(), axes: append(eachOf(g.Batch), axes...),
			cycles: float64(r.count) * g.panelCycles(p, lmul, t.laneStride), body: t.body,
		}))
	}
	return steps
}

// buffers returns the inputs of a step: A, B, the operands, and the bias if there is one.
func (g gemm) buffers() []Buffer {
	in := append([]Buffer{g.a, g.b}, g.operands...)
	if g.Bias {
		in = append(in, g.bias)
	}
	return in
}

// biasAt returns the bias of the lanes from the output element with that index.
func (g gemm) biasAt(s stage, v vector.Strip, index []vector.Scalar) vector.Value {
	return loadLanes(v, g.biasStrides.at(s.in[len(s.in)-1], index...), g.biasStrides.last())
}

// store applies the epilogue to the lanes from the output element with that index, and stores them.
func (g gemm) store(s stage, v vector.Strip, result vector.Value, index []vector.Scalar) {
	result = g.Epilogue.apply(v, result, s.in[2:], len(index)-1, index...)
	v.StoreStrided(g.Out.at(s.out, index...), vector.Const(g.Out.last()), result)
}

// A gemmTiler writes the step for one run of panels.
type gemmTiler struct {
	gemm
	p          *planner
	b          Strides // of the panels, over (batch..., k, first column)
	laneStride int
	rows       int  // of a tile
	blocks     axis // of rows: each meets a panel as a whole
	depths     axis // of K: partial sums wait in the output between them
	rowsFirst  bool // a block meets all panels before the next starts
}

// cutForCaches keeps a stretch of the panel in the first cache while a block of
// rows passes it, and that block in the second while the panels pass it.
func (t *gemmTiler) cutForCaches(panels run) {
	const minTiles = 4 // in a block, for the reuse to matter
	t.blocks, t.depths = cutEvenly(t.M, t.rows), cut(t.K, t.K)
	t.rowsFirst = t.M*t.K > level2 && panels.count > 1
	deep := t.K*panels.size > level1 && t.M >= minTiles*t.rows && t.Out.last() == 1
	if deep {
		parts := ceilDiv(t.K*panels.size, level1)
		t.depths = cut(t.K, roundUp(ceilDiv(t.K, parts), turnTerms))
	}
	if deep || t.rowsFirst {
		lmul := t.p.lmul(panels.size)
		tiles := min(max(level2/2/(t.K*t.rows), 2*minTiles), callCycles/(t.K*t.rows*lmul), ceilDiv(t.M, t.rows)*panels.count/wantedUnits)
		t.blocks = cut(t.M, max(tiles, min(minTiles, callCycles/(t.K*t.rows*lmul)), 1)*t.rows)
	}
}

func (t *gemmTiler) body(s stage, at []tile) {
	batch, panel, rows := starts(at[:len(t.Batch)]), at[len(t.Batch)], at[len(t.Batch)+1]
	if t.rowsFirst {
		panel, rows = rows, panel
	}
	pass := func(depth tile, first, last bool) {
		s.over(cutEvenly(rows.size, t.rows), rows.Scalar, func(rows tile) { t.tile(s, batch, rows, depth, panel, first, last) })
	}
	size, parts := t.depths[0].size, t.depths.tiles()
	pass(tile{Scalar: s.Int(0), size: size}, true, parts == 1)
	if parts > 1 {
		s.over(axis{}.then(parts-2, size), s.Int(size), func(depth tile) { pass(depth, false, false) })
		pass(tile{Scalar: s.Int((parts - 1) * size), size: t.K - (parts-1)*size}, false, true)
	}
}

func (t *gemmTiler) tile(s stage, batch []vector.Scalar, rows, depth, panel tile, first, last bool) {
	v, rank := s.Lanes(panel.size), len(batch)
	index := func(i, j vector.Scalar) []vector.Scalar { return append(slices.Clip(batch), i, j) }
	row := func(i int) []vector.Scalar { return index(rows.Plus(i), panel.Scalar) }
	sums := t.p.newBlock(v, rows.size)
	if !first {
		sums.start(func(i int) vector.Value { return v.Load(t.Out.at(s.out, row(i)...)) })
	}
	a, b := t.A.at(s.in[0], index(rows.Scalar, depth.Scalar)...), t.b.at(s.in[1], index(depth.Scalar, panel.Scalar)...)
	sums.sweep([]span{{depth.size, t.A.last(), t.b[rank]}}, func(i, j vector.Scalar) {
		factor := v.LoadStrided(b.From(j), vector.Const(t.laneStride))
		for r := range rows.size {
			sums.add(r, s.Load(a.From(i).Skip(r*t.A[rank])), factor)
		}
	})
	var bias vector.Value
	for i := range rows.size {
		sum := sums.sum(i)
		if !last {
			v.Store(t.Out.at(s.out, row(i)...), sum)
			continue
		}
		if t.Bias {
			if bias == nil || t.biasStrides[rank] != 0 {
				bias = t.biasAt(s, v, row(i))
			}
			sum = v.Add(sum, bias)
		}
		t.store(s, v, sum, row(i))
	}
}
