package vector

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/rvv"
)

// A Func is a function under construction. Each call of a method of it, or of
// one of its values, adds to the end of the innermost open loop or condition.
// The first misuse is kept for [Func.Err], and later calls do no harm.
type Func struct {
	pkg    *Package
	target Target
	ir     *ir.Func
	block  *ir.Block
	fixed  map[int]*ir.Shape
	doc    string
	err    error

	// For raw instructions:
	rawSite         *ir.Site // the first
	fallback        string
	needed, assumed []riscv.Ext
	alternatives    [][2]riscv.Ext // either of each pair is needed

	maxVLEN int // 0 if it runs at any

	// Once it is lowered:
	completed bool
	checked   bool // it has the result that reports a failed check
	code      *rvv.Code
}

// Name returns the function's Go name.
func (f *Func) Name() string { return f.ir.Name }

// Target returns the machine that the function was declared for.
func (f *Func) Target() Target { return f.target }

// Err returns the first misuse of the builder in f, with the line of the call.
func (f *Func) Err() error { return f.err }

// Disjoint promises that no memory is stored through one parameter and reached
// through another, other than by a store of what was computed from the loaded
// element itself. Loads may then move ahead of earlier stores.
func (f *Func) Disjoint() {
	f.requireOpen()
	f.ir.Disjoint = true
}

// Doc sets the doc comment of the generated function.
func (f *Func) Doc(text string) { f.doc = text }

// Scalar returns the parameter with the given name, a number or a bool.
func (f *Func) Scalar(name string) Scalar {
	p := f.param(name)
	if p.Form != ir.ByValue {
		f.failf("parameter %s is a %s; use Slice", name, p.GoType())
		return Scalar{f, f.invalid()}
	}
	return Scalar{f, p.Value}
}

// Slice returns the parameter with the given name, a slice, a string or a pointer.
func (f *Func) Slice(name string) Slice {
	p := f.param(name)
	if p.Form == ir.ByValue {
		f.failf("parameter %s is a %s; use Scalar", name, p.GoType())
	}
	if p.Elem == Bool {
		return Slice{f: f, base: f.ir.BytesOf(p), elem: Bool}
	}
	return Slice{f: f, base: p, elem: p.Elem}
}

func (f *Func) param(name string) *ir.Param {
	for _, p := range f.ir.Params {
		if p.Name == name && f.err == nil {
			return p
		}
	}
	f.failf("%s has no parameter %q", f.Name(), name)
	return &ir.Param{Value: f.invalid()}
}

func (f *Func) failf(format string, args ...any) {
	if f.err == nil {
		f.err = f.pkg.here().Errorf(format, args...)
	}
}

// invalid stands for the result of a call that has failed.
func (f *Func) invalid() *ir.Value { return f.ir.NewConst(ir.Invalid, 0) }

// emit adds op to the open block, with a result of each of the given types.
func (f *Func) emit(op *ir.Op, results ...Elem) *ir.Op {
	f.requireOpen()
	if op.Shape != nil && op.Shape.Length != nil && op.Shape.Length.Block.Closed {
		f.failf("the Strip has ended")
	}
	op.Site = f.pkg.here()
	f.ir.Append(f.block, op, results...)
	for _, v := range op.Outs {
		widen(v.Shape, v.Elem)
	}
	return op
}

// emitScalar adds an operation whose result is a scalar, even if it reads vectors.
func (f *Func) emitScalar(op *ir.Op, result Elem) *ir.Value {
	f.emit(op)
	v := f.ir.NewValue(ir.Temp, result, f.block)
	v.Def, v.Site, op.Outs = op, op.Site, []*ir.Value{v}
	return v
}

func (f *Func) requireOpen() {
	if f.completed {
		f.failf("%s has been lowered, and cannot change", f.Name())
	}
}

// widen notes that the lanes of shape, if any, hold elem.
func widen(shape *ir.Shape, elem Elem) {
	if shape != nil {
		shape.Family.Hold(elem)
	}
}

// compute adds an operation with one result.
func (f *Func) compute(shape *ir.Shape, code ir.Code, result Elem, args ...*ir.Value) *ir.Value {
	return f.emit(&ir.Op{Code: code, Shape: shape, Args: args}, result).Out()
}
