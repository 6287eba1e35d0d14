package tensor

import (
	"encoding/binary"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// An Array is a tensor whose little-endian bytes are at hand. Its place counts from
// the start of Data, and it has its present shape.
type Array struct {
	Tensor
	Data []byte
}

// NewArray returns the least memory that holds t, filled with zeros.
func NewArray(t Tensor) Array {
	low, high := t.Span()
	t.Place = Place{Offset: -low * Size(t.Type), Shift: t.Place.Shift}
	return Array{t, make([]byte, (high-low+1)*Size(t.Type))}
}

// address returns the first byte of an element.
func (a Array) address(index []int) int {
	offset := 0
	for axis, i := range index {
		offset += i * a.Strides[axis]
	}
	return a.Place.Offset + offset*Size(a.Type)
}

func (a Array) element(index []int) []byte { return a.Data[a.address(index):] }

// A Line is the elements of an array along one axis, for inner loops.
type Line struct {
	elem        Type
	data        []byte
	first, step int // in bytes
}

// Line returns the elements along an axis, from the one with the given index.
func (a Array) Line(axis int, index ...int) Line {
	return Line{a.Type, a.Data, a.address(index), a.Strides[axis] * Size(a.Type)}
}

// At returns element i of the line.
func (l *Line) At(i int) Number { return Decode(l.elem, l.data[l.first+i*l.step:]) }

// At returns the element with the given index.
func (a Array) At(index ...int) Number { return Decode(a.Type, a.element(index)) }

// Real returns the element with the given index as a float64.
func (a Array) Real(index ...int) float64 { return a.At(index...).Real(a.Type) }

// Set stores the element with the given index.
func (a Array) Set(index []int, n Number) { Encode(a.Type, a.element(index), n) }

// Decode returns the element of type t with which data starts.
func Decode(t Type, data []byte) Number {
	if t == vector.Float32 { // the commonest comes first
		return Float(float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
	}
	var bits uint64
	switch Size(t) {
	case 1:
		bits = uint64(data[0])
	case 2:
		bits = uint64(binary.LittleEndian.Uint16(data))
	case 4:
		bits = uint64(binary.LittleEndian.Uint32(data))
	default:
		bits = binary.LittleEndian.Uint64(data)
	}
	switch t {
	case vector.Float16:
		return Float(float64(ir.Float16FromBits(uint16(bits))))
	case vector.Float64:
		return Float(math.Float64frombits(bits))
	}
	return Int(int64(bits)).Fit(t)
}

// Encode writes n, as an element of type t, to the start of data.
func Encode(t Type, data []byte, n Number) {
	bits := uint64(n.Int)
	switch t {
	case vector.Float16:
		bits = uint64(ir.Float16Bits(n.Float))
	case vector.Float32:
		bits = uint64(math.Float32bits(float32(n.Float)))
	case vector.Float64:
		bits = math.Float64bits(n.Float)
	}
	switch Size(t) {
	case 1:
		data[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(data, bits)
	}
}
