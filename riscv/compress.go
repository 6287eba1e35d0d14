package riscv

import "github.com/rvasm/rvasm/obj"

// Major opcodes, and the encodings that span writes itself.
const (
	opLoad    = 0x03
	opLoadFP  = 0x07
	opImm     = 0x13
	opAUIPC   = 0x17
	opImm32   = 0x1b
	opStore   = 0x23
	opStoreFP = 0x27
	opReg     = 0x33
	opLUI     = 0x37
	opReg32   = 0x3b
	opBranch  = 0x63
	opJALR    = 0x67
	opJAL     = 0x6f
	opSystem  = 0x73

	nopBits  = opImm
	cNopBits = 0x0001
)

// A word is a 32-bit instruction. Compression works on the encoding, so that
// an alias compresses as its base does.
type word uint32

func (w word) opcode() uint32 { return uint32(w & 0x7f) }
func (w word) funct3() uint32 { return uint32(w >> 12 & 7) }
func (w word) rd() uint32     { return uint32(w >> 7 & 31) }
func (w word) rs1() uint32    { return uint32(w >> 15 & 31) }
func (w word) rs2() uint32    { return uint32(w >> 20 & 31) }
func (w word) immI() int64    { return int64(int32(w) >> 20) }
func (w word) immS() int64    { return w.immI()&^31 | int64(w.rd()) }

// is reports whether w is as, whose operands take the bits in open.
func (w word) is(as obj.As, open uint32) bool { return uint32(w)&^open == table[as].Bits }

// The bits that operands take.
const (
	openUnary  = 31<<7 | 31<<15
	openBinary = openUnary | 31<<20
	openShift  = openUnary | 63<<20
)

// short returns the compressed instruction as, with register numbers a and b
// in GNU order and the immediate imm, or 0 if they do not fit it.
func short(as obj.As, a, b uint32, imm int64) uint32 {
	inst := &table[as]
	bits := inst.Bits
	for i := range inst.Operands {
		o := &inst.Operands[i]
		if o.regs != 0 {
			if o.regs>>a&1 == 0 || a == 0 && o.zeroIsHint {
				return 0
			}
			bits |= a & uint32(o.regMask) * o.place
			a = b
		}
		if o.imm != immNone {
			f := &immFields[o.imm]
			if !f.allows(imm, false) {
				return 0
			}
			bits |= f.encode(imm)
		}
	}
	return bits
}

// compress returns the 16-bit form of w, or 0. Go's assembler and llvm-mc agree
// on most of them; the differences are marked. Branches and jumps to labels are
// left to relaxation.
func (w word) compress(syntax Syntax, mark obj.Mark) uint32 {
	switch w.opcode() {
	case opLoad, opLoadFP:
		return w.compressMemory(&shortLoads, w.rd(), w.immI(), mark)
	case opStore, opStoreFP:
		return w.compressMemory(&shortStores, w.rs2(), w.immS(), mark)
	case opImm, opImm32:
		return w.compressImm(syntax, mark)
	case opReg, opReg32:
		return w.compressReg(syntax, mark)
	case opLUI:
		return short(ACLUI, w.rd(), 0, int64(int32(w)>>12))
	case opJALR:
		if syntax == GNUSyntax && w.immI() == 0 && w.rd() <= 1 {
			return short([...]obj.As{ACJR, ACJALR}[w.rd()], w.rs1(), 0, 0)
		}
	case opSystem:
		if w.is(AEBREAK, 0) {
			return table[ACEBREAK].Bits
		}
	}
	return 0
}

// The compressed loads and stores by funct3, plus 8 for floating point, for any base and for sp.
var (
	shortLoads = [16][2]obj.As{
		1: {ACLH}, 2: {ACLW, ACLWSP}, 3: {ACLD, ACLDSP}, 4: {ACLBU}, 5: {ACLHU}, 11: {ACFLD, ACFLDSP},
	}
	shortStores = [16][2]obj.As{0: {ACSB}, 1: {ACSH}, 2: {ACSW, ACSWSP}, 3: {ACSD, ACSDSP}, 11: {ACFSD, ACFSDSP}}
)

func (w word) compressMemory(forms *[16][2]obj.As, reg uint32, offset int64, mark obj.Mark) uint32 {
	pair := forms[w.opcode()&4<<1|w.funct3()]
	as := pair[0]
	if w.rs1() == 2 {
		as = pair[1]
	}
	ext := table[as].Ext
	switch {
	case as == obj.AXXX, ext == ExtZcb && mark&obj.CompressZcb == 0, ext == ExtZcd && mark&obj.NoCompressFloat != 0:
		return 0
	}
	return short(as, reg, w.rs1(), offset)
}

func (w word) compressImm(syntax Syntax, mark obj.Mark) uint32 {
	const openImm = openUnary | 0xfff<<20
	rd, imm := w.rd(), w.immI()
	switch {
	case w.is(AADDI, openImm):
		return w.compressADDI(syntax)
	case w.is(AADDIW, openImm) && w.rs1() == 0 && syntax == GNUSyntax:
		return short(ACLI, rd, 0, imm)
	case rd != w.rs1():
		return 0
	case w.is(AADDIW, openImm):
		return short(ACADDIW, rd, 0, imm)
	case w.is(AANDI, openImm) && imm != 0xff:
		return short(ACANDI, rd, 0, imm)
	case w.is(ASLLI, openShift):
		return short(ACSLLI, rd, 0, imm)
	case w.is(ASRLI, openShift):
		return short(ACSRLI, rd, 0, imm)
	case w.is(ASRAI, openShift):
		return short(ACSRAI, rd, 0, imm&63)
	}
	return w.compressZcbUnary(mark)
}

func (w word) compressADDI(syntax Syntax) uint32 {
	rd, rs1, imm := w.rd(), w.rs1(), w.immI()
	switch {
	case w == nopBits:
		return cNopBits
	case rs1 == 0:
		return short(ACLI, rd, 0, imm)
	case imm == 0:
		return short(ACMV, rd, rs1, 0)
	case rd != rs1:
		return short(ACADDI4SPN, rd, rs1, imm)
	case rd == 2 && imm%16 == 0 && (syntax == GoSyntax || !fitsSigned(imm, 6)):
		// Where C.ADDI fits too, llvm-mc chooses that.
		return short(ACADDI16SP, rd, 0, imm)
	}
	return short(ACADDI, rd, 0, imm)
}

var zcbUnary = [...][2]obj.As{
	{AZEXTB, ACZEXTB}, {ASEXTB, ACSEXTB}, {AZEXTH, ACZEXTH}, {ASEXTH, ACSEXTH}, {AZEXTW, ACZEXTW}, {ANOT, ACNOT},
}

func (w word) compressZcbUnary(mark obj.Mark) uint32 {
	if mark&obj.CompressZcb != 0 && w.rd() == w.rs1() {
		for _, pair := range zcbUnary {
			if w.is(pair[0], openUnary) {
				return short(pair[1], w.rd(), 0, 0)
			}
		}
	}
	return 0
}

func (w word) compressReg(syntax Syntax, mark obj.Mark) uint32 {
	rd, rs1, rs2 := w.rd(), w.rs1(), w.rs2()
	var as obj.As
	commutes := true
	switch {
	case w.is(AADD, openBinary) && rs1 == 0:
		return short(ACMV, rd, rs2, 0)
	case w.is(AADD, openBinary) && rs2 == 0 && syntax == GNUSyntax:
		return short(ACMV, rd, rs1, 0)
	case rd != rs1 && rd != rs2:
		return 0
	case w.is(AADD, openBinary):
		as = ACADD
	case w.is(AAND, openBinary):
		as = ACAND
	case w.is(AOR, openBinary):
		as = ACOR
	case w.is(AXOR, openBinary):
		as = ACXOR
	case w.is(AADDW, openBinary):
		as = ACADDW
	case w.is(ASUB, openBinary):
		as, commutes = ACSUB, false
	case w.is(ASUBW, openBinary):
		as, commutes = ACSUBW, false
	case w.is(AMUL, openBinary) && mark&obj.CompressZcb != 0:
		as = ACMUL
	default:
		return w.compressZcbUnary(mark)
	}
	switch {
	case rd == rs1:
		return short(as, rd, rs2, 0)
	case commutes:
		return short(as, rd, rs1, 0)
	}
	return 0
}
