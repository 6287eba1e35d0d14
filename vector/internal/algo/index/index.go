// Package index has the kernels whose addresses are known only at run time, or whose results are
// places: gathers and scatters, searches for the greatest elements, and copies at a present shape.
//
// They walk memory in strips whose length the machine chooses, so an open axis takes no code of its own.
package index

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

const (
	// chunkSize is the most elements along the lanes in one tile, so that a long axis still makes many units.
	chunkSize = 4096
	// stripCycles is what it takes to start a loop over strips.
	stripCycles = 16
)

// chunks returns the tiles for an axis of at most n elements.
func chunks(n int) tile.Axis { return tile.Each(tensor.CeilDiv(n, chunkSize)) }

// chunkOf returns where a tile from chunks starts, and how many elements it has
// on an axis of the given length. That is not positive for one beyond the end.
func chunkOf(at tile.Tile, length vector.Scalar) (first, count vector.Scalar) {
	first = at.Times(chunkSize)
	most, known := length.Known()
	if known && most <= chunkSize {
		return first, length
	}
	return first, length.Sub(first).Min(vector.Const(chunkSize))
}

// streamCycles estimates an epilogue for n elements, and their loads or stores along the last axis of each tensor.
func streamCycles(v tile.Vectors, n int, tensors []tensor.Tensor, e *expr.Expr) float64 {
	const lmul = 4
	perGroup := lmul * e.Cycles()
	for _, t := range tensors {
		perGroup += v.TransferCycles(t.Type, lmul, t.Strides.Last())
	}
	return perGroup * float64(n) / float64(v.Lanes(lmul))
}
