package plan9

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// forStock prints p so that the assembler of release w.Stock does as rvasm does.
func (w *symPrinter) forStock(p obj.Prog, remark string) {
	riscv.Canonicalize(&p)
	inst := riscv.Info(p.As)
	if inst.Is(riscv.Pseudo) && inst.Name != "" {
		p.Link = nil
		riscv.ExpandVMSGE(w.ctxt, &p, obj.REG_NONE, riscv.GoSyntax)
		for q := &p; q != nil; q, remark = q.Link, "" {
			w.forStock(*q, remark)
		}
		return
	}
	written := p
	if !w.stockKnows(p.As) || p.From.Offset == 0 && (p.As == riscv.AVMSLTUVI || p.As == riscv.AVMSGEUVI) {
		riscv.Unalias(&p)
	}
	w.respell(&p)
	switch {
	case riscv.Info(p.As).Size == 0 || w.stockGetsRight(&p):
		w.line(&p, remark)
	case remark != "":
		w.word(p, w.prog(&written)+": "+remark)
	default:
		w.word(p, w.prog(&written))
	}
}

func (w *symPrinter) stockKnows(as obj.As) bool {
	since := int(riscv.Info(as).GoSince)
	return since != 0 && since <= w.Stock
}

// respell rewrites the forms that stock Go knows only under another name.
func (w *symPrinter) respell(p *obj.Prog) {
	to := p.To
	switch p.As {
	case obj.ARET:
		if to.Reg != obj.REG_NONE && (w.Stock < 27 || to.Offset != 0) {
			if w.frame != 0 {
				w.errorf("Go 1.%d ignores the address of a RET; pop the frame by hand and use JMP", w.Stock)
			}
			p.As, p.To.Type = obj.AJMP, obj.TYPE_MEM
		}
	case obj.AJMP:
		if to.Type == obj.TYPE_REG {
			p.To.Type = obj.TYPE_MEM
		}
	case obj.ACALL, riscv.ACJALR: // Go does not see that CJALR needs the return address saved
		if to.Type == obj.TYPE_BRANCH {
			p.As, p.From = riscv.AJAL, obj.RegAddr(riscv.REG_LR)
		} else if to.Sym == nil && (to.Type == obj.TYPE_MEM || p.As == riscv.ACJALR) {
			p.As, p.From = riscv.AJALR, obj.RegAddr(riscv.REG_LR)
		}
	case riscv.AJAL:
		if to.Sym != nil && p.From.Reg == riscv.REG_ZERO {
			p.As, p.From = obj.AJMP, obj.Addr{}
		} else if to.Sym != nil && p.From.Reg == riscv.REG_LR {
			p.As, p.From = obj.ACALL, obj.Addr{}
		}
	case riscv.AADD: // Go refuses its own compression of this one
		copies := p.Reg == riscv.REG_ZERO && p.From.Reg != riscv.REG_ZERO && to.Reg != riscv.REG_ZERO
		if copies && p.Mark&obj.NoCompress == 0 {
			p.As, p.Reg = riscv.AMOV, obj.REG_NONE
		}
	default:
		move := riscv.MoveFor(p.As)
		if move != obj.AXXX && p.From.Name|to.Name != obj.NAME_NONE {
			p.As = move
		}
	}
}

func (w *symPrinter) stockGetsRight(p *obj.Prog) bool {
	inst := riscv.Info(p.As)
	if !w.stockKnows(p.As) {
		return false
	}
	for i := range inst.Operands {
		if !stockTakes(p, &inst.Operands[i]) {
			return false
		}
	}
	switch p.As {
	case riscv.AVRORVI:
		return p.From.Offset < 32
	case riscv.AADDIW:
		if p.To.Reg == riscv.REG_ZERO && p.Reg == riscv.REG_ZERO {
			return false
		}
	}
	// Go compresses all that it can, and has no way to say otherwise for one instruction.
	return p.Mark&obj.NoCompress == 0 || inst.Size == 2 || !compresses(*p)
}

func stockTakes(p *obj.Prog, o *riscv.Operand) bool {
	inst := riscv.Info(p.As)
	switch o.Class {
	case riscv.ClassTarget:
		return p.Target != nil || p.As == riscv.AJAL && p.To.Sym == nil
	case riscv.ClassRounding:
		toInteger := strings.HasPrefix(inst.GoName, "FCVT") && inst.Operands[0].Class == riscv.ClassX
		return p.Aux == uint16(inst.GoAux) || toInteger && riscv.Rounding(p.Aux) <= riscv.RMM
	case riscv.ClassOrdering, riscv.ClassFence:
		return p.Aux == uint16(inst.GoAux)
	case riscv.ClassVType:
		return !riscv.VType(p.Aux).Reserved()
	case riscv.ClassCSR:
		// Each release has its own list of names, and no way to give a number.
		const cycle, instret = 0xc00, 0xc02
		csr := riscv.CSR(p.Aux)
		switch csr {
		case riscv.CSR_FFLAGS, riscv.CSR_FRM, riscv.CSR_FCSR, riscv.CSR_VSTART, riscv.CSR_VXSAT, riscv.CSR_VXRM,
			riscv.CSR_VCSR, riscv.CSR_VL, riscv.CSR_VTYPE, riscv.CSR_VLENB:
		default:
			return cycle <= csr && csr <= instret
		}
	}
	return true
}

func compresses(p obj.Prog) bool {
	if p.Target != nil {
		return false
	}
	p.Link, p.Mark = nil, 0
	s := obj.LSym{Func: &obj.FuncInfo{Text: &p}}
	riscv.Span(new(obj.Link), &s, riscv.Options{Compress: true})
	return s.Size == 2
}

// word prints p as its encoding.
func (w *symPrinter) word(p obj.Prog, remark string) {
	p.From, p.To = riscv.ResolveFrame(p.From, w.frame), riscv.ResolveFrame(p.To, w.frame)
	bits, err := riscv.Encode(&p, riscv.GoSyntax)
	inst := riscv.Info(p.As)
	switch {
	case err != nil:
		w.errorf("%v", err)
	case inst.Size != 4 || p.Target != nil || p.To.Sym != nil:
		w.errorf("Go 1.%d cannot assemble this %s, and a WORD cannot stand for it", w.Stock, inst.GoName)
	default:
		w.line(&obj.Prog{As: riscv.AWORD, From: obj.ConstAddr(int64(bits))}, remark)
	}
}
