package rvv

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

func (l *selector) newVector(elem ir.Elem) arg {
	return reg(l.newReg(riscv.ClassV, l.groupSize(elem), l.op.Site))
}

// emitVector emits an instruction on the lanes of the operation, under the SEW of elem.
func (l *selector) emitVector(as obj.As, elem ir.Elem, dst arg, src ...arg) *inst {
	config := l.config(elem)
	in := l.emit(as, dst, src...)
	in.config, in.group = config, uint8(l.groupSize(elem))
	return in
}

// v emits an instruction that writes a new vector of elem.
func (l *selector) v(as obj.As, elem ir.Elem, src ...arg) arg {
	return l.emitVector(as, elem, l.newVector(elem), src...).dst
}

// mixed emits an instruction that writes a new vector of another type than SEW's.
func (l *selector) mixed(as obj.As, result, sew ir.Elem, src ...arg) arg {
	return l.emitVector(as, sew, l.newVector(result), src...).dst
}

func (l *selector) copyVector(elem ir.Elem, dst, src arg) *inst {
	in := l.emit(copyAs, dst, src)
	in.group = uint8(l.groupSize(elem))
	return in
}

// mask puts m in v0 and returns the operand that names it.
func (l *selector) mask(m *ir.Value) arg {
	l.putInV0(l.vectorValue(m))
	return reg(v0).clashing()
}

func (l *selector) putInV0(mask arg) {
	if mask != l.inV0 {
		l.copyVector(ir.Bool, reg(v0), mask)
		l.inV0 = mask
	}
}

func fits5(v *ir.Value) bool {
	return v.Kind == ir.Const && !v.Elem.IsFloat() && -16 <= v.Bits && v.Bits <= 15
}

func isZero(v *ir.Value) bool { return v.Kind == ir.Const && v.Bits == 0 }

// vectorValue returns v in a vector register, spreading it if it is a scalar.
func (l *selector) vectorValue(v *ir.Value) arg {
	switch {
	case v.IsVector():
		return l.values[v.ID]
	case v.Elem == ir.Bool && v.Kind == ir.Const:
		return l.v([...]obj.As{riscv.AVMCLRM, riscv.AVMSETM}[v.Bits], ir.Bool)
	case v.Elem == ir.Bool:
		return l.mixed(riscv.AVMSNEVI, ir.Bool, ir.Uint8, l.v(riscv.AVMVVX, ir.Uint8, l.value(v)).clashing(), imm(0))
	case fits5(v) || isZero(v):
		return l.v(riscv.AVMVVI, v.Elem, imm(v.Bits))
	case v.Elem == ir.Float16 && v.Kind == ir.Const: // this way needs no extension
		return l.v(riscv.AVMVVX, v.Elem, reg(l.constant(ir.FloatBits(v.Elem, v.Float()))))
	case v.Elem.IsFloat():
		return l.v(riscv.AVFMVVF, v.Elem, l.value(v))
	}
	return l.v(riscv.AVMVVX, v.Elem, l.value(v))
}

func (l *selector) vector(op *ir.Op) {
	var result arg
	switch out := op.Out(); {
	case l.expands(op):
		result = l.vectorValue(l.expand(op))
	case op.Extension() != 0:
		result = l.withExtension(op)
	case op.Code == ir.Copy || op.Code == ir.Reinterpret || op.Code == ir.Regroup:
		result = l.snapshot(op.Args[0])
	case op.Code >= ir.Iota:
		result = l.acrossLanes(op)
	case op.Code == ir.Convert:
		result = l.convert(out.Elem, op.Args[0])
	case op.Code == ir.ConvertSaturated:
		result = l.convertSaturated(out.Elem, op.Args[0])
	case op.Code == ir.ShrRounded:
		x := l.vectorValue(op.Args[0])
		as, distance := l.withOperand(bySign(out.Elem, "vssra.v", "vssrl.v"), "", op.Args[1])
		result = l.rounded(op.Rounding, as, out.Elem, out.Elem, x, distance)
	case op.Code == ir.Minimum || op.Code == ir.Maximum:
		result = l.extreme(op)
	case op.Code == ir.MulWide:
		result = l.mulWide(out.Elem, op.Args[0], op.Args[1])
	case op.Code == ir.MulAddWide:
		result = l.mulAddWide(op.Args[0], op.Args[1], op.Args[2])
	case op.Code == ir.AddWide || op.Code == ir.SubWide:
		result = l.sumWide(op)
	case op.Code == ir.Add:
		result = l.add(op.Args[0], op.Args[1])
	case op.Code == ir.AtLeast:
		result = l.atLeast(op.Args[0], op.Args[1].Float())
	case op.Code == ir.Select:
		result = l.selectVector(op)
	case op.Code == ir.MulAdd || op.Code == ir.MulSub:
		result = l.mulAdd(op)
	case op.Args[0].Elem == ir.Bool:
		x, y := l.vectorValue(op.Args[0]), l.vectorValue(op.Args[len(op.Args)-1])
		result = l.v(maskOps[op.Code], ir.Bool, x, y)
	case len(op.Args) == 1:
		result = l.unary(op.Code, op.Args[0])
	default:
		result = l.binary(op.Code, out.Elem, op.Args[0], op.Args[1])
	}
	l.values[op.Out().ID] = result
}

// snapshot returns a register that keeps what v holds now.
func (l *selector) snapshot(v *ir.Value) arg {
	if !v.IsVector() {
		return l.vectorValue(v)
	}
	if v.Kind != ir.Var {
		l.shared[l.values[v.ID].reg] = true
		return l.values[v.ID]
	}
	return l.copyVector(v.Elem, l.newVector(v.Elem), l.values[v.ID]).dst
}

func (l *selector) unary(code ir.Code, v *ir.Value) arg {
	elem, x := v.Elem, l.vectorValue(v)
	switch {
	case code == ir.Not:
		return l.v(riscv.AVXORVI, elem, x, imm(-1))
	case code == ir.Sqrt:
		return l.v(riscv.AVFSQRTV, elem, x)
	case code == ir.Recip:
		return l.v(riscv.AVFREC7V, elem, x)
	case code == ir.Neg && elem.IsFloat():
		return l.v(riscv.AVFSGNJNVV, elem, x, x)
	case code == ir.Neg:
		return l.v(riscv.AVRSUBVI, elem, x, imm(0))
	case elem.IsFloat():
		return l.v(riscv.AVFSGNJXVV, elem, x, x)
	case elem.IsSigned():
		return l.v(riscv.AVMAXVV, elem, x, l.v(riscv.AVRSUBVI, elem, x, imm(0)))
	}
	return l.snapshot(v)
}

// atLeast compares bits as integers. The NaN that arithmetic gives is then above
// every positive number if they are signed, and below every negative one if not.
// Unlike vfmax, this keeps the NaN, and it runs on another unit.
func (l *selector) atLeast(v *ir.Value, floor float64) arg {
	elem, x := v.Elem, l.vectorValue(v)
	as, bits := riscv.AVMAXVX, ir.FloatBits(elem, floor)
	if bits < 0 {
		as = riscv.AVMINUVX
	}
	switch {
	case l.isComputed(v):
	case bits < 0: // adding 0 would turn -0 into 0
		x = l.v(riscv.AVFMAXVV, elem, x, x)
	default:
		x = l.v(riscv.AVFADDVF, elem, x, reg(l.floatConstant(elem, 0)))
	}
	return l.v(as, elem, x, reg(l.constant(bits)))
}

// extreme lowers Minimum and Maximum. Where one operand is a NaN, it puts that in place of the other.
func (l *selector) extreme(op *ir.Op) arg {
	elem, x, y := op.Out().Elem, l.vectorValue(op.Args[0]), l.vectorValue(op.Args[1])
	unlessNaN := func(value, other arg) arg {
		l.putInV0(l.mixed(riscv.AVMFNEVV, ir.Bool, elem, other.clashing(), other.clashing()))
		return l.v(riscv.AVMERGEVVM, elem, value, other, reg(v0).clashing())
	}
	as := riscv.AVFMINVV
	if op.Code == ir.Maximum {
		as = riscv.AVFMAXVV
	}
	x = unlessNaN(x, y)
	return l.v(as, elem, x, unlessNaN(y, x))
}

var maskOps = [...]obj.As{
	ir.And: riscv.AVMANDMM, ir.Or: riscv.AVMORMM, ir.Xor: riscv.AVMXORMM, ir.Not: riscv.AVMNANDMM,
}

// A binaryOp has the stems of an operation's mnemonics.
type binaryOp struct{ signed, unsigned, float string }

func (b binaryOp) stem(elem ir.Elem) string {
	if elem.IsFloat() {
		return b.float
	}
	return bySign(elem, b.signed, b.unsigned)
}

var binaryOps = [...]binaryOp{
	ir.Add: {"vadd", "vadd", "vfadd"}, ir.Sub: {"vsub", "vsub", "vfsub"}, ir.Mul: {"vmul", "vmul", "vfmul"},
	ir.Div: {"vdiv", "vdivu", "vfdiv"}, ir.Rem: {"vrem", "vremu", ""},
	ir.Min: {"vmin", "vminu", "vfmin"}, ir.Max: {"vmax", "vmaxu", "vfmax"},
	ir.And: {"vand", "vand", ""}, ir.Or: {"vor", "vor", ""}, ir.Xor: {"vxor", "vxor", ""},
	ir.Shl: {"vsll", "vsll", ""}, ir.Shr: {"vsra", "vsrl", ""}, ir.CopySign: {"", "", "vfsgnj"},
	ir.AddSaturated: {"vsadd", "vsaddu", ""}, ir.SubSaturated: {"vssub", "vssubu", ""},
	ir.MulWide: {"vwmul", "vwmulu", "vfwmul"}, ir.AddWide: {"vwadd", "vwaddu", "vfwadd"},
	ir.MulHigh: {"vmulh", "vmulhu", ""}, ir.RotateLeft: {"vrol", "vrol", ""},
	ir.CarrylessMul: {"", "vclmul", ""}, ir.CarrylessMulHigh: {"", "vclmulh", ""},
	ir.SubWide: {"vwsub", "vwsubu", "vfwsub"},
	ir.Eq:      {"vmseq", "vmseq", "vmfeq"}, ir.Ne: {"vmsne", "vmsne", "vmfne"},
	ir.Lt: {"vmslt", "vmsltu", "vmflt"}, ir.Le: {"vmsle", "vmsleu", "vmfle"},
}

// reversedOps are those that take the scalar as their first operand.
var reversedOps = [len(binaryOps)]binaryOp{
	ir.Sub: {"vrsub", "vrsub", "vfrsub"}, ir.Div: {"", "", "vfrdiv"},
	ir.Lt: {"vmsgt", "vmsgtu", "vmfgt"}, ir.Le: {"", "", "vmfge"},
}

func (l *selector) binary(code ir.Code, result ir.Elem, x, y *ir.Value) arg {
	elem := y.Elem
	stem := binaryOps[code].stem(elem)
	if !x.IsVector() && y.IsVector() {
		reversed := reversedOps[code].stem(elem)
		if code.Commutes() {
			x, y = y, x
		} else if reversed != "" {
			x, y, stem = y, x, reversed
		}
	}
	first := l.vectorValue(x)
	as, second := l.withOperand(stem+".v", "", y)
	first.clash = result != elem
	second.clash = result != elem && y.IsVector()
	return l.mixed(as, result, elem, first, second)
}

// withOperand completes a mnemonic with the letter for y: a vector, a scalar or, where that form exists, an immediate.
func (l *selector) withOperand(prefix, suffix string, y *ir.Value) (obj.As, arg) {
	switch {
	case y.IsVector():
		return l.named(prefix + "v" + suffix), l.values[y.ID]
	case y.Elem.IsFloat():
		return l.named(prefix + "f" + suffix), l.value(y)
	case y.Kind == ir.Const:
		as := riscv.LookupGNU(prefix + "i" + suffix)
		if takesImmediate(as, y.Bits) {
			return as, imm(y.Bits)
		}
	}
	return l.named(prefix + "x" + suffix), l.value(y)
}

// takesImmediate reports whether as is a machine instruction whose immediate can be n.
func takesImmediate(as obj.As, n int64) bool {
	row := riscv.Info(as)
	if as == obj.AXXX || row.Is(riscv.Pseudo) || row.Base != obj.AXXX {
		return false
	}
	least, greatest, _ := row.Operand(riscv.ClassImm).Range()
	return least <= n && n <= greatest
}

func (l *selector) selectVector(op *ir.Op) arg {
	elem, then := op.Out().Elem, op.Args[1]
	prefix := "vmerge.v"
	if elem.IsFloat() && isZero(then) || elem == ir.Float16 && then.Kind == ir.Const {
		then = l.f.NewConst(ir.Int, ir.FloatBits(elem, then.Float()))
	} else if elem.IsFloat() && !then.IsVector() {
		prefix = "vfmerge.v"
	}
	els := l.vectorValue(op.Args[2])
	as, second := l.withOperand(prefix, "m", then)
	return l.v(as, elem, els, second, l.mask(op.Args[0]))
}

func (l *selector) mulAdd(op *ir.Op) arg {
	a, b, c := op.Args[0], op.Args[1], op.Args[2]
	elem := c.Elem
	if !b.IsVector() {
		a, b = b, a
	}
	// A scalar c takes two instructions either way. Spreading its bits leaves one
	// of them to the integer unit, and a product and a sum need no register for it.
	var addend arg
	if c.IsVector() {
		addend = l.values[c.ID]
	} else if c.Kind == ir.Const && elem.IsFloat() && l.spreads {
		addend, l.spread = l.v(riscv.AVMVVX, elem, reg(l.constant(ir.FloatBits(elem, c.Float())))), true
	} else {
		product := l.binary(ir.Mul, elem, a, b)
		stem := binaryOps[ir.Add].stem(elem)
		if op.Code == ir.MulSub {
			stem = reversedOps[ir.Sub].stem(elem)
		}
		as, addend := l.withOperand(stem+".v", "", c)
		return l.v(as, elem, product, addend)
	}
	overAddend, overFactor := binaryOp{"vmacc", "vmacc", "vfmacc"}, binaryOp{"vmadd", "vmadd", "vfmadd"}
	if op.Code == ir.MulSub {
		overAddend, overFactor = binaryOp{"vnmsac", "vnmsac", "vfnmsac"}, binaryOp{"vnmsub", "vnmsub", "vfnmsub"}
	}
	second := l.vectorValue(b)
	as, first := l.withOperand(overAddend.stem(elem)+".v", "", a)
	in := l.emitVector(as, elem, l.newVector(elem), first, second)
	in.keep = addend
	in.alt, _ = l.withOperand(overFactor.stem(elem)+".v", "", a)
	return in.dst
}

// withExtension lowers an operation to its instruction of Zvbb or Zvbc.
func (l *selector) withExtension(op *ir.Op) arg {
	elem, x, y := op.Out().Elem, op.Args[0], op.Last()
	switch {
	case op.Code == ir.RotateLeft && y.Kind == ir.Const: // only vror has an immediate
		return l.v(riscv.AVRORVI, elem, l.vectorValue(x), imm(-y.Bits&int64(elem.Bits()-1)))
	case len(op.Args) == 2:
		return l.binary(op.Code, elem, x, y)
	}
	as := [...]obj.As{
		ir.OnesCount: riscv.AVCPOPV, ir.ReverseBytes: riscv.AVREV8V,
		ir.LeadingZeros: riscv.AVCLZV, ir.TrailingZeros: riscv.AVCTZV,
	}[op.Code]
	return l.v(as, elem, l.vectorValue(x))
}
