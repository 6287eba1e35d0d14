package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

func (n *call) gemm() view {
	a, b := value{view: n.float(0), unmerged: n.value(0).unmerged}, n.float(1)
	needRank(a.view, 2, 2)
	needRank(b, 2, 2)
	if !n.since(7) {
		n.allow("broadcast")
	}
	if n.flag("transA") {
		a = value{view: a.transpose(1, 0)}
	}
	if n.flag("transB") {
		b = b.transpose(1, 0)
	}
	out, beta := n.scale(n.product(a, b), n.real("alpha", 1)), n.real("beta", 1)
	if !n.has(2) || beta == 0 {
		return out
	}
	return n.combine(expr.Add, out, n.scale(n.float(2), beta).broadcast(out.shape))
}

func (n *call) matMul() view {
	a, b := value{view: n.float(0), unmerged: n.value(0).unmerged}, n.float(1)
	needRank(a.view, 1, MaxRank)
	needRank(b, 1, MaxRank)
	oneRow, oneColumn := a.rank() == 1, b.rank() == 1
	if oneRow {
		a.view = a.repeat(0, 1)
	}
	if oneColumn {
		b = b.repeat(1, 1)
	}
	out := n.product(a, b)
	shape := slices.Clone(out.shape)
	if oneRow {
		shape = slices.Delete(shape, out.rank()-2, out.rank()-1)
	}
	if oneColumn {
		shape = shape[:len(shape)-1]
	}
	return out.split(shape...)
}

// product multiplies matrices whose leading axes broadcast together.
func (c *compiler) product(x value, b view) view {
	a := x.view
	m, k, n := a.shape[a.rank()-2], a.shape[a.rank()-1], b.shape[b.rank()-1]
	if b.shape[b.rank()-2] != k {
		refuse("shapes %v and %v cannot be multiplied", a.shape, b.shape)
	}
	if x.unmerged != nil && b.isConstant() && b.rank() == 2 {
		a, b = c.reorderRows(a, *x.unmerged, b)
	}
	batch := broadcastShape(a.shape[:a.rank()-2], b.shape[:b.rank()-2])
	matrices := func(rows, columns int) []int { return slices.Concat(batch, []int{rows, columns}) }
	out := rowMajor(a.elem, matrices(m, n))
	in := []view{a.broadcast(matrices(m, k)), b.broadcast(matrices(k, n))}
	c.emit(&task{op: gemm.MatMul{}, in: in, out: []view{out}})
	return out
}

// reorderRows spares the copy that flattened source into a: it reads source as
// it lies in memory, and puts the rows of the constant b in the same order.
func (c *compiler) reorderRows(a, source, b view) (view, view) {
	k, n := b.shape[0], b.shape[1]
	first := source.rank()
	for first > 0 && Count(source.shape[first:]) < k {
		first--
	}
	if Count(source.shape[first:]) != k {
		return a, b
	}
	inner := view{shape: source.shape[first:], strides: source.strides[first:]}
	order, perm := inner.order(), upTo(first)
	for _, axis := range order {
		perm = append(perm, first+axis)
	}
	flat, ok := source.transpose(perm...).reshape(a.shape)
	if !ok {
		return a, b
	}
	rows := b.split(slices.Concat(inner.shape, []int{n})...).transpose(append(order, len(order))...)
	return flat, c.reshape(rows, b.shape)
}
