package elf

import (
	"debug/elf"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// DataSymbol is the name of the mapping symbol that tells a disassembler where data starts within code.
const DataSymbol = "$d"

// CodeSymbol returns the name of the mapping symbol that starts instructions of isa.
func CodeSymbol(isa riscv.ISA) string { return "$x" + isa.String() }

// AttributesName is the name of the section that says what an object needs of a machine.
const AttributesName = ".riscv.attributes"

// TagArch is the attribute whose value is the object's ISA string, with a zero after it.
const TagArch = 5

// Attributes returns the contents of the attributes section for a list of encoded tags and values.
func Attributes(list []byte) []byte {
	// Format A has a part for each vendor, and in it tag 1 for what holds for the whole file.
	const lengthSize = 4
	scope := le.AppendUint32([]byte("riscv\x00\x01"), uint32(1+lengthSize+len(list)))
	scope = append(scope, list...)
	return append(le.AppendUint32([]byte{'A'}, uint32(lengthSize+len(scope))), scope...)
}

// isa returns the extensions that the flags stand for.
func (f Flags) isa() riscv.ISA {
	floats := [...]riscv.Ext{FlagFloatSingle: riscv.ExtF, FlagFloatDouble: riscv.ExtD, FlagFloatQuad: riscv.ExtQ}
	isa := riscv.ISA{}.With(riscv.ExtI, floats[f&FlagFloatQuad])
	if f&FlagRVC != 0 {
		isa = isa.With(riscv.ExtC)
	}
	if f&FlagTSO != 0 {
		isa = isa.With(riscv.ExtZtso)
	}
	return isa
}

// mapFunction adds the mapping symbols of the function fn, which fills the section.
func (b *builder) mapFunction(section, fn *obj.LSym) {
	if fn.Func == nil || fn.Func.Text == nil {
		b.addLocal(b.codeSymbol(riscv.NeedsOfCode(fn.P)), section, 0)
		return
	}
	code := b.codeSymbol(riscv.Needs(fn.Func.Text))
	current := ""
	for p := fn.Func.Text; p != nil && int64(p.Pc) < section.Size; p = p.Link {
		name := current
		switch {
		case p.As == obj.AINT || p.As == obj.ABYTES || p.As == obj.AFILL:
			name = DataSymbol
		case p.Size > 0:
			name = code
		}
		if name != current {
			b.addLocal(name, section, int64(p.Pc))
			current = name
		}
	}
}

// codeSymbol returns the mapping symbol's name for a function that needs isa, and notes that the object needs it.
func (b *builder) codeSymbol(isa riscv.ISA) string {
	name, ok := b.codeSymbols[isa]
	if !ok {
		// With adds what the two imply only together.
		whole := isa.Union(b.file.Flags.isa()).With()
		name = CodeSymbol(whole)
		b.codeSymbols[isa] = name
		b.isa = b.isa.Union(whole)
	}
	return name
}

// attributes returns the section that names the extensions of all functions. Some disassemblers read only that.
func (b *builder) attributes() *Section {
	isa := b.isa.With()
	if isa.Has(riscv.ExtZve32x) {
		isa = isa.Without(riscv.ExtXTheadVector) // one string cannot name both
	}
	list := append([]byte{TagArch}, isa.String()+"\x00"...)
	return &Section{LSym: &obj.LSym{Name: AttributesName, P: Attributes(list)}, Type: elf.SHT_RISCV_ATTRIBUTES}
}
