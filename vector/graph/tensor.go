package graph

import (
	"fmt"
	"math"
)

// A Type is the type of a tensor's elements, numbered as in ONNX.
// Only Float32 exists at run time; the others serve constants.
type Type int32

// The element types that constants may have.
const (
	Float32  Type = 1
	Uint8    Type = 2
	Int8     Type = 3
	Uint16   Type = 4
	Int16    Type = 5
	Int32    Type = 6
	Int64    Type = 7
	Bool     Type = 9
	Float16  Type = 10
	Float64  Type = 11
	Uint32   Type = 12
	Uint64   Type = 13
	BFloat16 Type = 16
)

func (t Type) String() string {
	names := [...]string{
		Float32: "float32", Uint8: "uint8", Int8: "int8", Uint16: "uint16", Int16: "int16", Int32: "int32", Int64: "int64",
		8: "string", Bool: "bool", Float16: "float16", Float64: "float64", Uint32: "uint32", Uint64: "uint64", BFloat16: "bfloat16",
	}
	if t > 0 && int(t) < len(names) && names[t] != "" {
		return names[t]
	}
	return fmt.Sprintf("type %d", int32(t))
}

// Size returns the bytes of one element, or 0 if t is not among the constants above.
func (t Type) Size() int {
	switch t {
	case Uint8, Int8, Bool:
		return 1
	case Uint16, Int16, Float16, BFloat16:
		return 2
	case Float32, Int32, Uint32:
		return 4
	case Float64, Int64, Uint64:
		return 8
	}
	return 0
}

// IsFloat reports whether a [Tensor] of this type keeps its elements in Floats.
func (t Type) IsFloat() bool { return t == Float32 || t == Float16 || t == BFloat16 || t == Float64 }

// Wrap returns what is left of v in an element of the integer type t.
func (t Type) Wrap(v int64) int64 {
	spare := 64 - 8*t.Size()
	if t == Int8 || t == Int16 || t == Int32 {
		return v << spare >> spare
	}
	return int64(uint64(v) << spare >> spare)
}

// A Tensor is a constant, in row-major order.
type Tensor struct {
	Type   Type
	Shape  []int
	Floats []float32 // if Type.IsFloat()
	Ints   []int64   // otherwise
}

// Count returns the number of elements of a shape, or MaxElements+1 if a
// dimension is negative or the shape is too large, even when it is also empty.
func Count(shape []int) int {
	n, empty := 1, false
	for _, d := range shape {
		if d < 0 || d > MaxElements/n {
			return MaxElements + 1
		}
		n, empty = n*max(d, 1), empty || d == 0
	}
	if empty {
		return 0
	}
	return n
}

func newTensor(t Type, shape []int) *Tensor {
	if t.IsFloat() {
		return &Tensor{Type: t, Shape: shape, Floats: make([]float32, Count(shape))}
	}
	return &Tensor{Type: t, Shape: shape, Ints: make([]int64, Count(shape))}
}

func (t *Tensor) len() int {
	if t.Type.IsFloat() {
		return len(t.Floats)
	}
	return len(t.Ints)
}

func (t *Tensor) at(i int) float64 {
	if t.Type.IsFloat() {
		return float64(t.Floats[i])
	}
	return float64(t.Ints[i])
}

// set converts v to the tensor's type. Integers truncate, and saturate at 64
// bits, so the largest int64, which means "to the end" in a slice, survives.
func (t *Tensor) set(i int, v float64) {
	switch {
	case t.Type.IsFloat():
		t.Floats[i] = float32(v)
	case t.Type == Bool:
		t.Ints[i] = int64(truth(v != 0))
	case v >= math.MaxInt64:
		t.Ints[i] = t.Type.Wrap(math.MaxInt64)
	case v > math.MinInt64:
		t.Ints[i] = t.Type.Wrap(int64(v))
	default:
		t.Ints[i] = t.Type.Wrap(math.MinInt64)
	}
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
