package riscv

import (
	"math/bits"

	"github.com/rvasm/rvasm/obj"
)

// A Step is one instruction of a sequence that builds a constant in a register.
type Step struct {
	As  obj.As
	Imm int64
}

// Fill makes p the step that writes rd. Its source is rd, or X0 for the first step.
func (s Step) Fill(p *obj.Prog, rd obj.Reg, first bool) {
	src := rd
	if first {
		src = REG_ZERO
	}
	p.As, p.From, p.Reg, p.To = s.As, obj.ConstAddr(s.Imm), src, obj.RegAddr(rd)
	switch s.As {
	case ALUI:
		p.Reg = obj.REG_NONE
	case AADDUW:
		p.From = obj.RegAddr(REG_ZERO)
	case ASH1ADD, ASH2ADD, ASH3ADD, APACK:
		p.From = obj.RegAddr(src)
	}
}

// Materialize returns at most eight steps that load v, with no scratch
// register and no memory. They are the ones that llvm-mc chooses for li.
func Materialize(v int64, isa ISA) []Step {
	m := materializer{isa: isa}
	m.best = m.direct(v)
	zeros := bits.TrailingZeros64(uint64(v))
	if v&0xfff != 0 && zeros > 0 && len(m.best) >= 2 {
		shifted := v >> zeros
		if fitsSigned(shifted, 6) { // as many instructions, but they compress
			m.best = append(m.direct(shifted), Step{ASLLI, int64(zeros)})
		} else {
			m.try(shifted, Step{ASLLI, int64(zeros)})
		}
	}
	for _, improve := range [...]func(*materializer, int64){
		(*materializer).tryRounding, (*materializer).tryLeadingBits, (*materializer).tryPack,
		(*materializer).trySingleBits, (*materializer).tryMultiples, (*materializer).tryRotation,
	} {
		if len(m.best) > 2 {
			improve(&m, v)
		}
	}
	return m.best
}

type materializer struct {
	isa  ISA
	best []Step
}

// try takes the sequence that loads start and then does last, if it is shorter.
func (m *materializer) try(start int64, last ...Step) {
	m.consider(append(m.direct(start), last...))
}

func (m *materializer) consider(steps []Step) {
	if len(steps) < len(m.best) {
		m.best = steps
	}
}

const upperHalf = -1 << 32

func fitsUint32(v int64) bool { return v&upperHalf == 0 }

// direct peels 12 bits at a time off the low end of v, until LUI and ADDI reach the rest.
func (m *materializer) direct(v int64) []Step {
	if m.isa.Has(ExtZbs) && bits.OnesCount64(uint64(v)) == 1 && (!fitsSigned(v, 32) || v == 0x800) {
		return []Step{{ABSETI, int64(bits.TrailingZeros64(uint64(v)))}}
	}
	high, low := SplitImm(v)
	if fitsSigned(v, 32) {
		switch {
		case high == 0:
			return []Step{{AADDI, low}}
		case low == 0:
			return []Step{{ALUI, high}}
		case high<<12+low == v:
			return []Step{{ALUI, high}, {AADDI, low}}
		}
		return []Step{{ALUI, high}, {AADDIW, low}} // the sum must wrap at 32 bits
	}
	v -= low
	shift := Step{As: ASLLI}
	if !fitsSigned(v, 32) {
		zba := m.isa.Has(ExtZba)
		shift.Imm = int64(bits.TrailingZeros64(uint64(v)))
		v >>= shift.Imm
		if shift.Imm > 12 && !fitsSigned(v, 12) && (fitsSigned(v<<12, 32) || zba && fitsUint32(v<<12)) {
			v, shift.Imm = v<<12, shift.Imm-12 // LUI brings twelve zeros for nothing
		}
		if zba && fitsUint32(v) && !fitsSigned(v, 32) {
			v, shift.As = v|upperHalf, ASLLIUW
		}
	}
	steps := m.direct(v)
	if shift.Imm != 0 {
		steps = append(steps, shift)
	}
	if low != 0 {
		steps = append(steps, Step{AADDI, low})
	}
	return steps
}

// tryRounding rounds low bits such as 0x17ff up to 0x1800, which leaves more trailing zeros.
func (m *materializer) tryRounding(v int64) {
	if v&0xfff != 0 && v&0x1800 == 0x1000 {
		rest := v&0xfff - 0x800
		m.try(v-rest, Step{AADDI, rest})
	}
}

// tryLeadingBits shifts leading zeros in from the left, or does that for ^v and inverts.
func (m *materializer) tryLeadingBits(v int64) {
	var invert []Step
	if v < 0 {
		v, invert = ^v, []Step{{AXORI, -1}}
	}
	zeros := int64(bits.LeadingZeros64(uint64(v)))
	shift := append([]Step{{ASRLI, zeros}}, invert...)
	m.try(v<<zeros|(1<<zeros-1), shift...)
	m.try(v<<zeros, shift...)
	if zeros == 32 && m.isa.Has(ExtZba) {
		m.try(v|upperHalf, append([]Step{{As: AADDUW}}, invert...)...)
	}
}

func (m *materializer) tryPack(v int64) {
	low := int64(int32(v))
	if m.isa.Has(ExtZbkb) && low == v>>32 {
		m.try(low, Step{As: APACK})
	}
}

// trySingleBits loads the low 31 bits, and sets or clears the others one by one.
func (m *materializer) trySingleBits(v int64) {
	if !m.isa.Has(ExtZbs) {
		return
	}
	const low31 = 1<<31 - 1
	flip := func(start int64, as obj.As) {
		var steps []Step
		if start != 0 {
			steps = m.direct(start)
		}
		for rest := uint64(v ^ start); rest != 0; rest &= rest - 1 {
			steps = append(steps, Step{as, int64(bits.TrailingZeros64(rest))})
		}
		m.consider(steps)
	}
	flip(v&low31, ABSETI)
	if m.best[0] == (Step{AADDI, 1}) && m.best[1].As == ASLLI {
		m.best = append([]Step{{ABSETI, m.best[1].Imm}}, m.best[2:]...)
	}
	if len(m.best) > 2 {
		flip(v|^low31, ABCLRI)
	}
}

// tryMultiples makes v, or v less its low 12 bits, as 3, 5 or 9 times a 32-bit number.
func (m *materializer) tryMultiples(v int64) {
	if !m.isa.Has(ExtZba) {
		return
	}
	multiple := func(v int64, last ...Step) bool {
		for i, as := range [...]obj.As{ASH1ADD, ASH2ADD, ASH3ADD} {
			factor := int64(2)<<i + 1
			if v%factor == 0 && fitsSigned(v/factor, 32) {
				m.try(v/factor, append([]Step{{As: as}}, last...)...)
				return true
			}
		}
		return false
	}
	low := signExtend(v, 12)
	if !multiple(v) {
		multiple(v-low, Step{AADDI, low})
	}
}

// tryRotation rotates a small negative number, if v has 53 ones in a row around an end or the middle.
func (m *materializer) tryRotation(v int64) {
	if !m.isa.Has(ExtZbb) {
		return
	}
	zeros := ^uint64(v)
	rotate := 0
	trailing := bits.TrailingZeros64(zeros)
	above := bits.TrailingZeros32(uint32(zeros >> 32))
	if trailing > 0 && bits.LeadingZeros64(zeros)+trailing > 52 {
		rotate = 64 - trailing
	} else if above < 32 && above+bits.LeadingZeros32(uint32(zeros)) > 52 {
		rotate = 32 - above
	}
	if rotate != 0 {
		m.best = []Step{{AADDI, int64(bits.RotateLeft64(uint64(v), rotate))}, {ARORI, int64(rotate)}}
	}
}
