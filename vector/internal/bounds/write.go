package bounds

import (
	"fmt"
	"math"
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
	return w.scalar(ir.Lt, ir.Bool, w.unsigned(y), w.unsigned(x))
}

// unsigned returns a as a uint64. It adds a large constant at that width, since an int may have 32 bits in Go.
func (w *writer) unsigned(a ir.Affine) *ir.Value {
	if within(a.Const, math.MaxInt32) {
		return w.scalar(ir.Convert, ir.Uint64, w.NewSum(a))
	}
	large := w.NewConst(ir.Uint64, a.Const)
	if a.IsConst() {
		return large
	}
	return w.scalar(ir.Add, ir.Uint64, w.unsigned(a.Plus(-a.Const)), large)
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

// failIf reports that an access would leave the memory in hand, if cond holds.
func (w *writer) failIf(cond *ir.Value) {
	if w.param.IsLocal() {
		w.failWith(cond, "index out of range for "+w.param.Name)
		return
	}
	w.returnIf(cond, slices.Index(w.Params, w.param.Declared())+1)
}

func (w *writer) failWith(cond *ir.Value, message string) {
	if !slices.Contains(w.Failures, message) {
		w.Failures = append(w.Failures, message)
	}
	w.returnIf(cond, -1-slices.Index(w.Failures, message))
}

func (w *writer) returnIf(cond *ir.Value, fault int) {
	w.checks = true
	w.when(cond, func() {
		op := &ir.Op{Code: ir.Return, Faults: true, Site: w.site}
		for _, r := range w.Results {
			op.Args = append(op.Args, w.NewConst(r.Elem, 0))
		}
		op.Args = append(op.Args, w.int(int64(fault)))
		w.Append(w.block, op)
	})
}

// less returns x < y.
func (w *writer) less(x, y ir.Affine) *ir.Value {
	return w.scalar(ir.Lt, ir.Bool, w.NewSum(x), w.NewSum(y))
}

// requireWholeGroups checks the number of elements of a Strip with instructions that work on groups.
func (w *writer) requireWholeGroups(loop *ir.Op) {
	n, group := ir.AffineOf(loop.Args[0]), int64(max(loop.Group, 1))
	if _, ok := n.Divide(group); ok {
		return
	}
	w.when(w.less(constant(0), n), func() {
		rest := w.scalar(ir.And, ir.Int, loop.Args[0], w.int(group-1))
		message := fmt.Sprintf("the number of elements is no multiple of %d", group)
		w.failWith(w.scalar(ir.Ne, ir.Bool, rest, w.int(0)), message)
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

func (w *writer) requireUnder(n *need, loops []loopRange) {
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
	overLength := len(n.loops) == 1 && equal(t.from, constant(0)) && isLength(t.to) && t.to.Const == 0
	if overLength && equal(n.first, t.from) && equal(n.count.Substitute(t.to.Terms[0].Value, t.from), t.from) {
		rest() // without iterations it asks for no elements
	} else {
		w.when(w.less(t.from, t.to), rest)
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
		w.when(w.anyOutside(all), func() { w.requireEnds(op) })
	}
}

// anyOutside returns whether some of n's elements do not exist.
func (w *writer) anyOutside(n *need) (outside *ir.Value) {
	w.outside(n, func(cond *ir.Value) { outside = w.either(outside, cond) })
	return outside
}

// either returns x || y, or y if x is nil.
func (w *writer) either(x, y *ir.Value) *ir.Value {
	if x == nil {
		return y
	}
	return w.scalar(ir.Or, ir.Bool, x, y)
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
		shape.Family.Hold(number)
		numbers := w.add(&ir.Op{Code: ir.Iota, Shape: shape}, number, shape)
		greatest := &ir.Op{Code: ir.Reduce, Fold: ir.Max, Shape: shape, Mask: op.Mask, Args: []*ir.Value{numbers}}
		last := w.add(greatest, number, nil)
		check(ir.AffineOf(first), ir.AffineOf(w.scalar(ir.Convert, ir.Int, last)))
	})
}
