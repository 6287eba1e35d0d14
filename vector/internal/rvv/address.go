package rvv

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A region is the lowering of one block of operations. What it holds in
// registers is valid from where it was made to the region's end.
type region struct {
	parent    *region
	block     *ir.Block
	cursors   []*cursor
	constants map[int64]vreg

	// For a loop:
	setup *block    // runs before it
	exit  *block    // runs after it
	index *ir.Value // nil for Forever
	from  ir.Affine // the index of the first iteration
	count *cursor   // the index in a register, if something needs that
}

// A cursor is a register that holds base + at, in bytes; without a base, just an int.
type cursor struct {
	reg    vreg
	base   *ir.Param
	at     ir.Affine
	vector bool // it serves vector accesses, which have no offset field

	carried bool  // it is made before the loop, and carried from one iteration to the next
	first   int64 // at.Const when an iteration starts
	next    vreg  // if a load has made it already, where it points for the next strip
	step    int64 // what it gains when the index rises by one
}

const (
	maxOffset = 2047
	// Accesses mostly go upward, so a cursor starts ahead of the first and uses negative offsets too.
	cursorLead = 1984
	// Past these numbers of cursors in a region, one is moved where a new one would be made.
	maxCursors, maxVectorCursors = 16, 4
	// A loop that carries this many has no register to spare for part of an address.
	maxLookUpCursors = 6
)

func fits12(v int64) bool { return -maxOffset-1 <= v && v <= maxOffset }

// outside runs emit in the setup of the innermost loop.
func (l *selector) outside(emit func()) {
	r, cur := l.region, l.cur
	l.region, l.cur = r.parent, r.setup
	emit()
	l.region, l.cur = r, cur
}

func (l *selector) loadConstant(v int64) vreg {
	r := zero
	for _, step := range riscv.Materialize(v, riscv.ISA{}) {
		if step.As == riscv.ALUI {
			r = l.x(step.As, imm(step.Imm)).reg
		} else {
			r = l.x(step.As, reg(r), imm(step.Imm)).reg
		}
	}
	return r
}

// constant returns a register that holds v. In a loop it is loaded beforehand.
func (l *selector) constant(v int64) vreg {
	r := l.region
	if v == 0 {
		return zero
	}
	if r.constants[v] == none {
		if r.constants == nil {
			r.constants = map[int64]vreg{}
		}
		if r.setup != nil {
			l.outside(func() { r.constants[v] = l.loadConstant(v) })
		} else {
			r.constants[v] = l.loadConstant(v)
		}
	}
	return r.constants[v]
}

func (l *selector) floatConstant(elem ir.Elem, pattern int64) vreg {
	return l.once(invariant{elem: elem, bits: pattern}, func() vreg {
		source := zero
		if pattern != 0 {
			source = l.loadConstant(ir.FloatBits(elem, math.Float64frombits(uint64(pattern))))
		}
		return l.reinterpretScalar(elem, ir.Signed(elem), reg(source)).reg
	})
}

// addTo emits dst = src + n.
func (l *selector) addTo(dst, src vreg, n int64) vreg {
	switch {
	case n == 0 && dst == src:
	case n == 0:
		l.emit(copyAs, reg(dst), reg(src))
	case fits12(n):
		l.emit(riscv.AADDI, reg(dst), reg(src), imm(n))
	default:
		l.emit(riscv.AADD, reg(dst), reg(src), reg(l.constant(n)))
	}
	return dst
}

// scaled returns a register that holds r * n.
func (l *selector) scaled(r vreg, n int64) vreg {
	switch {
	case n == 1:
		return r
	case n > 0 && n&(n-1) == 0:
		return l.x(riscv.ASLLI, reg(r), imm(int64(bits.TrailingZeros64(uint64(n))))).reg
	case n > 0 && (n-1)&(n-2) == 0:
		return l.x(riscv.AADD, reg(l.scaled(r, n-1)), reg(r)).reg
	}
	return l.x(riscv.AMUL, reg(r), reg(l.loadConstant(n))).reg
}

// evaluate computes base + a term by term, into a new register.
func (l *selector) evaluate(base *ir.Param, a ir.Affine) vreg {
	total := zero
	if base != nil {
		total = l.basePointer(base)
	}
	return l.addAffine(total, a)
}

// addAffine computes total + a into a new register.
func (l *selector) addAffine(total vreg, a ir.Affine) vreg {
	for _, t := range a.Terms {
		switch r := l.value(t.Value).reg; {
		case t.Scale < 0:
			total = l.x(riscv.ASUB, reg(total), reg(l.scaled(r, -t.Scale))).reg
		case total == zero:
			total = l.scaled(r, t.Scale)
		default:
			total = l.x(riscv.AADD, reg(total), reg(l.scaled(r, t.Scale))).reg
		}
	}
	if !fits12(a.Const) {
		return l.x(riscv.AADD, reg(total), reg(l.loadConstant(a.Const))).reg
	}
	return l.addTo(l.newX(), total, a.Const)
}

// carries reports whether r is a loop in which only the index changes a.
func (r *region) carries(a ir.Affine) bool {
	return r.setup != nil && !slices.ContainsFunc(a.Terms, r.computes)
}

// computes reports whether a term's value is made anew in each iteration, as one that is loaded is.
func (r *region) computes(t ir.Term) bool { return t.Value.Block == r.block && t.Value != r.index }

// lookUp is [selector.evaluate] for an address in a loop that depends on data.
// What does not is kept in a cursor, so that each iteration only adds the rest.
func (l *selector) lookUp(base *ir.Param, a ir.Affine) vreg {
	r := l.region
	steady := ir.Affine{Terms: slices.DeleteFunc(slices.Clone(a.Terms), r.computes), Const: a.Const}
	c, _ := r.nearest(base, steady, func(c *cursor) bool { return c.at.Const == steady.Const })
	trivial := steady.IsConst() && steady.Const == 0
	if trivial || c == nil && r.carriedCursors() >= maxLookUpCursors {
		return l.evaluate(base, a)
	}
	if c == nil {
		c = l.newCursor(base, steady)
	}
	isSteady := func(t ir.Term) bool { return !r.computes(t) }
	return l.addAffine(c.reg, ir.Affine{Terms: slices.DeleteFunc(slices.Clone(a.Terms), isSteady)})
}

func (r *region) carriedCursors() (n int) {
	for _, c := range r.cursors {
		if c.carried {
			n++
		}
	}
	return n
}

// nearest returns the cursor that is the least constant away from base + a
// among those that want accepts, and how many there are.
func (r *region) nearest(base *ir.Param, a ir.Affine, want func(*cursor) bool) (best *cursor, n int) {
	distance := func(c *cursor) int64 { return max(a.Const-c.at.Const, c.at.Const-a.Const) }
	for _, c := range r.cursors {
		if c.base == base && c.at.Parallel(a) && want(c) {
			n++
			if best == nil || distance(c) < distance(best) {
				best = c
			}
		}
	}
	return best, n
}

func anyCursor(*cursor) bool { return true }

// derive returns a new register that holds base + a.
func (l *selector) derive(base *ir.Param, a ir.Affine) vreg {
	c, _ := l.region.nearest(base, a, anyCursor)
	switch {
	case c == nil && l.region.carries(a) && !a.IsConst():
		c = l.newCursor(base, a)
	case c == nil && base != nil && l.region.setup != nil && !l.region.carries(a):
		return l.lookUp(base, a)
	case c == nil:
		return l.evaluate(base, a)
	case !fits12(a.Const - c.at.Const):
		// Such a distance is needed once, and is not worth a register for the whole loop.
		return l.x(riscv.AADD, reg(c.reg), reg(l.loadConstant(a.Const-c.at.Const))).reg
	}
	return l.addTo(l.newX(), c.reg, a.Const-c.at.Const)
}

func (l *selector) newCursor(base *ir.Param, a ir.Affine) *cursor {
	r := l.region
	c := &cursor{base: base, at: a, first: a.Const, carried: r.carries(a)}
	if c.carried {
		if r.index != nil {
			c.step, a = a.Scale(r.index), a.Substitute(r.index, r.from)
		}
		l.outside(func() { c.reg = l.derive(base, a) })
	} else {
		c.reg = l.derive(base, a)
	}
	r.cursors = append(r.cursors, c)
	return c
}

// sum returns a register that holds the int a until the region ends.
func (l *selector) sum(a ir.Affine) vreg {
	switch {
	case a.IsConst():
		return l.constant(a.Const)
	case len(a.Terms) == 1 && a.Terms[0].Scale == 1 && a.Const == 0:
		return l.value(a.Terms[0].Value).reg
	}
	c, _ := l.region.nearest(nil, a, func(c *cursor) bool { return c.at.Const == a.Const })
	if c == nil && len(l.region.cursors) >= maxCursors {
		return l.evaluate(nil, a)
	} else if c == nil {
		c = l.newCursor(nil, a)
	}
	return c.reg
}

// index returns the register that counts the loop of v.
func (l *selector) index(v *ir.Value) vreg {
	inner := l.region
	for l.region.index != v {
		l.region = l.region.parent
	}
	r := l.region
	if r.count == nil {
		r.count = l.newCursor(nil, ir.AffineOf(v))
	}
	l.region = inner
	return r.count.reg
}

// move makes c point to the constant offset at.
func (l *selector) move(c *cursor, at int64) {
	l.addTo(c.reg, c.reg, at-c.at.Const)
	c.at.Const = at
}

// scalarAddress returns the memory operand of a scalar load or store.
func (l *selector) scalarAddress(op *ir.Op) arg {
	a := op.Offset()
	c, _ := l.region.nearest(op.Base, a, func(c *cursor) bool { return !c.vector })
	switch {
	case c != nil && fits12(a.Const-c.at.Const):
	case c != nil && len(l.region.cursors) >= maxCursors:
		l.move(c, a.Const+cursorLead)
	default:
		c = l.newCursor(op.Base, a.Plus(cursorLead))
	}
	return mem(c.reg, a.Const-c.at.Const)
}

// vectorAddress returns the memory operand of a vector load or store. Addresses
// near a cursor are made in registers of their own, so that none waits for another.
func (l *selector) vectorAddress(op *ir.Op) arg {
	a := op.Offset()
	c, n := l.region.nearest(op.Base, a, func(c *cursor) bool { return c.vector })
	switch {
	case c != nil && fits12(a.Const-c.at.Const):
	case c != nil && (n >= maxVectorCursors || len(l.region.cursors) >= maxCursors || fits12((a.Const-c.at.Const)/2)):
		l.move(c, a.Const)
	default:
		c = l.newCursor(op.Base, a)
		c.vector = true
	}
	if a.Const == c.at.Const {
		return mem(c.reg, 0)
	}
	return mem(l.addTo(l.newX(), c.reg, a.Const-c.at.Const), 0)
}

// An access is the memory that an instruction may touch.
type access struct {
	base  *ir.Param
	index ir.Affine
	count int64 // elements from index on; 0 if not known
	store bool
}

func accessOf(op *ir.Op) *access {
	a := &access{base: op.Base, index: op.Index, store: op.Code.Stores()}
	if op.Code == ir.Load || op.Code == ir.Store {
		a.count = op.Span()
		if op.Shape != nil {
			a.count *= int64(op.Shape.Lanes)
		}
	}
	return a
}

// conflicts reports whether the two accesses must keep their order.
func (a *access) conflicts(b *access, disjoint bool) bool {
	switch {
	case !a.store && !b.store:
		return false
	case a.base == nil || b.base == nil: // a raw instruction
		return true
	case a.base != b.base:
		return !disjoint || a.base.Declared() == b.base.Declared()
	case a.count == 0 || b.count == 0 || !a.index.Parallel(b.index):
		return true
	}
	return a.index.Const < b.index.Const+b.count && b.index.Const < a.index.Const+a.count
}
