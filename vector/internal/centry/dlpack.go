package centry

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/vector/internal/steps"
)

// The offsets in a DLTensor, and the values that a kernel takes.
const (
	dataOffset       = 0
	deviceOffset     = 8
	rankOffset       = 16
	typeOffset       = 20
	shapeOffset      = 24
	stridesOffset    = 32
	byteOffsetOffset = 40

	deviceCPU   = 1
	typeFloat32 = 2 | 32<<8 | 1<<16 // code, bits and lanes
)

// A checker writes an entry that takes DLTensors.
type checker struct {
	*Func
	*writer
	name string
}

// dlpack writes the entry that checks the tensors, puts their addresses in their places, and goes on to the body.
func (w *writer) dlpack(e entry, body *obj.LSym) {
	if w.messages == nil {
		w.messages = &obj.LSym{Name: w.Name + "_messages", Type: obj.SRODATA, Attribute: obj.AttrStatic}
	}
	c := checker{w.newEntry(e.name + "_dlpack"), w, e.name}
	for i, buffer := range e.buffers {
		c.Add(AMOV, REG_T0, argument(i, 0))
		if buffer >= steps.FirstTensor {
			c.tensor(w.Tensors[buffer-steps.FirstTensor])
			c.Add(AMOV, argument(i, 0), REG_T1)
		} else if w.elements(buffer) > 0 {
			c.require(ABNE, REG_T0, REG_ZERO, "%s is null", w.nameOf(buffer))
		}
	}
	jump(c.Func, body)
}

// require returns a message unless the branch is taken.
func (c checker) require(branch obj.As, x, y obj.Reg, format string, args ...any) {
	ok, message := c.NewLabel(), AddressOf(c.messages)
	message.Offset = c.messages.Size
	c.messages.P = append(fmt.Appendf(c.messages.P, c.name+": "+format, args...), 0)
	c.messages.Size = int64(len(c.messages.P))
	c.Add(branch, x, y, ok)
	c.Add(AMOV, REG_A0, message)
	c.Add(obj.ARET)
	c.Place(ok)
}

// requireField returns a message unless what load reads at place is want.
func (c checker) requireField(load obj.As, place obj.Addr, want int, format string, args ...any) {
	c.Add(load, REG_T2, place)
	c.Add(AMOV, REG_T3, Imm(want))
	c.require(ABEQ, REG_T2, REG_T3, format, args...)
}

// tensor checks the DLTensor at T0, and leaves the address of its data in T1.
func (c checker) tensor(t Tensor) {
	c.require(ABNE, REG_T0, REG_ZERO, "%s is null", t.Name)
	c.requireField(AMOVW, Mem(REG_T0, deviceOffset), deviceCPU, "%s must be on the CPU", t.Name)
	c.requireField(AMOVWU, Mem(REG_T0, typeOffset), typeFloat32, "%s must have the type float32", t.Name)
	c.requireField(AMOVW, Mem(REG_T0, rankOffset), len(t.Shape), "%s must have rank %d, for the shape %s", t.Name, len(t.Shape), t.Description)
	c.Add(AMOV, REG_T1, Mem(REG_T0, shapeOffset))
	c.require(ABNE, REG_T1, REG_ZERO, "%s.shape is null", t.Name)
	for axis, n := range t.Shape {
		c.requireField(AMOV, Mem(REG_T1, int64(axis)*word), n, "%s.shape[%d] must be %d, for the shape %s", t.Name, axis, n, t.Description)
	}
	laidOut := c.NewLabel()
	c.Add(AMOV, REG_T1, Mem(REG_T0, stridesOffset))
	if t.Dense {
		c.Add(ABEQ, REG_T1, REG_ZERO, laidOut)
	} else {
		c.require(ABNE, REG_T1, REG_ZERO, "%s must have the strides %v, and is in row-major order", t.Name, t.Strides)
	}
	for axis, n := range t.Strides {
		if t.Shape[axis] > 1 {
			c.requireField(AMOV, Mem(REG_T1, int64(axis)*word), n, "%s.strides[%d] must be %d, for the strides %v", t.Name, axis, n, t.Strides)
		}
	}
	c.Place(laidOut)
	c.Add(AMOV, REG_T1, Mem(REG_T0, dataOffset))
	c.require(ABNE, REG_T1, REG_ZERO, "%s.data is null", t.Name)
	c.Add(AMOV, REG_T2, Mem(REG_T0, byteOffsetOffset))
	c.Add(AADD, REG_T1, REG_T1, REG_T2)
	c.Add(AANDI, REG_T2, REG_T1, Imm(elementSize-1))
	c.require(ABEQ, REG_T2, REG_ZERO, "%s must be aligned to %d bytes", t.Name, elementSize)
}
