package rvv

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// respell gives each vector instruction its opcode in RVV 0.7.1. A vsetvli keeps that of 1.0 until it has been placed.
func (l *legalizer) respell() {
	opcodes := theadOpcodes()
	for in := range l.all() {
		if in.setsLength() || in.as == copyAs {
			continue
		}
		if opcodes[in.as] == obj.AXXX {
			l.refuse(in, "the boards have no "+in.row().Name)
		}
		in.as, in.alt = opcodes[in.as], opcodes[in.alt]
	}
}

// theadOpcodes has, for each opcode, the one that does the same on a C906, or obj.AXXX.
var theadOpcodes = sync.OnceValue(func() *[riscv.ALAST]obj.As {
	var opcodes [riscv.ALAST]obj.As
	c906 := riscv.ISA{}.With(riscv.ExtI, riscv.ExtM, riscv.ExtA, riscv.ExtD, riscv.ExtXTheadVector)
	for as, row := range riscv.Insts() {
		switch {
		case row.Name == "" || c906.Supports(row):
			opcodes[as] = as
		case row.Is(riscv.Loads | riscv.Stores):
			opcodes[as] = theadAccess(row, "e")
		case row.Is(riscv.UsesVType):
			opcodes[as] = riscv.LookupGNU("th." + theadName(row))
		}
	}
	for as := obj.AXXX; as < obj.A_ARCHSPECIFIC; as++ {
		opcodes[as] = as
	}
	return &opcodes
})

// renamed has the instructions that RVV 1.0 gave new names.
var renamed = map[string]string{
	"vcpop.m":       "vmpopc.m",
	"vfirst.m":      "vmfirst.m",
	"vmandn.mm":     "vmandnot.mm",
	"vmorn.mm":      "vmornot.mm",
	"vfredusum.vs":  "vfredsum.vs",
	"vfwredusum.vs": "vfwredsum.vs",
}

// theadName returns the name of an arithmetic instruction in RVV 0.7.1, if it is there.
func theadName(row *riscv.Inst) string {
	if name, ok := renamed[row.Name]; ok {
		return name
	}
	o := row.Operands
	narrows := len(o) > 1 && o[0].Width == riscv.WidthSEW && o[1].Width == riscv.WidthDouble
	if narrows { // its wide source is a v too
		return strings.Replace(row.Name, ".w", ".v", 1)
	}
	return row.Name
}

// accessName takes a load or store of RVV 1.0 apart: its direction, its addressing and its fields.
var accessName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(v[ls])(s|[uo]x)?(seg\d)?ei?\d+\.v$`)
})

// theadAccess returns the opcode of RVV 0.7.1 for a load or store, or obj.AXXX. The size of the elements in memory is
// "e" for SEW, or a [sizeLetter].
func theadAccess(row *riscv.Inst, size string) obj.As {
	parts := accessName().FindStringSubmatch(row.Name)
	if parts == nil {
		return obj.AXXX
	}
	direction, addressing, fields := parts[1], strings.TrimLeft(parts[2], "uo"), parts[3]
	return riscv.LookupGNU("th." + direction + addressing + fields + size + ".v")
}

// sizeLetter spells elements in memory that are narrower than SEW. Stores count as signed.
func sizeLetter(size riscv.SEW, sign signedness) string {
	letter := [...]string{riscv.E8: "b", riscv.E16: "h"}[size]
	if sign == unsigned {
		return letter + "u"
	}
	return letter
}

// respellStates turns each vsetvli and vsetivli into RVV 0.7.1's vsetvli.
// That cannot take a constant length, so X31 holds one.
func respellStates(ctxt *obj.Link, text *obj.Prog) {
	const unknown = -1
	inScratch := int64(unknown)
	for p := text; p != nil; p = p.Link {
		if p.As == riscv.AVSETVLI || p.As == riscv.AVSETIVLI {
			operands := riscv.Info(p.As).Operands
			granted, wanted := operands[0].Get(p), operands[1].Get(p)
			vtype := riscv.VType(operands[2].Get(p).Offset)
			if wanted.Type == obj.TYPE_CONST {
				if wanted.Offset != inScratch {
					second := ctxt.NewProg()
					second.Link, second.Pos, p.Link = p.Link, p.Pos, second
					refill(ctxt, p, riscv.AMOV, riscv.REG_TMP, wanted)
					p, inScratch = second, wanted.Offset
				}
				wanted = obj.RegAddr(riscv.REG_TMP)
			}
			theadVType := riscv.THeadVType(vtype.SEW())<<2 | riscv.THeadVType(vtype.LMUL())
			refill(ctxt, p, riscv.ATHVSETVLI, granted, wanted, theadVType)
		}
		if !keepsScratch(p) {
			inScratch = unknown
		}
	}
}

func refill(ctxt *obj.Link, p *obj.Prog, as obj.As, args ...obj.Arg) {
	*p = obj.Prog{Link: p.Link, Pos: p.Pos}
	if err := riscv.Fill(p, as, args...); err != nil {
		ctxt.Errorf(p.Pos, "%v", err)
	}
}

// keepsScratch reports whether X31 is the same after p as before it.
// The assembler uses it for a constant or an offset that does not fit in an instruction.
func keepsScratch(p *obj.Prog) bool {
	fits := func(a obj.Addr) bool { return a.Name == obj.NAME_NONE && fits12(a.Offset) }
	isLabel := p.As == obj.ANOP
	return !isLabel && riscv.FlowOf(p) == riscv.FlowNext && p.To.Reg != riscv.REG_TMP && fits(p.From) && fits(p.To)
}
