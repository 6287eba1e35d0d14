package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// A Scalar is a number or a bool that never changes. Its arithmetic is that of
// the vector operations of the same name. Sums and constant multiples of ints
// cost nothing in themselves: they become pointer steps and offsets.
type Scalar struct {
	f *Func
	v *ir.Value
}

func (x Scalar) value() (*Func, *ir.Value) { return x.f, x.v }

// Int returns the int n.
func (f *Func) Int(n int) Scalar { return Scalar{f, f.ir.NewConst(Int, int64(n))} }

// Typed gives a [Const] a type.
func (f *Func) Typed(elem Elem, c Value) Scalar { return Scalar{f, f.operand(nil, c, elem)} }

// True returns the bool true.
func (f *Func) True() Scalar { return Scalar{f, f.ir.NewConst(Bool, 1)} }

// False returns the bool false.
func (f *Func) False() Scalar { return Scalar{f, f.ir.NewConst(Bool, 0)} }

// Elem returns the type of x.
func (x Scalar) Elem() Elem {
	if x.v == nil {
		return ir.Invalid
	}
	return x.v.Elem
}

// Known returns x if it is an int that is known at generation.
func (x Scalar) Known() (n int, ok bool) {
	if x.Elem() != Int || x.v.Kind != ir.Const {
		return 0, false
	}
	return int(x.v.Bits), true
}

// with applies an operation. On the zero Scalar, which has no function to report
// to, it gives the zero Scalar, whose use is then reported.
func (x Scalar) with(code ir.Code, c class, xs ...Value) Scalar {
	if x.f == nil {
		return x
	}
	return Scalar{x.f, x.f.apply(nil, code, c, xs...)}
}

func (f *Func) affine(x Value) ir.Affine { return ir.AffineOf(f.operand(nil, x, Int)) }

func (f *Func) sum(a ir.Affine) Scalar { return Scalar{f, f.ir.NewSum(a)} }

// Add returns x + y.
func (x Scalar) Add(y Value) Scalar {
	if x.Elem() == Int {
		return x.f.sum(x.f.affine(x).AddScaled(x.f.affine(y), 1))
	}
	return x.with(ir.Add, numbers(), x, y)
}

// Sub returns x - y.
func (x Scalar) Sub(y Value) Scalar {
	if x.Elem() == Int {
		return x.f.sum(x.f.affine(x).AddScaled(x.f.affine(y), -1))
	}
	return x.with(ir.Sub, numbers(), x, y)
}

// Mul returns x * y.
func (x Scalar) Mul(y Value) Scalar {
	if x.Elem() == Int {
		return x.f.sum(x.f.product(x.f.affine(x), x.f.affine(y)))
	}
	return x.with(ir.Mul, numbers(), x, y)
}

func (f *Func) product(a, b ir.Affine) ir.Affine {
	switch {
	case b.IsConst():
		return a.Times(b.Const)
	case a.IsConst():
		return b.Times(a.Const)
	}
	return ir.AffineOf(f.compute(nil, ir.Mul, Int, f.ir.NewSum(a), f.ir.NewSum(b)))
}

// Plus is short for x.Add(Const(n)).
func (x Scalar) Plus(n int) Scalar { return x.Add(Const(n)) }

// Times is short for x.Mul(Const(n)).
func (x Scalar) Times(n int) Scalar { return x.Mul(Const(n)) }

// Div returns x / y; see [Strip.Div].
func (x Scalar) Div(y Value) Scalar { return x.with(ir.Div, numbers(), x, y) }

// Rem returns x % y; see [Strip.Rem].
func (x Scalar) Rem(y Value) Scalar { return x.with(ir.Rem, integers(), x, y) }

// Min returns the lesser of x and y; see [Strip.Min].
func (x Scalar) Min(y Value) Scalar { return x.with(ir.Min, numbers(), x, y) }

// Max returns the greater of x and y; see [Strip.Max].
func (x Scalar) Max(y Value) Scalar { return x.with(ir.Max, numbers(), x, y) }

// And returns x & y, or for bools x && y.
func (x Scalar) And(y Value) Scalar { return x.with(ir.And, bitSets(), x, y) }

// Or returns x | y, or for bools x || y.
func (x Scalar) Or(y Value) Scalar { return x.with(ir.Or, bitSets(), x, y) }

// Xor returns x ^ y, or for bools x != y.
func (x Scalar) Xor(y Value) Scalar { return x.with(ir.Xor, bitSets(), x, y) }

// Not returns ^x, or for a bool !x.
func (x Scalar) Not() Scalar { return x.with(ir.Not, bitSets(), x) }

// Shl returns x << y; see [Strip.Shl].
func (x Scalar) Shl(y Value) Scalar { return x.with(ir.Shl, integers(), x, y) }

// Shr returns x >> y; see [Strip.Shr].
func (x Scalar) Shr(y Value) Scalar { return x.with(ir.Shr, integers(), x, y) }

// Neg returns -x.
func (x Scalar) Neg() Scalar { return x.with(ir.Neg, numbers(), x) }

// Abs returns the magnitude of x.
func (x Scalar) Abs() Scalar { return x.with(ir.Abs, numbers(), x) }

// Sqrt returns the square root of x.
func (x Scalar) Sqrt() Scalar { return x.with(ir.Sqrt, floats(), x) }

// Eq returns x == y.
func (x Scalar) Eq(y Value) Scalar { return x.with(ir.Eq, numbers(), x, y) }

// Ne returns x != y.
func (x Scalar) Ne(y Value) Scalar { return x.with(ir.Ne, numbers(), x, y) }

// Lt returns x < y.
func (x Scalar) Lt(y Value) Scalar { return x.with(ir.Lt, numbers(), x, y) }

// Le returns x <= y.
func (x Scalar) Le(y Value) Scalar { return x.with(ir.Le, numbers(), x, y) }

// Gt returns x > y.
func (x Scalar) Gt(y Value) Scalar { return x.with(ir.Lt, numbers(), y, x) }

// Ge returns x >= y.
func (x Scalar) Ge(y Value) Scalar { return x.with(ir.Le, numbers(), y, x) }

// Convert returns x as another type; see [Strip.Convert].
func (x Scalar) Convert(to Elem) Scalar {
	if x.f == nil {
		return x
	}
	return Scalar{x.f, x.f.convert(nil, to, x)}
}

// Reinterpret returns the bits of x as another type of the same size.
func (x Scalar) Reinterpret(to Elem) Scalar {
	if x.f == nil {
		return x
	}
	return Scalar{x.f, x.f.reinterpret(nil, to, x)}
}

// Select returns x if the bool cond holds, and otherwise y.
func (f *Func) Select(cond, x, y Value) Scalar {
	c := f.operand(nil, cond, Bool)
	args, elem := f.operands(nil, x, y)
	return Scalar{f, f.compute(nil, ir.Select, elem, c, args[0], args[1])}
}

// A Var is a scalar variable. As an operand it stands for what it holds at that point.
type Var struct {
	f *Func
	v *ir.Value
}

func (x Var) value() (*Func, *ir.Value) { return x.f, x.v }

// Elem returns the type of x.
func (x Var) Elem() Elem { return Scalar(x).Elem() }

// Var declares a variable with the type and value of init.
func (f *Func) Var(init Value) Var { return Var{f, f.declare(nil, init)} }

func (f *Func) declare(shape *ir.Shape, init Value) *ir.Value {
	args, elem := f.operands(shape, init)
	v := f.compute(shape, ir.Declare, elem, args...)
	v.Kind, v.Def = ir.Var, nil
	return v
}

// Get returns what x holds now.
func (x Var) Get() Scalar {
	if x.f == nil {
		return Scalar{}
	}
	return Scalar{x.f, x.f.typed(nil, x)}
}

// Set makes x hold y.
func (f *Func) Set(x Var, y Value) {
	f.typed(nil, x)
	if f.err == nil {
		f.emit(&ir.Op{Code: ir.Set, Args: []*ir.Value{x.v, f.operand(nil, y, x.v.Elem)}})
	}
}
