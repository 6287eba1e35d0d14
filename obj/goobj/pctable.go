package goobj

import "encoding/binary"

// pcQuantum is the unit of a pc table's offsets: the smallest instruction.
const pcQuantum = 2

// A pcTable maps each offset in a function to a value. It alternates changes
// of the value, which starts at -1, with the distance for which each holds.
type pcTable struct {
	buf     []byte
	pc, val int32
}

func (t *pcTable) reset(buf []byte) { *t = pcTable{buf: buf, val: -1} }

// set gives the value from pc on.
func (t *pcTable) set(pc, val int32) {
	if val != t.val || len(t.buf) == 0 {
		t.change(pc, val)
	}
}

func (t *pcTable) change(pc, val int32) {
	distance, delta := uint64(pc-t.pc)/pcQuantum, int64(val-t.val)
	t.pc, t.val = pc, val
	switch {
	case len(t.buf) == 0:
		t.buf = binary.AppendVarint(t.buf, delta)
	case distance < 0x80 && uint64(delta) < 0x40: // a byte each, as from one line to the next
		t.buf = append(t.buf, byte(distance), byte(delta<<1))
	default:
		t.buf = binary.AppendVarint(binary.AppendUvarint(t.buf, distance), delta)
	}
}

// finish returns the table of a function of the given size.
func (t *pcTable) finish(size int32) []byte {
	t.buf = append(binary.AppendUvarint(t.buf, uint64(size-t.pc)/pcQuantum), 0)
	return t.buf
}
