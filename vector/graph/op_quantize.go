package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A grid is the real numbers that integers stand for: scale * (integer - zero).
// Both broadcast to the tensor, and zero has the type of the integers.
type grid struct{ scale, zero view }

// unitGrid returns the grid on which integers of a type stand for themselves.
func unitGrid(elem tensor.Type) grid { return grid{scalar(1), scalarOf(elem, 0)} }

// over returns g stretched to the shape of x.
func (g grid) over(x view) grid { return grid{g.scale.broadcastLike(x), g.zero.broadcastLike(x)} }

// grid reads a scale from input i and an optional zero point from the next, for integers of the type elem.
// Where they have several elements, those lie along the given axis of x.
func (n *call) grid(i int, elem tensor.Type, x view, axis int) grid {
	g := grid{n.float(i), scalarOf(elem, 0)}
	if n.has(i + 1) {
		g.zero = n.input(i + 1)
	}
	if !g.zero.elem.IsInteger() {
		refuse("quantizing to %v is not supported", g.zero.elem)
	}
	return grid{n.spreadOver(g.scale, x, axis), n.spreadOver(g.zero, x, axis)}
}

// spreadOver broadcasts a scale or a zero point to x.
func (n *call) spreadOver(v, x view, axis int) view {
	block := n.int("block_size", 0)
	switch {
	case v.count() == 1:
		v = v.split()
	case block > 0:
		axis = axisOf(axis, x.rank())
		if v.rank() != x.rank() || v.shape[axis] != tensor.CeilDiv(x.shape[axis], block) {
			refuse("shape %v does not have one element for each block of %d in %v", v.shape, block, x.shape)
		}
		needFixed(x, "that is cut into blocks", axis)
		repeated := n.reshape(v.repeat(axis+1, block), with(v.shape, axis, v.shape[axis]*block))
		v = repeated.slice(axis, 0, x.shape[axis], 1)
	case v.rank() == 1:
		v = alignAt(v, axisOf(axis, x.rank()), x.rank())
	}
	return v.broadcastLike(x)
}

// dequantizeInput returns the real numbers of input i, whose scale and zero point are the next two.
func (n *call) dequantizeInput(i, axis int) view {
	x := n.input(i)
	if !x.elem.IsInteger() {
		refuse("input %q is %v, and must hold integers", n.node.Inputs[i], x.elem)
	}
	return n.dequantize(x, n.grid(i+1, x.elem, x, axis))
}

func (n *call) dequantizeLinear() view {
	to := Type(n.int("output_dtype", 0))
	if to != 0 && to.Elem() != vector.Float32 {
		refuse("dequantizing to %v is not supported", to)
	}
	return n.dequantizeInput(0, n.int("axis", 1))
}

func (n *call) quantizeLinear() view {
	n.allow("saturate", "precision") // the first is for 8-bit floats, and the division is in float32
	to := Type(n.int("output_dtype", 0))
	if to == 0 {
		to = Uint8
	}
	if to.Size() == 0 {
		refuse("quantizing to %v is not supported", to)
	}
	x := n.convert(vector.Float32, n.input(0))
	return n.quantize(x, n.grid(1, to.Elem(), x, n.int("axis", 1)))
}

// dynamicQuantizeLinear spreads the range of its input, with zero in it, over uint8.
func (n *call) dynamicQuantizeLinear() view {
	const steps = 255
	x := n.float(0)
	all := upTo(x.rank())
	low := n.combine(expr.Min, n.minimum(x, all).split(), scalar(0))
	high := n.combine(expr.Max, n.maximum(x, all).split(), scalar(0))
	scale := n.compute(func(x []*expr.Expr) *expr.Expr {
		span := expr.Sub(x[1], x[0])
		wide := expr.Convert(vector.Float64, span) // in float32, dividing by a constant is not exact to the bit
		step := expr.Convert(vector.Float32, expr.Div(wide, expr.Like(wide, steps)))
		return expr.Select(expr.Eq(span, expr.Like(span, 0)), expr.Like(span, 1), step)
	}, low, high)
	zero := n.compute(func(x []*expr.Expr) *expr.Expr {
		return expr.Saturate(vector.Uint8, expr.Div(expr.Neg(x[0]), x[1]))
	}, low, scale)
	for i, v := range []view{scale, zero} {
		if n.wants(1 + i) {
			n.results[1+i].view = v
		}
	}
	return n.quantize(x, grid{scale, zero}.over(x))
}
