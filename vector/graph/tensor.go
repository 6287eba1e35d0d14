package graph

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Type is the type of a tensor's elements, numbered as in ONNX.
type Type int32

// The element types that a graph may have. Float16 and BFloat16 are computed in float32.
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

type typeInfo struct {
	name     string
	size     int         // in a file, or 0 if the type is not supported
	computed tensor.Type // in which kernels hold it
}

var types = [...]typeInfo{
	Float32:  {"float32", 4, vector.Float32},
	Uint8:    {"uint8", 1, vector.Uint8},
	Int8:     {"int8", 1, vector.Int8},
	Uint16:   {"uint16", 2, vector.Uint16},
	Int16:    {"int16", 2, vector.Int16},
	Int32:    {"int32", 4, vector.Int32},
	Int64:    {"int64", 8, vector.Int64},
	8:        {name: "string"},
	Bool:     {"bool", 1, vector.Bool},
	Float16:  {"float16", 2, vector.Float32},
	Float64:  {"float64", 8, vector.Float64},
	Uint32:   {"uint32", 4, vector.Uint32},
	Uint64:   {"uint64", 8, vector.Uint64},
	14:       {name: "complex64"},
	15:       {name: "complex128"},
	BFloat16: {"bfloat16", 2, vector.Float32},
	17:       {name: "float8e4m3fn"},
	18:       {name: "float8e4m3fnuz"},
	19:       {name: "float8e5m2"},
	20:       {name: "float8e5m2fnuz"},
	21:       {name: "uint4"},
	22:       {name: "int4"},
}

func (t Type) info() typeInfo {
	switch {
	case t == 0:
		return typeInfo{name: "not a tensor"}
	case t < 0 || int(t) >= len(types):
		return typeInfo{name: fmt.Sprintf("type %d", int32(t))}
	}
	return types[t]
}

func (t Type) String() string { return t.info().name }

// Size returns the bytes of one element, or 0 if t is not among the constants above.
func (t Type) Size() int { return t.info().size }

// Elem returns the type in which a program computes t, and which its ports take. It is zero if [Type.Size] is.
func (t Type) Elem() vector.Elem { return t.info().computed }

// A Tensor is a constant.
type Tensor struct {
	Type  Type
	Shape []int
	Data  []byte // little-endian elements in row-major order; a Bool is 0 or 1
}

// Widened returns t with a Float16 or a BFloat16 as the Float32 of the same value.
func (t *Tensor) Widened() *Tensor {
	if t.Type != Float16 && t.Type != BFloat16 {
		return t
	}
	wide := &Tensor{Type: Float32, Shape: t.Shape, Data: make([]byte, 2*len(t.Data))}
	for i := range len(t.Data) / 2 {
		half := uint32(binary.LittleEndian.Uint16(t.Data[2*i:]))
		bits := half << 16
		if t.Type == Float16 {
			bits = widenHalf(half)
		}
		binary.LittleEndian.PutUint32(wide.Data[4*i:], bits)
	}
	return wide
}

// widenHalf returns the bits of the float32 that equals the float16 with the given bits.
func widenHalf(half uint32) uint32 {
	const sign, exponent = 0x8000, 0x7c00
	moved := (half&sign)<<16 | (half&^sign)<<13
	if half&exponent == exponent {
		return moved | 0x7f800000
	}
	// Shifted into place, it is too small by the difference of the exponents' biases.
	return math.Float32bits(math.Float32frombits(moved) * 0x1p112)
}

// count returns the number of elements that t holds.
func (t *Tensor) count() int { return len(t.Data) / max(t.Type.Size(), 1) }

// Count returns the number of elements of a shape, or MaxElements+1 if a
// dimension is negative or the shape is too large, even when it is also empty.
func Count(shape []int) int {
	n, empty := 1, false
	for _, d := range shape {
		if d < 0 || d > MaxElements/n {
			return MaxElements + 1
		}
		n *= max(d, 1)
		empty = empty || d == 0
	}
	if empty {
		return 0
	}
	return n
}
