package bounds

import "github.com/rvasm/rvasm/vector/internal/ir"

// reachOf returns the elements that an indexed access can take, if its indices have a known bound.
func reachOf(op *ir.Op) (*need, bool) {
	greatest, ok := ir.Bound(op.Last())
	if !ok || greatest >= maxStep/8 {
		return nil, false
	}
	return &need{param: op.Base, first: op.Index, count: constant(int64(greatest+1) * op.Width())}, true
}

// requireIndices checks an indexed access. It looks at the lanes only if some index could be outside.
func (w *writer) requireIndices(op *ir.Op) {
	reach, ok := reachOf(op)
	switch {
	case !ok:
		w.requireEachIndex(op)
	case !reach.provedIn(w.block):
		outside := w.hoisted(op.Index).anyOutside(reach)
		w.when(outside, func() { w.requireEachIndex(op) })
	}
}

// hoisted returns a writer for the outermost place at which a is known.
func (w *writer) hoisted(a ir.Affine) *writer {
	outermost := w.block
	if outermost.Depth == w.NewSum(a).Block.Depth {
		return w
	}
	for outermost.Parent.Depth > w.NewSum(a).Block.Depth {
		outermost = outermost.Parent
	}
	if !outermost.Closed { // it is the condition of a check, which is in place already
		return w
	}
	if w.preludes[outermost.Owner] == nil {
		w.preludes[outermost.Owner] = &ir.Block{Parent: outermost.Parent.Parent, Depth: outermost.Parent.Depth}
	}
	return &writer{checker: w.checker, block: w.preludes[outermost.Owner], param: w.param, site: w.site}
}

func (w *writer) requireEachIndex(op *ir.Op) {
	lanewise := func(code ir.Code, elem ir.Elem, args ...*ir.Value) *ir.Value {
		return w.add(&ir.Op{Code: code, Shape: op.Shape, Args: args}, elem, op.Shape)
	}
	failIfAny := func(outside *ir.Value) {
		if op.Mask != nil {
			outside = lanewise(ir.And, ir.Bool, outside, op.Mask)
		}
		w.failIf(w.scalar(ir.Le, ir.Bool, w.int(0), w.scan(ir.FirstSet, op.Shape, outside)))
	}
	elem := ir.Unsigned(op.Last().Elem)
	valid := w.hoisted(op.Index).validIndices(op, elem)
	w.when(valid.none, func() { failIfAny(w.NewConst(ir.Bool, 1)) })
	index := lanewise(ir.Reinterpret, elem, op.Last())
	if valid.least != nil {
		index = lanewise(ir.Sub, elem, index, valid.least)
	}
	failIfAny(lanewise(ir.Lt, ir.Bool, valid.span, index))
}

// An interval is the indices from least to least+span, unless there are none.
type interval struct {
	least, span *ir.Value // of the indices' unsigned type; least is nil for 0
	none        *ir.Value
}

// validIndices returns those that stay within the slice.
// Narrow ones are unsigned, and those of 64 bits may wrap around.
func (w *writer) validIndices(op *ir.Op, elem ir.Elem) interval {
	length, _ := ir.AffineOf(op.Base.Value).Divide(op.Width())
	first, _ := op.Index.Divide(op.Width())
	wide := func(a ir.Affine) *ir.Value { return w.scalar(ir.Convert, ir.Int64, w.NewSum(a)) }
	least, greatest := wide(first.Times(-1)), wide(length.AddScaled(first, -1).Plus(-1))
	var valid interval
	if elem == ir.Uint64 {
		valid.none = w.less(length, constant(1))
	} else {
		_, limit := ir.Limits(elem)
		least = w.scalar(ir.Max, ir.Int64, least, w.NewConst(ir.Int64, 0))
		greatest = w.scalar(ir.Min, ir.Int64, greatest, w.NewConst(ir.Int64, limit))
		farBelow := w.scalar(ir.Lt, ir.Bool, wide(first), w.NewConst(ir.Int64, -far)) // the others have overflowed
		valid.none = w.scalar(ir.Or, ir.Bool, w.scalar(ir.Lt, ir.Bool, greatest, least), farBelow)
	}
	valid.span = w.scalar(ir.Convert, elem, w.scalar(ir.Sub, ir.Int64, greatest, least))
	if !equal(first, constant(0)) {
		valid.least = w.scalar(ir.Convert, elem, least)
	}
	return valid
}
