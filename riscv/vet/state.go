package vet

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A State is what is known of vtype and vl before an instruction, over all the paths that lead to it.
type State struct {
	// setters holds a vsetvli for each vtype that may be in force, then nils.
	setters [4]*obj.Prog
	// lostAt is where vtype is lost on some path: a call, or the function's first Prog.
	lostAt *obj.Prog
	// opaque is set if vtype comes from elsewhere on some path.
	opaque bool
	vl     vlSource
}

// A vlSource says which requests would give vl the value that it has. Each is
// unknown when it is zero.
type vlSource struct {
	ratio    int8    // see ratioOf; of the vtype under which vl was asked for
	constant int8    // one more than the length asked for, or vlMax
	request  obj.Reg // still holds the length asked for
	result   obj.Reg // still holds vl
}

const vlMax = -1

var opaqueState = State{opaque: true}

func (s *State) reached() bool { return s.setters[0] != nil || s.lostAt != nil || s.opaque }

func vtypeOf(setter *obj.Prog) riscv.VType { return riscv.VType(setter.Aux) }

// ratioOf returns one more than the setter's ratio, since that of E8, M8 is zero.
func ratioOf(setter *obj.Prog) int8 { return int8(vtypeOf(setter).Ratio()) + 1 }

// VType returns the vtype, if it is the same on every path.
func (s *State) VType() (riscv.VType, bool) {
	if s.setters[0] == nil || s.setters[1] != nil || s.lostAt != nil || s.opaque {
		return 0, false
	}
	return vtypeOf(s.setters[0]), true
}

// KeepsVL reports whether p, a VSETVLI or VSETIVLI, leaves vl as it is on every
// path. Then X0 can stand for its length, if its result is X0 too.
func (s *State) KeepsVL(p *obj.Prog) bool {
	if p.As != riscv.AVSETVLI && p.As != riscv.AVSETIVLI || s.vl.ratio == 0 || s.vl.ratio != ratioOf(p) {
		return false
	}
	asked := requestOf(p)
	switch {
	case onlySetsVType(p):
		return true
	case asked.constant != 0:
		return asked.constant == s.vl.constant
	}
	return p.From.Reg == s.vl.request || p.From.Reg == s.vl.result
}

// Redundant reports whether p is a VSETVLI or VSETIVLI that changes neither
// vtype, nor vl, nor its result register, and so can be dropped.
func (s *State) Redundant(p *obj.Prog) bool {
	vt, ok := s.VType()
	return ok && s.KeepsVL(p) && vt == vtypeOf(p) && (p.To.Reg == riscv.REG_ZERO || p.To.Reg == s.vl.result)
}

func onlySetsVType(p *obj.Prog) bool {
	return p.As == riscv.AVSETVLI && p.From.Reg == riscv.REG_ZERO && p.To.Reg == riscv.REG_ZERO
}

// requestOf returns the source of vl after p, which asks for a length.
func requestOf(p *obj.Prog) vlSource {
	vl := vlSource{ratio: ratioOf(p)}
	switch {
	case p.As == riscv.AVSETIVLI:
		vl.constant = int8(p.From.Offset) + 1
	case p.From.Reg == riscv.REG_ZERO:
		vl.constant = vlMax
	case p.From.Reg != p.To.Reg:
		vl.request = p.From.Reg
	}
	if p.To.Reg != riscv.REG_ZERO {
		vl.result = p.To.Reg
	}
	return vl
}

// step moves s past p.
func (s *State) step(p *obj.Prog) {
	switch inst := riscv.Info(p.As); {
	case p.As == riscv.AVSETVLI || p.As == riscv.AVSETIVLI:
		s.set(p)
	case inst.Is(riscv.SetsVType) || isData(p):
		*s = opaqueState
	case p.As == riscv.AECALL || p.As == riscv.ASCALL: // Linux discards the vector state
		*s = State{lostAt: p}
	case inst.Is(riscv.Jumps|riscv.Pseudo) && riscv.FlowOf(p) == riscv.FlowCall:
		*s = State{lostAt: p}
		if callsHelper(p) {
			*s = opaqueState
		}
	case inst.Is(riscv.TrimsVL):
		s.vl = vlSource{ratio: s.vl.ratio}
	case s.vl.request|s.vl.result != obj.REG_NONE:
		for ref := range riscv.Regs(p, 0) {
			if ref.Role&riscv.Def != 0 {
				s.vl.forget(*ref.Reg)
			}
		}
	}
}

// set moves s past a VSETVLI or VSETIVLI. One that keeps vl adds to what is
// known of it, so that what follows does not depend on whether it is dropped.
func (s *State) set(p *obj.Prog) {
	vl := requestOf(p)
	switch {
	case onlySetsVType(p) && s.vl.ratio == vl.ratio:
		vl = s.vl
	case onlySetsVType(p):
		vl = vlSource{ratio: vl.ratio}
	case s.KeepsVL(p):
		result := vl.result
		vl = s.vl
		if result != obj.REG_NONE {
			vl.forget(result)
			vl.result = result
		}
	}
	*s = State{setters: [4]*obj.Prog{p}, vl: vl}
}

func (vl *vlSource) forget(r obj.Reg) {
	if vl.request == r {
		vl.request = obj.REG_NONE
	}
	if vl.result == r {
		vl.result = obj.REG_NONE
	}
}

// isData reports whether p is bytes that may be any instruction.
func isData(p *obj.Prog) bool {
	return p.As == riscv.AWORD || p.As == obj.AINT || p.As == obj.ABYTES || p.As == obj.AFILL
}

// callsHelper reports whether the callee may have a convention of its own.
func callsHelper(p *obj.Prog) bool {
	link := p.From.Reg
	return p.Target != nil || p.To.Sym != nil && p.To.Sym.Has(obj.AttrStatic) || link != obj.REG_NONE && link != riscv.REG_RA
}

// join adds the paths of t to s, and reports whether s changed.
func (s *State) join(t *State) bool {
	if !s.reached() {
		*s = *t
		return true
	}
	old := *s
	for _, setter := range t.setters {
		if setter == nil {
			break
		}
		i := slices.IndexFunc(s.setters[:], func(p *obj.Prog) bool { return p == nil || p.Aux == setter.Aux })
		if i < 0 {
			s.opaque = true
		} else if s.setters[i] == nil {
			s.setters[i] = setter
		}
	}
	if s.lostAt == nil {
		s.lostAt = t.lostAt
	}
	s.opaque = s.opaque || t.opaque
	s.vl = vlSource{
		common(s.vl.ratio, t.vl.ratio), common(s.vl.constant, t.vl.constant),
		common(s.vl.request, t.vl.request), common(s.vl.result, t.vl.result),
	}
	return *s != old
}

// common returns a if it equals b, and else zero.
func common[T comparable](a, b T) (zero T) {
	if a == b {
		return a
	}
	return zero
}
