package rvv

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// The time of a vrgather grows with the square of its group. So a look-up is cut
// into pieces that are no larger than its table.

// wholeGroup returns the state for all elements of a group of that many registers.
func (l *selector) wholeGroup(elem ir.Elem, size int) config {
	c := config{ratio: uint8(log2(elem.Bits()) - log2(size)), sew: sewOf(elem.Bits())}
	c.length = l.maxLength(c)
	return c
}

// emitUnder emits a vector instruction on groups of the given size, under a state of its own.
func (l *selector) emitUnder(c config, size int, as obj.As, dst arg, src ...arg) *inst {
	in := l.emit(as, dst, src...)
	in.config, in.group = c, uint8(size)
	return in
}

func (l *selector) newGroup(size int) arg { return reg(l.newReg(riscv.ClassV, size, l.op.Site)) }

// piece returns the part of a group that starts so many registers on.
func (a arg) piece(registers int) arg {
	a.part += uint8(registers)
	return a
}

// padTables makes a copy of each table among the results of op, with zeros in all
// further lanes. It goes dead if no index can lie past the table.
func (l *selector) padTables(op *ir.Op) {
	for _, v := range op.Outs {
		if !v.IsTable {
			continue
		}
		size := l.groupSize(v.Elem)
		c := l.wholeGroup(v.Elem, size)
		zeros := l.emitUnder(c, size, riscv.AVMVVI, l.newGroup(size), imm(0)).dst
		l.setLanes(&c, v.Shape.Lanes)
		c.keeps = riscv.TA
		in := l.emitUnder(c, size, riscv.AVMVVV, l.newGroup(size), l.values[v.ID])
		in.keep, l.padded[v] = zeros, in.dst
	}
}

func (l *selector) lookup(op *ir.Op) arg {
	table, elem, index := op.Args[0], op.Out().Elem, l.vectorValue(op.Args[1])
	entries := l.padded[table]
	greatest, _ := ir.Bound(op.Args[1])
	if greatest < uint64(table.Shape.Lanes) {
		entries = l.values[table.ID]
	}
	size, pieceSize := l.groupSize(elem), int(l.regs[l.padded[table].reg].size)
	c := l.wholeGroup(elem, pieceSize)
	own := l.config(elem)
	if own.ratio == c.ratio {
		c = own
	}
	if size < pieceSize {
		index = l.copyVector(elem, l.newGroup(pieceSize), index).dst
	}
	result := l.newGroup(max(size, pieceSize))
	for at := 0; at < size; at += pieceSize {
		l.gatherPiece(c, pieceSize, result.piece(at), entries, index.piece(at))
	}
	return result
}

func (l *selector) gatherPiece(c config, size int, dst, table, index arg) {
	in := l.emitUnder(c, size, riscv.AVRGATHERVV, dst, table.clashing(), index.clashing())
	if dst.part > 0 {
		in.keep = reg(dst.reg)
	}
}
