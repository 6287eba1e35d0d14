package vector

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// Elem is the type of a scalar, or of each lane of a vector.
type Elem = ir.Elem

// The element types, named as in Go. Float16 is IEEE 754's half precision: a signature
// calls it float16, and Go code passes its bits as a uint16.
const (
	Bool    = ir.Bool
	Int8    = ir.Int8
	Int16   = ir.Int16
	Int32   = ir.Int32
	Int64   = ir.Int64
	Int     = ir.Int
	Uint8   = ir.Uint8
	Uint16  = ir.Uint16
	Uint32  = ir.Uint32
	Uint64  = ir.Uint64
	Uint    = ir.Uint
	Float16 = ir.Float16
	Float32 = ir.Float32
	Float64 = ir.Float64
)

// A Value is an operand: a [Scalar], a [Vec], a variable or a [Const].
// In a vector operation a scalar stands in every lane.
type Value interface {
	Operand
	// value returns the operand and its owner, or nothing for a Const.
	value() (*Func, *ir.Value)
}

type constant struct {
	integer int64
	float   float64
	isFloat bool // integer does not hold it
	isHuge  bool // it is a uint64 past the range of int64
}

func (constant) value() (*Func, *ir.Value) { return nil, nil }

// Const returns an untyped constant. As in Go, it takes the type of the other
// operands, and it is an error if that type cannot hold it.
func Const[T int | int32 | int64 | uint32 | uint64 | byte | float32 | float64](x T) Value {
	c := constant{integer: int64(x), float: float64(x)}
	if T(1)/2 != 0 {
		c.isFloat = math.Trunc(c.float) != c.float || math.Abs(c.float) >= 1<<63
	} else {
		c.isHuge = x > 0 && c.integer < 0
	}
	return c
}

func (f *Func) constant(c constant, elem Elem) *ir.Value {
	if elem.IsFloat() {
		x := ir.Rounded(elem, c.float)
		if math.IsInf(x, 0) && !math.IsInf(c.float, 0) {
			f.failf("constant %v overflows %v", c.float, elem)
		}
		return f.ir.NewConst(elem, int64(math.Float64bits(x)))
	}
	fits := elem.IsInteger() && !c.isFloat
	if fits && elem.IsUnsigned() && elem.Bits() == 64 {
		fits = c.isHuge || c.integer >= 0
	} else if fits {
		least, greatest := ir.Limits(elem)
		fits = !c.isHuge && least <= c.integer && c.integer <= greatest
	}
	if !fits {
		f.failf("constant %v does not fit in %v", c.float, elem)
	}
	return f.ir.NewConst(elem, c.integer)
}

// typed checks that x may be used here under shape, and returns it; nil for a Const.
func (f *Func) typed(shape *ir.Shape, x Value) *ir.Value {
	if _, ok := x.(constant); ok {
		return nil
	}
	var owner *Func
	var v *ir.Value
	if x != nil {
		owner, v = x.value()
	}
	switch {
	case v == nil:
		f.failf("an operand was never given a value")
	case owner != f:
		f.failf("an operand belongs to %s, not to %s", owner.Name(), f.Name())
		owner.failf("a value of %s is used on a Strip that was never set, or in another function", owner.Name())
	case v.Block.Closed:
		f.failf("an operand is used outside the loop or condition that computed it; carry it out in a Var")
	case v.IsVector() && shape == nil:
		f.failf("a vector from %v stands where a scalar is needed", v.Site)
	case v.IsVector() && !v.Shape.Covers(shape):
		f.failf("the vector from %v does not have these lanes", v.Site)
	case v.Kind == ir.Var && !v.IsVector():
		return f.compute(nil, ir.Copy, v.Elem, v) // sums and branches read their operands later
	default:
		return v
	}
	return f.invalid()
}

// operand returns x, which must have the type elem.
func (f *Func) operand(shape *ir.Shape, x Value, elem Elem) *ir.Value {
	if elem != Bool {
		f.require(numbers(), elem)
	}
	v := f.typed(shape, x)
	if v == nil {
		return f.constant(x.(constant), elem)
	}
	if v.Elem != elem {
		f.failf("an operand is %v where %v is needed", v.Elem, elem)
	}
	return v
}

// operands returns xs, which must have one type, and that type.
func (f *Func) operands(shape *ir.Shape, xs ...Value) ([]*ir.Value, Elem) {
	args, elem := make([]*ir.Value, len(xs)), ir.Invalid
	for i, x := range xs {
		args[i] = f.typed(shape, x)
		if args[i] == nil {
			continue
		}
		if elem != ir.Invalid && elem != args[i].Elem {
			f.failf("mismatched types %v and %v; use Convert", elem, args[i].Elem)
		}
		elem = args[i].Elem
	}
	if elem == ir.Invalid {
		f.failf("constants alone have no type; use Func.Typed")
	}
	for i, x := range xs {
		if args[i] == nil {
			args[i] = f.constant(x.(constant), elem)
		}
	}
	return args, elem
}

// A class is a set of types that an operation accepts.
type class struct {
	has  func(Elem) bool
	name string
}

func numbers() class  { return class{Elem.IsNumber, "numbers"} }
func integers() class { return class{Elem.IsInteger, "integers"} }
func floats() class   { return class{Elem.IsFloat, "floating-point numbers"} }
func bitSets() class {
	return class{func(e Elem) bool { return e.IsInteger() || e == Bool }, "integers or bools"}
}

func (f *Func) require(c class, elem Elem) {
	if !c.has(elem) {
		f.failf("the operation is for %s, not %v", c.name, elem)
	}
}

// apply adds an operation whose operands have one type, of class c.
func (f *Func) apply(shape *ir.Shape, code ir.Code, c class, xs ...Value) *ir.Value {
	args, elem := f.operands(shape, xs...)
	f.require(c, elem)
	if elem == Float16 && shape == nil {
		return f.applyInFloat32(code, args)
	}
	widen(shape, elem)
	if code.Compares() {
		elem = Bool
	}
	return f.compute(shape, code, elem, args...)
}

// elemOf returns the type of x, which is invalid for a Const.
func elemOf(x Value) Elem {
	if x == nil {
		return ir.Invalid
	}
	_, v := x.value()
	return Scalar{v: v}.Elem()
}
