package riscv

import (
	"strconv"

	"github.com/rvasm/rvasm/obj"
)

// A VType is a value of the vtype register, as vsetvli encodes it.
type VType uint16

// SEW is the selected element width.
type SEW uint8

// The element widths.
const (
	E8 SEW = iota
	E16
	E32
	E64
)

// LMUL is the size of a register group, as its base-2 logarithm.
type LMUL int8

// The group sizes.
const (
	MF8 LMUL = iota - 3
	MF4
	MF2
	M1
	M2
	M4
	M8
)

// Policy says which elements an instruction may fill with ones, where it would otherwise keep them.
type Policy uint8

// The policies. Combine one for the tail with one for masked-off elements: TA|MA.
const (
	TU Policy = 0
	MU Policy = 0
	TA Policy = 1 << 6
	MA Policy = 1 << 7
)

// NewVType returns the vtype with those parts.
func NewVType(sew SEW, lmul LMUL, policy Policy) VType {
	return VType(sew&7)<<3 | VType(lmul)&7 | VType(policy&(TA|MA))
}

// SEW returns the element width.
func (vt VType) SEW() SEW { return SEW(vt >> 3 & 7) }

// LMUL returns the group size.
func (vt VType) LMUL() LMUL { return LMUL(int8(vt<<5) >> 5) }

// Policy returns the tail and mask policies.
func (vt VType) Policy() Policy { return Policy(vt) & (TA | MA) }

// Ratio returns SEW/LMUL, as its base-2 logarithm. Two vtypes with one ratio have one VLMAX.
func (vt VType) Ratio() int { return 3 + int(vt.SEW()) - int(vt.LMUL()) }

// Reserved reports whether vt has a reserved bit, width or group size, and so no spelling but a number.
func (vt VType) Reserved() bool { return vt > 0xff || vt.SEW() > E64 || vt.LMUL() < MF8 }

// Addr returns vt as an operand.
func (vt VType) Addr() obj.Addr { return obj.ConstAddr(int64(vt)) }

// String returns vt in GNU syntax: e32, m4, ta, ma.
func (vt VType) String() string {
	if vt.Reserved() {
		return strconv.Itoa(int(vt))
	}
	policies := [...]string{"tu, mu", "ta, mu", "tu, ma", "ta, ma"}
	return vt.SEW().String() + ", " + vt.LMUL().String() + ", " + policies[vt>>6]
}

// Bits returns the width in bits.
func (sew SEW) Bits() int { return 8 << sew }

func (sew SEW) String() string { return "e" + strconv.Itoa(sew.Bits()) }

// Regs returns how many registers a group takes.
func (lmul LMUL) Regs() int { return 1 << max(lmul, M1) }

func (lmul LMUL) String() string {
	if lmul < M1 {
		return "mf" + strconv.Itoa(1<<-lmul)
	}
	return "m" + strconv.Itoa(1<<lmul)
}

// A THeadVType is a vtype of RVV 0.7.1: the logarithm of LMUL in bits 1 and 0,
// that of SEW/8 in bits 4 to 2, and that of EDIV in bits 6 and 5.
type THeadVType uint16

// Addr returns vt as an operand.
func (vt THeadVType) Addr() obj.Addr { return obj.ConstAddr(int64(vt)) }

// String returns vt in GNU syntax: e32, m4, d1.
func (vt THeadVType) String() string {
	if vt > 0x7f || SEW(vt>>2&7) > E64 {
		return strconv.Itoa(int(vt))
	}
	return SEW(vt>>2&7).String() + ", " + LMUL(vt&3).String() + ", d" + strconv.Itoa(1<<(vt>>5))
}
