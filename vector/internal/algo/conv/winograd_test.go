package conv_test

import (
	"math"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// winogradLayer returns a layer with ragged tiles and any padding.
func winogradLayer(r optest.Sampler, height, width int) layer {
	window := func(size int) conv.Window {
		w := same(11+r.IntN(4), size)
		w.Pad = r.OneOf(w.Pad, w.Pad, 0, -1, size)
		w.In += r.IntN(3) + max(size/2-w.Pad, 0)
		return w
	}
	l := channelsLast(window(height), window(width), 56+r.IntN(10), 53+r.IntN(14))
	l.batch = r.OneOf(1, 2)
	return l
}

func TestWinograd(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) []optest.Case {
		bands := channelsLast(same(26, 3), same(50, 3), 28, 32)
		planes := channelsLast(same(12, 3), same(15, 3), 40, 32).inLayout(planar)
		cases := []optest.Case{winogradLayer(r, 1, 3).sample(r), winogradLayer(r, 4, 2).sample(r)}
		for _, l := range []layer{
			winogradLayer(r, 3, 3), winogradLayer(r, 3, 3), winogradLayer(r, 5, 5).pooled(2, 2),
			winogradLayer(r, 3, 5), bands, planes,
		} {
			cases = append(cases, l.sample(r).By(t, "Winograd"))
		}
		return cases
	})
}

func TestNarrowWinograd(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 6 {
			l := channelsLast(same(11+r.IntN(4), 3), same(11+r.IntN(4), 3), 60+r.IntN(10), 60+r.IntN(10))
			l = l.pooled(1+i%2, 1+i%2)
			l.numbers = r.NarrowNumbers(i < 4)
			cases = append(cases, l.sample(r).By(t, "Winograd"))
		}
		return cases
	})
}

// The sums of the transformed products wrap around here, and the results are the largest that there can be.
func TestIntegerWinogradIsExactAtTheExtremes(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		all := func(t tensor.Tensor, n int64) tensor.Array {
			return optest.Generate(t, func() tensor.Number { return tensor.Int(n) })
		}
		for _, channels := range []int{114, 115, 460} {
			c := optest.Case{Op: conv.Conv{Groups: 1, Y: same(8, 3), X: same(16, 3)}}
			c.In = []tensor.Array{
				all(tensor.Dense(vector.Uint8, 1, 8, 16, channels), math.MaxUint8),
				optest.Constant(all(tensor.Dense(vector.Int8, 32, channels, 3, 3), math.MinInt8)),
			}
			c.Out = []tensor.Array{all(tensor.Dense(vector.Int32, 1, 8, 16, 32), 0)}
			cases = append(cases, c.By(t, "Winograd"))
		}
		return cases
	})
}

// plainCase returns a float32 case without bias whose pixels come from next,
// and whose weights keep the results near them in size.
func plainCase(r optest.Sampler, l layer, e *expr.Expr, next func() float64) optest.Case {
	l.Groups = 1
	c := optest.Case{Op: l.Conv}
	scale := 2 / math.Sqrt(float64(l.in*l.Y.Size*l.X.Size))
	pixel := func() tensor.Number { return tensor.Float(next()) }
	weight := func() tensor.Number { return tensor.Float(scale * (2*r.Float64() - 1)) }
	image := optest.Generate(tensor.Dense(vector.Float32, 2, l.Y.In, l.X.In, l.in), pixel)
	weights := optest.Generate(tensor.Dense(vector.Float32, l.out, l.in, l.Y.Size, l.X.Size), weight)
	c.In = []tensor.Array{image, optest.Constant(weights)}
	c.Expr = e
	height, width := l.Y.Out/max(l.PoolY, 1), l.X.Out/max(l.PoolX, 1)
	c.Out = []tensor.Array{tensor.NewArray(tensor.Dense(vector.Float32, 2, height, width, l.out))}
	return c
}

// TestWinogradAccuracy holds the documented bound, on inputs where cancellation is worst.
func TestWinogradAccuracy(t *testing.T) {
	const bound = 1e-6 // times the largest input, times the sum of the magnitudes of a filter
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for _, size := range []int{3, 5} {
			l := channelsLast(same(12, size), same(12, size), 32, 32)
			magnitude := math.Sqrt(float64(32 * size * size))
			for _, largest := range []float64{1001, 1 << 19} {
				c := plainCase(r, l, nil, func() float64 {
					if largest == 1001 {
						return 999 + 2*r.Float64()
					}
					return math.Ldexp(2*r.Float64()-1, r.IntN(20))
				})
				c.Absolute = bound * largest * magnitude
				cases = append(cases, c.By(t, "Winograd"))
			}
		}
		return cases
	})
}

// No pixel may spoil an output whose window does not hold it, however large it is.
func TestWinogradIsGuarded(t *testing.T) {
	tanh := expr.Tanh(expr.Result(vector.Float32))
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for _, l := range []layer{
			channelsLast(same(26, 3), same(50, 3), 16, 16),
			winogradLayer(r, 3, 3), winogradLayer(r, 5, 5).pooled(2, 2), winogradLayer(r, 3, 5),
		} {
			outliers := []float64{math.NaN(), math.Inf(1), -1e30, 1e7, 1e4, 1e3, 300, 100}
			c := plainCase(r, l, tanh, r.Float64)
			image := c.In[0]
			for _, x := range outliers {
				image.Set([]int{r.IntN(2), r.IntN(l.Y.In), r.IntN(l.X.In), r.IntN(l.in)}, tensor.Float(x))
			}
			c.Relative, c.Absolute = 1e-3, 1e-4
			cases = append(cases, c.By(t, "Winograd"))
		}
		return cases
	})
}

func TestLargeChannelsHideNoOutlier(t *testing.T) {
	const large, channel = 1e4, 3
	optest.Rounds(t, func(r optest.Sampler) []optest.Case {
		tanh := expr.Tanh(expr.Result(vector.Float32))
		c := plainCase(r, channelsLast(same(12, 3), same(12, 3), 32, 32), tanh, r.Float64)
		image, weights := c.In[0], c.In[1]
		for i := range tensor.Indices(image.Shape[:3]...) {
			image.Set(append(i[:3:3], channel), tensor.Float(large))
		}
		for i := range tensor.Indices(weights.Shape[0], 3, 3) {
			index := []int{i[0], channel, i[1], i[2]}
			weights.Set(index, tensor.Float(weights.Real(index...)/large))
		}
		image.Set([]int{0, 5, 5, 7}, tensor.Float(large))
		c.Relative, c.Absolute = 1e-3, 1e-4
		return []optest.Case{c.By(t, "Winograd")}
	})
}

// Exact zeros stay so, where the epilogue would tell.
func TestSingularEpiloguesRuleWinogradOut(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) []optest.Case {
		root := expr.Sqrt(expr.Abs(expr.Result(vector.Float32)))
		mostlyZero := func() float64 { return float64(r.IntN(400) / 399) }
		c := plainCase(r, channelsLast(same(12, 3), same(12, 3), 32, 32), root, mostlyZero)
		c.Relative = 1e-3
		return []optest.Case{c.By(t, "direct")}
	})
}
