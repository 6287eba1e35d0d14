package gnu

import (
	"debug/elf"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
)

func (p *parser) directive(name string) {
	switch {
	case p.symbolDirective(name), p.sectionDirective(name), p.textDirective(name), p.objectDirective(name):
	case strings.HasPrefix(name, ".cfi_"):
		p.cfi(name)
	default:
		p.errorf("unknown directive %s", quote(name))
	}
}

func (p *parser) dataDirective(name string) bool {
	switch name {
	case ".byte", ".dc.b":
		p.integers(1, obj.R_NONE)
	case ".half", ".short", ".hword", ".2byte", ".dc", ".dc.w":
		p.integers(2, obj.R_NONE)
	case ".word", ".long", ".int", ".4byte", ".dc.l":
		p.integers(4, obj.R_NONE)
	case ".dword", ".quad", ".8byte", ".dc.a":
		p.integers(8, obj.R_NONE)
	case ".dtprelword":
		p.integers(4, obj.R_RISCV_TLS_DTPREL32)
	case ".dtpreldword":
		p.integers(8, obj.R_RISCV_TLS_DTPREL64)
	case ".octa":
		p.list(p.octa)
	case ".float", ".single", ".dc.s":
		p.floats(float32Format)
	case ".double", ".dc.d":
		p.floats(float64Format)
	case ".float16":
		p.floats(float16Format)
	case ".bfloat16":
		p.floats(bfloat16Format)
	case ".uleb128", ".sleb128":
		p.list(func() { p.leb128(name == ".sleb128") })
	case ".ascii", ".asciz", ".string", ".string8":
		p.strings(name != ".ascii")
	case ".string16":
		p.wideStrings(2)
	case ".string32":
		p.wideStrings(4)
	case ".string64":
		p.wideStrings(8)
	case ".base64":
		p.list(p.base64)
	case ".zero", ".space", ".skip", ".ds.b", ".dcb.b":
		p.space(1)
	case ".ds", ".ds.w", ".dcb", ".dcb.w":
		p.space(2)
	case ".ds.l", ".dcb.l":
		p.space(4)
	case ".fill":
		p.fillDirective()
	case ".org":
		p.org(p.expr(), p.optionalValue(1))
	case ".incbin":
		p.incbin()
	case ".align", ".p2align", ".balign":
		p.align(name != ".balign", 1)
	case ".p2alignw", ".balignw":
		p.align(name != ".balignw", 2)
	case ".p2alignl", ".balignl":
		p.align(name != ".balignl", 4)
	default:
		return false
	}
	return true
}

func (p *parser) symbolDirective(name string) bool {
	switch name {
	case ".set", ".equ":
		p.set(variable)
	case ".equiv":
		p.set(fixed)
	case ".eqv":
		p.set(formula)
	case ".globl", ".global":
		p.bind(elf.STB_GLOBAL)
	case ".weak":
		p.bind(elf.STB_WEAK)
	case ".local":
		p.bind(elf.STB_LOCAL)
	case ".hidden":
		p.visibility(elf.STV_HIDDEN)
	case ".protected":
		p.visibility(elf.STV_PROTECTED)
	case ".internal":
		p.visibility(elf.STV_INTERNAL)
	case ".variant_cc":
		p.eachSymbol(func(s *Symbol) { s.other |= objelf.STO_RISCV_VARIANT_CC })
	case ".type":
		p.symbolType()
	case ".size":
		p.symbolSize()
	case ".comm", ".common", ".lcomm":
		p.commonSymbol(name == ".lcomm")
	case ".weakref":
		p.weakReference()
	case ".symver":
		p.symbolVersion()
	default:
		return false
	}
	return true
}

// textDirective handles the directives that steer the reading of the source.
func (p *parser) textDirective(name string) bool {
	switch name {
	case ".macro":
		p.defineMacro()
	case ".purgem":
		p.purgeMacro()
	case ".exitm":
		p.exitMacro()
	case ".altmacro", ".noaltmacro":
		p.altMacro = name == ".altmacro"
	case ".rept", ".rep":
		p.rept(name)
	case ".irp", ".irpc":
		p.irp(name)
	case ".endm", ".endmacro", ".endr":
		p.errorf("%s closes nothing", name)
	case ".include":
		p.include()
	case ".end":
		p.inputs, p.conditions = nil, nil
	case ".err", ".error", ".abort":
		p.errorf("%s", p.message(name))
	case ".warning", ".print":
		msg := p.message(name)
		if p.opts.Warn != nil && !p.failed && p.chargeExpansion(slowStepCost) {
			file := p.ctxt.FileName(p.pos.File)
			p.opts.Warn(obj.Diagnostic{File: file, Line: int(p.pos.Line), Msg: name[1:] + ": " + msg})
		}
	default:
		return false
	}
	return true
}

func (p *parser) message(directive string) string {
	if p.atEnd() {
		return directive + " was reached"
	}
	return p.string()
}

func (p *parser) objectDirective(name string) bool {
	switch name {
	case ".loc":
		p.loc()
	case ".file":
		p.file()
	case ".option":
		p.option()
	case ".attribute":
		p.attribute()
	case ".insn":
		p.insn()
	case ".nop":
		p.nops()
	case ".reloc":
		p.reloc()
	case ".ident":
		p.ident()
	case ".extern", ".func", ".endfunc", ".addrsig", ".addrsig_sym", ".cg_profile", ".pseudoprobe",
		".line", ".list", ".nolist", ".title", ".sbttl", ".psize", ".eject":
		// Hints for a listing, a profiler or a linker's optional optimisations.
		p.rest()
	default:
		return false
	}
	return true
}
