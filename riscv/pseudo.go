package riscv

import "github.com/rvasm/rvasm/obj"

// immediateForms says what an instruction becomes when its first operand is a constant.
var immediateForms = [ALAST]obj.As{
	AADD: AADDI, AADDW: AADDIW, ASUB: AADDI, ASUBW: AADDIW, ASLT: ASLTI, ASLTU: ASLTIU,
	AAND: AANDI, AOR: AORI, AXOR: AXORI,
	ASLL: ASLLI, ASRL: ASRLI, ASRA: ASRAI, ASLLW: ASLLIW, ASRLW: ASRLIW, ASRAW: ASRAIW, AROR: ARORI, ARORW: ARORIW,
	ABCLR: ABCLRI, ABEXT: ABEXTI, ABINV: ABINVI, ABSET: ABSETI,
	ACSRRC: ACSRRCI, ACSRRS: ACSRRSI, ACSRRW: ACSRRWI, ACSRC: ACSRCI, ACSRS: ACSRSI, ACSRW: ACSRWI,
	ACADD: ACADDI, ACADDW: ACADDIW, ACSUB: ACADDI, ACSUBW: ACADDIW, ACAND: ACANDI,
	AVSETVLI: AVSETIVLI,
}

// HasTwoOperandForm reports whether Go syntax lets the destination stand for the
// first source too, as in ADD X5, X6. The integer instructions do.
func (inst *Inst) HasTwoOperandForm() bool {
	o := inst.GoOperands
	return inst.Flags == 0 && len(o) == 3 && o[1].Class == ClassX && o[2].Class == ClassX && o[2].Role == Def
}

// Canonicalize rewrites Go's shorthands to the instruction that they stand for:
// ADD $1, X5 to ADDI $1, X5, X5, and SUB $1, X5, X6 to ADDI $-1, X5, X6.
func Canonicalize(p *obj.Prog) {
	if p.As >= ALAST {
		return
	}
	if p.From.Type == obj.TYPE_CONST && immediateForms[p.As] != obj.AXXX {
		switch p.As {
		case ASUB, ASUBW, ACSUB, ACSUBW:
			p.From.Offset = -p.From.Offset
		}
		p.As = immediateForms[p.As]
	}
	if p.Reg == obj.REG_NONE && table[p.As].HasTwoOperandForm() {
		p.Reg = p.To.Reg
	}
}

// An expansion is a way to turn a Prog into machine instructions.
type expansion uint8

const (
	asItIs expansion = iota
	asMove
	asLoad
	asStore
	asImmediate
	asZbb
	asOther
)

var expansions = [ALAST]expansion{
	AMOV: asMove, AMOVB: asMove, AMOVBU: asMove, AMOVH: asMove, AMOVHU: asMove,
	AMOVW: asMove, AMOVWU: asMove, AMOVF: asMove, AMOVD: asMove,

	ALB: asLoad, ALBU: asLoad, ALH: asLoad, ALHU: asLoad, ALW: asLoad, ALWU: asLoad, ALD: asLoad,
	AFLH: asLoad, AFLW: asLoad, AFLD: asLoad, AFLQ: asLoad,

	ASB: asStore, ASH: asStore, ASW: asStore, ASD: asStore, AFSH: asStore, AFSW: asStore, AFSD: asStore, AFSQ: asStore,

	AADDI: asImmediate, AANDI: asImmediate, AORI: asImmediate, AXORI: asImmediate,

	AROL: asZbb, AROLW: asZbb, AROR: asZbb, ARORW: asZbb, ARORI: asZbb, ARORIW: asZbb,
	AMIN: asZbb, AMINU: asZbb, AMAX: asZbb, AMAXU: asZbb, AANDN: asZbb, AORN: asZbb, AXNOR: asZbb,

	obj.ACALL: asOther, obj.AJMP: asOther, obj.AUNDEF: asOther, obj.APCALIGN: asOther, AFNES: asOther, AFNED: asOther,
	AGETCALLERPC: asOther,
	ACSRRCI:      asOther, ACSRRSI: asOther, ACSRRWI: asOther, ACSRCI: asOther, ACSRSI: asOther, ACSRWI: asOther,
}

// expand replaces p by machine instructions, and leaves pp.last at the last of them.
func (pp *preprocessor) expand(p *obj.Prog) {
	pp.as, pp.first, pp.last, pp.fresh = p.As, p, p, true
	if p.As >= ALAST {
		return // for Span to refuse
	}
	switch expansions[p.As] {
	case asItIs:
	case asMove:
		pp.expandMove(p)
	case asLoad:
		pp.load(p.As, p)
	case asStore:
		pp.store(p.As, p)
	case asImmediate:
		if !fitsSigned(p.From.Offset, 12) && p.From.Type == obj.TYPE_CONST && p.From.Sym == nil &&
			p.To.Type == obj.TYPE_REG {
			pp.opLargeImm(p.As, p.To.Reg, p.Reg, p.From.Offset)
		}
	case asZbb:
		if pp.Profile < RVA22U64 {
			pp.withoutZbb(p)
		}
	case asOther:
		pp.expandOther(p)
	}
	if pp.last == p {
		p.Mark |= tmpMark(p)
	} else {
		pp.finishSequence()
	}
}

func (pp *preprocessor) expandOther(p *obj.Prog) {
	switch p.As {
	case obj.ACALL:
		pp.jump(p, REG_LR)
	case obj.AJMP:
		pp.jump(p, REG_ZERO)
	case obj.AUNDEF:
		p.As = AEBREAK
	case AGETCALLERPC:
		p.As, p.From = AMOV, Mem(REG_SP, 0)
		if pp.sym.Has(obj.AttrLeaf) {
			p.From = obj.RegAddr(REG_LR)
		}
		pp.expandMove(p)
	case AFNES, AFNED:
		pp.notEqual(p)
	case obj.APCALIGN:
		n := p.From.Offset
		if n < 4 || n > 2048 || n&(n-1) != 0 {
			pp.fail("alignment %d is not a power of two in the range [4, 2048]", n)
		} else {
			pp.growth += n / paddingPerProg
		}
	default:
		// Go's assembler takes a CSR instruction's constant 31 for X31. Doing so too keeps the tables equal.
		if p.From.Offset == int64(RegNum(REG_TMP)) {
			p.Mark |= obj.UsesTmp
		}
	}
}

// finishSequence moves the frame's change to the last instruction, and makes all
// of the sequence unsafe to preempt if any of it uses the scratch register.
func (pp *preprocessor) finishSequence() {
	pp.first.Spadj, pp.last.Spadj = 0, pp.first.Spadj
	var mark obj.Mark
	for p := pp.first; p != pp.last.Link; p = p.Link {
		mark |= tmpMark(p)
	}
	for p := pp.first; p != pp.last.Link; p = p.Link {
		p.Mark |= mark
	}
}

func (pp *preprocessor) jump(p *obj.Prog, link obj.Reg) {
	to := p.To
	switch {
	case to.Type == obj.TYPE_BRANCH || to.Type == obj.TYPE_MEM && to.Sym != nil:
		p.As = AJAL
	case to.Type == obj.TYPE_REG || to.Type == obj.TYPE_MEM:
		p.As = AJALR
	default:
		pp.fail("expected a label, a symbol or a register, found %s", describe(to, GoSyntax))
		return
	}
	p.From = obj.RegAddr(link)
}

// int32Range names the limit of what LUI and one more instruction can add, for messages.
const int32Range = "the signed 32-bit range [-2147483648, 2147483647]"

// opLargeImm does an ADDI, ANDI, ORI or XORI with a constant of more than 12 bits.
func (pp *preprocessor) opLargeImm(as obj.As, rd, rs obj.Reg, imm int64) {
	switch {
	case !fitsSigned(imm, 32):
		pp.fail("constant %d must be in %s; load it into a register with MOV", imm, int32Range)
	case as == AADDI && pp.first.Spadj == 0 && fitsSigned(imm/2, 12) && fitsSigned(imm-imm/2, 12):
		// Two steps spare the scratch register, but SP must move in one.
		pp.opImm(AADDI, rd, rs, imm/2)
		pp.opImm(AADDI, rd, rd, imm-imm/2)
	case pp.tmpIsFree("for a constant of more than 12 bits", rs):
		pp.load32(REG_TMP, imm)
		pp.op(registerForm(as), rd, rs, REG_TMP)
	}
}

func registerForm(as obj.As) obj.As {
	switch as {
	case AANDI:
		return AAND
	case AORI:
		return AOR
	case AXORI:
		return AXOR
	}
	return AADD
}

func (pp *preprocessor) notEqual(p *obj.Prog) {
	equal, to := AFEQS, p.To
	if p.As == AFNED {
		equal = AFEQD
	}
	if pp.isReg(p.From, ClassF) && pp.isReg(obj.RegAddr(p.Reg), ClassF) && pp.isReg(to, ClassX) {
		pp.emit(equal, p.From, p.Reg, to)
		pp.opImm(AXORI, to.Reg, to.Reg, 1)
	}
}

// isReg reports whether a is a register of the class, and fails if not.
func (pp *preprocessor) isReg(a obj.Addr, class Class) bool {
	if a.Type == obj.TYPE_REG && RegClass(a.Reg) == class {
		return true
	}
	want := "an integer"
	if class == ClassF {
		want = "a floating-point"
	}
	pp.fail("expected %s register, found %s", want, describe(a, GoSyntax))
	return false
}
