package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A reducer combines x along axes, which stay with size 1.
type reducer func(c *compiler, x view, axes []int) view

func (c *compiler) sum(x view, axes []int) view     { return c.reduce(kernel.ReduceSum, x, axes) }
func (c *compiler) maximum(x view, axes []int) view { return c.reduce(kernel.ReduceMax, x, axes) }

func (c *compiler) mean(x view, axes []int) view {
	return c.scale(c.sum(x, axes), float32(1/float64(Count(permute(x.shape, axes)))))
}

func (c *compiler) reduce(kind kernel.ReduceKind, x view, axes []int) view {
	shape, in := slices.Clone(x.shape), x
	for _, axis := range x.order() {
		if slices.Contains(axes, axis) && x.shape[axis] > 1 {
			shape[axis] = 1
			in = in.repeat(axis, 1).moveLast(axis + 1)
		}
	}
	if in.rank() == x.rank() {
		return x
	}
	out := newLike(shape, x)
	c.emit(&task{op: kernel.Reduce{Kind: kind}, in: []view{in}, out: out})
	return out
}

func globalPool(reduce reducer) func(*call) view {
	return func(n *call) view {
		x := n.float(0)
		needRank(x, 3, MaxRank)
		return reduce(n.compiler, x, upTo(x.rank())[2:])
	}
}

func reduction(reduce reducer) func(*call) view {
	return func(n *call) view { return n.reduceNode(reduce, n.float(0)) }
}

func (n *call) reduceNode(reduce reducer, x view) view {
	axes, keep := axesOf(n.list("axes", 1), x.rank()), n.int("keepdims", 1) != 0
	if !n.flag("noop_with_empty_axes") && axes == nil {
		axes = upTo(x.rank())
	}
	out := reduce(n.compiler, x, axes)
	var shape []int
	for axis, d := range out.shape {
		if keep || !slices.Contains(axes, axis) {
			shape = append(shape, d)
		}
	}
	return out.split(shape...)
}

// alongAxis runs a kernel that works on the rows of x along axis.
func (c *compiler) alongAxis(op kernel.Op, x view, axis int) view {
	out := newLike(x.shape, x)
	c.emit(&task{op: op, in: []view{x.moveLast(axis)}, out: out.moveLast(axis)})
	return out
}

// fromAxis runs such a kernel on the axes from the given one on, taken as one row.
func (c *compiler) fromAxis(op kernel.Op, x view, axis int) view {
	rows := c.reshape(x, append(x.shape[:axis:axis], Count(x.shape[axis:])))
	return c.alongAxis(op, rows, axis).split(x.shape...)
}

func softmax(op kernel.Softmax) func(*call) view {
	return func(n *call) view {
		x := n.float(0)
		if n.since(13) {
			return n.alongAxis(op, x, axisOf(n.int("axis", -1), x.rank()))
		}
		return n.fromAxis(op, x, axisOf(n.int("axis", min(1, x.rank()-1)), x.rank()))
	}
}

func (n *call) cumSum() view {
	x := n.float(0)
	n.number(1)
	op, axis := kernel.CumSum{Exclusive: n.flag("exclusive")}, axisOf(n.integers(1)[0], x.rank())
	out := newLike(x.shape, x)
	from, to := x.moveLast(axis), out.moveLast(axis)
	if last, size := x.rank()-1, x.shape[axis]; n.flag("reverse") {
		from, to = from.slice(last, size-1, size, -1), to.slice(last, size-1, size, -1)
	}
	n.emit(&task{op: op, in: []view{from}, out: to})
	return out
}

// batchNorm is a product and a sum, which fusion folds into the weights of a producer that has some.
func (n *call) batchNorm() view {
	n.allow("momentum", "is_test", "spatial")
	if n.flag("training_mode") || n.wants(1) {
		refuse("training mode is not supported")
	}
	x := n.float(0)
	needRank(x, 2, MaxRank)
	var p [4]view
	for i := range p {
		if p[i] = n.float(i + 1); p[i].rank() == 0 || p[i].shape[0] != x.shape[1] {
			refuse("input %q of shape %v does not fit %d channels", n.node.Inputs[i+1], p[i].shape, x.shape[1])
		}
		p[i] = alignAt(p[i], 1, x.rank())
	}
	gain, bias, mean, variance := p[0], p[1], p[2], p[3]
	a, b, c := kernel.Operand(0), kernel.Operand(1), kernel.Operand(2)
	factor := n.compute(kernel.Div(a, kernel.Sqrt(kernel.Add(b, kernel.Const(n.real("epsilon", 1e-5))))), gain, variance)
	shift := n.compute(kernel.Sub(a, kernel.Mul(b, c)), bias, mean, factor)
	return n.combine(kernel.Add, n.combine(kernel.Mul, x, factor.broadcast(x.shape)), shift.broadcast(x.shape))
}

func (n *call) layerNorm() view {
	x, epsilon := n.float(0), n.real("epsilon", 1e-5)
	axis := axisOf(n.int("axis", -1), x.rank())
	if stash := Type(n.int("stash_type", int(Float32))); stash != Float32 {
		refuse("stash_type %v is not supported", stash)
	}
	if axes := upTo(x.rank())[axis:]; n.wants(1) || n.wants(2) {
		mean := n.mean(x, axes)
		n.results[1].view = mean
		if n.wants(2) {
			deviation := kernel.Sub(kernel.Operand(0), kernel.Operand(1))
			variance := n.mean(n.compute(kernel.Mul(deviation, deviation), x, mean), axes)
			n.results[2].view = n.compute(reciprocal(kernel.Sqrt(kernel.Add(kernel.Operand(0), kernel.Const(epsilon)))), variance)
		}
	}
	out := n.combine(kernel.Mul, n.fromAxis(kernel.LayerNorm{Epsilon: epsilon}, x, axis), n.float(1).broadcast(x.shape))
	if n.has(2) {
		out = n.combine(kernel.Add, out, n.float(2).broadcast(x.shape))
	}
	return out
}
