package tensor

import (
	"iter"
	"slices"
)

// Strides gives the distance, in elements, between neighbours along each axis of a tensor.
// A stride may be zero, which broadcasts, or negative.
type Strides []int

// Last returns the stride of the last axis.
func (s Strides) Last() int { return s[len(s)-1] }

// DenseStrides returns the strides of a row-major tensor.
func DenseStrides(shape ...int) Strides {
	strides := make(Strides, len(shape))
	size := 1
	for axis, n := range slices.Backward(shape) {
		strides[axis] = size
		size *= n
	}
	return strides
}

// Product multiplies sizes.
func Product(sizes ...int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}

// CeilDiv divides a number that is not negative by a positive one, rounding up.
func CeilDiv(a, b int) int { return (a + b - 1) / b }

// RoundUp returns the least multiple of b that is at least a.
func RoundUp(a, b int) int { return CeilDiv(a, b) * b }

// Abs returns the magnitude of n.
func Abs(n int) int { return max(n, -n) }

// Axes returns the numbers from first to just before end.
func Axes(first, end int) []int {
	numbers := make([]int, end-first)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// Indices yields each index of shape in row-major order, in one reused slice.
func Indices(shape ...int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if slices.Contains(shape, 0) {
			return
		}
		index := make([]int, len(shape))
		for yield(index) {
			axis := len(shape) - 1
			for ; axis >= 0 && index[axis] == shape[axis]-1; axis-- {
				index[axis] = 0
			}
			if axis < 0 {
				return
			}
			index[axis]++
		}
	}
}
