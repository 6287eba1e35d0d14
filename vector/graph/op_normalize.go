package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// One call of a row kernel does a whole row, or one for each lane if its elements are not
// adjacent. Longer rows than these go through reductions, which calls and threads can share.
const longestRow, longestStridedRow = 1 << 17, 1 << 14

// onRows runs a task of a row kernel on the given consecutive axes of x, if they make one row that is short enough.
func (c *compiler) onRows(t task, x view, axes []int) (_ view, ok bool) {
	first, row := axes[0], merged(permute(x.dims(), axes)...)
	flat, ok := x.reshapeTo(slices.Replace(x.dims(), first, first+len(axes), row))
	if !ok || row.most > longestRow || row.most > longestStridedRow && flat.strides[first] != 1 {
		return x, false
	}
	out := newShaped(x.elem, flat.dims(), flat)
	t.in = []view{flat.moveLast(first)}
	t.out = []view{out.moveLast(first)}
	c.emit(&t)
	return out.splitTo(x.dims()), true
}

// axesFrom returns the axes of x from the given one on.
func axesFrom(axis int, x view) []int { return upTo(x.rank())[axisOf(axis, x.rank()):] }

func softmax(op rows.Softmax) func(*call) view {
	return func(n *call) view {
		x, axes := n.floatOrEmpty(0), []int(nil)
		if n.since(13) {
			axes = axesFrom(n.int("axis", -1), x)[:1]
		} else {
			axes = axesFrom(n.int("axis", min(1, x.rank()-1)), x)
		}
		return n.softmaxAlong(op, x, axes)
	}
}

func (c *compiler) softmaxAlong(op rows.Softmax, x view, axes []int) view {
	t := task{op: op}
	if !op.Log {
		t.bounds = probabilities
	}
	if out, ok := c.onRows(t, x, axes); ok {
		return out
	}
	top, powers, sum := c.exponentials(x, axes)
	if op.Log {
		return c.combine(expr.Sub, c.combine(expr.Sub, x, top), c.apply(expr.Log, sum))
	}
	return c.combine(expr.Mul, powers, c.apply(reciprocal, sum))
}

// batchNorm is a product and a sum, which fusion folds into the weights of a producer that has some.
func (n *call) batchNorm() view {
	n.allow("momentum", "is_test", "spatial")
	if n.flag("training_mode") || n.wants(1) {
		refuse("training mode is not supported")
	}
	x := n.float(0)
	var p [4]view
	for i := range p {
		p[i] = n.perChannel(i+1, x)
	}
	gain, bias, mean, variance := p[0], p[1], p[2], p[3]
	epsilon := n.epsilon()
	factor := n.combine(func(gain, variance *expr.Expr) *expr.Expr {
		return expr.Div(gain, expr.Sqrt(plus(variance, epsilon)))
	}, gain, variance)
	shift := n.compute(func(x []*expr.Expr) *expr.Expr { return expr.Sub(x[0], expr.Mul(x[1], x[2])) },
		bias, mean, factor)
	return n.combine(expr.Add, n.combine(expr.Mul, x, factor.broadcastLike(x)), shift.broadcastLike(x))
}

// perChannel returns an input whose first axis runs along the channels of x.
func (n *call) perChannel(i int, x view) view {
	needRank(x, 2, MaxRank)
	v := n.float(i)
	if v.rank() == 0 || v.shape[0] != x.shape[1] {
		refuse("input %q of shape %v does not fit %d channels", n.node.Inputs[i], v.shape, x.shape[1])
	}
	return alignAt(v, 1, x.rank())
}

func (n *call) epsilon() float64 { return n.real("epsilon", 1e-5) }

func (n *call) checkStashType() {
	stash := Type(n.int("stash_type", int(Float32)))
	if stash.Elem() != vector.Float32 {
		refuse("stash_type %v is not supported", stash)
	}
}

// inverseRMS returns the reciprocal of the root of the mean square of x along axes.
func (n *call) inverseRMS(x view, axes []int) view {
	inverseRoot := func(x *expr.Expr) *expr.Expr { return power(plus(x, n.epsilon()), -0.5) }
	return n.apply(inverseRoot, n.mean(n.apply(square, x), axes))
}

// minSmoothEpsilon is the least epsilon that keeps a normalization from blowing up the noise in a row of zeros.
const minSmoothEpsilon = 1e-7

// standardize gives x a mean of 0 and a variance of 1 along consecutive axes.
func (n *call) standardize(x view, axes []int) view {
	t := task{op: rows.LayerNorm{Epsilon: float32(n.epsilon())}}
	if n.epsilon() < minSmoothEpsilon {
		t.sensitivity = singular
	}
	if out, ok := n.onRows(t, x, axes); ok {
		return out
	}
	// Distances from one element keep the mean exact where it dwarfs the spread.
	origin := x
	for _, axis := range axes {
		origin = origin.window(axis, 0, fixed(1), 1)
	}
	if merged(permute(x.dims(), axes)...).least() == 0 {
		origin = n.mean(x, axes) // there may be no element
	}
	x = n.combine(expr.Sub, x, origin)
	x = n.combine(expr.Sub, x, n.mean(x, axes))
	return n.combine(expr.Mul, x, n.inverseRMS(x, axes))
}

func (n *call) layerNorm() view {
	n.checkStashType()
	x := n.floatOrEmpty(0)
	axes := axesFrom(n.int("axis", -1), x)
	if n.wants(1) || n.wants(2) {
		mean := n.mean(x, axes)
		n.results[1].view = mean
		if n.wants(2) {
			n.results[2].view = n.inverseRMS(n.combine(expr.Sub, x, mean), axes)
		}
	}
	out := n.combine(expr.Mul, n.standardize(x, axes), n.float(1).broadcastLike(x))
	if n.has(2) {
		out = n.combine(expr.Add, out, n.float(2).broadcastLike(x))
	}
	return out
}

func (n *call) rmsNorm() view {
	n.checkStashType()
	x := n.floatOrEmpty(0)
	axes := axesFrom(n.int("axis", -1), x)
	epsilon := n.epsilon()
	normalize := func() view {
		scaled, factor := n.toUnitScale(x, axes, max(math.Sqrt(max(epsilon, 0)), minNormal))
		inverse := n.combine(func(meanSquare, factor *expr.Expr) *expr.Expr {
			return power(expr.Add(meanSquare, expr.Mul(times(factor, epsilon), factor)), -0.5)
		}, n.mean(n.apply(square, scaled), axes), factor)
		return n.combine(expr.Mul, scaled, inverse)
	}
	var out view
	if epsilon < minSmoothEpsilon {
		out = normalize()
	} else {
		out = n.smoothly(normalize)
	}
	return n.combine(expr.Mul, out, n.float(1).broadcastLike(x))
}

// scaleChannels applies the second and third inputs as a gain and a bias for each channel.
func (n *call) scaleChannels(x view) view {
	gain := n.perChannel(1, x).broadcastLike(x)
	bias := n.perChannel(2, x).broadcastLike(x)
	return n.combine(expr.Add, n.combine(expr.Mul, x, gain), bias)
}

func (n *call) instanceNorm() view {
	x := n.float(0)
	needRank(x, 3, MaxRank)
	return n.scaleChannels(n.standardize(x, axesFrom(2, x)))
}

func (n *call) groupNorm() view {
	n.checkStashType()
	x, groups := n.float(0), n.int("num_groups", 0)
	needRank(x, 2, MaxRank)
	if groups < 1 || x.shape[1]%groups != 0 {
		refuse("shape %v does not have %d groups of channels", x.shape, groups)
	}
	needFixed(x, "of channels", 1)
	grouped := x.splitTo(slices.Replace(x.dims(), 1, 2, fixed(groups), fixed(x.shape[1]/groups)))
	out := n.standardize(grouped, axesFrom(2, grouped))
	if !n.since(21) && n.input(1).count() == groups {
		return n.reshapeTo(n.scaleChannels(out), x.dims())
	}
	return n.scaleChannels(n.reshapeTo(out, x.dims()))
}

func (n *call) lpNorm() view {
	x, p := n.float(0), n.int("p", 2)
	if p != 1 && p != 2 {
		refuse("p is %d, and must be 1 or 2", p)
	}
	axes := axesFrom(n.int("axis", -1), x)[:1]
	scaled, _ := n.toUnitScale(x, axes, minNormal)
	var length view
	if p == 1 {
		length = n.normL1(scaled, axes)
	} else {
		length = n.apply(expr.Sqrt, n.sumOfSquares(scaled, axes))
	}
	// A row of zeros stays so.
	length = n.combine(expr.Max, length, scalar(minNormal))
	return n.combine(expr.Mul, scaled, n.apply(reciprocal, length))
}

// localResponseNorm averages the squares by a pool that slides along the channels.
func (n *call) localResponseNorm() view {
	x, size := n.float(0), n.int("size", 0)
	needRank(x, 3, MaxRank)
	if size < 1 || size > maxWindow {
		refuse("size %d is not from 1 to %d", size, maxWindow)
	}
	needFixed(x, sliding, axesFrom(1, x)...)
	channels, pad := x.shape[1], [2]int{(size - 1) / 2, size / 2}
	squares := n.reshapeTo(n.apply(square, x), batched(x.dim(0), channels, Count(x.shape[2:]))).transpose(0, 2, 1)
	window := conv.Window{In: channels, Out: channels, Size: size, Stride: 1, Dilation: 1, Pad: pad[0]}
	average := conv.Pool{Kind: conv.AveragePool, CountX: pad}
	mean := n.poolWindows(average, squares, []conv.Window{keepAxis(1), window}, nil).transpose(0, 2, 1)
	return n.combine(func(x, mean *expr.Expr) *expr.Expr {
		base := plus(times(mean, n.real("alpha", 1e-4)), n.real("bias", 1))
		return expr.Mul(x, power(base, -n.real("beta", 0.75)))
	}, x, mean.splitTo(x.dims()))
}
