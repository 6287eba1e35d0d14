package tensor

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A Number is the value of one element. Its type says which field holds it: Float for a
// floating-point type, and Int for an integer, or for a Bool as 0 or 1.
type Number struct {
	Float float64
	Int   int64
}

// Float returns the Number for a floating-point type.
func Float(x float64) Number { return Number{Float: x} }

// Int returns the Number for an integer type.
func Int(n int64) Number { return Number{Int: n} }

// Truth returns the Number for a Bool.
func Truth(b bool) Number {
	if b {
		return Int(1)
	}
	return Int(0)
}

// Real returns n, which has the type t, as the nearest float64.
func (n Number) Real(t Type) float64 {
	switch {
	case t.IsFloat():
		return n.Float
	case t == vector.Uint64:
		return float64(uint64(n.Int))
	}
	return float64(n.Int)
}

// Fit returns what is left of n in an element of type t: a float is rounded, and an integer wraps around.
func (n Number) Fit(t Type) Number {
	spare := 64 - t.Bits()
	switch {
	case t == vector.Float64:
		return n
	case t == vector.Float16:
		return Float(float64(ir.Float16FromBits(ir.Float16Bits(n.Float))))
	case t == vector.Float32:
		return Float(float64(float32(n.Float)))
	case t.IsSigned():
		return Int(n.Int << spare >> spare)
	}
	return Int(int64(uint64(n.Int) << spare >> spare))
}

// Convert returns n as generated code casts it. A float is cut toward zero into the
// range of 32 or 64 bits and then wraps around, and a NaN gives the top of that range.
func (n Number) Convert(from, to Type) Number {
	switch {
	case to == vector.Bool:
		return Truth(n.Real(from) != 0)
	case to.IsFloat():
		return Float(n.Real(from)).Fit(to)
	case !from.IsFloat():
		return n.Fit(to)
	}
	through := to
	if to.Bits() < 32 && to.IsSigned() {
		through = vector.Int32
	} else if to.Bits() < 32 {
		through = vector.Uint32
	}
	return Float(math.Trunc(n.Float)).Saturate(from, through).Fit(to)
}

// Saturate returns the value of the integer type to that is nearest to n, and of two the even one.
// A NaN gives the greatest.
func (n Number) Saturate(from, to Type) Number {
	least, greatest := ir.Limits(to)
	x := math.RoundToEven(n.Real(from))
	switch {
	case !from.IsFloat() && n.Fit(to) == n && (x < 0) == (n.Real(to) < 0):
		return n
	case x <= float64(least):
		return Int(least)
	case !(x < Int(greatest).Real(to)):
		return Int(greatest)
	case to.IsUnsigned():
		return Int(int64(uint64(x)))
	}
	return Int(int64(x))
}
