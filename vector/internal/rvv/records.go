package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// loadRecords loads the bytes for each register of the result by themselves, and shuffles them.
func (l *selector) loadRecords(op *ir.Op) {
	word, record := op.Out().Elem, op.Record
	size, bytes := l.groupSize(word), l.wholeGroup(ir.Uint8, 1)
	step := l.once(invariant{record: record, bits: 1}, func() vreg {
		return l.pinned(l.scaled(l.wholeGroup(word, 1).length, int64(record.Size)))
	})
	addresses := []arg{l.loadAddress(op)}
	for i := range size - 1 {
		addresses = append(addresses, mem(l.x(riscv.AADD, reg(addresses[i].reg), reg(step)).reg, 0))
	}
	lengths := l.pieceLengths(op, size, step)
	load := func(i int) arg {
		c := bytes
		c.length = lengths[i]
		in := l.emitUnder(c, 1, riscv.AVLE8V, l.newGroup(1), addresses[i])
		in.access = accessOf(op)
		return in.dst
	}
	// The last piece goes first, since the others may share their state with the shuffles.
	pieces := make([]arg, size)
	pieces[size-1] = load(size - 1)
	for i := range size - 1 {
		pieces[i] = load(i)
	}
	result := l.newGroup(size)
	for i, piece := range pieces {
		l.gatherPiece(bytes, 1, result.piece(i), piece, reg(l.shuffleFor(record, word)))
	}
	l.values[op.Out().ID] = result
}

// pieceLengths returns how many bytes to load for each register. A full one has step bytes of records.
func (l *selector) pieceLengths(op *ir.Op, pieces int, step vreg) (lengths []vreg) {
	word := op.Out().Elem
	if l.isFull(op.Shape) && pieces > 1 {
		length := step
		if 2*int64(op.Record.Size) >= word.Size() { // a whole register reaches no further than the next piece
			length = l.wholeGroup(ir.Uint8, 1).length
		}
		return append(slices.Repeat([]vreg{length}, pieces-1), step)
	}
	left := l.lengthTimes(l.config(word).length, op.Record.Size)
	for range pieces - 1 {
		length := l.pinned(l.lesser(left, step))
		left = l.x(riscv.ASUB, reg(left), reg(length)).reg
		lengths = append(lengths, length)
	}
	return append(lengths, l.pinned(left))
}

// shuffleFor returns a register that has, for each byte of the words, its number among the records' bytes.
func (l *selector) shuffleFor(record *ir.Record, word ir.Elem) vreg {
	return l.once(invariant{record: record}, func() vreg {
		var picks, stride int64
		for i, pick := range record.Picks {
			picks |= int64(pick) << (8 * i)
			stride |= int64(record.Size) << (8 * i)
		}
		c := l.wholeGroup(word, 1)
		numbers := l.emitUnder(c, 1, riscv.AVIDV, l.newGroup(1)).dst
		starts := l.emitUnder(c, 1, riscv.AVMULVX, l.newGroup(1), numbers, reg(l.loadConstant(stride))).dst
		return l.emitUnder(c, 1, riscv.AVADDVX, l.newGroup(1), starts, reg(l.loadConstant(picks))).dst.reg
	})
}
