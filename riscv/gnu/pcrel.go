package gnu

import (
	"debug/elf"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A place is an offset in a section.
type place struct {
	section *obj.LSym
	pc      int64
}

// resolvePCRelative fills in the AUIPC pairs that stay within their section, and
// drops their relocations. It returns the uses of %pcrel_lo that are left.
func (p *parser) resolvePCRelative() (left []*use) {
	distances := map[place]int64{}
	var lows []*use
	for u := range p.uses.all {
		if u.operand.Class == riscv.ClassTarget {
			continue
		}
		a := operandOf(u.prog, u.operand)
		switch {
		case a.Sym == nil || !p.resume(u.prog.Pos):
		case a.Reloc == obj.R_RISCV_PCREL_LO12_I || a.Reloc == obj.R_RISCV_PCREL_LO12_S:
			lows = append(lows, u)
		case a.Reloc == obj.R_RISCV_PCREL_HI20:
			if distance, ok := p.resolveHigh(u); ok {
				distances[place{u.section.LSym, int64(u.prog.Pc)}] = distance
			}
		// For RVV 0.7.1, which llvm-mc lacks, the reference is GNU as, and that leaves each call to the linker.
		case a.Reloc == obj.R_RISCV_CALL_PLT && !p.ISA.Has(riscv.ExtXTheadVector):
			if distance, ok := p.resolveHigh(u); ok {
				_, low := riscv.SplitImm(distance)
				p.resolve(u.section, *u.prog.Link, &riscv.Info(riscv.AJALR).Operands[1], low)
			}
		}
	}
	for _, u := range lows {
		a := operandOf(u.prog, u.operand)
		label := p.Symbols[a.Sym.Index]
		if distance, ok := distances[place{label.Sect, label.at.offset()}]; !ok {
			left = append(left, u)
		} else if p.resume(u.prog.Pos) {
			high, _ := riscv.SplitImm(distance)
			p.resolve(u.section, *u.prog, u.operand, distance+a.Offset-high<<12)
		}
	}
	for _, s := range p.Sections {
		s.dropResolved()
	}
	return left
}

// resolveHigh fills in an AUIPC whose target is local, and returns the distance to that.
func (p *parser) resolveHigh(u *use) (distance int64, ok bool) {
	v := value{n: u.prog.From.Offset, add: p.Symbols[u.prog.From.Sym.Index]}
	if !isLocal(v, u.section) {
		return 0, false
	}
	distance = v.add.at.offset() + v.n - int64(u.prog.Pc)
	high, low := riscv.SplitImm(distance)
	if high<<12+low != distance {
		p.errorf("the target is more than 2 GiB away")
	}
	p.resolve(u.section, *u.prog, u.operand, high)
	return distance, true
}

// resolve gives an operand the value n, and notes that its relocation is to go.
func (p *parser) resolve(s *Section, q obj.Prog, o *riscv.Operand, n int64) {
	a := operandOf(&q, o)
	a.Offset, a.Sym, a.Reloc = n, nil, obj.R_NONE
	p.encodeAgain(s, q)
	s.resolved = grown(s.resolved, q.Pc)
}

// dropResolved removes the relocations of the instructions that resolve has filled in.
func (s *Section) dropResolved() {
	slices.Sort(s.resolved)
	kept := s.R[:0]
	for _, r := range s.R {
		for len(s.resolved) > 0 && s.resolved[0] < r.Off {
			s.resolved = s.resolved[1:]
		}
		if len(s.resolved) == 0 || s.resolved[0] != r.Off {
			kept = append(kept, r)
		}
	}
	s.R = kept
}

// checkPaired checks that the linker will find the relocation that each %pcrel_lo completes.
func (p *parser) checkPaired(lows []*use) {
	if len(lows) == 0 {
		return
	}
	highs := make(map[place]bool, len(lows))
	hasLow := map[*Section]bool{}
	for _, u := range lows {
		hasLow[u.section] = true
	}
	for _, s := range p.Sections {
		if s.Flags&elf.SHF_ALLOC == 0 && !hasLow[s] { // debugging data has most of the relocations
			continue
		}
		for _, r := range s.R {
			m := modifierFor(r.Type)
			if m != nil && m.auipc == r.Type {
				highs[place{s.LSym, int64(r.Off)}] = true
			}
		}
	}
	for _, u := range lows {
		label := p.Symbols[operandOf(u.prog, u.operand).Sym.Index]
		if !highs[place{label.Sect, label.at.offset()}] && p.resume(u.prog.Pos) {
			p.errorf("%%pcrel_lo needs the label of an auipc with %%pcrel_hi or the like, "+
				"and no auipc of that kind is at %s", label.describe())
		}
	}
}
