package randprog

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// bitsOf returns the unsigned type that is as wide as e.
func bitsOf(e vector.Elem) vector.Elem { return ir.Unsigned(e) }

func signedBitsOf(e vector.Elem) vector.Elem { return ir.Signed(e) }

// twin returns a type that e can be reinterpreted as, or e.
func (g *generator) twin(e vector.Elem) vector.Elem {
	sized := func(e vector.Elem) bool { return e != vector.Int && e != vector.Uint }
	for sized(e) {
		other := pick(g, g.numbers...)
		if sized(other) && other.Bits() == e.Bits() {
			return other
		}
	}
	return e
}

// scalar returns a scalar of type e, mostly one that exists.
func (g *generator) scalar(e vector.Elem) vector.Scalar {
	for range 6 {
		v := g.scalars[len(g.scalars)-1-g.IntN(1+g.IntN(len(g.scalars)))]
		if elemOf(v) == e {
			return g.f.Typed(e, v)
		}
	}
	switch {
	case g.oneIn(4):
		return g.f.Typed(e, g.constant(e))
	case e == vector.Bool && !g.oneIn(4):
		return g.compareScalars()
	case e == vector.Int && g.oneIn(2):
		return g.offset(Size)
	}
	return g.f.Load(g.place(e, 1))
}

func (g *generator) scalarOperand(e vector.Elem) vector.Value {
	if g.oneIn(3) {
		return g.constant(e)
	}
	return g.scalar(e)
}

func (g *generator) compareScalars() vector.Scalar {
	e := pick(g, g.elem(), vector.Int)
	x := g.scalar(e)
	return pick(g, x.Eq, x.Ne, x.Lt, x.Le, x.Gt, x.Ge)(g.scalarOperand(e))
}

func (g *generator) computeScalar(e vector.Elem) vector.Scalar {
	if isSizedInteger(e) && g.oneIn(4) {
		return g.scalarOfBits(e)
	}
	f, x := g.f, g.scalar(e)
	switch choice := g.IntN(10); {
	case choice == 0:
		return f.Select(g.scalar(vector.Bool), x, g.scalarOperand(e))
	case e == vector.Bool && choice == 1:
		return x.Not()
	case e == vector.Bool && choice < 4:
		return pick(g, x.And, x.Or, x.Xor)(g.scalarOperand(e))
	case e == vector.Bool:
		return g.compareScalars()
	case choice == 1:
		return g.scalar(pick(g, vector.Bool, pick(g, g.numbers...), pick(g, g.numbers...))).Convert(e)
	case choice == 2 && e != vector.Int && e != vector.Uint:
		y := g.scalar(g.twin(e))
		return f.Select(y.Eq(y), y, vector.Const(1)).Reinterpret(e)
	case choice == 3 && e.IsFloat():
		return pick(g, x.Neg, x.Abs, x.Sqrt)()
	case choice == 3:
		return pick(g, x.Neg, x.Abs, x.Not)()
	case choice == 4:
		return pick(g, x.Min, x.Max)(g.scalarOperand(e)).Plus(0) // either zero may come of -0 and 0
	case choice < 8 || e.IsFloat():
		return pick(g, x.Add, x.Sub, x.Mul, x.Div)(g.scalarOperand(e))
	}
	return pick(g, x.Rem, x.And, x.Or, x.Xor, x.Shl, x.Shr)(g.scalarOperand(e))
}
