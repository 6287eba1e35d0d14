package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

func (n *call) dequantize() view {
	x, scale := n.input(0), n.float(1)
	zero := scalarOf(x.elem, 0)
	if n.has(2) {
		zero = n.input(2)
	}
	to := Type(n.int("output_dtype", int(Float32)))
	if !x.elem.IsInteger() || to != 0 && to.Elem() != vector.Float32 {
		refuse("dequantizing %v to %v is not supported", x.elem, to)
	}
	if n.int("block_size", 0) != 0 {
		refuse("blocked quantization is not supported")
	}
	axis := n.int("axis", 1)
	along := func(v view) view {
		if v.count() == 1 {
			return v.split()
		}
		needRank(v, 1, 1)
		return alignAt(v, axisOf(axis, x.rank()), x.rank()).broadcast(x.shape)
	}
	return n.compute(func(x []*expr.Expr) *expr.Expr {
		steps := expr.Sub(expr.Convert(vector.Float32, x[0]), expr.Convert(vector.Float32, x[1]))
		return expr.Mul(steps, x[2])
	}, x, along(zero), along(scale))
}
