package ir

import "math"

// Elem is the type of a scalar, or of each lane of a vector.
type Elem uint8

// The element types. A vector of Bool is a mask.
const (
	Invalid Elem = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Int
	Uint8
	Uint16
	Uint32
	Uint64
	Uint
	Float16
	Float32
	Float64
)

var elems = [...]struct {
	name string
	bits int
}{
	Invalid: {"invalid", 0}, Bool: {"bool", 8},
	Int8: {"int8", 8}, Int16: {"int16", 16}, Int32: {"int32", 32}, Int64: {"int64", 64}, Int: {"int", 64},
	Uint8: {"uint8", 8}, Uint16: {"uint16", 16}, Uint32: {"uint32", 32}, Uint64: {"uint64", 64}, Uint: {"uint", 64},
	Float16: {"float16", 16}, Float32: {"float32", 32}, Float64: {"float64", 64},
}

// ElemNamed returns the element type that Go calls name, or Invalid.
func ElemNamed(name string) Elem {
	switch name {
	case "byte":
		return Uint8
	case "rune":
		return Int32
	}
	for e := Bool; e <= Float64; e++ {
		if elems[e].name == name {
			return e
		}
	}
	return Invalid
}

// GoName returns the type that holds e in Go. That of a Float16 is uint16, for its bits.
func (e Elem) GoName() string {
	if e == Float16 {
		return Uint16.String()
	}
	return e.String()
}

// String returns the type's name in a signature.
func (e Elem) String() string { return elems[e.valid()].name }

func (e Elem) valid() Elem {
	if e > Float64 {
		return Invalid
	}
	return e
}

// Bits returns the type's width on riscv64.
func (e Elem) Bits() int { return elems[e.valid()].bits }

// Size returns the type's size in bytes on riscv64.
func (e Elem) Size() int64 { return int64(e.Bits() / 8) }

// IsSigned reports whether e is a signed integer type.
func (e Elem) IsSigned() bool { return Int8 <= e && e <= Int }

// IsUnsigned reports whether e is an unsigned integer type.
func (e Elem) IsUnsigned() bool { return Uint8 <= e && e <= Uint }

// IsInteger reports whether e is an integer type.
func (e Elem) IsInteger() bool { return Int8 <= e && e <= Uint }

// IsFloat reports whether e is a floating-point type.
func (e Elem) IsFloat() bool { return Float16 <= e && e <= Float64 }

// IsNumber reports whether e is an integer or floating-point type.
func (e Elem) IsNumber() bool { return Int8 <= e && e <= Float64 }

// Resized returns the type of e's family that has the given width, or Invalid.
func Resized(e Elem, bits int) Elem {
	for r := Int8; r <= Float64; r++ {
		if r.Bits() == bits && r.IsSigned() == e.IsSigned() && r.IsFloat() == e.IsFloat() {
			return r
		}
	}
	return Invalid
}

// Limits returns the least and greatest value of a number type, in the form of [Value.Bits].
func Limits(e Elem) (least, greatest int64) {
	switch {
	case e.IsFloat():
		return int64(math.Float64bits(math.Inf(-1))), int64(math.Float64bits(math.Inf(1)))
	case e.IsSigned():
		return -1 << (e.Bits() - 1), 1<<(e.Bits()-1) - 1
	}
	return 0, 1<<e.Bits() - 1
}

// Holds reports whether the integer type wide has every value of the integer type narrow.
func Holds(wide, narrow Elem) bool {
	if wide.IsSigned() == narrow.IsSigned() {
		return wide.Bits() >= narrow.Bits()
	}
	return wide.IsSigned() && wide.Bits() > narrow.Bits()
}

// Signed returns the signed integer type that is as wide as e.
func Signed(e Elem) Elem { return Resized(Int8, e.Bits()) }

// Unsigned returns the unsigned integer type that is as wide as e.
func Unsigned(e Elem) Elem { return Resized(Uint8, e.Bits()) }

// IsWord reports whether e is Int or Uint, whose size in Go depends on the machine.
func IsWord(e Elem) bool { return e == Int || e == Uint }

// FloatBits returns the bits of x as the floating-point type e, with their sign extended.
func FloatBits(e Elem, x float64) int64 {
	switch e {
	case Float16:
		return int64(int16(Float16Bits(x)))
	case Float32:
		return int64(int32(math.Float32bits(float32(x))))
	}
	return int64(math.Float64bits(x))
}

// Rounded returns the number of the floating-point type e that is nearest to x.
func Rounded(e Elem, x float64) float64 {
	switch e {
	case Float16:
		return float64(Float16FromBits(Float16Bits(x)))
	case Float32:
		return float64(float32(x))
	}
	return x
}

// Wrapped returns n cut to the integer type e, in the form of [Value.Bits].
func Wrapped(e Elem, n int64) int64 {
	unused := 64 - e.Bits()
	if e.IsSigned() {
		return n << unused >> unused
	}
	return int64(uint64(n) << unused >> unused)
}
