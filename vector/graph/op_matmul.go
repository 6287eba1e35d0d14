package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

func (n *call) gemm() view {
	a, b := value{view: n.floatOrEmpty(0), unmerged: n.value(0).unmerged}, n.floatOrEmpty(1)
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
	alpha, beta := n.real("alpha", 1), n.real("beta", 1)
	if !n.has(2) || beta == 0 {
		return n.byRows(a, b, func(a value) view { return n.scale(n.product(a, b), alpha) })
	}
	addend := n.scale(n.floatOrEmpty(2), beta)
	needRank(addend, 0, 2)
	multiplyAdd := func(a value) view {
		product := n.scale(n.product(a, b), alpha)
		sum := n.combine(expr.Add, product, addend)
		if !slices.EqualFunc(sum.dims(), product.dims(), dim.same) {
			refuse("shape %v does not broadcast to %v", addend.dims(), product.dims())
		}
		return sum
	}
	if addend.rank() == 2 && !addend.dim(0).is(1) {
		return multiplyAdd(a)
	}
	return n.byRows(a, b, multiplyAdd)
}

// byRows returns multiply(a), which treats each row of a alike. If a reshape merged open axes to make
// those rows, it multiplies them as they were before. Then a reshape that parts them again needs no copy either.
func (n *call) byRows(a value, b view, multiply func(a value) view) view {
	if a.unmerged == nil || a.rank() != 2 || b.rank() != 2 || a.count() == 0 {
		return multiply(a)
	}
	source := *a.unmerged
	first, ok := rowStart(source, a.dim(1))
	if !ok || onlyOutermostOpen(source.dims()[:first]) {
		return multiply(a)
	}
	apart := value{view: n.reshapeTo(source, append(source.dims()[:first], a.dim(1)))}
	if apart.buffer != source.buffer {
		apart.unmerged = &source
	}
	out := multiply(apart)
	return n.reshapedFrom(out, []dim{a.dim(0), out.dim(first)})
}

// rowStart returns the first of the last axes of source, if those are fixed and make a row of the given length.
func rowStart(source view, row dim) (first int, ok bool) {
	first = source.rank()
	for first > 0 && Count(source.shape[first:]) < row.most {
		first--
	}
	return first, row.is(Count(source.shape[first:])) && !anyOpen(source.dims()[first:])
}

func (n *call) matMul() view {
	a, b := value{view: n.floatOrEmpty(0), unmerged: n.value(0).unmerged}, n.floatOrEmpty(1)
	needRank(a.view, 1, MaxRank)
	needRank(b, 1, MaxRank)
	oneRow, oneColumn := a.rank() == 1, b.rank() == 1
	if oneRow {
		a.view = a.repeat(0, 1)
	}
	if oneColumn {
		b = b.repeat(1, 1)
	}
	if !oneRow && !oneColumn {
		return n.byRows(a, b, func(a value) view { return n.product(a, b) })
	}
	out := n.product(a, b)
	if oneRow {
		out = out.dropAxis(out.rank() - 2)
	}
	if oneColumn {
		out = out.dropAxis(out.rank() - 1)
	}
	return out
}

// product multiplies matrices whose leading axes broadcast together.
func (c *compiler) product(x value, b view) view {
	a := x.view
	m, n := a.dim(a.rank()-2), b.dim(b.rank()-1)
	k, ok := c.agree(a.dim(a.rank()-1), b.dim(b.rank()-2))
	if !ok {
		refuse("shapes %v and %v cannot be multiplied", a.dims(), b.dims())
	}
	if x.unmerged != nil && b.isConstant() && b.rank() == 2 && !b.isOpen() && a.count() > 0 {
		a, b = c.reorderRows(a, *x.unmerged, b)
		m = a.dim(a.rank() - 2)
	}
	batch := c.broadcastDims(a.dims()[:a.rank()-2], b.dims()[:b.rank()-2])
	matrices := func(rows, columns dim) []dim { return slices.Concat(batch, []dim{rows, columns}) }
	if k.is(0) {
		return scalar(0).broadcastTo(matrices(m, n))
	}
	out := rowMajor(a.elem, largest(matrices(m, n))).opened(matrices(m, n))
	in := []view{a.broadcastTo(matrices(m, k)), b.broadcastTo(matrices(k, n))}
	c.emit(&task{op: gemm.MatMul{}, in: in, out: []view{out}})
	return out
}

// reorderRows spares the copy that flattened source into a: it reads source as
// it lies in memory, and puts the rows of the constant b in the same order.
func (c *compiler) reorderRows(a, source, b view) (view, view) {
	n := b.shape[1]
	first, ok := rowStart(source, b.dim(0))
	if !ok {
		return a, b
	}
	inner := view{shape: source.shape[first:], strides: source.strides[first:]}
	order, perm := inner.order(), upTo(first)
	for _, axis := range order {
		perm = append(perm, first+axis)
	}
	flat, ok := source.transpose(perm...).reshapeTo(a.dims())
	if !ok {
		return a, b
	}
	rows := b.split(slices.Concat(inner.shape, []int{n})...).transpose(append(order, len(order))...)
	return flat, c.reshape(rows, b.shape)
}
