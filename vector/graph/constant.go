package graph

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The functions in this file make and read the views whose elements are known now. A constant with open
// axes is held at its largest shape: the lengths decide how much of it a run uses, but not what any element is.

func (b *buffer) isConstant() bool { return b.place.Space == model.WeightSpace }

// hold makes b a constant with the given bytes.
func (b *buffer) hold(data []byte) {
	b.data = data
	b.place = model.Ref{Space: model.WeightSpace}
}

// zeros returns a new row-major constant.
func zeros(elem tensor.Type, shape []int) view {
	v := rowMajor(elem, shape)
	v.hold(make([]byte, v.bytes()))
	return v
}

// checkedConstant returns a constant of the graph in the type in which it is computed.
func checkedConstant(name string, t *Tensor) view {
	switch {
	case t.Type.Size() == 0:
		refuse("constant %q is %v, which is not supported", name, t.Type)
	case len(t.Shape) > MaxRank:
		refuse("constant %q has %d axes, more than the limit of %d", name, len(t.Shape), MaxRank)
	case t.count() != checkedCount(t.Shape):
		refuse("constant %q has shape %v but %d elements", name, t.Shape, t.count())
	}
	v := rowMajor(t.Type.Elem(), t.Shape)
	v.hold(t.Widened().Data)
	return v
}

// tabulate returns the vector whose element i is f(i).
func tabulate(elem tensor.Type, count int, f func(i int) tensor.Number) view {
	v := zeros(elem, []int{count})
	size := tensor.Size(elem)
	for i := range count {
		tensor.Encode(elem, v.data[i*size:], f(i))
	}
	return v
}

func floatVector(values []float32) view {
	return tabulate(vector.Float32, len(values), func(i int) tensor.Number { return tensor.Float(float64(values[i])) })
}

func intVector[T int | int64](values []T) view {
	return tabulate(vector.Int64, len(values), func(i int) tensor.Number { return tensor.Int(int64(values[i])) })
}

// scalarOf returns x as a constant without axes.
func scalarOf(elem tensor.Type, x float64) view {
	value := tensor.Float(x).Convert(vector.Float64, elem)
	return tabulate(elem, 1, func(int) tensor.Number { return value }).split()
}

// scalar returns x as a float32 constant without axes.
func scalar(x float64) view { return scalarOf(vector.Float32, x) }

// array returns a constant with its bytes.
func (v view) array() tensor.Array {
	t := v.closed().tensor()
	t.Place.Offset = v.offset * tensor.Size(v.elem)
	return tensor.Array{Tensor: t, Data: v.data}
}

// first returns the element of a constant whose indices are all zero.
func (v view) first() tensor.Number {
	return tensor.Decode(v.elem, v.data[v.offset*tensor.Size(v.elem):])
}

// dense returns a row-major copy of a constant.
func (v view) dense() view {
	to := zeros(v.elem, v.shape).opened(v.dims())
	copyConstant(to, v)
	return to
}

// numbers returns the elements of a constant in row-major order.
func (v view) numbers() []tensor.Number {
	numbers := make([]tensor.Number, 0, v.count())
	for element := range slices.Chunk(v.dense().data, tensor.Size(v.elem)) {
		numbers = append(numbers, tensor.Decode(v.elem, element))
	}
	return numbers
}

// floats returns the elements of a float32 constant in row-major order.
func (v view) floats() []float32 {
	data := v.dense().data
	values := make([]float32, v.count())
	for i := range values {
		values[i] = floatAt(data, i)
	}
	return values
}

func floatAt(data []byte, i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
}

func setFloat(data []byte, i int, x float32) {
	binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(x))
}

// shortRow is the length under which a row does not repay the walk to it. Those of filters are that short.
const shortRow = 8

// copyConstant copies between constants of one type and shape.
func copyConstant(to, from view) {
	if to.count() == 0 {
		return
	}
	to, from = to.repeat(0, 1), from.repeat(0, 1)
	inner := to.rank() - 1
	if to.shape[inner] < shortRow {
		inner = slices.Index(to.shape, slices.Max(to.shape))
	}
	size := tensor.Size(to.elem)
	length := to.shape[inner]
	toStep, fromStep := size*to.strides[inner], size*from.strides[inner]
	for index := range tensor.Indices(with(to.shape, inner, 1)...) {
		toAt, fromAt := size*to.address(index), size*from.address(index)
		switch {
		case toStep == size && fromStep == size:
			copy(to.data[toAt:], from.data[fromAt:fromAt+length*size])
		case size == 4: // nearly all weights, and several times faster than a call of copy
			for i := range length {
				*(*[4]byte)(to.data[toAt+i*toStep:]) = [4]byte(from.data[fromAt+i*fromStep:])
			}
		default:
			for i := range length {
				copy(to.data[toAt+i*toStep:][:size], from.data[fromAt+i*fromStep:])
			}
		}
	}
}

// address returns the number of an element within v's buffer.
func (v view) address(index []int) int {
	at := v.offset
	for axis, i := range index {
		at += i * v.strides[axis]
	}
	return at
}
