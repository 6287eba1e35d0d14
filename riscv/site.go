package riscv

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/obj"
)

// A site is a Prog whose size depends on the layout: a branch, a jump or an alignment.
type site struct {
	p        *obj.Prog
	pc       int64
	distance int64 // from pc to the target
	size     int32
	initial  int32  // the size that the provisional Pcs assume
	target   int32  // the index of the first site at or after p.Target
	bits     word   // the 32-bit branch or jump, with a distance of zero
	short    uint16 // its compressed form, or 0
	form     form
	limit    form // the form that it cannot grow past
}

// A form is one way to encode a site. Relaxation moves only to later ones.
type form uint8

const (
	formShort form = iota // C.J, C.BEQZ or C.BNEZ
	formPlain             // JAL or a branch
	formLong              // the opposite branch over a JAL
	formFar               // AUIPC and JALR, after the opposite branch if there is a condition
	formAlign
)

// Padding starts out as one byte, so that Pcs tell on which side of it a label lies.
const provisionalPadding = 1

func (s *spanner) alignSite(p *obj.Prog) site {
	align := p.From.Offset
	if align < 1 || align&(align-1) != 0 || align > MaxSymbolSize {
		s.ctxt.Errorf(p.Pos, "alignment %d is not a power of two up to %d", align, MaxSymbolSize)
		align = 1
	}
	s.sym.Align = max(s.sym.Align, int32(align))
	return site{p: p, pc: int64(p.Pc), form: formAlign, initial: provisionalPadding}
}

// branchSite returns the site of a branch or jump, in the smallest form that it may take.
func (s *spanner) branchSite(p *obj.Prog, compress bool) site {
	st := site{p: p, pc: int64(p.Pc), bits: word(p.Bits), form: formPlain, limit: formPlain}
	written := table[p.As].Size == 2
	if written {
		st.bits = expandShortBranch(p)
	}
	st.bits &^= word(st.field().encode(-1))
	if written || compress && s.Syntax == GNUSyntax {
		st.short = uint16(st.bits.compressBranch())
	}
	if st.short != 0 {
		st.form = formShort
	}
	switch {
	case p.Mark&obj.NoRelax != 0 && !written && !st.local():
		st.form = formPlain
	case written && (p.Mark&obj.NoRelax != 0 || s.Syntax == GoSyntax):
		st.limit = formShort
	case p.Mark&obj.NoRelax != 0 || st.literal():
	case s.Syntax == GoSyntax:
		st.limit = formFar
	case st.conditional():
		st.limit = formLong
	}
	if st.literal() {
		st.distance = p.To.Offset
	} else if !st.local() { // a symbol may be anywhere
		st.form = min(st.limit, formLong)
		if !st.conditional() {
			st.form = min(st.limit, formPlain)
		}
	}
	st.size = st.sizeAs(st.form)
	st.initial, p.Size = st.size, uint8(st.size)
	return st
}

func (st *site) conditional() bool { return st.bits.opcode() == opBranch }
func (st *site) local() bool       { return st.p.Target != nil }
func (st *site) literal() bool     { return st.p.Target == nil && st.p.To.Sym == nil }

// field returns the immediate of the 32-bit instruction.
func (st *site) field() *immField {
	if st.conditional() {
		return &immFields[imm_b13]
	}
	return &immFields[imm_j21]
}

// shortField returns the immediate of the compressed instruction.
func (st *site) shortField() *immField {
	if st.conditional() {
		return &immFields[imm_cb9]
	}
	return &immFields[imm_cj12]
}

func expandShortBranch(p *obj.Prog) word {
	rs1 := uint32(RegNum(p.From.Reg)) << 15
	switch p.As {
	case ACBEQZ:
		return word(table[ABEQ].Bits | rs1)
	case ACBNEZ:
		return word(table[ABNE].Bits | rs1)
	}
	return opJAL
}

func (w word) compressBranch() uint32 {
	reg := w.rs1() | w.rs2()
	switch {
	case w == opJAL:
		return table[ACJ].Bits
	case w.rs1() != 0 && w.rs2() != 0:
		return 0
	case w.is(ABEQ, openBinary):
		return short(ACBEQZ, reg, 0, 0)
	case w.is(ABNE, openBinary):
		return short(ACBNEZ, reg, 0, 0)
	}
	return 0
}

// skipSize returns the size of the opposite branch that starts the longer forms.
func (st *site) skipSize() int32 {
	switch {
	case !st.conditional():
		return 0
	case st.short != 0:
		return 2
	}
	return 4
}

func (st *site) sizeAs(f form) int32 {
	switch f {
	case formShort:
		return 2
	case formPlain:
		return 4
	case formLong:
		return st.skipSize() + 4
	}
	return st.skipSize() + 8
}

// reaches reports whether the site's present form spans its distance.
func (st *site) reaches() bool {
	f, distance := st.field(), st.distance
	switch st.form {
	case formShort:
		f = st.shortField()
	case formLong:
		f, distance = &immFields[imm_j21], distance-int64(st.skipSize())
	case formFar:
		return fitsSigned(distance, 31)
	}
	return int64(f.min) <= distance && distance <= int64(f.max)
}

// grow moves a branch toward the first form that reaches, by at most that many
// steps, and returns how many bytes that adds.
func (st *site) grow(steps form) int32 {
	for last := min(st.limit, st.form+steps); st.form < last && !st.reaches(); {
		st.form++
		if st.form == formLong && !st.conditional() { // a jump has no such form
			st.form++
		}
	}
	before := st.size
	st.size = st.sizeAs(st.form)
	return st.size - before
}

func (s *spanner) emitSite(code []byte, st *site) []byte {
	p := st.p
	if st.form == formAlign {
		return s.appendPadding(code, p, int(st.size))
	}
	if !st.reaches() {
		s.ctxt.Errorf(p.Pos, "%s cannot reach its target, %d bytes away", s.Syntax.Mnemonic(p.As), st.distance)
	} else if st.distance&1 != 0 {
		s.ctxt.Errorf(p.Pos, "%s: its target is an odd number of bytes away", s.Syntax.Mnemonic(p.As))
	}
	p.Size = uint8(st.size)
	jump, distance := uint32(st.bits), st.distance
	if st.form >= formLong && st.conditional() {
		code = st.appendSkip(code)
		jump = opJAL
		if st.local() {
			distance -= int64(st.skipSize())
		}
	}
	if !st.local() && !st.literal() {
		s.sym.R = append(s.sym.R, st.reloc(len(code)))
	}
	switch st.form {
	case formShort:
		p.Bits = uint32(st.short) | st.shortField().encode(distance)
		return binary.LittleEndian.AppendUint16(code, uint16(p.Bits))
	case formPlain:
		p.Bits = jump | st.field().encode(distance)
	case formLong:
		p.Bits = jump | immFields[imm_j21].encode(distance)
	case formFar:
		const tmp = uint32(REG_TMP - REG_X0)
		high, low := SplitImm(distance)
		code = binary.LittleEndian.AppendUint32(code, opAUIPC|tmp<<7|uint32(high)<<12)
		p.Bits = opJALR | word(jump).rd()<<7 | tmp<<15 | uint32(low)<<20
		p.Mark |= obj.UsesTmp
	}
	return binary.LittleEndian.AppendUint32(code, p.Bits)
}

// appendSkip appends the opposite branch to the end of the site.
func (st *site) appendSkip(code []byte) []byte {
	// The lowest bit of funct3 negates a condition.
	if st.short != 0 {
		return binary.LittleEndian.AppendUint16(code, st.short^1<<13|uint16(st.shortField().encode(int64(st.size))))
	}
	return binary.LittleEndian.AppendUint32(code, uint32(st.bits)^1<<12|st.field().encode(int64(st.size)))
}

// reloc returns the relocation of a branch or jump to a symbol, whose jump is at off.
func (st *site) reloc(off int) obj.Reloc {
	r := obj.Reloc{Off: int32(off), Siz: 4, Type: obj.R_RISCV_JAL, Sym: st.p.To.Sym, Add: st.p.To.Offset}
	switch {
	case st.form == formFar:
		r.Type, r.Siz = obj.R_RISCV_CALL, 8
	case st.form == formShort && st.conditional():
		r.Type, r.Siz = obj.R_RISCV_RVC_BRANCH, 2
	case st.form == formShort:
		r.Type, r.Siz = obj.R_RISCV_RVC_JUMP, 2
	case st.form == formPlain && st.conditional():
		r.Type = obj.R_RISCV_BRANCH
	}
	return r
}

// padding returns how many bytes an alignment takes at pc.
func (st *site) padding(pc int64) int32 {
	n := -pc & (st.p.From.Offset - 1)
	most := st.p.To.Offset
	if most != 0 && n > most {
		return 0
	}
	return int32(n)
}

// appendPadding appends n bytes of no-ops. A C.NOP comes last from Go's
// assembler and first from llvm-mc, even where compression is off.
func (s *spanner) appendPadding(code []byte, p *obj.Prog, n int) []byte {
	if p.Mark&obj.FillByte != 0 {
		return appendRepeated(code, []byte{byte(p.Aux)}, n)
	}
	nop, cNop := []byte{nopBits, 0, 0, 0}, []byte{cNopBits, 0}
	code = appendRepeated(code, []byte{0}, n&1)
	if s.Syntax == GoSyntax {
		return appendRepeated(appendRepeated(code, nop, n/4), cNop, n/2&1)
	}
	return appendRepeated(appendRepeated(code, cNop, n/2&1), nop, n/4)
}
