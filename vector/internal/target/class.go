package target

import (
	"slices"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A Class is a set of instructions that cost the same on every core.
type Class uint8

// The classes. Those after ScalarDivide are of vector instructions.
const (
	Scalar Class = iota
	ScalarLoad
	ScalarMultiply
	ScalarFloat
	ScalarDivide

	UnitStride // a load or store of consecutive elements
	Strided    // any other: strided, indexed or by segments

	Integer         // what no other class has: sums, logic, shifts, comparisons, moves
	IntegerLimit    // minimum, maximum and saturating sums
	IntegerMultiply // with or without a sum
	IntegerWiden    // sums, products and multiply-adds
	IntegerNarrow   // shifts and clips
	IntegerDivide
	FractionProduct // vsmul
	Gather

	Float            // what no other class has: signs, comparisons, moves, conversions that keep the width
	FloatArithmetic  // sums, products, minimum and maximum
	FloatMulAdd      // at one width
	FloatWideProduct // with or without a sum
	FloatResize      // widening sums, and conversions that change the width
	FloatDivide      // and square roots
	Reduction

	numClasses
)

// ClassOf returns the class of an instruction of either dialect. Go's MOV family
// is Scalar, since only the operands tell whether one of those loads.
func ClassOf(as obj.As) Class { return classes()[as] }

var classes = sync.OnceValue(func() *[riscv.ALAST]Class {
	var all [riscv.ALAST]Class
	for as, row := range riscv.Insts() {
		all[as] = classify(row)
	}
	return &all
})

// operations has the classes that the operands in a row do not tell. An operation is a mnemonic less its suffixes.
var operations = map[Class]string{
	ScalarMultiply:  "mul mulh mulhsu mulhu mulw",
	ScalarDivide:    "div divu divw divuw rem remu remw remuw fdiv fsqrt",
	IntegerLimit:    "vmin vminu vmax vmaxu vsadd vsaddu vssub vssubu",
	IntegerMultiply: "vmul vmulh vmulhsu vmulhu vmacc vmadd vnmsac vnmsub",
	IntegerDivide:   "vdiv vdivu vrem vremu",
	FractionProduct: "vsmul",
	Gather:          "vrgather vrgatherei16 vcompress",
	FloatArithmetic: "vfadd vfsub vfrsub vfmul vfmin vfmax",
	FloatMulAdd:     "vfmacc vfmadd vfmsac vfmsub vfnmacc vfnmadd vfnmsac vfnmsub",
	FloatDivide:     "vfdiv vfrdiv vfsqrt",

	FloatWideProduct: "vfwmul vfwmacc vfwmsac vfwnmacc vfwnmsac",
}

func classify(row *riscv.Inst) Class {
	operation, _, _ := strings.Cut(strings.TrimPrefix(row.Name, "th."), ".")
	for class, names := range operations {
		for name := range strings.FieldsSeq(names) {
			if name == operation {
				return class
			}
		}
	}
	switch {
	case row.Operand(riscv.ClassV) == nil:
		return classifyScalar(row)
	case row.Is(riscv.Loads | riscv.Stores):
		return classifyAccess(row)
	}
	return classifyArithmetic(row)
}

func classifyScalar(row *riscv.Inst) Class {
	switch {
	case row.Is(riscv.Loads):
		return ScalarLoad
	case row.Operand(riscv.ClassF) != nil:
		return ScalarFloat
	}
	return Scalar
}

func classifyAccess(row *riscv.Inst) Class {
	for i, o := range row.Operands {
		strideOrIndex := i > 0 && (o.Class == riscv.ClassX || o.Class == riscv.ClassV)
		if strideOrIndex || o.Shape == riscv.ShapeSegment {
			return Strided
		}
	}
	return UnitStride
}

func classifyArithmetic(row *riscv.Inst) Class {
	has := func(test func(riscv.Operand) bool) bool { return slices.ContainsFunc(row.Operands, test) }
	float := has(func(o riscv.Operand) bool { return o.Float || o.Class == riscv.ClassF })
	resizes := has(func(o riscv.Operand) bool { return o.Width == riscv.WidthDouble })
	readsGroup := has(func(o riscv.Operand) bool { return o.Class == riscv.ClassV && o.Shape == riscv.ShapeGroup })
	dst := row.Operands[0]
	switch {
	case dst.Shape == riscv.ShapeElement && readsGroup:
		return Reduction
	case float && resizes:
		return FloatResize
	case float:
		return Float
	case dst.Width == riscv.WidthDouble:
		return IntegerWiden
	case resizes:
		return IntegerNarrow
	}
	return Integer
}
