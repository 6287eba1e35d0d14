package bounds

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A writer appends the checks of one parameter to a block.
type writer struct {
	*checker
	block *ir.Block
	param *ir.Param
	site  *ir.Site
}

func (w *writer) add(op *ir.Op, elem ir.Elem, shape *ir.Shape) *ir.Value {
	op.Site = w.site
	w.Append(w.block, op, elem)
	op.Out().Shape = shape
	return op.Out()
}

func (w *writer) scalar(code ir.Code, elem ir.Elem, args ...*ir.Value) *ir.Value {
	return w.add(&ir.Op{Code: code, Args: args}, elem, nil)
}

func (w *writer) int(n int64) *ir.Value { return w.NewConst(ir.Int, n) }

// above returns x > y, with negative numbers above all others.
func (w *writer) above(x, y ir.Affine) *ir.Value {
	unsigned := func(a ir.Affine) *ir.Value { return w.scalar(ir.Convert, ir.Uint64, w.NewSum(a)) }
	return w.scalar(ir.Lt, ir.Bool, unsigned(y), unsigned(x))
}

// when writes body under a condition.
func (w *writer) when(cond *ir.Value, body func()) {
	op := &ir.Op{Code: ir.If, Args: []*ir.Value{cond}, Site: w.site}
	w.Append(w.block, op)
	op.Body = &ir.Block{Parent: w.block, Owner: op, Depth: w.block.Depth + 1}
	w.block = op.Body
	body()
	w.block = op.Body.Parent
}

func (w *writer) failIf(cond *ir.Value) {
	w.when(cond, func() {
		op := &ir.Op{Code: ir.Return, Faults: true, Site: w.site}
		for _, r := range w.Results {
			op.Args = append(op.Args, w.NewConst(r.Elem, 0))
		}
		op.Args, w.checks = append(op.Args, w.int(int64(slices.Index(w.Params, w.param.Declared())+1))), true
		w.Append(w.block, op)
	})
}

// outside passes on conditions, of which one holds if n's elements do not all exist.
func (w *writer) outside(n *need, yield func(cond *ir.Value)) {
	length := ir.AffineOf(n.param.Value)
	if isCount(n.first) {
		yield(w.above(n.count.Plus(n.first.Const), length))
		return
	}
	yield(w.above(n.first, length))
	if !isCount(n.slack()) {
		yield(w.above(n.count, length.AddScaled(n.first, -1)))
	}
}

func (w *writer) require(n *need) { w.requireUnder(n, n.loops) }

func (w *writer) requireUnder(n *need, loops []turns) {
	if len(loops) == 0 {
		for _, t := range n.loops {
			if t.limit != 0 {
				w.failIf(w.above(t.length(), constant(t.limit)))
			}
		}
		w.outside(n, w.failIf)
		return
	}
	t, rest := loops[0], func() { w.requireUnder(n, loops[1:]) }
	if isLength(t.to) && t.to.Const == 0 && equal(t.from, constant(0)) && equal(n.first, t.from) && len(n.loops) == 1 &&
		equal(n.count.Substitute(t.to.Terms[0].Value, t.from), t.from) {
		rest() // without turns it asks for no elements
	} else {
		w.when(w.scalar(ir.Lt, ir.Bool, w.NewSum(t.from), w.NewSum(t.to)), rest)
	}
}

// requireLanes checks an access whose elements are known only once it is about to run.
func (w *writer) requireLanes(op *ir.Op) {
	switch all := hull(op); {
	case op.Code == ir.LoadIndexed || op.Code == ir.StoreIndexed:
		w.requireIndices(op)
	case all == nil:
		w.requireEnds(op)
	case !all.provedIn(w.block): // the mask matters only where some lane is outside
		var outside *ir.Value
		w.outside(all, func(cond *ir.Value) {
			if outside != nil {
				cond = w.scalar(ir.Or, ir.Bool, outside, cond)
			}
			outside = cond
		})
		w.when(outside, func() { w.requireEnds(op) })
	}
}

func (w *writer) scan(code ir.Code, shape *ir.Shape, mask *ir.Value) *ir.Value {
	return w.add(&ir.Op{Code: code, Shape: shape, Args: []*ir.Value{mask}}, ir.Int, nil)
}

// requireEnds checks the first and the last lane that an evenly spaced access takes.
func (w *writer) requireEnds(op *ir.Op) {
	step, fields := layout(op)
	check := func(first, last ir.Affine) {
		if !step.IsConst() || !within(step.Const, maxStep) {
			const longest = 1 << 46 // times the most lanes, it does not overflow
			w.when(w.above(last, first), func() { w.failIf(w.above(step.Plus(longest), constant(2*longest))) })
		}
		for _, lane := range []ir.Affine{first, last} {
			offset := ir.AffineOf(w.scalar(ir.Mul, ir.Int, w.NewSum(lane), w.NewSum(step)))
			w.outside(&need{param: op.Base, first: op.Index.AddScaled(offset, 1), count: constant(fields)}, w.failIf)
		}
	}
	shape := op.Shape
	if op.Mask == nil {
		lanes := shape.Length
		if lanes == nil {
			lanes = w.scan(ir.Count, shape, w.NewConst(ir.Bool, 1))
		}
		check(constant(0), ir.AffineOf(lanes).Plus(-1))
		return
	}
	first := w.scan(ir.FirstSet, shape, op.Mask)
	w.when(w.scalar(ir.Le, ir.Bool, w.int(0), first), func() {
		number := ir.Uint16
		if shape.Lanes != 0 && shape.Lanes <= 1<<8 {
			number = ir.Uint8
		}
		shape.Family.Widest = max(shape.Family.Widest, number.Bits())
		numbers := w.add(&ir.Op{Code: ir.Iota, Shape: shape}, number, shape)
		last := w.add(&ir.Op{Code: ir.Reduce, Fold: ir.Max, Shape: shape, Mask: op.Mask, Args: []*ir.Value{numbers}}, number, nil)
		check(ir.AffineOf(first), ir.AffineOf(w.scalar(ir.Convert, ir.Int, last)))
	})
}

// requireIndices checks each lane of an indexed access. Its indices are int64, or narrower and below half their range.
func (w *writer) requireIndices(op *ir.Op) {
	lanewise := func(code ir.Code, elem ir.Elem, args ...*ir.Value) *ir.Value {
		return w.add(&ir.Op{Code: code, Shape: op.Shape, Args: args}, elem, op.Shape)
	}
	index := op.Last()
	length, _ := ir.AffineOf(op.Base.Value).Divide(op.Width())
	first, _ := op.Index.Divide(op.Width())
	elem := ir.Resized(ir.Uint8, index.Elem.Bits())
	shift, room := w.NewSum(first), w.NewSum(length)
	if elem != ir.Uint64 {
		_, greatest := ir.Limits(elem)
		clamped := func(a ir.Affine) ir.Affine {
			return ir.AffineOf(w.scalar(ir.Max, ir.Int, w.scalar(ir.Min, ir.Int, w.NewSum(a), w.int(min(greatest, 1<<30))), w.int(0)))
		}
		least := constant(0)
		if !isCount(first) {
			least = clamped(first.Times(-1))
		}
		end := w.NewSum(clamped(length.AddScaled(first, -1)).AddScaled(least, -1))
		shift, room = w.NewSum(least.Times(-1)), w.scalar(ir.Max, ir.Int, end, w.int(0))
	}
	index = lanewise(ir.Reinterpret, elem, index)
	if shift.Kind != ir.Const || shift.Bits != 0 {
		index = lanewise(ir.Add, elem, index, w.scalar(ir.Convert, elem, shift))
	}
	outside := lanewise(ir.Le, ir.Bool, w.scalar(ir.Convert, elem, room), index)
	if op.Mask != nil {
		outside = lanewise(ir.And, ir.Bool, outside, op.Mask)
	}
	w.failIf(w.scalar(ir.Le, ir.Bool, w.int(0), w.scan(ir.FirstSet, op.Shape, outside)))
}
