package gnu

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A customFormat is a format of .insn. Its operands come after the opcode, one letter each:
//
//	3 7 2 4 6 f   funct fields; f is the funct2 of ca
//	d s t u       rd, rs1, rs2 and rs3; D and S are the low and high 3-bit registers, T the rs2 of cr
//	i m           the immediate or target, and the address, placed as the instruction like places them
//	w x y         the raw immediates of ciw, of css, and with its base that of cl and cs
type customFormat struct {
	name, operands string
	like           obj.As
}

var customFormats = [...]customFormat{
	{"r", "37dst", 0}, {"r4", "32dstu", 0}, {"i", "3dsi", riscv.AADDI}, {"s", "3tm", riscv.ASW},
	{"b", "3sti", riscv.ABEQ}, {"sb", "3sti", riscv.ABEQ}, {"u", "di", riscv.ALUI},
	{"j", "di", riscv.AJAL}, {"uj", "di", riscv.AJAL},
	{"cr", "4dT", 0}, {"ci", "3di", riscv.ACLI}, {"ciw", "3Dw", 0}, {"css", "3Tx", 0},
	{"cl", "3Dy", 0}, {"cs", "3Dy", 0}, {"ca", "6fSD", 0}, {"cb", "3Si", riscv.ACBEQZ}, {"cj", "3i", riscv.ACJ},
}

// The major opcodes by bits 6 to 2, and the compressed quadrants.
var (
	majorOpcodes = [...]string{
		"LOAD", "LOAD_FP", "CUSTOM_0", "MISC_MEM", "OP_IMM", "AUIPC", "OP_IMM_32", "",
		"STORE", "STORE_FP", "CUSTOM_1", "AMO", "OP", "LUI", "OP_32", "",
		"MADD", "MSUB", "NMSUB", "NMADD", "OP_FP", "OP_V", "CUSTOM_2", "",
		"BRANCH", "JALR", "", "JAL", "SYSTEM", "OP_VE", "CUSTOM_3",
	}
	quadrants = [...]string{"C0", "C1", "C2"}
)

// A customInst is the instruction of a .insn directive. It goes into the section as
// bytes, since nothing is known of what it does.
type customInst struct {
	bits  uint32
	short bool
	like  pendingInst // holds the immediate
}

func (p *parser) insn() {
	name := strings.ToLower(p.nextWord())
	i := slices.IndexFunc(customFormats[:], func(f customFormat) bool { return f.name == name })
	if i < 0 {
		p.rawInsn()
		return
	}
	p.word()
	format := customFormats[i]
	in := customInst{short: name[0] == 'c'}
	in.bits, in.like.As = p.majorOpcode(in.short), format.like
	rest := p.s[p.i:]
	switch {
	case name == "r" && strings.Count(rest, ",") == len("32dstu"):
		format.operands = "32dstu"
	case name == "i" && endsInBase(rest):
		format.operands, in.like.As = "3dm", riscv.ALW
	case name == "u" && in.bits == riscv.Info(riscv.AAUIPC).Bits:
		in.like.As = riscv.AAUIPC
	}
	for _, letter := range []byte(format.operands) {
		p.expect(',')
		in.bits |= p.insnOperand(&in, letter)
	}
	size := 4
	if in.short {
		size = 2
	}
	p.checkInsnSize(uint64(in.bits), int64(size))
	if !p.failed {
		p.emitInsn(&in, size)
	}
}

func (p *parser) majorOpcode(short bool) uint32 {
	name := p.nextWord()
	major := slices.Index(majorOpcodes[:], name)
	if name != "" && major >= 0 {
		p.word()
		return uint32(major<<2 | 3)
	}
	i := slices.Index(quadrants[:], name)
	if i >= 0 {
		p.word()
		return uint32(i)
	}
	if short {
		return uint32(p.constantIn("opcode", 0, 2))
	}
	return uint32(p.constantIn("opcode", 0, 127))
}

// insnField returns the lowest bit of the field that a format's letter stands for, and its width
// if it is a number. It reports whether the letter is a number or a register.
func insnField(letter byte, short bool) (at, width int, ok bool) {
	if letter == '3' && short {
		return 13, 3, true
	}
	fields := [...]struct {
		letter    byte
		at, width int
	}{
		{'3', 12, 3}, {'7', 25, 7}, {'2', 25, 2}, {'f', 5, 2}, {'4', 12, 4}, {'6', 10, 6}, {'w', 5, 8}, {'x', 7, 6},
		{'d', 7, 0}, {'s', 15, 0}, {'t', 20, 0}, {'u', 27, 0}, {'T', 2, 0}, {'D', 2, 0}, {'S', 7, 0},
	}
	for _, f := range fields {
		if f.letter == letter {
			return f.at, f.width, true
		}
	}
	return 0, 0, false
}

// insnOperand takes one operand and returns its bits.
func (p *parser) insnOperand(in *customInst, letter byte) uint32 {
	number := func(bits int) uint32 { return uint32(p.constantIn("field", 0, 1<<bits-1)) }
	if at, width, ok := insnField(letter, in.short); ok {
		if width == 0 {
			return p.insnRegister(letter == 'D' || letter == 'S') << at
		}
		return number(width) << at
	}
	if letter == 'y' {
		var offset uint32
		if !p.atBase() {
			offset = number(5)
		}
		p.expect('(')
		base := p.insnRegister(true)
		p.expect(')')
		return offset>>2<<10 | base<<7 | offset&3<<5
	}
	operands := riscv.Info(in.like.As).Operands
	p.operand(&in.like, &operands[len(operands)-1])
	if in.like.bare {
		p.expected(`"("`)
	}
	return 0
}

func (p *parser) insnRegister(short bool) uint32 {
	r := p.anyRegister()
	n := uint32(riscv.RegNum(r))
	switch {
	case r == obj.REG_NONE:
		p.expected("a register")
	case short && n/8 != 1:
		p.errorf("%s is not one of registers 8 to 15", riscv.GNUSyntax.RegName(r))
	case short:
		return n - 8
	}
	return n
}

// immediateBits returns the bits that the last operand of like stands for.
func (p *parser) immediateBits(like obj.Prog) uint32 {
	inst := riscv.Info(like.As)
	for i := range len(inst.Operands) - 1 {
		// Either register is all zeros in its field.
		o := &inst.Operands[i]
		if o.Allows(riscv.REG_ZERO) {
			o.Set(&like, riscv.REG_ZERO.Addr())
		} else {
			o.Set(&like, riscv.REG_S0.Addr())
		}
	}
	bits, err := riscv.Encode(&like, riscv.GNUSyntax)
	if err != nil {
		p.errorf(".insn: %s", strings.TrimPrefix(err.Error(), inst.Name+": "))
	}
	return bits ^ inst.Bits
}

func (p *parser) emitInsn(in *customInst, size int) {
	like, section := in.like, p.out.section
	if like.As != obj.AXXX && like.operand == nil {
		in.bits |= p.immediateBits(like.Prog)
	}
	at := p.emitAs(p.mode.code, le.AppendUint32(nil, in.bits)[:size])
	if like.operand == nil {
		return
	}
	p.afterLayout(func() {
		a, v := operandOf(&like.Prog, like.operand), p.finalValue(like.symbolic)
		reloc := a.Reloc
		if like.operand.Class == riscv.ClassTarget {
			reloc = branchReloc(like.As)
		}
		n, resolved := absolutePart(a.Reloc, v.n)
		if like.operand.Class == riscv.ClassTarget && isLocal(v, section) {
			n += v.add.at.offset() - at.offset()
		} else if !resolved || !v.isConstant() {
			n = 0
			p.addReloc(section, at.offset(), size, reloc, like.symbolic)
		}
		a.Offset, a.Reloc = n, obj.R_NONE
		copy(section.P[at.offset():], le.AppendUint32(nil, in.bits|p.immediateBits(like.Prog))[:size])
	})
}

func branchReloc(as obj.As) obj.RelocType {
	switch as {
	case riscv.AJAL:
		return obj.R_RISCV_JAL
	case riscv.ACJ:
		return obj.R_RISCV_RVC_JUMP
	case riscv.ACBEQZ, riscv.ACBNEZ:
		return obj.R_RISCV_RVC_BRANCH
	}
	return obj.R_RISCV_BRANCH
}

// rawInsn takes [LENGTH,] BITS.
func (p *parser) rawInsn() {
	size, bits := int64(0), p.constant()
	if p.accept(',') {
		size, bits = bits, p.constant()
	} else {
		size = insnSize(uint64(bits))
	}
	p.checkInsnSize(uint64(bits), size)
	if !p.failed {
		p.emitAs(p.mode.code, le.AppendUint64(nil, uint64(bits))[:size])
	}
}

// insnSize returns the length that an instruction's low bits announce, or 0 if it is over 8 bytes.
func insnSize(bits uint64) int64 {
	switch {
	case bits&3 != 3:
		return 2
	case bits&0x1f != 0x1f:
		return 4
	case bits&0x3f == 0x1f:
		return 6
	case bits&0x7f == 0x3f:
		return 8
	}
	return 0
}

func (p *parser) checkInsnSize(bits uint64, size int64) {
	switch {
	case size == 0 || size != insnSize(bits):
		p.errorf("the low bits of %#x are not those of an instruction of this length", bits)
	case size < 8 && bits>>(8*size) != 0:
		p.errorf("%#x does not fit in %d bytes", bits, size)
	case size == 2 && !p.mode.isa.Has(riscv.ExtZca):
		p.errorf("a 16-bit instruction needs the extension c or zca")
	}
}
