package riscv

import "math/bits"

// An immField says which values an immediate may have and where their bits go.
type immField struct {
	pieces   []immPiece
	min, max int32
	step     uint8
	width    uint8 // of the value, up to its highest encoded bit
	quirk    immQuirk
}

// An immID is an index into immFields.
type immID uint8

// An immPiece is a run of the value's bits, and the rotation that puts it in place.
type immPiece struct {
	mask   uint32
	rotate uint8
}

type immQuirk uint8

const (
	plainImm       immQuirk = iota
	notZero                 // zero is reserved
	zeroIsHint              // zero makes the instruction a HINT
	storedMinusOne          // x < v is encoded as x <= v-1
)

func (f *immField) fits(v int64) bool {
	return int64(f.min) <= v && v <= int64(f.max) && v&int64(f.step-1) == 0
}

// allows is fits, less the zero that some fields set aside.
func (f *immField) allows(v int64, hints bool) bool {
	return f.fits(v) && (v != 0 || f.quirk != notZero && (hints || f.quirk != zeroIsHint))
}

func (f *immField) encode(v int64) (inst uint32) {
	for _, p := range f.pieces {
		inst |= bits.RotateLeft32(uint32(v)&p.mask, int(p.rotate))
	}
	return inst
}

func (f *immField) decode(inst uint32) int64 {
	if len(f.pieces) == 0 {
		return int64(f.min)
	}
	var v uint32
	for _, p := range f.pieces {
		v |= bits.RotateLeft32(inst, -int(p.rotate)) & p.mask
	}
	if f.min < 0 {
		return signExtend(int64(v), uint(f.width))
	}
	return int64(v)
}

// signExtend returns the low n bits of v as a signed number.
func signExtend(v int64, n uint) int64 { return v << (64 - n) >> (64 - n) }

// fitsSigned reports whether v is a signed number of n bits.
func fitsSigned(v int64, n uint) bool { return signExtend(v, n) == v }

// SplitImm returns the signed 20-bit operand of a LUI or AUIPC and the signed
// 12-bit immediate whose sum is v, modulo 2³².
func SplitImm(v int64) (high, low int64) {
	low = signExtend(v, 12)
	return signExtend((v-low)>>12, 20), low
}
