package tile

import (
	"math/bits"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Run is Count tiles in a row, each of Size elements, that one piece of code serves.
type Run struct {
	Start, Count, Size int

	// On an open axis, length is its variable. A run of whole tiles has as many as then fit. What
	// those leave over is taken by single tiles whose sizes are its bits, each with the size of a whole one in after.
	length tensor.Variable
	after  int

	band Band // if it is set, only the tiles within it are present
}

// An Axis is one level of a loop nest, cut into tiles.
type Axis []Run

// Each returns an axis of n tiles of one element.
func Each(n int) Axis { return Axis{{Count: n, Size: 1}} }

// Cut returns n elements as tiles of size, and one for the rest.
func Cut(n, size int) Axis { return Axis{}.Then(n/size, size).Then(1, n%size) }

// CutEvenly returns n elements as the fewest tiles of at most size, which differ by one at most.
func CutEvenly(n, size int) Axis {
	tiles := tensor.CeilDiv(n, size)
	return Axis{}.Then(n%tiles, n/tiles+1).Then(tiles-n%tiles, n/tiles)
}

// CutOpen is like [Cut] for an axis of at most n elements, whose length is in a variable or else fixed.
func CutOpen(n, size int, length tensor.Variable) Axis {
	if length == tensor.Fixed {
		return Cut(n, size)
	}
	size = min(size, n)
	a := Axis{{Count: n / size, Size: size, length: length}}
	for rest := 1 << bits.Len(uint(size-1)) / 2; rest > 0; rest /= 2 {
		a = append(a, Run{Count: 1, Size: rest, length: length, after: size})
	}
	return a
}

// CutAlong returns an axis of t as tiles of size, and smaller ones for the rest.
func CutAlong(t tensor.Tensor, axis, size int) Axis {
	return CutOpen(t.Shape[axis], size, t.Length(axis))
}

// EachOf returns the first axes of t, each with tiles of one element.
func EachOf(t tensor.Tensor, axes int) []Axis {
	list := make([]Axis, axes)
	for axis := range list {
		list[axis] = CutAlong(t, axis, 1)
	}
	return list
}

// Then appends a run, unless it is empty.
func (a Axis) Then(count, size int) Axis {
	if count == 0 || size == 0 {
		return a
	}
	start := 0
	if len(a) > 0 {
		last := a[len(a)-1]
		start = last.Start + last.Count*last.Size
	}
	return append(a, Run{Start: start, Count: count, Size: size})
}

// Tiles returns how many tiles there are at most.
func (a Axis) Tiles() int {
	n := 0
	for _, r := range a {
		if r.band.Rows > 0 {
			return r.band.Rows + r.band.Overlap
		}
		n += r.Count
	}
	return n
}

// A Tile is the place on an axis that the body of a nest is at.
type Tile struct {
	vector.Scalar     // its first element
	Size          int // its elements
	Sample        int // on a fixed axis, the first element of the first tile that shares the code
}

// Starts returns the first elements of the tiles.
func Starts(tiles []Tile) []vector.Scalar {
	index := make([]vector.Scalar, len(tiles))
	for i, t := range tiles {
		index[i] = t.Scalar
	}
	return index
}

// varies reports whether the number of tiles comes at run time.
func (r Run) varies() bool { return r.length != tensor.Fixed || r.band.Rows > 0 }

// present returns where the run starts and how many tiles it has, as the function finds them.
func (r Run) present(s Stage) (start, count vector.Scalar) {
	if r.band.Rows > 0 {
		first := r.band.first(s)
		start = first.Max(vector.Const(r.Start))
		return start, first.Plus(r.band.Rows + r.band.Overlap).Min(vector.Const(r.Start + r.Count)).Sub(start)
	}
	if r.length == tensor.Fixed {
		return s.Int(r.Start), s.Int(r.Count)
	}
	length := s.Variable(r.length)
	if r.after == 0 {
		return s.Int(0), divide(length, r.Size)
	}
	rest := length.Sub(divide(length, r.after).Times(r.after))
	return length.Sub(rest.And(vector.Const(2*r.Size - 1))), divide(rest, r.Size).And(vector.Const(1))
}

// divide divides a number that is not negative.
func divide(x vector.Scalar, by int) vector.Scalar {
	switch {
	case by == 1:
		return x
	case by&(by-1) == 0:
		return x.Shr(vector.Const(bits.TrailingZeros(uint(by))))
	}
	return x.Div(vector.Const(by))
}
