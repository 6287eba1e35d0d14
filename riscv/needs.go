package riscv

import "github.com/rvasm/rvasm/obj"

// Needs returns the extensions that a list of instructions needs, under their usual names: V, and not its
// part Zve32x. An extension that only adds an element width, as Zvfh does, shows in no instruction and is left out.
func Needs(first *obj.Prog) ISA {
	isa := ISA{}.plus(ExtI)
	for p := first; p != nil; p = p.Link {
		isa = isa.withInst(Info(p.As))
	}
	return isa
}

// NeedsOfCode is like [Needs] for machine code, in which it takes vector instructions for those of RVV 1.0.
func NeedsOfCode(code []byte) ISA {
	isa, all := ISA{}.plus(ExtI), AllExtensions()
	for {
		var p obj.Prog
		Decode(&p, code, all)
		if p.Size == 0 {
			return isa
		}
		isa = isa.withInst(Info(p.As))
		code = code[p.Size:]
	}
}

// withInst returns isa with what it lacks for the instruction.
func (isa ISA) withInst(inst *Inst) ISA {
	if isa.Supports(inst) {
		return isa
	}
	for _, e := range [...]Ext{inst.Ext, inst.AndExt} {
		// Zvkb is the one part that machines often have without its bundle.
		bundle := e.bundle()
		if bundle != 0 && e != ExtZvkb {
			isa = isa.With(bundle)
		}
		isa = isa.With(e)
	}
	return isa
}

// Beyond returns the fewest extensions of isa that, added to base, give all of isa.
func (isa ISA) Beyond(base ISA) []Ext {
	var added []Ext
	for e := ExtI; int(e) < len(extensions); e++ {
		if isa.Has(e) && !base.Has(e) {
			added = append(added, e)
		}
	}
	var needed []Ext
	for i, e := range added {
		if !base.With(needed...).With(added[i+1:]...).Has(e) {
			needed = append(needed, e)
		}
	}
	return needed
}
