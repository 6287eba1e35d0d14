package conv

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// With floats, each output of a Winograd tile gets rounding errors from all pixels of the tile, and
// their NaNs too. That is harmless only where those are finite and of much the same size. So a guard
// measures the energy of each small patch of the image, and does the other tiles again by the direct sum.
// What it decides depends on the image alone, and not on how threads share the work.
type guard struct {
	winograd
	patchY, patchX int
	energy         tensor.Tensor // over (n, row of patches, column of patches)
	filter         tensor.Tensor // the plain weights, over (y, x, input channel, output channel)
}

// widestRange is the most by which the energies of a tile's patches may differ. The errors of a
// window are then at most some 45 times what its own pixels would give, or 1e-5 of its result.
const widestRange = 2048

// patchSize returns the largest aligned patch of which each window along an axis holds a whole one. Two is enough.
func patchSize(t toomCook) int { return min((t.r+1)/2, 2) }

// newGuard returns a function that gives the steps which guard some rows
// of tiles: those that measure the image, and those that repair the output.
func (w winograd) newGuard() func(first, rows int) (measure, repair []tile.Step) {
	if w.Type.IsInteger() {
		return func(int, int) (_, _ []tile.Step) { return nil, nil }
	}
	g := guard{winograd: w, patchY: patchSize(w.fy), patchX: patchSize(w.fx)}
	patchRows := tensor.CeilDiv(w.y.In, g.patchY)
	g.energy = w.Reserve(tensor.Scratch, vector.Float32, w.batch(), patchRows, tensor.CeilDiv(w.x.In, g.patchX))
	measure, repair := g.measureStep(), g.repairStep()
	measured := 0 // rows of patches, counted through the batch
	return func(first, rows int) (_, _ []tile.Step) {
		last := first + rows - 1
		end := w.y.input(last%w.down*w.fy.m, w.fy.size())
		needed := last/w.down*patchRows + tensor.CeilDiv(min(max(end, 0), w.y.In), g.patchY)
		var steps []tile.Step
		if needed > measured {
			steps = append(steps, measure.Part(measured, needed-measured, w.batch()*patchRows))
			measured = needed
		}
		return steps, []tile.Step{repair.Part(first, rows, w.tileRows())}
	}
}

// A span is the ints from first to just before end.
type span struct{ first, end vector.Scalar }

// within returns n ints from first on, less those that are not from 0 to just before limit.
func within(first vector.Scalar, n, limit int) span {
	clamp := func(i vector.Scalar) vector.Scalar { return i.Max(vector.Const(0)).Min(vector.Const(limit)) }
	return span{clamp(first), clamp(first.Plus(n))}
}

// patchesOf returns the patches along one axis that tile i reads.
func patchesOf(i vector.Scalar, w Window, t toomCook, size int) span {
	pixels := within(i.Times(t.m).Plus(-w.Pad), t.size(), w.In)
	return span{pixels.first.Div(vector.Const(size)), pixels.end.Plus(size - 1).Div(vector.Const(size))}
}

// ifUnsafe runs then unless some patches of image n are finite and of much the same size.
func (g guard) ifUnsafe(s tile.Stage, n vector.Scalar, rows, columns span, then func()) {
	greatest := math.MaxFloat32
	if g.products.Factor == vector.Float16 {
		const transformGain = 32 // the input transform must not overflow
		greatest = math.Pow(65504/transformGain, 2)
	}
	all := s.VectorLMUL(1)
	start := func(x float64) vector.VecVar { return all.Var(s.Typed(vector.Float32, vector.Const(x))) }
	low, high, total := start(math.Inf(1)), start(0), start(0)
	s.Loop(rows.first, rows.end, func(row vector.Scalar) {
		all.Strip(columns.end.Sub(columns.first), func(v vector.Strip) {
			energy := v.Load(s.At(g.energy, n, row, columns.first))
			v.Set(low, v.Min(low, energy))
			v.Set(high, v.Max(high, energy))
			v.Set(total, v.Add(total, energy))
		})
	})
	limit := all.ReduceMin(low).Mul(vector.Const(widestRange)).Min(vector.Const(greatest))
	noNaN := all.All(all.Eq(total, total))
	s.If(all.ReduceMax(high).Le(limit).And(noNaN).Not(), then)
}

// repairStep looks at a row of tiles as a whole, and only if that is unsafe at each tile.
func (g guard) repairStep() tile.Step {
	const lookCycles = 150
	g.filter = g.packWeights(func(w tensor.Tensor) tensor.Tensor {
		const output, input, y, x = 0, 1, 2, 3
		return w.Pick(y, x, input, output)
	})[0]
	products := float64(tensor.Product(g.resultShape()...)) * float64(g.terms())
	step := g.Step(tile.Nest{
		Name:       "Repair",
		Tensors:    g.tensors(g.image, g.filter, g.energy),
		Axes:       []tile.Axis{g.images(), tile.Each(g.down)},
		Cycles:     products / float64(g.Lanes(1)) * g.AccessCycles(1, 1),
		WholeUnits: true,
		Body: func(s tile.Stage, at []tile.Tile) {
			n, y := at[0].Scalar, at[1].Scalar
			rows := patchesOf(y, g.y, g.fy, g.patchY)
			g.ifUnsafe(s, n, rows, span{s.Int(0), s.Int(g.energy.Shape[2])}, func() {
				s.Loop(s.Int(0), s.Int(g.across), func(x vector.Scalar) {
					columns := patchesOf(x, g.x, g.fx, g.patchX)
					g.ifUnsafe(s, n, rows, columns, func() { g.repairTile(s, n, y, x) })
				})
			})
		},
	})
	// Calls are cut for the worst case, but as a rule they only look.
	step.Cycles = lookCycles * int64(g.tileRows())
	return step
}

// repairTile computes the outputs of a tile by the direct sum. It is seldom needed, so its code is short and not fast.
func (g guard) repairTile(s tile.Stage, n, y, x vector.Scalar) {
	height, width := g.fy.m/g.poolY, g.fx.m/g.poolX // in pooled pixels
	rows := within(y.Times(height), height, g.y.Out/g.poolY)
	columns := within(x.Times(width), width, g.x.Out/g.poolX)
	lanes := g.Planner.Vectors(vector.Float32, g.Budget).Lanes(g.outputTransform().lmul)
	s.Over(tile.Cut(g.outChannels(), lanes), s.Int(0), func(channels tile.Tile) {
		v := s.Lanes(channels.Size)
		s.Loop(rows.first, rows.end, func(row vector.Scalar) {
			s.Loop(columns.first, columns.end, func(column vector.Scalar) {
				out := g.outputTile(s, v, n, row, column, channels.Scalar)
				for i := range g.poolPixels() {
					dy, dx := i/g.poolX, i%g.poolX
					y, x := row.Times(g.poolY).Plus(dy), column.Times(g.poolX).Plus(dx)
					sum := g.directSum(s, v, n, y, x, channels.Scalar)
					out.put(dy, dx, v.Convert(g.Type, sum))
					out.flush()
				}
			})
		})
	})
}

// directSum returns the sums for one pixel, in float32.
func (g guard) directSum(s tile.Stage, v vector.Strip, n, y, x, channel vector.Scalar) vector.Value {
	arithmetic := tile.Products{Factor: g.filter.Type, Sum: vector.Float32}.For(g.image.Type)
	top, left := y.Plus(-g.y.Pad), x.Plus(-g.x.Pad)
	rows, columns := within(top, g.y.Size, g.y.In), within(left, g.x.Size, g.x.In)
	sum := s.NewBlock(v, arithmetic, 1)
	sum.StartEmpty()
	s.Loop(rows.first, rows.end, func(row vector.Scalar) {
		s.Loop(columns.first, columns.end, func(column vector.Scalar) {
			s.Loop(s.Int(0), s.Int(g.inChannels()), func(input vector.Scalar) {
				pixel := arithmetic.Input(v, s.Load(s.At(g.image, n, row, column, input)))
				sum.Add(0, pixel, v.Load(s.At(g.filter, row.Sub(top), column.Sub(left), input, channel)))
			})
		})
	})
	return sum.Result(0)
}
