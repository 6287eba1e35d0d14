// Package bounds adds to a recorded function the checks that keep its accesses
// within its slices, and its results independent of the strips. Both lowerings then fail on the same calls.
package bounds

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// Insert adds the checks that cannot be proved to hold, and reports whether there
// are any. If so f gains a last result: 0, or the number from 1 of the parameter
// that an access was about to leave, or the negated number from 1 of one of f.Failures.
func Insert(f *ir.Func) bool {
	c := &checker{Func: f, preludes: map[*ir.Op]*ir.Block{}}
	c.visit(f.Body)
	if !c.checks {
		return false
	}
	ops := f.Body.Ops
	if len(f.Results) == 0 && ops[len(ops)-1].Code != ir.Return {
		f.Body.Ops = append(ops, &ir.Op{Code: ir.Return, Site: f.Site})
	}
	for op := range f.Body.All() {
		if op.Code == ir.Return && !op.Faults {
			op.Args = append(op.Args, f.NewConst(ir.Int, 0))
		}
	}
	f.Results = append(slices.Clip(f.Results), &ir.Param{Elem: ir.Int})
	return true
}

type checker struct {
	*ir.Func
	checks   bool                 // there is one at least
	preludes map[*ir.Op]*ir.Block // what checks within an operation compute once, before it
}

// visit checks the accesses in b, but for those whose needs it returns, as they stand before b's loop.
func (c *checker) visit(b *ir.Block) (hoisted []*need) {
	if b == nil {
		return nil
	}
	// A strip may be of any length, so what comes before its first exit needs all elements.
	hoists := b.Owner != nil && (b.Owner.Code == ir.Strip || b.Owner.Code == ir.Loop && !exits(b, true))
	before := make([][]*need, len(b.Ops))
	var open []*need // those since the last exit, which a later one may widen
	for i, op := range b.Ops {
		for _, n := range slices.Concat(needsOf(op), c.visit(op.Body), c.visit(op.Else)) {
			switch outer := n.across(b); {
			case n.provedIn(b):
			case outer != nil && hoists:
				hoisted = append(hoisted, outer)
			case !slices.ContainsFunc(open, n.mergeInto):
				open, before[i] = append(open, n), append(before[i], n)
			}
		}
		if leaves(op, true) {
			open, hoists = nil, false
		}
	}
	w := &writer{checker: c, block: b}
	ops := b.Ops
	b.Ops = nil
	for i, op := range ops {
		for _, n := range before[i] {
			w.site, w.param = n.site, n.param
			w.require(n)
		}
		if op.Checked && needsOf(op) == nil {
			w.site, w.param = op.Site, op.Base
			w.requireLanes(op)
		}
		if op.Code == ir.Strip {
			w.site = op.Site
			w.requireWholeGroups(op)
			w.requireNoOverlap(op)
		}
		prelude := c.preludes[op]
		if prelude != nil {
			b.Ops = append(b.Ops, prelude.Ops...)
		}
		b.Ops = append(b.Ops, op)
	}
	return hoisted
}

// exits reports whether b has a Return, or if breaks count, a Break out of the loop around it.
func exits(b *ir.Block, breaks bool) bool {
	return b != nil && slices.ContainsFunc(b.Ops, func(op *ir.Op) bool { return leaves(op, breaks) })
}

func leaves(op *ir.Op, breaks bool) bool {
	if op.Code == ir.Break || op.Code == ir.Return {
		return op.Code == ir.Return && !op.Faults || op.Code == ir.Break && breaks
	}
	breaks = breaks && !op.Code.Loops()
	return exits(op.Body, breaks) || exits(op.Else, breaks)
}
