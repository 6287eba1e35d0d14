package vector

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// applyInFloat32 adds an operation on float16 scalars. Zvfh does not imply the scalar
// arithmetic of Zfh, and float32 is so much wider that rounding twice gives the same result.
func (f *Func) applyInFloat32(code ir.Code, args []*ir.Value) *ir.Value {
	wide := make([]Value, len(args))
	for i, v := range args {
		wide[i] = Scalar{f, v}.Convert(Float32)
	}
	result := f.apply(nil, code, floats(), wide...)
	if code.Compares() {
		return result
	}
	return f.convert(nil, Float16, Scalar{f, result})
}

// goesThroughFloat32 reports whether a conversion between float16 and an integer has no instructions of its own.
func goesThroughFloat32(shape *ir.Shape, to, from Elem) bool {
	if to == Float16 && from.IsInteger() {
		return shape == nil || from.Bits() == 64
	}
	return from == Float16 && to.IsInteger()
}

// needFloat16 notes the extensions that the operations on float16 need.
func (f *Func) needFloat16() {
	var used []riscv.Ext
	for op := range f.ir.Body.All() {
		ext := float16Extension(op)
		if ext != 0 && !slices.Contains(used, ext) {
			used = append(used, ext)
		}
	}
	if slices.Contains(used, riscv.ExtZvfh) { // it implies the others
		used = []riscv.Ext{riscv.ExtZvfh}
	}
	for _, ext := range used {
		if !f.ir.Extensions.Has(ext) && !slices.Contains(f.needed, ext) {
			f.needed = append(f.needed, ext)
		}
	}
}

// float16Extension returns what op needs for its float16 operands and results, or 0.
func float16Extension(op *ir.Op) riscv.Ext {
	isHalf := func(v *ir.Value) bool { return v.Elem == Float16 }
	isHalfInRegister := func(v *ir.Value) bool { return isHalf(v) && !v.IsVector() && v.Kind != ir.Const }
	switch {
	case !slices.ContainsFunc(op.Args, isHalf) && !slices.ContainsFunc(op.Outs, isHalf):
		return 0
	case op.Shape == nil:
		return riscv.ExtZfhmin
	case slices.ContainsFunc(op.Args, isHalfInRegister):
		return riscv.ExtZvfh
	case op.Code == ir.Convert && op.Args[0].Elem.IsFloat() && op.Out().Elem.IsFloat():
		return riscv.ExtZvfhmin
	case op.Code.Loads() || op.Code.Stores():
		return 0
	}
	switch op.Code { // these only move bits
	case ir.Copy, ir.Reinterpret, ir.Declare, ir.Set, ir.Select, ir.Slide, ir.Permute, ir.Lookup, ir.Raw:
		return 0
	}
	return riscv.ExtZvfh
}
