package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A function sets vxrm, the rounding mode of fixed-point instructions, once at its
// entry. An instruction that needs another mode swaps that in and out around itself.
type roundingState struct {
	atEntry ir.Rounding
	chosen  bool // some instruction needs atEntry
	unknown bool // a raw instruction may change vxrm
	swapped bool
}

// roundingOf returns what the raw instructions of f need: to start with halves rounded up.
func roundingOf(f *ir.Func) roundingState {
	state := roundingState{atEntry: ir.HalfUp}
	for op := range f.Body.All() {
		if op.Code == ir.Raw {
			row := riscv.Info(op.Raw.As)
			state.chosen = state.chosen || vet.ReadsVXRM(op.Raw.As)
			state.unknown = state.unknown || row.Operand(riscv.ClassCSR) != nil || row.Is(riscv.SideEffects)
		}
	}
	return state
}

// rounded emits a fixed-point instruction that runs under the given mode.
func (l *selector) rounded(mode ir.Rounding, as obj.As, result, sew ir.Elem, src ...arg) arg {
	state, vxrm := &l.rounding, imm(int64(riscv.CSR_VXRM))
	if !state.chosen && !state.unknown {
		state.atEntry, state.chosen = mode, true
	}
	if state.unknown || mode != state.atEntry {
		swap := l.emit(riscv.ACSRRWI, reg(l.newX()), vxrm, imm(int64(mode)))
		swap.effect, swap.access, state.swapped = true, barrier(), true
		defer func() { l.emit(riscv.ACSRRW, arg{}, reg(zero), vxrm, swap.dst).access = barrier() }()
	}
	in := l.emitVector(as, sew, l.newVector(result), src...)
	in.rounds = true
	return in.dst
}

// barrier returns an access that keeps its place among all others.
func barrier() *access { return &access{store: true} }

// setRoundingAtEntry runs after selection.
func (l *selector) setRoundingAtEntry() {
	if l.rounding.chosen {
		// In a block of its own, nothing can be scheduled before it.
		set := l.newInst(riscv.ACSRRWI, arg{}, reg(zero), imm(int64(riscv.CSR_VXRM)), imm(int64(l.rounding.atEntry)))
		l.blocks = slices.Insert(l.blocks, 0, &block{insts: []*inst{set}, weight: 1})
	}
	if !l.rounding.swapped {
		return
	}
	for _, b := range l.blocks {
		for _, in := range b.insts {
			if in.rounds {
				in.access = barrier()
			}
		}
	}
}
