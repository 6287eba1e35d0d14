package conv

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A PoolKind says how a [Pool] combines the taps of a window.
type PoolKind uint8

// The kinds of pooling.
const (
	MaxPool     PoolKind = iota // its result has the image's type, and is a NaN if a tap is one
	AveragePool                 // its result is float32
)

// Pool is 2-D pooling. Its tensors are over (n, y, x, c), of which only n may be open.
type Pool struct {
	Kind PoolKind
	Y, X Window

	// An average divides by the number of taps inside the image, widened by
	// CountY and CountX pixels of padding before and after it.
	CountY, CountX [2]int

	// Zero is taken from each integer of an average.
	Zero int

	Bands Bands
}

// Traits implements [op.Op].
func (Pool) Traits() op.Traits {
	return op.Traits{
		Name:     "pool",
		Inputs:   []op.Port{{Name: "image"}},
		Outputs:  []op.Port{{Name: "out"}},
		Epilogue: true,
	}
}

// Work implements [op.Op].
func (pool Pool) Work(c op.Call) int64 {
	return int64(c.Out[0].Count()) * int64(pool.Y.Size) * int64(pool.X.Size)
}

// Evaluate implements [op.Op].
func (pool Pool) Evaluate(a op.Arrays) {
	image := a.In[portImage]
	for i := range tensor.Indices(a.Out[0].Shape...) {
		if !pool.Bands.Holds(i[axisY], a.Turn) {
			continue
		}
		sum, result := 0.0, tile.Greatest{Of: image.Type}.Identity()
		for _, y := range pool.Y.inputs(i[axisY], [2]int{}) {
			for _, x := range pool.X.inputs(i[axisX], [2]int{}) {
				tap := image.At(i[axisN], pool.Bands.Image.Place(y, a.Turn), x, i[axisC])
				sum += tap.Real(image.Type) - float64(pool.Zero)
				result = larger(result, tap)
			}
		}
		if pool.Kind == AveragePool {
			count := 0.0
			for range pool.Y.inputs(i[axisY], pool.CountY) {
				for range pool.X.inputs(i[axisX], pool.CountX) {
					count++
				}
			}
			result = tensor.Float(sum / count)
		}
		a.Out[0].Set(inRing(pool.Bands.Out, a, i), pool.Bands.finish(a, result, i))
	}
}

// Plan implements [op.Op].
func (pool Pool) Plan(p *tile.Planner, c op.Call) {
	image := c.In[portImage]
	ok := p.Require(pool.Kind <= AveragePool, "%d is no kind of pooling", pool.Kind) &&
		p.Require(image.Rank() == imageRank && image.Type.IsNumber(), "the image needs %d axes of numbers", imageRank)
	if !ok {
		return
	}
	s := pool.slide(image, c.Out[0], c.Epilogue())
	if s.require(p) && p.RequireShape("the output", s.out, s.batch(), s.y.Out, s.x.Out, s.groups) {
		s.frameWideBorder(p)
		s.choose(p, job.slidingWindows)
	}
}

// slide returns the pool as a window over each channel, without weights.
func (pool Pool) slide(image, out tensor.Tensor, e tile.Epilogue) slide {
	s := slide{y: pool.Y, x: pool.X, groups: image.Shape[axisC], image: image, out: out, epilogue: e}
	s.poolY, s.poolX = 1, 1
	s.bands = pool.Bands
	if pool.Kind == MaxPool {
		s.arithmetic = tile.Greatest{Of: image.Type}
		s.padding = s.arithmetic.Identity()
		return s
	}
	s.arithmetic, s.padding = tile.NewTotal(image.Type, pool.Zero), tensor.Int(int64(pool.Zero))
	s.averages, s.counted = true, [2][2]int{pool.CountY, pool.CountX}
	return s
}

// divisor returns how many taps of output o an average divides by, along axisY or axisX.
func (s slide) divisor(axis, o int) int {
	w, padding := s.window(axis), s.counted[axis-axisY]
	return w.tapsWithin(o, -padding[0], w.In+padding[1]).len()
}

// windowResult returns the result for the output (y, x), given what its arithmetic came to.
func (s slide) windowResult(v vector.Strip, total vector.Value, y, x int) vector.Value {
	if !s.averages {
		return total
	}
	return v.Mul(total, vector.Const(1/float64(s.divisor(axisY, y)*s.divisor(axisX, x))))
}
