package gnu

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

const (
	theadPrefix = "th."
	needsTHead  = "belongs to RVV 0.7.1, which needs -march=rv64gc_xtheadvector"
)

// instruction takes the operands of the instruction with that name, in lower case.
func (p *parser) instruction(name string) {
	var in pendingInst
	in.As = p.opcode(name)
	if in.As == obj.AXXX {
		if p.pseudo(name) {
			return
		}
		in.As, in.Aux = withOrdering(name)
	}
	inst := riscv.Info(in.As)
	switch {
	case in.As == obj.AXXX:
		p.unknownInstruction(name)
	case !p.mode.isa.Supports(inst):
		if !p.extension(in.As) {
			p.missingExtension(name, inst)
		}
	case !p.variant(&in):
		in.Aux |= uint16(inst.GNUAux)
		p.operands(&in, inst)
		p.complete(&in)
	}
}

func (p *parser) opcode(name string) obj.As {
	if p.mode.thead {
		as := theadOpcode(name)
		if as != obj.AXXX {
			return as
		}
	}
	return riscv.LookupGNU(name)
}

func theadOpcode(name string) obj.As {
	if name[0] != 'v' { // T-Head's scalar instructions always have their prefix
		return obj.AXXX
	}
	var buf [32]byte
	return riscv.LookupGNU(append(append(buf[:0], theadPrefix...), name...))
}

// withOrdering looks up a name that ends in .aq, .rl or .aqrl.
func withOrdering(name string) (obj.As, uint16) {
	dot := strings.LastIndexByte(name, '.')
	ordering, ok := riscv.LookupOrdering(name[dot+1:])
	as := riscv.LookupGNU(name[:max(dot, 0)])
	if !ok || ordering == riscv.Relaxed || riscv.Info(as).Operand(riscv.ClassOrdering) == nil {
		return obj.AXXX, 0
	}
	return as, uint16(ordering)
}

func (p *parser) unknownInstruction(name string) {
	if theadOpcode(name) != obj.AXXX {
		p.errorf("%s %s", name, needsTHead)
	}
	p.errorf("unknown instruction %s", quote(name))
}

func (p *parser) missingExtension(name string, inst *riscv.Inst) {
	missing := p.mode.isa.Missing(inst)
	switch {
	case inst.Ext == riscv.ExtXTheadVector:
		p.errorf("%s %s", name, needsTHead)
	case p.mode.thead && inst.Is(riscv.UsesVType|riscv.SetsVType):
		p.errorf("%s is not in RVV 0.7.1 (xtheadvector); it needs the extension %s", name, missing)
	case theadOpcode(name) != obj.AXXX:
		p.errorf("%s needs the extension %s, or xtheadvector for RVV 0.7.1; "+
			"add it to -march or with .option arch",
			name, missing)
	default:
		p.errorf("%s needs the extension %s; add it to -march or with .option arch", name, missing)
	}
}

// operands takes the operands that the instruction's row lists.
func (p *parser) operands(in *pendingInst, inst *riscv.Inst) {
	for i := range inst.Operands {
		o := &inst.Operands[i]
		// A fence has both sets or neither, and an ordering is part of the name.
		if o.Optional && (p.atEnd() && o.Slot != riscv.SlotSucc || o.Class == riscv.ClassOrdering) {
			return
		}
		if i > 0 && !p.accept(',') {
			p.missingOperand(inst)
			return
		}
		start := p.i
		if o.Class <= riscv.ClassV && !o.Parenthesized {
			r := p.anyRegister()
			if riscv.RegClass(r) == o.Class {
				in.setRegister(o, r)
				continue
			}
			as := immediateForm(in.As)
			if as != obj.AXXX && r == obj.REG_NONE && i == len(inst.Operands)-1 {
				in.As, o = as, &riscv.Info(as).Operands[i]
			}
			p.i = start
		}
		p.operand(in, o)
	}
}

func (p *parser) missingOperand(inst *riscv.Inst) {
	if p.atEnd() {
		p.errorf("%s has too few operands", inst.Name)
	}
	p.expected(`","`)
}

// immediateForm returns the instruction that as means when its last operand is a constant.
func immediateForm(as obj.As) obj.As {
	switch as {
	case riscv.AADD, riscv.AAND, riscv.AOR, riscv.AXOR, riscv.ASLL, riscv.ASRL, riscv.ASRA, riscv.ASLT, riscv.AROR,
		riscv.ABCLR, riscv.ABEXT, riscv.ABINV, riscv.ABSET,
		riscv.ACSRRW, riscv.ACSRRS, riscv.ACSRRC, riscv.ACSRW, riscv.ACSRS, riscv.ACSRC:
		return riscv.LookupGNU(riscv.Info(as).Name + "i")
	case riscv.AADDW, riscv.ASLLW, riscv.ASRLW, riscv.ASRAW, riscv.ARORW, riscv.ASLTU:
		name := riscv.Info(as).Name
		return riscv.LookupGNU(name[:3] + "i" + name[3:])
	}
	return obj.AXXX
}

// complete takes what may follow the row's operands, and emits the instruction.
func (p *parser) complete(in *pendingInst) {
	switch {
	case p.failed:
	case in.bare:
		p.symbolAccess(in)
	case in.As == riscv.AADD && !p.atEnd():
		p.tlsMarker(in, "tprel_add", obj.R_RISCV_TPREL_ADD)
		if in.From.Reg != riscv.REG_TP {
			p.errorf("the second source of an add with %%tprel_add must be tp")
		}
		p.add(in)
	case riscv.Info(in.As).Size == 0:
		p.compareGreaterOrEqual(in)
	default:
		p.add(in)
	}
}

// tlsMarker takes a last operand that adds a relocation and no bits.
func (p *parser) tlsMarker(in *pendingInst, name string, reloc obj.RelocType) {
	p.expect(',')
	if !p.accept('%') || p.choice(false, name) < 0 {
		p.errorf("%s has too many operands", riscv.Info(in.As).Name)
	}
	in.From.Reloc, in.symbolic, in.operand = reloc, p.expr(), &markerOperand
}

var markerOperand = riscv.Operand{Slot: riscv.SlotFrom}

// add appends a machine instruction to the current section.
func (p *parser) add(in *pendingInst) {
	if p.peek() == ',' {
		p.errorf("%s has too many operands", riscv.Info(in.As).Name)
	}
	// Span would find the same errors, but cannot tell which call of a macro is at fault.
	in.Mark |= p.mode.marks
	fixed := in.operand == nil && in.To.Type != obj.TYPE_BRANCH
	if fixed && !p.failed {
		if err := riscv.SpanOne(&in.Prog, spanOptions); err != nil {
			p.errorf("%v", err)
		}
	}
	if p.failed {
		return
	}
	tail := p.out.tail
	if fixed && tail != nil && !tail.From.Reloc.IsPair() && p.packing && !p.keepsProgs() {
		var b [4]byte
		le.PutUint32(b[:], in.Bits)
		p.emitAs(p.mode.code, b[:in.Size])
		return
	}
	p.begin(p.mode.code)
	q := p.newProg(in.As)
	q.From, q.To, q.Reg, q.Reg3, q.Aux, q.Mark, q.Size = in.From, in.To, in.Reg, in.Reg3, in.Aux, in.Mark, in.Size
	if in.operand != nil {
		if in.operand.Class != riscv.ClassTarget {
			q.Mark |= obj.NoCompress
		}
		p.chargeItems(2)
		p.uses.add(use{q, in.operand, in.symbolic, p.out.section})
	}
}
