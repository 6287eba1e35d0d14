package gemm

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// byPanels multiplies a few rows of A, as scalars, by a panel of B, one vector wide.
func (j job) byPanels(algorithm string) tile.Method {
	packs := j.PackAhead || !j.isFactor(j.B) || j.worthPacking()
	laneStride := j.B[0].Strides.Last()
	if packs {
		laneStride = 1
	}
	panels, cycles := j.choosePanels(laneStride)
	if packs && !j.PackAhead {
		registers := distinct(j.B[0], j.B[0]).Count() / j.n() * tensor.CeilDiv(j.n(), j.Lanes(1))
		const lmul = 4 // at which the copy is made
		cycles += float64(registers) * (j.AccessCycles(lmul, 1) + j.AccessCycles(lmul, j.B[0].Strides.Last())) / lmul
	}
	return tile.Method{Cycles: cycles, Build: func() {
		j.Algorithm = algorithm
		inPanels := packs && !j.openN() && !j.openK()
		if inPanels {
			j.packPanels(panels)
		} else if packs {
			j.B = tile.Space{j.copyMatrices(j.weightsBuffer(), j.Arithmetic.Weights(j.B), j.n())}
		}
		j.prepareScalars()
		if j.rowsCollide() && panels.Tiles() >= minReuse {
			rows := tile.Epilogue{Expr: expr.Operand(0, j.A.Type), Operands: []tensor.Tensor{j.A}}
			j.A = j.copyMatrices(tensor.Scratch, rows, j.OddLines(j.A.Type, j.k()))
		}
		j.Run = append(j.Run, j.panelSteps(panels, inPanels)...)
	}}
}

// minReuse is how often something must be read again for a copy of it, or blocking, to pay.
const minReuse = 4

// worthPacking reports whether a B that comes at run time is read often enough to repay a copy.
func (j job) worthPacking() bool {
	const (
		fewRows, manyRows = 48, 192
		crowdedLines      = 8 // rows of B that lie a multiple of this apart use only some sets of the cache
	)
	b := j.B[0]
	if b.Strides.Last() != 1 {
		return j.m() > j.MaxRows(4)
	}
	crowded := b.Strides[j.rowAxis()]%(crowdedLines*j.Line(b.Type)) == 0
	return j.k()*j.n() > j.Level1(b.Type) && (j.m() >= manyRows || j.m() >= fewRows && crowded)
}

// rowsCollide reports whether the rows of a tile fall in one set of the first cache, which has fewer ways than that.
func (j job) rowsCollide() bool {
	apart := j.A.Strides[j.rowAxis()] * tensor.Size(j.A.Type)
	rows := min(j.m(), j.tileRows(4))
	return apart != 0 && apart%j.Core.WayBytes() == 0 && j.A.Strides.Last() == 1 && rows > j.Core.L1Ways
}

// ChoosePanels returns the best panels for a B that is packed, and what g then costs.
func (g Product) ChoosePanels(p *tile.Planner, budget tile.Budget) (tile.Axis, float64) {
	return g.job(p, budget).choosePanels(1)
}

func (j job) choosePanels(laneStride int) (tile.Axis, float64) {
	a := j.Lines(j.A, j.A.Shape...)
	revisit := j.RevisitCycles(a, a+j.Lines(j.Out, j.Out.Shape...))
	panels, cycles := j.Vectors.ChoosePanels(j.n(), revisit, func(lmul int) float64 {
		return j.panelCycles(lmul, laneStride) + j.panelMissCycles(lmul)
	})
	if j.openN() && panels != nil {
		panels = tile.CutAlong(j.Out, j.columnAxis(), panels[0].Size)
	}
	return panels, cycles
}

// tileRows returns the height of a tile, XNNPACK's mr, or 0 if there is none with groups of that size.
func (j job) tileRows(lmul int) int {
	const fewRows = 2
	switch {
	case lmul == tile.MaxLMUL && j.m() > fewRows: // as fast in theory, but it reads B three times as often
		return 0
	case lmul > j.WidestGroup(j.Epilogue.Expr.Widest(j.Type)) && !j.IsGo():
		return 0
	}
	rows := j.MaxRows(lmul)
	if !j.cutsDepth(rows, j.Lanes(lmul)) {
		rows = j.Accumulators(j.Arithmetic, lmul, j.k())
	}
	return tile.RowsWithin(rows, j.A.Type, j.A.Strides[j.rowAxis()])
}

// panelCycles returns what one panel takes, for the whole batch.
func (j job) panelCycles(lmul, laneStride int) float64 {
	rows := j.tileRows(lmul)
	if rows < 1 {
		return tile.Never()
	}
	load := j.TransferCycles(j.Arithmetic.Factor, lmul, max(tensor.Abs(laneStride), 1))
	cycles := float64(j.m()) * j.OutputCycles(j.Epilogue, j.Out.Type, lmul, j.Out.Strides.Last())
	for _, r := range tile.CutEvenly(j.m(), rows) {
		cycles += float64(r.Count) * j.TileCycles(r.Size, lmul, j.k(), load)
	}
	return cycles * float64(j.batch())
}

// panelMissCycles returns one panel's share of what the best blocking costs, if all have its width.
func (j job) panelMissCycles(lmul int) float64 {
	rows := j.tileRows(lmul)
	if rows < 1 {
		return tile.Never()
	}
	panels := tile.Run{Count: tensor.CeilDiv(j.n(), j.Lanes(lmul)), Size: min(j.Lanes(lmul), j.n())}
	_, cycles := j.chooseBlocking(panels, rows)
	return cycles / float64(panels.Count)
}

// packPanels copies B so that each panel is K adjacent vectors, at K times its first column.
func (j *job) packPanels(panels tile.Axis) {
	b, depth, column := j.B[0], j.rowAxis(), j.columnAxis()
	buffer := j.weightsBuffer()
	packed := j.reserveMatrices(buffer, j.Arithmetic.Factor, b, j.n())
	for _, r := range panels {
		// Over (batch..., k, panel, lane).
		from := j.B.Restate(func(t tensor.Tensor) tensor.Tensor {
			return distinct(t, b).Slice(column, r.Start, r.Count*r.Size, 1).Split(column, r.Count, r.Size)
		})
		to := distinct(packed, b).Skip(r.Start*j.k()).Split(column, r.Count, r.Size)
		to.Strides = slices.Concat(to.Strides[:depth], tensor.Strides{r.Size, r.Size * j.k(), 1})
		elementwise.Compute(j.Planner, "Copy", j.toWrite(buffer, to), j.Arithmetic.Weights(from))
	}
	j.B = tile.Space{packed}
}

// PanelSteps returns the steps of g, whose B is packed in those panels, each at K times its first column.
func (g Product) PanelSteps(p *tile.Planner, budget tile.Budget, panels tile.Axis) []tile.Step {
	return g.job(p, budget).panelSteps(panels, true)
}

// panelSteps returns a step for each run of panels, since each has its own height of tile.
func (j job) panelSteps(panels tile.Axis, inPanels bool) []tile.Step {
	var steps []tile.Step
	var shared *tile.Lists // a product of one row has the same tile in all runs, and so the same lists
	for i, r := range panels {
		t := j.newTiling(r, inPanels)
		t.lists = shared
		j.DescribeTile(min(t.rows, j.m()), r.Size)
		if i > 0 || !j.skipsZeros() {
			steps = append(steps, t.Step(t.nest()))
			continue
		}
		j.Algorithm = "matmul without zeros"
		steps = append(steps, t.listingSteps()...)
		if j.m() == 1 {
			shared = t.lists
		}
	}
	return steps
}
