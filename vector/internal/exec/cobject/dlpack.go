package cobject

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The offsets of a DLTensor's fields.
const (
	dataOffset       = 0
	deviceOffset     = 8
	rankOffset       = 16
	typeOffset       = 20
	shapeOffset      = 24
	stridesOffset    = 32
	byteOffsetOffset = 40
)

const deviceCPU = 1

// DLPack's codes for the kinds of element.
const (
	codeInt   = 0
	codeUint  = 1
	codeFloat = 2
	codeBool  = 6
)

func typeCode(t tensor.Type) int {
	switch {
	case t == vector.Bool:
		return codeBool
	case t.IsFloat():
		return codeFloat
	case t.IsSigned():
		return codeInt
	}
	return codeUint
}

// dataType returns the word of a DLDataType: its code, its bits, and one lane.
func dataType(t tensor.Type) int { return typeCode(t) | t.Bits()<<8 | 1<<16 }

// dlpack writes an entry that checks DLTensors, puts the addresses of their data in their places, and goes on.
func (w writer) dlpack(dispatcher *obj.LSym) {
	w.Add(AMOV, regFailure, AddressOf(w.object.messages))
	if w.call.packed >= 0 {
		w.require(ABNE, REG_A0+obj.Reg(w.call.packed), REG_ZERO, "packed is null")
	}
	if w.call.scratch >= 0 && w.object.needsScratch() {
		w.require(ABNE, REG_A0+obj.Reg(w.call.scratch), REG_ZERO, "scratch is null")
	}
	derived := w.call.packs
	for i, p := range w.call.ports {
		if p.Output && !derived {
			w.deriveShapes()
			derived = true
		}
		w.Add(AMOV, REG_T0, argument(w.call.firstPort+i, 0))
		checker{w, p, w.object.label(p)}.check()
		w.Add(AMOV, argument(w.call.firstPort+i, 0), REG_T1)
	}
	w.jump(dispatcher)
}

// needsScratch reports whether a run touches its scratch.
func (o *Object) needsScratch() bool {
	isLoop := func(s exec.Step) bool { return s.Loop != nil }
	return len(o.Variables) > 0 || slices.ContainsFunc(o.Variants, func(v *exec.Variant) bool {
		return v.Arena > 0 || slices.ContainsFunc(v.Run, isLoop)
	})
}

// A checker checks the DLTensor at T0, and leaves the address of its data in T1.
type checker struct {
	writer
	port exec.Port
	name string
}

func (c checker) check() {
	p := c.port
	c.require(ABNE, REG_T0, REG_ZERO, "%s is null", c.name)
	c.requireField(AMOVW, Mem(REG_T0, deviceOffset), deviceCPU, "%s must be on the CPU", c.name)
	c.requireField(AMOVWU, Mem(REG_T0, typeOffset), dataType(p.Type), "%s must have the type %v", c.name, p.Type)
	c.requireField(AMOVW, Mem(REG_T0, rankOffset), len(p.Shape),
		"%s must have rank %d, for the shape %s", c.name, len(p.Shape), c.object.Describe(p))
	c.checkShape()
	switch {
	case p.IsOpen():
		c.checkOpenStrides()
	case p.Count() > 1:
		c.checkStrides()
	}
	c.takeData()
}

// requireField fails unless what load reads at place is want.
func (c checker) requireField(load obj.As, place obj.Addr, want int, format string, args ...any) {
	c.Add(load, REG_T2, place)
	c.Add(AMOV, REG_T3, Imm(want))
	c.require(ABEQ, REG_T2, REG_T3, format, args...)
}

// element returns the place of one axis in the array at list.
func element(list obj.Reg, axis int) obj.Addr { return Mem(list, int64(axis)*word) }

func (c checker) checkShape() {
	p := c.port
	if len(p.Shape) == 0 {
		return
	}
	c.Add(AMOV, REG_T1, Mem(REG_T0, shapeOffset))
	c.require(ABNE, REG_T1, REG_ZERO, "%s.shape is null", c.name)
	for axis, n := range p.Shape {
		length := p.Length(axis)
		if length == tensor.Fixed {
			c.requireField(AMOV, element(REG_T1, axis), n,
				"%s.shape[%d] must be %d, for the shape %s", c.name, axis, n, c.object.Describe(p))
			continue
		}
		c.Add(AMOV, REG_T2, element(REG_T1, axis))
		if p.Output {
			c.Add(AMOV, REG_T3, c.variable(length))
			c.require(ABEQ, REG_T2, REG_T3,
				"%s.shape[%d] must follow from the inputs' shapes, or be %d if the data decide it", c.name, axis, n)
		} else {
			c.setAxis(openAxis{p, axis, length, c.object.Variable(length)})
		}
	}
}

func (c checker) checkStrides() {
	t := c.port.Tensor()
	laidOut := c.NewLabel()
	c.Add(AMOV, REG_T1, Mem(REG_T0, stridesOffset))
	if t.IsDense() {
		c.Add(ABEQ, REG_T1, REG_ZERO, laidOut)
	} else {
		c.require(ABNE, REG_T1, REG_ZERO, "%s must have the strides %v, and is in row-major order", c.name, t.Strides)
	}
	for axis, n := range t.Strides {
		if t.Shape[axis] > 1 {
			c.requireField(AMOV, element(REG_T1, axis), n,
				"%s.strides[%d] must be %d, for the strides %v", c.name, axis, n, t.Strides)
		}
	}
	c.Place(laidOut)
}

// checkOpenStrides follows checkShape, which has left the shape in T1. It leaves the number of elements in T4.
func (c checker) checkOpenStrides() {
	const shape, length, scratch, count = REG_T1, REG_T2, REG_T3, REG_T4
	c.Add(AMOV, count, Imm(1))
	for axis := range slices.Backward(c.port.Shape) {
		free := c.NewLabel()
		c.Add(AMOV, length, element(shape, axis))
		c.Add(AMOV, scratch, Imm(1))
		c.Add(ABGE, scratch, length, free)
		c.Add(ABEQ, count, REG_ZERO, free)
		c.Add(AMOV, scratch, Mem(REG_T0, stridesOffset))
		c.Add(ABEQ, scratch, REG_ZERO, free)
		c.Add(AMOV, scratch, element(scratch, axis))
		c.require(ABEQ, scratch, count, "%s.strides[%d] must be that of row-major order", c.name, axis)
		c.Place(free)
		c.Add(AMUL, count, count, length)
	}
}

func (c checker) takeData() {
	size := tensor.Size(c.port.Type)
	empty := c.NewLabel()
	c.Add(AMOV, REG_T1, Mem(REG_T0, dataOffset))
	if c.port.Count() == 0 {
		return
	}
	if c.port.IsOpen() {
		c.Add(ABEQ, REG_T4, REG_ZERO, empty)
	}
	c.require(ABNE, REG_T1, REG_ZERO, "%s.data is null", c.name)
	c.Add(AMOV, REG_T2, Mem(REG_T0, byteOffsetOffset))
	c.Add(AADD, REG_T1, REG_T1, REG_T2)
	c.Add(AANDI, REG_T2, REG_T1, Imm(size-1))
	c.require(ABEQ, REG_T2, REG_ZERO, "%s must be aligned to %d bytes", c.name, size)
	c.Place(empty)
}
