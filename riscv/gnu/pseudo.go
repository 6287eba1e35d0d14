package gnu

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// build returns an instruction with its operands in GNU order.
func build(as obj.As, operands ...obj.Addr) pendingInst {
	in := pendingInst{Prog: obj.Prog{As: as}}
	for i, a := range operands {
		riscv.Info(as).Operands[i].Set(&in.Prog, a)
	}
	return in
}

// setValue gives operand i, which is in From or To, a value that may hold symbols.
func (in *pendingInst) setValue(i int, e expr, reloc obj.RelocType) {
	o := &riscv.Info(in.As).Operands[i]
	a := operandOf(&in.Prog, o)
	a.Offset, a.Reloc = e.n, reloc
	if !e.isConstant() || reloc != obj.R_NONE {
		in.symbolic, in.operand = e, o
	}
}

// sequence emits the instructions that one statement stands for.
func (p *parser) sequence(list ...pendingInst) {
	p.finishStatement()
	for i := range list {
		if i > 0 {
			list[i].Mark |= obj.Continued
		}
		p.add(&list[i])
	}
}

// destination takes an integer register and the comma after it.
func (p *parser) destination() obj.Reg {
	r := p.xreg()
	p.expect(',')
	return r
}

// pseudo handles the mnemonics that have no row, and reports whether name is one.
func (p *parser) pseudo(name string) bool {
	switch name {
	case "li":
		p.loadImmediate(p.destination(), p.expr())
	case "ret":
		p.sequence(build(riscv.AJALR, riscv.REG_ZERO.Addr(), riscv.Mem(riscv.REG_RA, 0)))
	case "j":
		p.jump(riscv.REG_ZERO)
	case "jr":
		p.jumpRegister(riscv.REG_ZERO)
	case "call":
		link, scratch := riscv.REG_RA, riscv.REG_RA
		ahead := p.scanner
		if ahead.anyRegister() != obj.REG_NONE && ahead.peek() == ',' {
			link = p.destination()
			scratch = link
		}
		p.call(link, p.target(), scratch)
	case "tail":
		// A landing pad is not checked after a jump through t2.
		scratch := riscv.REG_T1
		if p.mode.isa.Has(riscv.ExtZicfilp) {
			scratch = riscv.REG_T2
		}
		p.call(riscv.REG_ZERO, p.target(), scratch)
	case "jump":
		target := p.target()
		p.expect(',')
		p.call(riscv.REG_ZERO, target, p.xreg())
	case "la", "lla", "lga", "la.tls.ie", "la.tls.gd":
		p.loadAddress(name)
	case "move":
		p.instruction("mv")
	case "frsr", "fssr":
		p.instruction(name[:2] + "csr")
	default:
		return false
	}
	return true
}

// variant handles the rows that take other operands than the table lists, and reports whether it did.
func (p *parser) variant(in *pendingInst) bool {
	switch in.As {
	case riscv.AJAL:
		ahead := p.scanner
		if ahead.anyRegister() != obj.REG_NONE && ahead.peek() == ',' {
			return false
		}
		p.jump(riscv.REG_RA)
	case riscv.AJALR:
		link := riscv.REG_RA
		// Of two operands the first is the link, unless the second is a bare offset.
		ahead := p.scanner
		if ahead.anyRegister() != obj.REG_NONE && ahead.accept(',') &&
			(ahead.atRegister() || endsInBase(ahead.rest())) {
			link = p.destination()
		}
		p.jumpRegister(link)
	case riscv.AFSFLAGS, riscv.AFSRM, riscv.AFSCSR, riscv.AFSFLAGSI, riscv.AFSRMI:
		ahead := p.scanner
		if ahead.anyRegister() != obj.REG_NONE && ahead.peek() == ',' {
			return false
		}
		*in = build(in.As, riscv.REG_ZERO.Addr())
		p.operand(in, &riscv.Info(in.As).Operands[1])
		p.add(in)
	case riscv.ASSPUSH, riscv.ASSPOPCHK:
		// Each has a 16-bit form for one register, in an extension of its own.
		short := riscv.LookupGNU("c." + riscv.Info(in.As).Name)
		ahead, inst := p.scanner, riscv.Info(short)
		mayCompress := p.mode.marks&obj.NoCompress == 0 && p.mode.isa.Supports(inst)
		if !mayCompress || !inst.Operands[0].Allows(ahead.anyRegister()) {
			return false
		}
		p.sequence(build(short, p.xreg().Addr()))
	case riscv.ACNOP:
		if p.atEnd() {
			return false
		}
		hint := p.constant()
		if hint == 0 {
			p.errorf("the operand of c.nop cannot be zero; leave it out")
		}
		p.sequence(build(riscv.ACADDI, riscv.REG_ZERO.Addr(), obj.ConstAddr(hint)))
	case riscv.APACKW, riscv.AZEXTH:
		// Zbkb has this encoding too, but c.zext.h needs Zbb.
		if in.As == riscv.APACKW || !p.mode.isa.Has(riscv.ExtZbb) {
			in.Mark |= obj.NoCompress
		}
		return false
	default:
		return false
	}
	return true
}

// endsInBase reports whether an operand in s ends in a register in brackets.
func endsInBase(s string) bool {
	for i := range len(s) {
		if s[i] == '(' && (scanner{s, i}).atBase() {
			return true
		}
	}
	return false
}

// extension emits the shifts that stand in for a sign or zero extension that the
// ISA lacks, and reports whether as is one.
func (p *parser) extension(as obj.As) bool {
	right, by := riscv.ASRLI, obj.ConstAddr(48)
	switch as {
	case riscv.AZEXTH:
	case riscv.AZEXTW:
		by.Offset = 32
	case riscv.ASEXTH:
		right = riscv.ASRAI
	case riscv.ASEXTB:
		right, by.Offset = riscv.ASRAI, 56
	default:
		return false
	}
	rd, rs := p.destination().Addr(), p.xreg().Addr()
	p.sequence(build(riscv.ASLLI, rd, rs, by), build(right, rd, rd, by))
	return true
}

// nops handles .nop, which emits one no-op, or enough to take a number of bytes.
func (p *parser) nops() {
	size := int64(1)
	if !p.atEnd() {
		size = p.constantIn("size", 0, 1<<16)
	}
	for size = max(size, 1); size > 0 && !p.failed; {
		in := build(riscv.AADDI, riscv.REG_ZERO.Addr(), riscv.REG_ZERO.Addr(), obj.ConstAddr(0))
		p.add(&in)
		size -= int64(in.Size)
	}
}

func (p *parser) loadImmediate(rd obj.Reg, e expr) {
	// As in llvm-mc, a distance between labels takes one whole instruction if that can hold it.
	isDistance := !e.isConstant()
	e = p.fold(e)
	if !e.isConstant() || isDistance && -2048 <= e.n && e.n < 2048 {
		in := build(riscv.AADDI, rd.Addr(), riscv.REG_ZERO.Addr(), obj.ConstAddr(0))
		in.setValue(2, e, obj.R_NONE)
		in.Mark = obj.NoCompress
		p.add(&in)
		return
	}
	p.finishStatement()
	for i, step := range riscv.Materialize(e.n, p.mode.isa) {
		var in pendingInst
		step.Fill(&in.Prog, rd, i == 0)
		if i > 0 {
			in.Mark = obj.Continued
		}
		p.add(&in)
	}
}

func (p *parser) jump(link obj.Reg) {
	in := build(riscv.AJAL, link.Addr())
	p.operand(&in, &riscv.Info(riscv.AJAL).Operands[1])
	p.add(&in)
}

// jumpRegister takes RS, or RS, OFFSET, or OFFSET(RS).
func (p *parser) jumpRegister(link obj.Reg) {
	in, o := build(riscv.AJALR, link.Addr()), &riscv.Info(riscv.AJALR).Operands[1]
	if p.atRegister() {
		var offset expr
		a := riscv.Mem(p.xreg(), 0)
		if p.accept(',') {
			offset, a.Reloc = p.immediate(&in, o)
		}
		in.set(o, a, offset)
	} else {
		p.memory(&in, o)
	}
	if in.bare {
		p.errorf("jalr needs a register; use call or jal to go to a symbol")
	}
	if p.peek() == ',' {
		p.tlsMarker(&in, "tlsdesc_call", obj.R_RISCV_TLSDESC_CALL)
	}
	p.add(&in)
}

// upper ends the statement, and emits the AUIPC that starts its pair of instructions.
func (p *parser) upper(rd obj.Reg, e expr, reloc obj.RelocType) {
	p.finishStatement()
	var in pendingInst
	in.As, in.To.Type, in.To.Reg, in.From.Type = riscv.AAUIPC, obj.TYPE_REG, rd, obj.TYPE_CONST
	in.setValue(1, e, reloc)
	p.add(&in)
}

func (p *parser) call(link obj.Reg, target expr, scratch obj.Reg) {
	if scratch == riscv.REG_ZERO {
		p.errorf("zero cannot hold the address of a call")
	}
	p.upper(scratch, target, obj.R_RISCV_CALL_PLT)
	jump := build(riscv.AJALR, link.Addr(), riscv.Mem(scratch, 0))
	jump.Mark = obj.NoCompress | obj.Continued
	p.add(&jump)
}

// pcRelative emits an AUIPC, and then low with the rest of the address in its last operand.
func (p *parser) pcRelative(scratch obj.Reg, e expr, high obj.RelocType, low *pendingInst) {
	inst, reloc := riscv.Info(low.As), obj.R_RISCV_PCREL_LO12_I
	if inst.Is(riscv.Stores) {
		reloc = obj.R_RISCV_PCREL_LO12_S
	}
	label := expr{sym: p.labelHere(".Lpcrel_hi")}
	p.upper(scratch, e, high)
	low.setValue(len(inst.Operands)-1, label, reloc)
	low.Mark |= obj.Continued
	p.add(low)
}

func (p *parser) loadAddress(name string) {
	rd, e := p.destination(), p.fold(p.expr())
	reloc, loads := obj.R_RISCV_PCREL_HI20, false
	switch {
	case e.isConstant() && (name == "la" || name == "lla"):
		p.loadImmediate(rd, e)
		return
	case name == "la.tls.ie":
		reloc, loads = obj.R_RISCV_TLS_GOT_HI20, true
	case name == "la.tls.gd":
		reloc = obj.R_RISCV_TLS_GD_HI20
	case name == "lga" || name == "la" && p.mode.pic:
		reloc, loads = obj.R_RISCV_GOT_HI20, true
	}
	low := build(riscv.AADDI, rd.Addr(), rd.Addr(), obj.ConstAddr(0))
	if loads {
		low = build(riscv.ALD, rd.Addr(), riscv.Mem(rd, 0))
	}
	p.pcRelative(rd, e, reloc, &low)
}

// symbolAccess emits a load or store whose address is a bare symbol. All but an
// integer load name a scratch register after it.
func (p *parser) symbolAccess(in *pendingInst) {
	inst := riscv.Info(in.As)
	_, greatest, _ := in.operand.Range()
	if greatest != 2047 {
		p.errorf("%s needs an address such as 0(a0)", inst.Name)
		return
	}
	scratch := in.To.Reg
	if inst.Is(riscv.Stores) || inst.Operands[0].Class != riscv.ClassX {
		if !p.accept(',') {
			p.errorf("%s of a symbol needs a scratch register as its third operand", inst.Name)
		}
		scratch = p.xreg()
	}
	if scratch == riscv.REG_ZERO || inst.Is(riscv.Stores) && scratch == in.From.Reg {
		p.errorf("%s: %s cannot hold the address of the symbol", inst.Name, riscv.GNUSyntax.RegName(scratch))
	}
	*in.operand.Reg(&in.Prog) = scratch
	p.pcRelative(scratch, in.symbolic, obj.R_RISCV_PCREL_HI20, in)
}

// compareGreaterOrEqual emits vmsge.vx or vmsgeu.vx, which may name a scratch register.
func (p *parser) compareGreaterOrEqual(in *pendingInst) {
	scratch := obj.REG_NONE
	if p.accept(',') {
		scratch = p.register(riscv.ClassV)
	}
	if p.failed {
		return
	}
	first := in.Prog
	first.Pos = p.pos
	riscv.ExpandVMSGE(p.ctxt, &first, scratch, riscv.GNUSyntax)
	for q := &first; q != nil; q = q.Link {
		p.add(&pendingInst{Prog: *q})
	}
}
