package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// foldable returns the operation that gave v, if it has one of the codes and the
// operation in hand may do its work too. What was selected for it then goes dead.
func (l *selector) foldable(v *ir.Value, codes ...ir.Code) *ir.Op {
	def := v.Def
	if !v.IsVector() || def == nil || v.Uses > 1 || v.Block != l.op.Out().Block || !slices.Contains(codes, def.Code) {
		return nil
	}
	if slices.ContainsFunc(def.Args, func(a *ir.Value) bool { return a.Kind == ir.Var }) {
		return nil // it may have been set since
	}
	return def
}

// add lowers x + y. A widening product is exact, so one instruction for both changes no result.
func (l *selector) add(x, y *ir.Value) arg {
	product, sum := l.foldable(y, ir.MulWide), x
	if product == nil {
		product, sum = l.foldable(x, ir.MulWide), y
	}
	if product != nil && sum.IsVector() {
		return l.mulAddWide(product.Args[0], product.Args[1], sum)
	}
	return l.binary(ir.Add, x.Elem, x, y)
}

func (l *selector) mulWide(result ir.Elem, x, y *ir.Value) arg {
	if x.Elem == y.Elem {
		return l.binary(ir.MulWide, result, x, y)
	}
	if y.Elem.IsSigned() {
		x, y = y, x
	}
	signed := l.vectorValue(x).clashing()
	as, unsigned := l.withOperand("vwmulsu.v", "", y)
	unsigned.clash = y.IsVector()
	return l.mixed(as, result, x.Elem, signed, unsigned)
}

func (l *selector) mulAddWide(a, b, sum *ir.Value) arg {
	// Only the first factor can be a scalar, and of two vectors only the first can be the signed one.
	if !b.IsVector() || a.IsVector() && a.Elem.IsUnsigned() {
		a, b = b, a
	}
	stem := binaryOp{"vwmacc", "vwmaccu", "vfwmacc"}.stem(a.Elem)
	if a.Elem != b.Elem {
		stem = bySign(a.Elem, "vwmaccsu", "vwmaccus")
	}
	addend, second := l.vectorValue(sum), l.vectorValue(b).clashing()
	as, first := l.withOperand(stem+".v", "", a)
	first.clash = a.IsVector()
	in := l.emitVector(as, a.Elem, l.newVector(sum.Elem), first, second)
	in.keep = addend
	return in.dst
}

// sumWide lowers AddWide and SubWide.
func (l *selector) sumWide(op *ir.Op) arg {
	x, y, result := op.Args[0], op.Args[1], op.Out().Elem
	form := ".w"
	if x.Elem == y.Elem {
		form = ".v"
		if op.Code == ir.AddWide && !x.IsVector() {
			x, y = y, x
		}
	}
	first := l.vectorValue(x)
	as, second := l.withOperand(binaryOps[op.Code].stem(y.Elem)+form, "", y)
	first.clash, second.clash = x.Elem == y.Elem, y.IsVector()
	return l.mixed(as, result, y.Elem, first, second)
}

// extendInteger widens x by any factor.
func (l *selector) extendInteger(bits int, from ir.Elem, x arg) arg {
	factor := [...]string{2: "2", 4: "4", 8: "8"}[bits/from.Bits()]
	return l.v(l.named(bySign(from, "vsext.vf", "vzext.vf")+factor), ir.Resized(from, bits), x.clashing())
}

// cutInteger narrows x by halves, keeping its low bits.
func (l *selector) cutInteger(bits int, from ir.Elem, x arg) arg {
	for from.Bits() > bits {
		from = halved(from)
		x = l.v(riscv.AVNSRLWI, from, x.clashing(), imm(0))
	}
	return x
}

func halved(e ir.Elem) ir.Elem { return ir.Resized(e, e.Bits()/2) }

func doubled(e ir.Elem) ir.Elem { return ir.Resized(e, e.Bits()*2) }
