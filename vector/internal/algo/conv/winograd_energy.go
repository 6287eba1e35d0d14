package conv

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The energy of a patch is the sum of its squares, each times the importance of its channel. A channel
// of large numbers that the weights scale down thus does not hide an outlier in another one.

const (
	energyLMUL     = 2 // larger groups take too long to add up
	patchesAtATime = 4 // so that adding up one hides the wait for another
)

// channelVectors cuts the input channels into vectors of float32.
func (w winograd) channelVectors() tile.Axis {
	return tile.Cut(w.inChannels(), w.Planner.Vectors(vector.Float32, w.Budget).Lanes(energyLMUL))
}

// packImportance returns, for each input channel, the square of its largest weight over the largest of all.
func (g guard) packImportance() tensor.Tensor {
	const output, input, y, x = 0, 1, 2, 3
	importance, weights := g.Reserve(tensor.Packed, vector.Float32, g.inChannels()), g.weights[0]
	channels := g.channelVectors()
	taps := []tile.Span{
		{N: g.outChannels(), A: weights.Strides[output]},
		{N: g.y.Size, A: weights.Strides[y]},
		{N: g.x.Size, A: weights.Strides[x]},
	}
	loads := channels.Tiles() * g.outChannels() * g.taps()
	g.Emit(tile.Nest{
		Name:    "Largest",
		Tensors: []tensor.Tensor{importance, weights},
		Axes:    []tile.Axis{channels},
		Cycles:  float64(loads) * g.AccessCycles(energyLMUL, weights.Strides[input]),
		Body: func(s tile.Stage, at []tile.Tile) {
			v, first := s.Lanes(at[0].Size), s.At(weights, s.Int(0), at[0].Scalar)
			largest := s.NewBlock(v, tile.Greatest{Of: vector.Float32}, 1)
			largest.Sum(taps, func(largest *tile.Block, offset, _ vector.Scalar) {
				weight := v.LoadStrided(first.From(offset), vector.Const(weights.Strides[input]))
				largest.Add(0, v.Abs(v.Convert(vector.Float32, weight)))
			})
			v.Store(s.At(importance, at[0].Scalar), largest.Result(0))
		},
	})
	g.Emit(tile.Nest{
		Name:    "Importance",
		Tensors: []tensor.Tensor{importance},
		Body:    func(s tile.Stage, _ []tile.Tile) { g.normalize(s, importance) },
	})
	return importance
}

func (g guard) normalize(s tile.Stage, importance tensor.Tensor) {
	least := 0.0
	if g.products.Factor == vector.Float16 {
		least = 1 // the energy must also tell whether a transform can overflow, which any channel can
	}
	each := func(body func(x vector.Slice)) {
		s.Loop(s.Int(0), s.Int(g.inChannels()), func(i vector.Scalar) { body(s.At(importance, i)) })
	}
	top := s.Var(s.Typed(vector.Float32, vector.Const(math.SmallestNonzeroFloat32)))
	each(func(x vector.Slice) { s.Set(top, s.Load(x).Max(top)) })
	each(func(x vector.Slice) {
		share := s.Load(x).Div(top)
		s.Store(x, share.Mul(share).Max(vector.Const(least)))
	})
}

// measureCycles returns what it takes to measure all patches.
func (w winograd) measureCycles() float64 {
	const reduceCycles = 16
	if w.Type.IsInteger() {
		return 0
	}
	loads := w.image.Count() / w.inChannels() * w.channelVectors().Tiles()
	patches := w.batch() * tensor.CeilDiv(w.y.In, patchSize(w.fy)) * tensor.CeilDiv(w.x.In, patchSize(w.fx))
	return float64(loads)*w.AccessCycles(energyLMUL, 1) + float64(reduceCycles*patches)
}

// measureStep finds the energy of each patch.
func (g guard) measureStep() tile.Step {
	importance := g.packImportance()
	return g.Step(tile.Nest{
		Name:       "Energy",
		Tensors:    []tensor.Tensor{g.energy, g.image, importance},
		Axes:       []tile.Axis{g.images(), tile.Cut(g.y.In, g.patchY)},
		Cycles:     g.measureCycles(),
		WholeUnits: true,
		Body: func(s tile.Stage, at []tile.Tile) {
			whole, rest := g.x.In/g.patchX, g.x.In%g.patchX
			s.Over(tile.Cut(whole, patchesAtATime), s.Int(0), func(patches tile.Tile) {
				g.measure(s, importance, at[0].Scalar, at[1], patches, g.patchX)
			})
			if rest > 0 {
				g.measure(s, importance, at[0].Scalar, at[1], tile.Tile{Scalar: s.Int(whole), Size: 1}, rest)
			}
		},
	})
}

// measure finds the energies of some patches in a row of image n, each of those rows by that many columns.
func (g guard) measure(s tile.Stage, importance tensor.Tensor, n vector.Scalar, rows, patches tile.Tile, columns int) {
	strides, channels := g.image.Strides, g.channelVectors()
	all := s.Lanes(channels[0].Size)
	energies := s.NewBlock(all, tile.Products{}.For(vector.Float32), patches.Size)
	if channels.Tiles() > 1 {
		energies.StartEmpty()
	}
	s.Over(channels, s.Int(0), func(channel tile.Tile) {
		v := all.First(channel.Size)
		corner := s.At(g.image, n, rows.Scalar, patches.Times(g.patchX), channel.Scalar)
		squares := s.NewBlock(v, tile.Products{Sum: vector.Float32}.For(g.image.Type), patches.Size)
		for pixel := range tensor.Indices(rows.Size, columns) {
			for i := range patches.Size {
				x := v.Load(corner.Skip(pixel[0]*strides[axisY] + (i*g.patchX+pixel[1])*strides[axisX]))
				squares.Add(i, x, x)
			}
		}
		factor := v.Load(s.At(importance, channel.Scalar))
		for i := range patches.Size {
			energies.First(channel.Size).Add(i, squares.Result(i), factor)
		}
	})
	totals := make([]vector.Value, patches.Size)
	for i := range totals {
		totals[i] = all.ReduceAdd(energies.Result(i))
	}
	for i, total := range totals {
		s.Store(s.At(g.energy, n, rows.Div(vector.Const(g.patchY)), patches.Plus(i)), total)
	}
}
