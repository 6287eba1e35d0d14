package dis

import (
	"sort"
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// An isaChange is a mapping symbol that names the ISA of the code from its offset on.
type isaChange struct {
	offset int64
	isa    *riscv.ISA // all that may be decoded there
}

// parseArch reads what follows rv64 in an ISA string, and skips the extensions that it does not know.
func parseArch(arch string) riscv.ISA {
	const longest = 4096 // several times all real extensions together
	isa := riscv.ISA{}.With(riscv.ExtI)
	for name := range strings.SplitSeq(arch[:min(len(arch), longest)], "_") {
		isa, _ = isa.Enable(name)
	}
	return isa
}

// An isaCache spares each section's mapping symbol the parsing of the same string.
type isaCache map[string]*riscv.ISA

// read returns all that may be decoded under an ISA string, or nil if the file has too many different ones to be real.
func (c isaCache) read(arch string) *riscv.ISA {
	const most = 1000
	if c[arch] == nil && len(c) < most {
		c[arch] = new(decodable(parseArch(arch)))
	}
	return c[arch]
}

// collides reports whether isa gives some encodings two meanings.
func collides(isa riscv.ISA) bool {
	return isa.Has(riscv.ExtXTheadVector) && isa.Has(riscv.ExtZve32x) ||
		isa.Has(riscv.ExtZcd) && (isa.Has(riscv.ExtZcmp) || isa.Has(riscv.ExtZcmt))
}

// decodable returns isa with every extension that does not collide with one of its own.
func decodable(isa riscv.ISA) riscv.ISA {
	all := riscv.AllExtensions()
	if isa.Has(riscv.ExtZcmp) || isa.Has(riscv.ExtZcmt) {
		all = all.Without(riscv.ExtZcd)
	}
	if isa.Has(riscv.ExtXTheadVector) {
		for _, inst := range riscv.Insts() {
			if inst.Is(riscv.UsesVType | riscv.SetsVType) {
				all = all.Without(inst.Ext).Without(inst.OrExt)
			}
		}
	}
	return all.Union(isa)
}

// A decoder knows which extensions to decode at each place.
type decoder struct {
	file       riscv.ISA
	overridden bool // the caller chose the ISA, so mapping symbols do not
}

func (f *File) newDecoder() decoder {
	return decoder{file: decodable(f.ISA), overridden: f.ISA != f.declared}
}

func (d *decoder) decodableAt(s *section, offset int64) riscv.ISA {
	next := sort.Search(len(s.isas), func(i int) bool { return s.isas[i].offset > offset })
	if next == 0 || d.overridden || s.isas[next-1].isa == nil {
		return d.file
	}
	return *s.isas[next-1].isa
}
