package rvv

import (
	"strconv"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// acrossLanes lowers the operations in which a lane's number matters.
func (l *selector) acrossLanes(op *ir.Op) arg {
	elem := op.Out().Elem
	if op.Code == ir.Iota {
		return l.v(riscv.AVIDV, elem)
	}
	x := l.vectorValue(op.Args[0])
	float := ""
	if elem.IsFloat() {
		float = "f"
	}
	switch op.Code {
	case ir.Count:
		return l.emitVector(riscv.AVCPOPM, ir.Bool, reg(l.newX()), x).dst
	case ir.FirstSet:
		return l.emitVector(riscv.AVFIRSTM, ir.Bool, reg(l.newX()), x).dst
	case ir.FirstLane:
		return l.firstLane(elem, x)
	case ir.Reduce:
		return l.firstLane(elem, l.reduce(op, x))
	case ir.Slide:
		return l.slide(elem, x, op.Args[1].Bits)
	case ir.Permute:
		return l.v(riscv.AVRGATHERVV, elem, x.clashing(), l.vectorValue(op.Args[1]).clashing())
	}
	direction := "down.v"
	if op.Code == ir.SlideUp {
		direction, x = "up.v", x.clashing()
	}
	as, enters := l.withOperand("v"+float+"slide1"+direction, "", op.Args[1])
	return l.v(as, elem, x, enters)
}

// slide moves x up by n of its fixed lanes, over zeros.
func (l *selector) slide(elem ir.Elem, x arg, n int64) arg {
	zeros, op := l.v(riscv.AVMVVI, elem, imm(0)), l.op
	stem := "vslideup.v"
	if n < 0 { // what lies past the last lane must not come in
		fewer := *op
		fewer.Shape = &ir.Shape{Family: op.Shape.Family, Lanes: op.Shape.Lanes + int(n)}
		l.op, stem = &fewer, "vslidedown.v"
	}
	as, distance := l.withOperand(stem, "", l.f.NewConst(ir.Int, max(n, -n)))
	in := l.emitVector(as, elem, l.newVector(elem), x.clashing(), distance)
	if l.op, in.keep = op, zeros; n < 0 {
		in.config.keeps = riscv.TA
	}
	return in.dst
}

func (l *selector) firstLane(elem ir.Elem, x arg) arg {
	if elem.IsFloat() {
		return l.emitVector(riscv.AVFMVFS, elem, reg(l.newScalar(elem)), x).dst
	}
	lane := l.emitVector(riscv.AVMVXS, elem, reg(l.newX()), x).dst
	if elem.IsSigned() {
		return lane
	}
	return l.extend(elem, lane)
}

var reductions = [...]binaryOp{
	ir.Add: {"vredsum", "vredsum", "vfredusum"}, ir.Min: {"vredmin", "vredminu", "vfredmin"}, ir.Max: {"vredmax", "vredmaxu", "vfredmax"},
	ir.And: {"vredand", "vredand", ""}, ir.Or: {"vredor", "vredor", ""}, ir.Xor: {"vredxor", "vredxor", ""},
}

// reduce returns a register whose first lane combines those of x.
func (l *selector) reduce(op *ir.Op, x arg) arg {
	elem := op.Out().Elem
	single := func() arg { return reg(l.newReg(riscv.ClassV, 1, op.Site)) }
	start := x // a lane may count twice, except in a sum
	if op.Mask != nil || op.Fold == ir.Add || op.Fold == ir.Xor {
		identity := l.f.NewConst(elem, ir.Identity(op.Fold, elem))
		switch {
		case isZero(identity):
			start = l.emitVector(riscv.AVMVSX, elem, single(), reg(zero)).dst
		case elem.IsFloat():
			start = l.emitVector(riscv.AVFMVSF, elem, single(), l.value(identity)).dst
		default:
			start = l.emitVector(riscv.AVMVSX, elem, single(), l.value(identity)).dst
		}
	}
	return l.emitVector(l.named(reductions[op.Fold].stem(elem)+".vs"), elem, single(), l.maskedBy(op, x, start)...).dst
}

// maskedBy appends the operation's mask, if it has one.
func (l *selector) maskedBy(op *ir.Op, src ...arg) []arg {
	if op.Mask == nil {
		return src
	}
	return append(src, l.mask(op.Mask))
}

// vectorAccess lowers loads and stores.
func (l *selector) vectorAccess(op *ir.Op) {
	elem, fields := op.Elem, max(len(op.Outs), 1)
	if op.Code == ir.Store {
		fields = len(op.Args)
	}
	mode, width, rest := "e", elem.Bits(), []arg(nil)
	switch address := op.Args[max(len(op.Args)-1, 0):]; op.Code {
	case ir.LoadStrided, ir.StoreStrided:
		mode, rest = "se", []arg{reg(l.sum(ir.AffineOf(address[0]).Times(elem.Size())))}
	case ir.LoadIndexed, ir.StoreIndexed:
		index := address[0]
		offsets := l.v(riscv.AVSLLVI, index.Elem, l.vectorValue(index), imm(int64(log2(int(elem.Size())))))
		mode, width, rest = "oxei", index.Elem.Bits(), []arg{offsets.clashing()}
		if op.Code == ir.LoadIndexed {
			mode = "uxei"
		}
	case ir.StoreSelected:
		l.storeSelected(op)
		return
	}
	if fields > 1 {
		mode = "seg" + strconv.Itoa(fields) + mode
	}
	suffix := mode + strconv.Itoa(width) + ".v"
	var in *inst
	if op.Code.Loads() {
		in = l.load(op, l.named("vl"+suffix), rest)
	} else {
		data := l.storedValue(op, fields)
		in = l.emitVector(l.named("vs"+suffix), elem, arg{}, l.maskedBy(op, append([]arg{data, l.vectorAddress(op)}, rest...)...)...)
	}
	in.access, in.config.loose = accessOf(op), op.Code != ir.LoadIndexed && op.Code != ir.StoreIndexed
	if op.Unaligned {
		l.moveAsBytes(in, op)
	}
}

// moveAsBytes turns a load or store of lanes in a row into one of their bytes, which need no alignment.
func (l *selector) moveAsBytes(in *inst, op *ir.Op) {
	in.as = riscv.AVSE8V
	if op.Code.Loads() {
		in.as = riscv.AVLE8V
	}
	c, size := &in.config, int(op.Elem.Size())
	c.sew, c.ratio = riscv.E8, c.ratio-uint8(log2(size))
	switch {
	case op.Code == ir.StoreSelected || op.Shape.Length != nil:
		l.cur.insts = l.cur.insts[:len(l.cur.insts)-1]
		c.length = l.lengthTimes(c.length, size)
		l.cur.insts = append(l.cur.insts, in)
	case op.Shape.Lanes == 0:
		c.length = l.maxLength(*c)
	default:
		l.setLanes(c, op.Shape.Lanes*size)
	}
}

// newSegment returns a register for the fields of a segment, side by side.
func (l *selector) newSegment(elem ir.Elem, fields int) (r vreg, fieldSize int) {
	fieldSize = l.groupSize(elem)
	if fields*fieldSize > 8 {
		l.fail(l.op.Site.Errorf("%d fields take %d %w, and a segment has at most 8", fields, fields*fieldSize, ErrRegisters))
	}
	r = l.newReg(riscv.ClassV, fields*fieldSize, l.op.Site)
	l.regs[r].align = uint8(fieldSize)
	return r, fieldSize
}

// fill copies the fields into a new segment.
func (l *selector) fill(elem ir.Elem, fields int, field func(int) arg) arg {
	if fields == 1 {
		return field(0)
	}
	r, size := l.newSegment(elem, fields)
	for i := range fields {
		if in := l.copyVector(elem, arg{kind: argReg, reg: r, part: uint8(i * size)}, field(i)); i > 0 {
			in.keep = reg(r)
		}
	}
	return reg(r)
}

func (l *selector) storedValue(op *ir.Op, fields int) arg {
	return l.fill(op.Elem, fields, func(i int) arg { return l.vectorValue(op.Args[i]) })
}

func (l *selector) load(op *ir.Op, as obj.As, rest []arg) *inst {
	elem := op.Elem
	var zeros arg
	if op.Mask != nil {
		zeros = l.fill(elem, len(op.Outs), func(int) arg { return l.v(riscv.AVMVVI, elem, imm(0)) })
	}
	r, size := l.newSegment(elem, len(op.Outs))
	address := l.vectorAddress(op)
	if l.ahead != none {
		address.reg = l.x(riscv.AADD, reg(address.reg), reg(l.ahead)).reg
	}
	in := l.emitVector(as, elem, reg(r), l.maskedBy(op, append([]arg{address}, rest...)...)...)
	if in.keep = zeros; op.Mask != nil {
		in.config.keeps = riscv.MA
	}
	for i, v := range op.Outs {
		l.values[v.ID] = arg{kind: argReg, reg: r, part: uint8(i * size)}
	}
	return in
}

func (l *selector) storeSelected(op *ir.Op) {
	elem := op.Elem
	packed := l.v(riscv.AVCOMPRESSVM, elem, l.vectorValue(op.Args[0]).clashing(), l.vectorValue(op.Mask).clashing())
	count := l.addTo(l.newX(), l.value(op.Args[1]).reg, 0)
	l.regs[count].pinned = true
	in := l.emitVector(l.named("vse"+strconv.Itoa(elem.Bits())+".v"), elem, arg{}, packed, l.vectorAddress(op))
	in.access, in.config.length, in.config.lanes = accessOf(op), count, 0
	if op.Unaligned {
		l.moveAsBytes(in, op)
	}
}
