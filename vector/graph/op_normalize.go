package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// One call of a row kernel does a whole row, or one for each lane if its elements are not
// adjacent. Longer rows than these go through reductions, which calls and threads can share.
const longestRow, longestStridedRow = 1 << 17, 1 << 14

// onRows runs a row kernel on the given consecutive axes of x, if they make one row that is short enough.
func (c *compiler) onRows(op kernel.Op, x view, axes []int) (_ view, ok bool) {
	first, length := axes[0], Count(permute(x.shape, axes))
	rows, ok := x.reshape(slices.Concat(x.shape[:first], []int{length}, x.shape[first+len(axes):]))
	if !ok || length > longestRow || length > longestStridedRow && rows.strides[first] != 1 {
		return x, false
	}
	out := newLike(rows.shape, rows)
	c.emit(&task{op: op, in: []view{rows.moveLast(first)}, out: out.moveLast(first)})
	return out.split(x.shape...), true
}

// axesFrom returns the axes of x from the given one on.
func axesFrom(axis int, x view) []int { return upTo(x.rank())[axisOf(axis, x.rank()):] }

func softmax(op kernel.Softmax) func(*call) view {
	return func(n *call) view {
		x, axes := n.float(0), []int(nil)
		if n.since(13) {
			axes = axesFrom(n.int("axis", -1), x)[:1]
		} else {
			axes = axesFrom(n.int("axis", min(1, x.rank()-1)), x)
		}
		if out, ok := n.onRows(op, x, axes); ok {
			return out
		}
		top, powers, sum := n.exponentials(x, axes)
		if op.Log {
			return n.combine(kernel.Sub, n.combine(kernel.Sub, x, top), n.apply(kernel.Log, sum))
		}
		return n.combine(kernel.Mul, powers, n.apply(reciprocal, sum))
	}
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
	a, b, c := kernel.Operand(0), kernel.Operand(1), kernel.Operand(2)
	factor := n.compute(kernel.Div(a, kernel.Sqrt(plus(b, n.epsilon()))), gain, variance)
	shift := n.compute(kernel.Sub(a, kernel.Mul(b, c)), bias, mean, factor)
	return n.combine(kernel.Add, n.combine(kernel.Mul, x, factor.broadcast(x.shape)), shift.broadcast(x.shape))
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
	if stash := Type(n.int("stash_type", int(Float32))); stash != Float32 {
		refuse("stash_type %v is not supported", stash)
	}
}

// inverseRMS returns the reciprocal of the root of the mean square of x along axes.
func (n *call) inverseRMS(x view, axes []int) view {
	return n.compute(power(plus(kernel.Operand(0), n.epsilon()), -0.5), n.mean(n.apply(square, x), axes))
}

// standardize gives x a mean of 0 and a variance of 1 along consecutive axes.
func (n *call) standardize(x view, axes []int) view {
	if out, ok := n.onRows(kernel.LayerNorm{Epsilon: float32(n.epsilon())}, x, axes); ok {
		return out
	}
	// Distances from one element keep the mean exact where it dwarfs the spread.
	origin := x
	for _, axis := range axes {
		origin = origin.slice(axis, 0, 1, 1)
	}
	x = n.combine(kernel.Sub, x, origin)
	x = n.combine(kernel.Sub, x, n.mean(x, axes))
	return n.combine(kernel.Mul, x, n.inverseRMS(x, axes))
}

func (n *call) layerNorm() view {
	n.checkStashType()
	x := n.float(0)
	axes := axesFrom(n.int("axis", -1), x)
	if n.wants(1) || n.wants(2) {
		mean := n.mean(x, axes)
		n.results[1].view = mean
		if n.wants(2) {
			n.results[2].view = n.inverseRMS(n.combine(kernel.Sub, x, mean), axes)
		}
	}
	out := n.combine(kernel.Mul, n.standardize(x, axes), n.float(1).broadcast(x.shape))
	if n.has(2) {
		out = n.combine(kernel.Add, out, n.float(2).broadcast(x.shape))
	}
	return out
}

func (n *call) rmsNorm() view {
	n.checkStashType()
	x := n.float(0)
	out := n.combine(kernel.Mul, x, n.inverseRMS(x, axesFrom(n.int("axis", -1), x)))
	return n.combine(kernel.Mul, out, n.float(1).broadcast(x.shape))
}

// scaleChannels applies the second and third inputs as a gain and a bias for each channel.
func (n *call) scaleChannels(x view) view {
	return n.combine(kernel.Add, n.combine(kernel.Mul, x, n.perChannel(1, x).broadcast(x.shape)), n.perChannel(2, x).broadcast(x.shape))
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
	grouped := x.split(slices.Concat([]int{x.shape[0], groups, x.shape[1] / groups}, x.shape[2:])...)
	out := n.standardize(grouped, axesFrom(2, grouped))
	if !n.since(21) && n.input(1).count() == groups {
		return n.reshape(n.scaleChannels(out), x.shape)
	}
	return n.scaleChannels(n.reshape(out, x.shape))
}

func (n *call) lpNorm() view {
	x, p := n.float(0), n.int("p", 2)
	norm := map[int]reducer{1: (*compiler).normL1, 2: (*compiler).normL2}[p]
	if norm == nil {
		refuse("p is %d, and must be 1 or 2", p)
	}
	// A row of zeros stays so.
	length := n.combine(kernel.Max, norm(n.compiler, x, axesFrom(n.int("axis", -1), x)[:1]), scalar(math.SmallestNonzeroFloat32))
	return n.combine(kernel.Div, x, length)
}

// localResponseNorm averages the squares by a pool that slides along the channels.
func (n *call) localResponseNorm() view {
	x, size := n.float(0), n.int("size", 0)
	needRank(x, 3, MaxRank)
	if size < 1 || size > maxWindow {
		refuse("size %d is not from 1 to %d", size, maxWindow)
	}
	channels, pad := x.shape[1], [2]int{(size - 1) / 2, size / 2}
	squares := n.reshape(n.apply(square, x), []int{x.shape[0], channels, Count(x.shape[2:])}).transpose(0, 2, 1)
	windows := []kernel.Window{keepAxis(1), {In: channels, Out: channels, Size: size, Stride: 1, Dilation: 1, Pad: pad[0]}}
	mean := n.poolWindows(kernel.Pool{Kind: kernel.AveragePool, CountX: pad}, squares, windows, nil).transpose(0, 2, 1)
	base := plus(times(kernel.Operand(1), n.real("alpha", 1e-4)), n.real("bias", 1))
	return n.compute(kernel.Mul(kernel.Operand(0), power(base, -n.real("beta", 0.75))), x, mean.split(x.shape...))
}
