package vet

import (
	"math"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A State is what is known of vtype and vl before an instruction, over all the paths that lead to it.
type State struct {
	settings   [maxSettings]setting // each vtype that may be in force, then zeros
	lostAt     *obj.Prog            // where vtype is lost on some path: a call, or the function's first Prog
	vxrmLostAt *obj.Prog            // the same for vxrm
	odd        oddLength            // vl on some path
	vl         vlSource
	opaque     bool // vtype is unknown on some path
}

// maxSettings bounds how often the state at one place can change. Real code seldom has more than two.
const maxSettings = 4

// A setting is a vtype and the instruction that sets it.
type setting struct {
	at       *obj.Prog
	bits     uint16
	thead    bool // the bits are a riscv.THeadVType
	fromVLEN bool // they are those for the target's least VLEN
}

func newSetting(p *obj.Prog, bits uint16) setting {
	return setting{at: p, bits: bits, thead: isTHead(p)}
}

func (set setting) vtype() riscv.VType {
	if set.thead {
		return riscv.THeadVType(set.bits).VType()
	}
	return riscv.VType(set.bits)
}

func (set setting) sameVType(other setting) bool {
	return set.bits == other.bits && set.thead == other.thead
}

func (s *State) reached() bool { return s.settings[0].at != nil || s.lostAt != nil || s.opaque }

// known returns the vtypes that may be in force.
func (s *State) known() []setting {
	n := 0
	for n < maxSettings && s.settings[n].at != nil {
		n++
	}
	return s.settings[:n]
}

// VType returns the vtype, if it is the same on every path. One of RVV 0.7.1
// is given as the vtype of RVV 1.0 with its SEW and LMUL.
func (s *State) VType() (riscv.VType, bool) {
	if len(s.known()) != 1 || s.lostAt != nil || s.opaque {
		return 0, false
	}
	return s.settings[0].vtype(), true
}

// KeepsVL reports whether p, a VSETVLI, VSETIVLI or THVSETVLI, leaves vl as it is
// on every path. Then in RVV 1.0, X0 can stand for its length if its result is X0
// too. In RVV 0.7.1, a length of X0 always asks for VLMAX.
func (s *State) KeepsVL(p *obj.Prog) bool {
	return hasVTypeOperand(p) && s.vl.keptBy(newSetting(p, p.Aux))
}

// Redundant reports whether p is a VSETVLI, VSETIVLI or THVSETVLI that changes
// neither vtype, nor vl, nor its result register, and so can be dropped.
func (s *State) Redundant(p *obj.Prog) bool {
	if !s.KeepsVL(p) {
		return false
	}
	_, unique := s.VType()
	keepsResult := p.To.Reg == riscv.REG_ZERO || p.To.Reg == s.vl.result
	return unique && keepsResult && s.settings[0].sameVType(newSetting(p, p.Aux))
}

func hasVTypeOperand(p *obj.Prog) bool {
	return p.As == riscv.AVSETVLI || p.As == riscv.AVSETIVLI || p.As == riscv.ATHVSETVLI
}

func isSystemCall(p *obj.Prog) bool { return p.As == riscv.AECALL || p.As == riscv.ASCALL }

// isData reports whether p is bytes that may be any instruction.
func isData(p *obj.Prog) bool {
	return p.As == riscv.AWORD || p.As == obj.AINT || p.As == obj.ABYTES || p.As == obj.AFILL
}

func trimsVL(inst *riscv.Inst) bool {
	return inst.Is(riscv.TrimsVL) || inst.Ext == riscv.ExtXTheadVector && strings.HasSuffix(inst.Name, "ff.v")
}

// step moves s past p, and leaves calls to the solver. The registers may be nil.
func (s *State) step(p *obj.Prog, regs *registers, thead bool) {
	inst := riscv.Info(p.As)
	if s.vxrmLostAt != nil {
		// The first instruction that depends on vxrm gets the finding for all that follow it.
		if inst.Is(riscv.SideEffects) && writesVXRM(p, thead) || inst.Is(riscv.UsesVL) && dependsOnVXRM(p, regs) {
			s.vxrmLostAt = nil
		}
	}
	switch {
	case inst.Is(riscv.SetsVType):
		s.set(p, regs)
	case isData(p):
		*s = State{opaque: true}
	case isSystemCall(p): // Linux discards vtype
		*s = State{lostAt: p, vxrmLostAt: s.vxrmLostAt}
	case inst.Is(riscv.Loads) && trimsVL(inst):
		s.vl = vlSource{ratio: s.vl.ratio}
	case s.vl.request|s.vl.result != obj.REG_NONE:
		for ref := range riscv.Regs(p, 0) {
			if ref.Role&riscv.Def != 0 {
				s.vl.forget(*ref.Reg)
			}
		}
	}
}

// set moves s past an instruction that sets vtype.
func (s *State) set(p *obj.Prog, regs *registers) {
	next := State{vxrmLostAt: s.vxrmLostAt}
	if hasVTypeOperand(p) {
		next.settings[0] = newSetting(p, p.Aux)
		next.vl = s.vl.after(next.settings[0])
	} else {
		next.addVTypes(p, regs.get(p.From.Reg))
	}
	length := lengthOf(p)
	if onlySetsVType(p) {
		next.odd = s.odd
	} else if n, ok := regs.constant(length); ok && next.settings[0].at != nil {
		next.odd = newOddLength(next.settings[0], n)
	}
	*s = next
}

// addVTypes adds the vtypes that p takes from a register with that value.
func (s *State) addVTypes(p *obj.Prog, v value) {
	s.opaque = !v.complete || v.isAddress
	if v.isAddress {
		return
	}
	for _, bits := range v.choices() {
		if bits < 0 || bits > math.MaxUint16 { // as when code sets vill on purpose
			s.opaque = true
			continue
		}
		set := newSetting(p, uint16(bits))
		set.fromVLEN = v.fromVLEN
		s.add(set)
	}
}

func (s *State) add(set setting) {
	for i, old := range s.settings {
		if old.at == nil {
			s.settings[i] = set
		}
		if old.at == nil || old.sameVType(set) {
			return
		}
	}
	s.opaque = true
}

// join adds the paths of t to those of s, which has been reached, and reports whether s changed.
func (s *State) join(t *State) bool {
	old := *s
	for _, set := range t.known() {
		s.add(set)
	}
	if s.lostAt == nil {
		s.lostAt = t.lostAt
	}
	if s.vxrmLostAt == nil {
		s.vxrmLostAt = t.vxrmLostAt
	}
	s.opaque = s.opaque || t.opaque
	s.odd = s.odd.join(t.odd)
	s.vl = s.vl.join(t.vl)
	return *s != old
}
