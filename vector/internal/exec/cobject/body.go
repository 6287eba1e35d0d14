package cobject

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const stackAlign = 16

// A body writes the function that calls one variant's steps. Its frame holds a word that Go's convention
// skips, the arguments of a step, the call's own arguments, and the registers that it preserves.
type body struct {
	writer
	part *part
}

func frameSlot(i int) obj.Addr { return Mem(REG_SP, int64(1+i)*word) }

// saved returns where the call's argument i is kept.
func (b body) saved(i int) obj.Addr {
	if i < 0 {
		b.object.entries.Errorf(b.Sym.Pos, "a step needs a buffer that %s does not take", b.call.name)
	}
	return frameSlot(b.part.maxArgs + i)
}

// preserved returns the registers that are needed after the steps, which may change any.
func (b body) preserved() []obj.Reg {
	regs := []obj.Reg{REG_RA, regFailure}
	for _, class := range []Class{ClassX, ClassF} {
		for _, calleeSaved := range []int{8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27} {
			if b.part.used[class.Reg(calleeSaved)] {
				regs = append(regs, class.Reg(calleeSaved))
			}
		}
	}
	return regs
}

func moveOf(r obj.Reg) obj.As {
	if RegClass(r) == ClassF {
		return AMOVD
	}
	return AMOV
}

func (o *Object) addBody(c call, v *exec.Variant) *obj.LSym {
	b := body{o.newWriter(c, "_"+strings.ToLower(v.Target.Name()), obj.AttrStatic), o.parts[v.Target]}
	preserved := b.preserved()
	home := func(i int) obj.Addr { return b.saved(c.arguments() + i) }
	frame := (home(len(preserved)).Offset + stackAlign - 1) &^ (stackAlign - 1)

	b.Add(AADDI, REG_SP, REG_SP, Imm(-frame))
	for i, r := range preserved {
		b.Add(moveOf(r), home(i), r)
	}
	for i := range c.arguments() {
		b.Add(AMOV, REG_T0, argument(i, frame))
		b.Add(AMOV, b.saved(i), REG_T0)
	}
	if c.packs {
		for _, p := range v.Packings {
			b.steps(p.Steps, p.Sources)
		}
	} else {
		b.steps(v.Run, nil)
		b.Add(AMOV, REG_T2, b.saved(c.scratch))
	}
	for i, r := range preserved {
		b.Add(moveOf(r), r, home(i))
	}
	b.Add(AADDI, REG_SP, REG_SP, Imm(frame))
	if !c.packs {
		b.reportFaults(REG_T2)
	}
	b.Add(AMOV, REG_A0, REG_ZERO)
	b.Add(obj.ARET)
	return b.Sym
}

func (b body) reportFaults(scratch obj.Reg) {
	for i, v := range b.object.Variables {
		if v.Kind == model.Fault {
			b.Add(AMOV, REG_T0, variableAt(scratch, tensor.FirstVariable+tensor.Variable(i)))
			b.require(ABEQ, REG_T0, REG_ZERO, "%s", v.Message)
		}
	}
}

func (b body) steps(steps []exec.Step, sources []exec.Extent) {
	for _, s := range steps {
		if s.Loop != nil {
			b.loop(s.Loop, sources)
			continue
		}
		for i, p := range s.Args {
			b.address(p, sources)
			b.Add(AMOV, frameSlot(i), REG_T0)
		}
		for i, unit := range []int{s.Lo, s.Hi} {
			b.Add(AMOV, REG_T0, Imm(unit))
			b.Add(AMOV, frameSlot(len(s.Args)+i), REG_T0)
		}
		b.Add(AMOV, REG_T1, AddressOf(b.part.sym(s.Func)))
		b.Add(AJALR, REG_RA, Mem(REG_T1, 0))
	}
}

func (b body) loop(l *exec.Loop, sources []exec.Extent) {
	const turn, scratch, limit = REG_T0, REG_T1, REG_T2
	test, done := b.NewLabel(), b.NewLabel()
	b.Add(AMOV, scratch, b.saved(b.call.scratch))
	b.Add(AMOV, turn, REG_ZERO)
	b.Place(test)
	b.Add(AMOV, limit, Imm(l.Turns))
	b.Add(ABGE, turn, limit, done)
	if l.Length != tensor.Fixed {
		b.Add(AMOV, limit, variableAt(scratch, l.Length))
		b.Add(ABGE, turn, limit, done)
	}
	b.Add(AMOV, variableAt(scratch, tensor.Counter), turn)
	b.steps(l.Steps, sources)
	b.Add(AMOV, scratch, b.saved(b.call.scratch))
	b.Add(AMOV, turn, variableAt(scratch, tensor.Counter))
	b.Add(AADDI, turn, turn, Imm(1))
	b.Add(obj.AJMP, test)
	b.Place(done)
}

// address leaves in T0 the address that p stands for.
func (b body) address(p exec.Pointer, sources []exec.Extent) {
	var base obj.Addr
	offset := p.Offset
	switch p.Buffer {
	case exec.Arena:
		base = b.saved(b.call.scratch)
		offset += b.object.variableBytes()
	case exec.Variables:
		base = b.saved(b.call.scratch)
	case exec.Packed:
		base = b.saved(b.call.packed)
		offset += tagBytes()
	case exec.Resident:
		base = AddressOf(b.object.weights)
	case exec.Source:
		base = AddressOf(b.object.weights)
		offset += sources[p.Index].Offset
	case exec.Argument:
		base = b.saved(b.call.firstPort + p.Index)
		offset -= b.call.ports[p.Index].Origin() // C points at the element whose indices are all zero
	}
	b.Add(AMOV, REG_T0, base)
	if offset != 0 {
		b.Add(AMOV, REG_T1, Imm(offset))
		b.Add(AADD, REG_T0, REG_T0, REG_T1)
	}
}
