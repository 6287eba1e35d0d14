package bounds

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// far is more elements than any slice has, and so few that sums of such do not overflow.
const far = 1 << 52

// maxStep is the greatest constant stride that is taken as safe from overflow in one vector.
const maxStep = 1 << 31

// A need says that count elements from first on must exist, if each of loops runs at all.
type need struct {
	param        *ir.Param
	first, count ir.Affine
	loops        []loopRange // the innermost first
	site         *ir.Site
}

// A loopRange has the bounds of a loop. If it is longer than a nonzero limit, count has overflowed.
type loopRange struct {
	from, to ir.Affine
	limit    int64
}

func (t loopRange) length() ir.Affine { return t.to.AddScaled(t.from, -1) }

func (t loopRange) equal(u loopRange) bool {
	return equal(t.from, u.from) && equal(t.to, u.to) && t.limit == u.limit
}

func constant(n int64) ir.Affine { return ir.Affine{Const: n} }

func equal(a, b ir.Affine) bool { return a.Parallel(b) && a.Const == b.Const }

func within(n, limit int64) bool { return -limit <= n && n <= limit }

// layout returns the distance between the lanes of an access, and the elements of each.
func layout(op *ir.Op) (step ir.Affine, fields int64) {
	switch op.Code {
	case ir.LoadStrided, ir.StoreStrided:
		return ir.AffineOf(op.Last()).Times(op.Width()), op.Width()
	}
	return constant(op.Span()), op.Span()
}

// needsOf returns the need of an access, if it takes just one range of elements.
func needsOf(op *ir.Op) []*need {
	if !op.Checked {
		return nil
	}
	if op.Code == ir.StoreSelected || op.Code == ir.LoadBits || op.Code == ir.StoreBits {
		count := ir.AffineOf(op.Last())
		return []*need{{op.Base, op.Index, count.Times(op.Width()), []loopRange{{to: count}}, op.Site}}
	}
	n := hull(op)
	if n != nil && op.Mask == nil {
		return []*need{n}
	}
	return nil
}

// hull returns the need of an access if all its lanes were taken, or nil if that has no affine form.
func hull(op *ir.Op) *need {
	lanes := constant(1)
	switch {
	case op.Code == ir.LoadIndexed || op.Code == ir.StoreIndexed:
		return nil
	case op.Shape == nil:
	case op.Shape.Length != nil:
		lanes = ir.AffineOf(op.Shape.Length)
	case op.Shape.Lanes == 0:
		return nil
	default:
		lanes = constant(int64(op.Shape.Lanes))
	}
	step, fields := layout(op)
	if !step.IsConst() || !within(step.Const, maxStep) {
		return nil
	}
	n := &need{param: op.Base, first: op.Index, count: constant(fields), site: op.Site}
	n.repeat(step.Const, lanes)
	return n
}

// repeat widens n to so many copies of itself, each step elements past the one before.
func (n *need) repeat(step int64, times ir.Affine) {
	n.first = n.first.AddScaled(times.Plus(-1), min(step, 0))
	n.count = n.count.AddScaled(times.Plus(-1), max(step, -step))
}

// across returns what n comes to over all iterations of the loop whose body is b,
// or nil if that is not known beforehand.
func (n *need) across(b *ir.Block) *need {
	loop := b.Owner
	if loop == nil || loop.Code != ir.Loop && loop.Code != ir.Strip {
		return nil
	}
	outer, index := *n, loop.Out()
	step := n.first.Scale(index)
	t := loopRange{to: ir.AffineOf(loop.Args[len(loop.Args)-1])}
	if loop.Code == ir.Loop {
		t.from = ir.AffineOf(loop.Args[0])
	} else { // the lanes must step as the strips do, so that it is as if each strip had one
		length := loop.Outs[1]
		if n.first.Scale(length) != min(step, 0) || n.count.Scale(length) != max(step, -step) {
			return nil
		}
		outer.first, outer.count = n.first.Substitute(length, constant(1)), n.count.Substitute(length, constant(1))
	}
	outer.first = outer.first.Substitute(index, t.from)
	if !within(step, maxStep) || outer.dependsOn(b) {
		return nil
	}
	if step != 0 && !t.cannotOverflow(step, outer.count) {
		t.limit = far / max(step, -step)
	}
	outer.repeat(step, t.length())
	alwaysRuns := t.from.IsConst() && t.to.IsConst() && t.from.Const < t.to.Const
	if !alwaysRuns || t.limit != 0 {
		outer.loops = append(slices.Clip(n.loops), t)
	}
	return &outer
}

// cannotOverflow reports whether count stays far below 1<<64 when it is repeated for each iteration.
func (t loopRange) cannotOverflow(step int64, count ir.Affine) bool {
	if !t.from.IsConst() || !within(t.from.Const, maxStep) || !within(t.to.Const, maxStep) {
		return false
	}
	const smallStep = 64 // no length reaches far
	return t.to.IsConst() && within(t.length().Const*step, far) ||
		within(step, smallStep) && isLength(t.to) ||
		within(step, 1) && count.IsConst()
}

// isLength reports whether a is a constant plus the length of a slice, or a number that is known to be no greater.
func isLength(a ir.Affine) bool {
	if len(a.Terms) != 1 || a.Terms[0].Scale != 1 {
		return false
	}
	greatest, ok := ir.Bound(a.Terms[0].Value)
	return ok && greatest <= far
}

func (n *need) dependsOn(b *ir.Block) bool {
	inside := func(a ir.Affine) bool {
		return slices.ContainsFunc(a.Terms, func(t ir.Term) bool { return t.Value.Block == b })
	}
	endsInside := func(t loopRange) bool { return inside(t.from) || inside(t.to) }
	return inside(n.first) || inside(n.count) || slices.ContainsFunc(n.loops, endsInside)
}

// slack returns the elements that follow those of n.
func (n *need) slack() ir.Affine {
	return ir.AffineOf(n.param.Value).AddScaled(n.first, -1).AddScaled(n.count, -1)
}

func isCount(a ir.Affine) bool { return a.IsConst() && 0 <= a.Const && a.Const <= far }

// provedIn reports whether the loops around b keep n within its slice, whatever else they do.
func (n *need) provedIn(b *ir.Block) bool {
	for ; b != nil; b = b.Parent {
		outer := n.across(b)
		if outer != nil {
			n = outer
		}
		mayOverflow := slices.ContainsFunc(n.loops, func(t loopRange) bool { return t.limit != 0 })
		if isCount(n.first) && isCount(n.slack()) && !mayOverflow {
			return true
		}
	}
	return false
}

// mergeInto widens m to cover n too, if they differ only by constants.
func (n *need) mergeInto(m *need) bool {
	apart, longer := n.first.Const-m.first.Const, n.count.Const-m.count.Const
	parallel := n.param == m.param && n.first.Parallel(m.first) && n.count.Parallel(m.count)
	near := within(apart, maxStep) && within(longer, maxStep)
	if !parallel || !near || !slices.EqualFunc(n.loops, m.loops, loopRange.equal) {
		return false
	}
	m.first, m.count = m.first.Plus(min(apart, 0)), m.count.Plus(max(apart+longer, 0)-min(apart, 0))
	return true
}
