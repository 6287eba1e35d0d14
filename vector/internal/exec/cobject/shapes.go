package cobject

import (
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func variableAt(scratch obj.Reg, v tensor.Variable) obj.Addr { return Mem(scratch, int64(v)*word) }

// variable returns where v lies, while the arguments are in their registers.
func (w writer) variable(v tensor.Variable) obj.Addr {
	return variableAt(REG_A0+obj.Reg(w.call.scratch), v)
}

// takeLengths sets the open axes from the array that follows the tensors.
func (w writer) takeLengths() {
	for i, a := range w.object.openAxes() {
		if i == 0 {
			w.Add(AMOV, REG_T1, argument(w.call.arguments(), 0))
			w.require(ABNE, REG_T1, REG_ZERO, "lengths is null")
		}
		w.Add(AMOV, REG_T2, Mem(REG_T1, int64(i)*word))
		w.setAxis(a)
	}
}

// setAxis checks the length in T2, and makes it that of an open axis. It keeps T0 and T1.
func (w writer) setAxis(a openAxis) {
	w.Add(AMOV, w.variable(a.variable), REG_T2)
	w.Add(AMOV, REG_T3, Imm(a.Min))
	w.Add(ASUB, REG_T2, REG_T2, REG_T3)
	w.Add(AMOV, REG_T3, Imm(a.Max-a.Min))
	w.require(ABGEU, REG_T3, REG_T2, "%s.shape[%d] must be from %d to %d", w.object.label(a.port), a.axis, a.Min, a.Max)
}

// deriveShapes gives each other variable the value with which a run starts, and checks the conditions.
func (w writer) deriveShapes() {
	for i, v := range w.object.Variables {
		switch v.Kind {
		case model.Axis:
			continue
		case model.Written:
			w.Add(AMOV, REG_T0, Imm(v.Max))
		case model.Fault:
			w.Add(AMOV, REG_T0, REG_ZERO)
		case model.Constant:
			w.Add(AMOV, REG_T0, Imm(v.Value))
		default:
			w.Add(AMOV, REG_T0, w.variable(v.X))
			w.Add(AMOV, REG_T1, w.variable(v.Y))
			w.compute(v.Kind, REG_T0, REG_T1)
		}
		w.Add(AMOV, w.variable(tensor.FirstVariable+tensor.Variable(i)), REG_T0)
	}
	for _, c := range w.object.Conditions {
		holds := ABEQ
		if c.Relation == model.AtMost {
			holds = ABGE
		}
		w.Add(AMOV, REG_T0, w.variable(c.X))
		w.Add(AMOV, REG_T1, w.variable(c.Y))
		w.require(holds, REG_T1, REG_T0, "%s", c.Message)
	}
}

// compute leaves in x the result of arithmetic on x and y.
func (w writer) compute(kind model.VariableKind, x, y obj.Reg) {
	takeYUnless := func(branch obj.As, first, second obj.Reg) {
		keep := w.NewLabel()
		w.Add(branch, first, second, keep)
		w.Add(AMOV, x, y)
		w.Place(keep)
	}
	switch kind {
	case model.Add:
		w.Add(AADD, x, x, y)
	case model.Sub:
		w.Add(ASUB, x, x, y)
	case model.Mul:
		w.Add(AMUL, x, x, y)
	case model.Div:
		w.Add(ADIV, x, x, y)
		takeYUnless(ABNE, y, REG_ZERO)
	case model.Min:
		takeYUnless(ABLT, x, y)
	case model.Max:
		takeYUnless(ABLT, y, x)
	}
}
