package rvv

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// An integer register always holds its value extended to 64 bits as its type
// says, and a bool as 0 or 1.

func (l *selector) scalar(op *ir.Op) {
	var result arg
	switch from := op.Args; {
	case op.Code == ir.Store:
		l.storeScalar(op)
		return
	case op.Code == ir.Load:
		result = l.loadScalar(op)
	case op.Code == ir.Address:
		result = reg(l.basePointer(op.Base))
	case l.expands(op):
		result = l.value(l.expand(op))
	case op.Code == ir.Copy:
		result = l.emit(copyAs, reg(l.newScalar(from[0].Elem)), l.value(from[0])).dst
	case op.Code == ir.Select && isInteger(from[1], 1) && isInteger(from[2], 0):
		result = l.emit(copyAs, reg(l.newScalar(op.Out().Elem)), l.value(from[0])).dst // a bool is that already
	case op.Code == ir.Select:
		result = l.selectScalar(op.Out().Elem, l.value(from[0]), l.value(from[1]), l.value(from[2]))
	case op.Code == ir.Convert:
		result = l.convertScalar(op.Out().Elem, from[0].Elem, l.value(from[0]))
	case op.Code == ir.Reinterpret:
		result = l.reinterpretScalar(op.Out().Elem, from[0].Elem, l.value(from[0]))
	case from[0].Elem.IsFloat():
		result = l.floatScalar(op)
	default:
		result = l.integerScalar(op)
	}
	l.values[op.Out().ID] = result
}

func (l *selector) loadScalar(op *ir.Op) arg {
	as := moveOf(op.Elem, true)
	if op.Elem == ir.Float16 {
		as = riscv.AFLH
	}
	in := l.emit(as, reg(l.newScalar(op.Elem)), l.scalarAddress(op))
	in.access = accessOf(op)
	return in.dst
}

func (l *selector) storeScalar(op *ir.Op) {
	address, value := l.scalarAddress(op), l.value(op.Args[0])
	if op.Elem == ir.Float16 {
		l.emit(riscv.AFSH, arg{}, value, address).access = accessOf(op)
	} else {
		l.emit(moveOf(op.Elem, false), arg{}, address, value).access = accessOf(op)
	}
}

// extend cuts r to the width of elem and extends it again.
func (l *selector) extend(elem ir.Elem, r arg) arg {
	shift := imm(int64(64 - elem.Bits()))
	switch {
	case elem.Bits() == 64 || elem == ir.Bool:
		return r
	case elem == ir.Int32:
		return l.x(riscv.AADDIW, r, imm(0))
	case elem == ir.Uint8:
		return l.x(riscv.AANDI, r, imm(0xff))
	}
	return l.x(bySign(elem, riscv.ASRAI, riscv.ASRLI), l.x(riscv.ASLLI, r, shift), shift)
}

func bySign[T obj.As | string](elem ir.Elem, signed, unsigned T) T {
	if elem.IsSigned() {
		return signed
	}
	return unsigned
}

func (l *selector) integerScalar(op *ir.Op) arg {
	elem, second := op.Args[0].Elem, op.Args[len(op.Args)-1]
	x := l.value(op.Args[0])
	if as, n, ok := immediateForm(op.Code, second); ok {
		return l.extend(elem, l.x(as, x, imm(n)))
	}
	y := l.value(second)
	less := bySign(elem, riscv.ASLT, riscv.ASLTU)
	switch op.Code {
	case ir.Eq:
		return l.x(riscv.ASLTIU, l.x(riscv.AXOR, x, y), imm(1))
	case ir.Ne:
		return l.x(riscv.ASLTU, reg(zero), l.x(riscv.AXOR, x, y))
	case ir.Lt:
		return l.x(less, x, y)
	case ir.Le:
		return l.x(riscv.AXORI, l.x(less, y, x), imm(1))
	case ir.Min:
		return l.selectScalar(elem, l.x(less, x, y), x, y)
	case ir.Max:
		return l.selectScalar(elem, l.x(less, x, y), y, x)
	case ir.Not:
		if elem == ir.Bool {
			return l.x(riscv.AXORI, x, imm(1))
		}
		return l.extend(elem, l.x(riscv.AXORI, x, imm(-1)))
	case ir.Neg:
		return l.extend(elem, l.x(riscv.ASUB, reg(zero), x))
	case ir.Abs:
		return l.extend(elem, l.selectScalar(elem, l.x(less, x, reg(zero)), l.x(riscv.ASUB, reg(zero), x), x))
	case ir.MulHigh:
		if elem.Bits() == 64 {
			return l.x(bySign(elem, riscv.AMULH, riscv.AMULHU), x, y)
		}
		return l.x(bySign(elem, riscv.ASRAI, riscv.ASRLI), l.x(riscv.AMUL, x, y), imm(int64(elem.Bits())))
	case ir.Shl, ir.Shr:
		y = l.x(riscv.AANDI, y, imm(int64(elem.Bits()-1)))
	}
	as := [...]obj.As{
		ir.Add: riscv.AADD, ir.Sub: riscv.ASUB, ir.Mul: riscv.AMUL,
		ir.And: riscv.AAND, ir.Or: riscv.AOR, ir.Xor: riscv.AXOR,
		ir.Div: bySign(elem, riscv.ADIV, riscv.ADIVU), ir.Rem: bySign(elem, riscv.AREM, riscv.AREMU),
		ir.Shl: riscv.ASLL, ir.Shr: bySign(elem, riscv.ASRA, riscv.ASRL),
	}[op.Code]
	return l.extend(elem, l.x(as, x, y))
}

func immediateForm(code ir.Code, y *ir.Value) (as obj.As, n int64, ok bool) {
	switch n = y.Bits; code {
	case ir.Add:
		as = riscv.AADDI
	case ir.Sub:
		as, n = riscv.AADDI, -n
	case ir.And:
		as = riscv.AANDI
	case ir.Or:
		as = riscv.AORI
	case ir.Xor:
		as = riscv.AXORI
	case ir.Shl:
		as, n = riscv.ASLLI, n&int64(y.Elem.Bits()-1)
	case ir.Shr:
		as, n = bySign(y.Elem, riscv.ASRAI, riscv.ASRLI), n&int64(y.Elem.Bits()-1)
	}
	return as, n, as != obj.AXXX && y.Kind == ir.Const && fits12(n)
}

// isInteger reports whether v is the constant n.
func isInteger(v *ir.Value, n int64) bool {
	return v.Kind == ir.Const && v.Elem.IsInteger() && v.Bits == n
}

// selectScalar computes y ^ (x^y)&-cond, which needs neither a branch nor an extension.
func (l *selector) selectScalar(elem ir.Elem, cond, x, y arg) arg {
	if elem.IsFloat() {
		pattern := ir.Resized(ir.Int8, elem.Bits())
		x, y = l.reinterpretScalar(pattern, elem, x), l.reinterpretScalar(pattern, elem, y)
		return l.reinterpretScalar(elem, pattern, l.selectScalar(pattern, cond, x, y))
	}
	return l.x(riscv.AXOR, y, l.x(riscv.AAND, l.x(riscv.AXOR, x, y), l.x(riscv.ASUB, reg(zero), cond)))
}

func formatOf(elem ir.Elem) string {
	switch elem {
	case ir.Float16:
		return ".h"
	case ir.Float32:
		return ".s"
	}
	return ".d"
}

var floatMnemonics = [...]string{
	ir.Add: "fadd", ir.Sub: "fsub", ir.Mul: "fmul", ir.Div: "fdiv", ir.Min: "fmin", ir.Max: "fmax",
	ir.CopySign: "fsgnj", ir.Neg: "fsgnjn", ir.Abs: "fsgnjx", ir.Sqrt: "fsqrt",
	ir.Eq: "feq", ir.Ne: "feq", ir.Lt: "flt", ir.Le: "fle",
}

func (l *selector) floatScalar(op *ir.Op) arg {
	src := []arg{l.value(op.Args[0]), l.value(op.Args[len(op.Args)-1])}
	if op.Code == ir.Sqrt {
		src = src[:1]
	}
	as := l.named(floatMnemonics[op.Code] + formatOf(op.Args[0].Elem))
	result := l.emit(as, reg(l.newScalar(op.Out().Elem)), src...).dst
	if op.Code == ir.Ne {
		return l.x(riscv.AXORI, result, imm(1))
	}
	return result
}

func (l *selector) convertScalar(to, from ir.Elem, x arg) arg {
	switch {
	case to == from, to.IsInteger() && from.IsInteger() && ir.Holds(to, from):
		return x
	case to.IsInteger() && from.IsInteger():
		return l.extend(to, x)
	case to.IsInteger():
		width := ".w"
		if to.Bits() == 64 {
			width = ".l"
		}
		return l.extend(to, l.x(l.named("fcvt"+width+bySign(to, "", "u")+formatOf(from)), x, imm(int64(riscv.RTZ))))
	}
	source := formatOf(from)
	if from.IsInteger() {
		source = bySign(from, ".l", ".lu")
	}
	return l.emit(l.named("fcvt"+formatOf(to)+source), reg(l.newScalar(to)), x).dst
}

func (l *selector) reinterpretScalar(to, from ir.Elem, x arg) arg {
	switch {
	case to.IsFloat() == from.IsFloat():
		return l.convertScalar(to, from, x)
	case to == ir.Float16:
		return l.emit(riscv.AFMVHX, reg(l.newScalar(to)), x).dst
	case to == ir.Float32:
		return l.emit(riscv.AFMVWX, reg(l.newScalar(to)), x).dst
	case to == ir.Float64:
		return l.emit(riscv.AFMVDX, reg(l.newScalar(to)), x).dst
	case from == ir.Float16:
		return l.extend(to, l.x(riscv.AFMVXH, x))
	case from == ir.Float32:
		return l.extend(to, l.x(riscv.AFMVXW, x))
	}
	return l.x(riscv.AFMVXD, x)
}
