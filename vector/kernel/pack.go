package kernel

import "slices"

// copyStep returns the step that copies a tensor into another layout.
func (p *planner) copyStep(shape []int, to Buffer, toStrides Strides, from Buffer, fromStrides Strides) Step {
	return p.mapStep("Copy", Map{Shape: shape, Out: toStrides, Epilogue: Epilogue{Expr: Operand(0), Operands: []Strides{fromStrides}}}, to, from)
}

// distinct returns the batch sizes with 1 for each axis along which the matrices are the same.
func distinct(batch []int, s Strides) []int {
	sizes := slices.Clone(batch)
	for axis := range sizes {
		if s[axis] == 0 {
			sizes[axis] = 1
		}
	}
	return sizes
}

// denseBatch returns the size and the strides of a row-major batch that holds each matrix of s once.
func denseBatch(batch []int, s Strides, rows, columns int) (int, Strides) {
	shape := append(distinct(batch, s), rows, columns)
	strides := dense(shape...)
	for axis := range batch {
		if shape[axis] == 1 {
			strides[axis] = 0
		}
	}
	return product(shape...), strides
}

// copyMatrices adds a step that copies a batch of matrices to a row-major one.
func (p *planner) copyMatrices(steps *[]Step, kind BufferKind, from Buffer, s Strides, batch []int, rows, columns int) (Buffer, Strides) {
	size, strides := denseBatch(batch, s, rows, columns)
	to := p.reserve(kind, size)
	*steps = append(*steps, p.copyStep(append(distinct(batch, s), rows, columns), to, strides, from, s))
	return to, strides
}

// packVector copies n adjacent values to the packed buffer.
func (p *planner) packVector(from Buffer, n int) Buffer {
	to := p.reserve(Packed, n)
	p.Pack = append(p.Pack, p.copyStep([]int{n}, to, Strides{1}, from, Strides{1}))
	return to
}
