package rvv

import (
	"strconv"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// maskedBy appends the operation's mask, if it has one.
func (l *selector) maskedBy(op *ir.Op, src ...arg) []arg {
	if op.Mask == nil {
		return src
	}
	return append(src, l.mask(op.Mask))
}

// vectorAccess lowers loads and stores.
func (l *selector) vectorAccess(op *ir.Op) {
	switch {
	case op.Record != nil:
		l.loadRecords(op)
	case op.Code == ir.LoadBits:
		in := l.emitVector(riscv.AVLMV, ir.Bool, l.newVector(ir.Bool), l.vectorAddress(op))
		in.access, l.values[op.Out().ID] = accessOf(op), in.dst
	case op.Code == ir.StoreBits:
		l.emitVector(riscv.AVSMV, ir.Bool, arg{}, l.vectorValue(op.Args[0]), l.vectorAddress(op)).access = accessOf(op)
	case op.Code == ir.StoreSelected:
		l.storeSelected(op)
	default:
		l.accessLanes(op)
	}
}

// accessLanes lowers the loads and stores that take an element or a segment for each lane.
func (l *selector) accessLanes(op *ir.Op) {
	elem, fields := op.Elem, int(op.Span()/op.Width())
	indexed := op.Code == ir.LoadIndexed || op.Code == ir.StoreIndexed
	mode, width := "e", elem.Bits()
	var strideOrOffsets []arg
	switch {
	case op.Code == ir.LoadStrided || op.Code == ir.StoreStrided:
		mode, strideOrOffsets = "se", []arg{reg(l.sum(ir.AffineOf(op.Last()).Times(elem.Size())))}
	case indexed:
		offsets, offsetType := l.offsets(op)
		mode, width, strideOrOffsets = "oxei", offsetType.Bits(), []arg{offsets.clashing()}
		if op.Code == ir.LoadIndexed {
			mode = "uxei"
		}
	case fields > 1:
		mode = "seg" + strconv.Itoa(fields) + mode
	}
	suffix := mode + strconv.Itoa(width) + ".v"
	var in *inst
	if op.Code.Loads() {
		in = l.load(op, l.named("vl"+suffix), strideOrOffsets)
	} else {
		operands := append([]arg{l.storedValue(op, fields), l.vectorAddress(op)}, strideOrOffsets...)
		in = l.emitVector(l.named("vs"+suffix), elem, arg{}, l.maskedBy(op, operands...)...)
	}
	in.access, in.config.loose = accessOf(op), !indexed
	if op.Unaligned {
		l.moveAsBytes(in, op)
	}
}

// offsets returns the byte offsets of an indexed access, and their type.
func (l *selector) offsets(op *ir.Op) (arg, ir.Elem) {
	index, size := op.Last(), uint64(op.Elem.Size())
	offsets, elem := l.vectorValue(index), index.Elem
	greatest, _ := ir.Bound(index)
	mayLookNegative := elem.IsUnsigned() && elem.Bits() < 64 && greatest*size >= 1<<(elem.Bits()-1)
	if mayLookNegative && l.core.Dialect == target.THead { // RVV 0.7.1 extends the sign of an offset
		offsets, elem = l.extendInteger(2*elem.Bits(), elem, offsets), doubled(elem)
	}
	if size > 1 {
		offsets = l.v(riscv.AVSLLVI, elem, offsets, imm(int64(log2(int(size)))))
	}
	return offsets, elem
}

// loadAddress returns the address of a load, which may be for a strip further on.
func (l *selector) loadAddress(op *ir.Op) arg {
	address := l.vectorAddress(op)
	if l.ahead == none {
		return address
	}
	further := l.x(riscv.AADD, reg(address.reg), reg(l.ahead)).reg
	for _, c := range l.region.cursors {
		if c.reg == address.reg && c.at.Const == c.first {
			c.next = further
		}
	}
	return mem(further, 0)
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
	case op.Code == ir.StoreSelected || op.Shape.Length != nil && !l.isFull(op.Shape):
		l.cur.insts = l.cur.insts[:len(l.cur.insts)-1]
		c.length = l.lengthTimes(c.length, size)
		l.cur.insts = append(l.cur.insts, in)
	case op.Shape.Lanes == 0:
		c.length = l.maxLength(*c)
	default:
		l.setLanes(c, op.Shape.Lanes*size)
	}
	if op.Code == ir.Store && l.isFull(op.Shape) && in.group == maxGroup {
		l.storeInHalves(in)
	}
}

// storeInHalves cuts a store of a whole group of bytes in two, between which arithmetic
// can issue. Words mostly come from bytes in groups half as large, so the state stays too.
func (l *selector) storeInHalves(first *inst) {
	const half = maxGroup / 2
	data, address := first.src[0], first.src[1]
	first.config, first.group = l.wholeGroup(ir.Uint8, half), half
	address.reg = l.x(riscv.AADD, reg(address.reg), reg(first.config.length)).reg
	l.emitUnder(first.config, half, first.as, arg{}, data.piece(half), address).access = first.access
}

// newSegment returns a register for the fields of a segment, side by side.
func (l *selector) newSegment(elem ir.Elem, fields int) (r vreg, fieldSize int) {
	fieldSize = l.groupSize(elem)
	if fields*fieldSize > maxGroup {
		const problem = "%d fields take %d %w, and a segment has at most 8"
		l.fail(l.op.Site.Errorf(problem, fields, fields*fieldSize, ErrRegisters))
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
		in := l.copyVector(elem, reg(r).piece(i*size), field(i))
		if i > 0 {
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
	operands := append([]arg{l.loadAddress(op)}, rest...)
	in := l.emitVector(as, elem, reg(r), l.maskedBy(op, operands...)...)
	in.keep = zeros
	if op.Mask != nil {
		in.config.keeps = riscv.MA
	}
	for i, v := range op.Outs {
		l.values[v.ID] = reg(r).piece(i * size)
	}
	return in
}

func (l *selector) storeSelected(op *ir.Op) {
	elem := op.Elem
	data, mask := l.vectorValue(op.Args[0]), l.vectorValue(op.Mask)
	packed := l.v(riscv.AVCOMPRESSVM, elem, data.clashing(), mask.clashing())
	count := l.pinned(l.addTo(l.newX(), l.value(op.Args[1]).reg, 0))
	in := l.emitVector(l.named("vse"+strconv.Itoa(elem.Bits())+".v"), elem, arg{}, packed, l.vectorAddress(op))
	in.access, in.config.length, in.config.lanes = accessOf(op), count, 0
	if op.Unaligned {
		l.moveAsBytes(in, op)
	}
}
