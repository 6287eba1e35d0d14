package riscv

import "github.com/rvasm/rvasm/obj"

// A move is what one mnemonic of the MOV family does.
type move struct {
	as, load, store obj.As
	class           Class
}

var moves = [...]move{
	{AMOV, ALD, ASD, ClassX}, {AMOVW, ALW, ASW, ClassX}, {AMOVF, AFLW, AFSW, ClassF}, {AMOVD, AFLD, AFSD, ClassF},
	{AMOVB, ALB, ASB, ClassX}, {AMOVH, ALH, ASH, ClassX},
	{AMOVBU, ALBU, obj.AXXX, ClassX}, {AMOVHU, ALHU, obj.AXXX, ClassX}, {AMOVWU, ALWU, obj.AXXX, ClassX},
}

// MoveFor returns the member of the MOV family that does the load or store as, or obj.AXXX.
func MoveFor(as obj.As) obj.As {
	for _, m := range moves {
		if as != obj.AXXX && (as == m.load || as == m.store) {
			return m.as
		}
	}
	return obj.AXXX
}

func (pp *preprocessor) expandMove(p *obj.Prog) {
	m := &moves[0]
	for i := 1; m.as != p.As; i++ {
		m = &moves[i]
	}
	from, to := p.From.Type, p.To.Type
	switch {
	case p.Reg != obj.REG_NONE:
		pp.fail("takes two operands")
	case from == obj.TYPE_MEM && to == obj.TYPE_REG:
		if pp.isReg(p.To, m.class) {
			pp.load(m.load, p)
		}
	case from == obj.TYPE_REG && to == obj.TYPE_MEM:
		if m.store == obj.AXXX {
			pp.fail("a store has no unsigned form; leave out the U")
		} else if pp.isReg(p.From, m.class) {
			pp.store(m.store, p)
		}
	case to != obj.TYPE_REG:
		pp.fail("cannot move %s to %s; go through a register", describe(p.From, GoSyntax), describe(p.To, GoSyntax))
	case from == obj.TYPE_REG && m.class == ClassF:
		pp.moveFloat(p)
	case from == obj.TYPE_FCONST && m.class == ClassF:
		pp.loadFloat(m.load, p)
	case from != obj.TYPE_REG && (p.As != AMOV || from != obj.TYPE_CONST && from != obj.TYPE_ADDR):
		pp.fail("cannot load %s; MOV loads integers and addresses, MOVF and MOVD constants with a point",
			describe(p.From, GoSyntax))
	case !pp.isReg(p.To, ClassX):
	case from == obj.TYPE_CONST:
		pp.loadConst(p)
	case from == obj.TYPE_ADDR:
		pp.loadAddress(p.To.Reg, p.From)
	case pp.isReg(p.From, ClassX):
		pp.extend(p.As, p.To.Reg, p.From.Reg)
	}
}

// extend copies the low bits of a register, with their sign or with zeros above.
func (pp *preprocessor) extend(as obj.As, rd, rs obj.Reg) {
	shift := func(native, right obj.As, by int64) {
		if pp.Profile >= RVA22U64 {
			pp.unary(native, rd, rs)
			return
		}
		pp.opImm(ASLLI, rd, rs, by)
		pp.opImm(right, rd, rd, by)
	}
	switch as {
	case AMOV:
		pp.opImm(AADDI, rd, rs, 0)
	case AMOVW:
		pp.opImm(AADDIW, rd, rs, 0)
	case AMOVBU:
		pp.opImm(AANDI, rd, rs, 0xff)
	case AMOVB:
		shift(ASEXTB, ASRAI, 56)
	case AMOVH:
		shift(ASEXTH, ASRAI, 48)
	case AMOVHU:
		shift(AZEXTH, ASRLI, 48)
	case AMOVWU:
		shift(AZEXTW, ASRLI, 32)
	}
}

func (pp *preprocessor) moveFloat(p *obj.Prog) {
	toFloat, toInt, copySign := AFMVWX, AFMVXW, AFSGNJS
	if p.As == AMOVD {
		toFloat, toInt, copySign = AFMVDX, AFMVXD, AFSGNJD
	}
	rd, rs := p.To.Reg, p.From.Reg
	switch {
	case RegClass(rs) == ClassX && RegClass(rd) == ClassF:
		pp.unary(toFloat, rd, rs)
	case RegClass(rs) == ClassF && RegClass(rd) == ClassX:
		pp.unary(toInt, rd, rs)
	case pp.isReg(p.From, ClassF) && pp.isReg(p.To, ClassF):
		pp.op(copySign, rd, rs, rs)
	}
}

// isNear reports whether a needs no help: a register and 12 bits, or what Span will refuse.
func isNear(a *obj.Addr) bool {
	return a.Sym == nil && fitsSigned(a.Offset, 12) || a.Type != obj.TYPE_MEM || a.Reloc != obj.R_NONE
}

func (pp *preprocessor) load(as obj.As, p *obj.Prog) {
	if isNear(&p.From) {
		p.As = as
		return
	}
	from, to, via := p.From, p.To, REG_TMP
	if RegClass(to.Reg) == ClassX && to.Reg != REG_ZERO {
		via = to.Reg
	}
	if from, ok := pp.reach(from, via, obj.R_RISCV_PCREL_ITYPE); ok {
		pp.access(as, from, to)
	}
}

func (pp *preprocessor) store(as obj.As, p *obj.Prog) {
	if p.To.Type == obj.TYPE_REG {
		pp.fail("expected an address, found %s", describe(p.To, GoSyntax))
		return
	}
	if isNear(&p.To) {
		p.As = as
		return
	}
	from := p.From
	if !pp.tmpIsFree("for the address", from.Reg) {
		return
	}
	if to, ok := pp.reach(p.To, REG_TMP, obj.R_RISCV_PCREL_STYPE); ok {
		pp.access(as, from, to)
	}
}

// access adds the load or store that ends a sequence. Go's assembler compresses
// no part of the sequence for a thread-local variable.
func (pp *preprocessor) access(as obj.As, from, to obj.Addr) {
	pp.emit(as, from, obj.REG_NONE, to)
	if pp.first.From.Reloc == obj.R_RISCV_TLS_IE || pp.first.From.Reloc == obj.R_RISCV_TLS_LE {
		for p := pp.first; p != pp.last.Link; p = p.Link {
			p.Mark |= obj.NoCompress
		}
	}
}

// reach adds what brings a far address within 12 bits of a register, and returns
// it in that form. For an ordinary symbol, that register is via.
func (pp *preprocessor) reach(a obj.Addr, via obj.Reg, reloc obj.RelocType) (obj.Addr, bool) {
	switch {
	case !fitsSigned(a.Offset, 32):
		pp.fail("offset %d must be in %s", a.Offset, int32Range)
		return a, false
	case a.Sym == nil:
		if !pp.tmpIsFree("for an offset of more than 12 bits", a.Reg) {
			return a, false
		}
		high, low := SplitImm(a.Offset)
		if high<<12+low == a.Offset {
			pp.upper(ALUI, REG_TMP, obj.ConstAddr(high))
		} else { // just under 2³¹, the upper part alone would be negative
			pp.load32(REG_TMP, a.Offset)
			low = 0
		}
		pp.op(AADD, REG_TMP, REG_TMP, a.Reg)
		return Mem(REG_TMP, low), true
	case a.Sym.Type == obj.STLSBSS:
		if pp.Shared || pp.Dynlink {
			pp.loadPCRelative(REG_TMP, a, obj.R_RISCV_TLS_IE)
		} else {
			pp.upper(ALUI, REG_TMP, relocated(a, obj.R_RISCV_TLS_LE))
			pp.opImm(AADDIW, REG_TMP, REG_TMP, 0)
		}
		pp.op(AADD, REG_TMP, REG_TMP, REG_TP)
		return Mem(REG_TMP, 0), true
	case pp.throughGOT(a):
		pp.loadPCRelative(REG_TMP, obj.Addr{Sym: a.Sym}, obj.R_RISCV_GOT_PCREL_ITYPE)
		if !fitsSigned(a.Offset, 12) {
			pp.fail("under -dynlink, offset %d from %s must fit in 12 bits; load the symbol's address first",
				a.Offset, a.Sym.Name)
			return a, false
		}
		return Mem(REG_TMP, a.Offset), true
	}
	pp.upper(AAUIPC, via, relocated(a, reloc))
	return Mem(via, 0), true
}

func (pp *preprocessor) throughGOT(a obj.Addr) bool {
	return pp.Dynlink && !a.Sym.Has(obj.AttrStatic|obj.AttrLocal)
}

func relocated(a obj.Addr, reloc obj.RelocType) obj.Addr {
	return obj.Addr{Type: obj.TYPE_CONST, Sym: a.Sym, Offset: a.Offset, Reloc: reloc}
}

func (pp *preprocessor) upper(as obj.As, rd obj.Reg, value obj.Addr) {
	pp.emit(as, value, obj.REG_NONE, obj.RegAddr(rd))
}

func (pp *preprocessor) loadPCRelative(rd obj.Reg, a obj.Addr, reloc obj.RelocType) {
	pp.upper(AAUIPC, rd, relocated(a, reloc))
	pp.emit(ALD, Mem(rd, 0), obj.REG_NONE, obj.RegAddr(rd))
}

func (pp *preprocessor) loadAddress(rd obj.Reg, a obj.Addr) {
	switch {
	case a.Sym == nil:
		pp.addOffset(rd, a.Reg, a.Offset)
	case a.Sym.Type == obj.STLSBSS:
		pp.fail("cannot take the address of the thread-local %s", a.Sym.Name)
	case !fitsSigned(a.Offset, 32):
		pp.fail("offset %d must be in %s", a.Offset, int32Range)
	case pp.throughGOT(a):
		pp.loadPCRelative(rd, obj.Addr{Sym: a.Sym}, obj.R_RISCV_GOT_PCREL_ITYPE)
		if a.Offset != 0 {
			pp.addOffset(rd, rd, a.Offset)
		}
	default:
		pp.upper(AAUIPC, rd, relocated(a, obj.R_RISCV_PCREL_ITYPE))
		pp.opImm(AADDI, rd, rd, 0)
	}
}

func (pp *preprocessor) addOffset(rd, base obj.Reg, offset int64) {
	if fitsSigned(offset, 12) {
		pp.opImm(AADDI, rd, base, offset)
	} else {
		pp.opLargeImm(AADDI, rd, base, offset)
	}
}
