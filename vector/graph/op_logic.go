package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// The operators in this file compare, choose and change types.

func equal(x, y *expr.Expr) *expr.Expr {
	if x.Type == vector.Bool {
		return expr.Not(expr.Xor(x, y))
	}
	return expr.Eq(x, y)
}

func greater(x, y *expr.Expr) *expr.Expr { return expr.Lt(y, x) }

func greaterOrEqual(x, y *expr.Expr) *expr.Expr { return expr.Le(y, x) }

func isNaN(x *expr.Expr) *expr.Expr { return expr.Not(expr.Eq(x, x)) }

func (n *call) isInf() view {
	x := n.floating(0)
	negative := n.int("detect_negative", 1) != 0
	positive := n.int("detect_positive", 1) != 0
	infinity := scalarOf(x.elem, math.Inf(1))
	switch {
	case negative && positive:
		return n.combine(expr.Eq, n.apply(expr.Abs, x), infinity)
	case negative:
		return n.combine(expr.Eq, x, n.apply(expr.Neg, infinity))
	case positive:
		return n.combine(expr.Eq, x, infinity)
	}
	return scalarOf(vector.Bool, 0).broadcastLike(x)
}

func (n *call) where() view { return n.choose(n.input(0), n.input(1), n.input(2)) }

// choose returns x where a condition holds, and y elsewhere.
func (c *compiler) choose(condition, x, y view) view {
	needSameType(x, y)
	return c.compute(func(x []*expr.Expr) *expr.Expr { return expr.Select(x[0], x[1], x[2]) }, condition, x, y)
}

// triangle lowers Trilu.
func (n *call) triangle() view {
	x := n.input(0)
	needRank(x, 2, MaxRank)
	diagonal := scalarOf(vector.Int64, 0)
	if n.has(1) {
		diagonal = n.reshape(n.input(1), nil)
		needSameType(diagonal, scalarOf(vector.Int64, 0))
	}
	keeps := expr.Le
	if n.int("upper", 1) != 0 {
		keeps = greaterOrEqual
	}
	rows := n.iota(x.dim(x.rank()-2)).repeat(1, 1)
	columns := n.iota(x.dim(x.rank() - 1))
	kept := n.compute(func(x []*expr.Expr) *expr.Expr { return keeps(expr.Sub(x[0], x[1]), x[2]) },
		columns, rows, diagonal)
	return n.choose(kept, x, scalarOf(x.elem, 0))
}

// oneHot gives a row without a hot element for an index that is out of range.
func (n *call) oneHot() view {
	indices := n.convert(vector.Int64, n.input(0))
	depth := math.Trunc(n.number(1))
	if !(1 <= depth && depth <= MaxElements) {
		refuse("depth %v is not from 1 to %d", depth, MaxElements)
	}
	if n.since(11) {
		fromEnd := func(i *expr.Expr) *expr.Expr { return expr.Select(expr.Lt(i, expr.Like(i, 0)), plus(i, depth), i) }
		indices = n.apply(fromEnd, indices)
	}
	rank := indices.rank() + 1
	axis := axisOf(n.int("axis", -1), rank)
	checkedCount(slices.Insert(slices.Clone(indices.shape), axis, int(depth)))
	hot := n.combine(expr.Eq, indices.repeat(axis, 1), alignAt(n.iota(fixed(int(depth))), axis, rank))
	values := n.reshape(n.input(2), []int{2})
	return n.choose(hot, values.slice(0, 1, 1, 1), values.slice(0, 0, 1, 1))
}

func (n *call) cast() view {
	n.allow("saturate", "round_mode") // for 8-bit floats
	n.require("to")
	to := Type(n.int("to", 0))
	if to.Size() == 0 {
		refuse("a cast to %v is not supported", to)
	}
	return n.castTo(to.Elem())
}

func (n *call) castLike() view {
	n.allow("saturate", "round_mode")
	return n.castTo(n.input(1).elem)
}

func (n *call) castTo(to vector.Elem) view {
	x := n.input(0)
	if x.elem == to {
		return n.identity()
	}
	return n.convert(to, x)
}
