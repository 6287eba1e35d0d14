package rows

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A row is the code for one row, or for as many as there are lanes. What it has
// for each row, such as a sum, is a scalar in the first case and a vector in the second.
type row struct {
	tile.Stage
	tiling
	space  tile.Space
	strip  vector.Strip    // the lanes of a whole piece
	corner []vector.Scalar // the index of the first row
	unroll int             // the pieces in one turn of a loop
}

// A piece is one vector of a row's elements.
type piece struct {
	vector.Strip
	index []vector.Scalar
}

// A series computes a value for each piece of a row.
type series func(piece) vector.Value

// across reports whether each lane has a row of its own.
func (r *row) across() bool { return r.along < len(r.corner) }

// head returns the first element of each row, in one lane each.
func (r *row) head() piece {
	zeros := slices.Repeat([]vector.Scalar{r.Int(0)}, r.space.Rank()-len(r.corner))
	c := piece{r.strip, slices.Concat(r.corner, zeros)}
	if !r.across() {
		c.Strip = r.Lanes(1)
	}
	return c
}

// load returns the elements of one of the space's tensors.
func (r *row) load(which int) series {
	return func(c piece) vector.Value { return r.LoadLanes(c.Strip, r.space[which], r.along, c.index...) }
}

// first returns the first element of a tensor for each row.
func (r *row) first(which int) vector.Value {
	if r.across() {
		return r.load(which)(r.head())
	}
	return r.Load(r.At(r.space[which], r.head().index...))
}

// store applies an epilogue to v and stores the outcome.
func (r *row) store(c piece, e *expr.Expr, v vector.Value) {
	v = e.Build(c.Strip, v, func(i int) vector.Value { return r.load(firstOperand + i)(c) })
	r.StoreLanes(c.Strip, r.space[output], r.along, v, c.index...)
}

// keep returns x, computed only once if the row stays in registers.
func (r *row) keep(x series) series {
	if !r.resident {
		return x
	}
	kept := map[int]vector.Value{}
	return func(c piece) vector.Value {
		place := 0
		for axis := len(r.corner); axis < r.space.Rank(); axis++ {
			i, _ := c.index[axis].Known()
			place = place*r.space.Shape()[axis] + i
		}
		if kept[place] == nil {
			kept[place] = x(c)
		}
		return kept[place]
	}
}

// steps returns how many whole pieces there are on an axis, how many
// elements each takes, and how many go in one turn of a loop.
func (r *row) steps(axis int) (n, size, unroll int) {
	n, size = r.space.Shape()[axis], 1
	if axis == r.along {
		n, size = n/r.lanes, r.lanes
	}
	innermost := axis == r.space.Rank()-1
	switch {
	case r.resident, innermost && n <= 2*r.unroll:
		return n, size, n
	case innermost:
		return n, size, r.unroll
	}
	return n, size, 1
}

// tail returns the short piece at the end of the last axis, if there is one.
func (r *row) tail(index []vector.Scalar) (piece, bool) {
	n := r.space.Shape()[len(index)]
	if len(index) != r.along || n%r.lanes == 0 {
		return piece{}, false
	}
	return piece{r.strip.First(n % r.lanes), append(slices.Clip(index), r.Int(n-n%r.lanes))}, true
}

// each visits, in order, the pieces of a row that has one axis.
func (r *row) each(visit func(piece)) {
	n, size, unroll := r.steps(len(r.corner))
	r.Repeat(n, unroll, func(i vector.Scalar) { visit(piece{r.strip, append(slices.Clip(r.corner), i.Times(size))}) })
	if c, ok := r.tail(r.corner); ok {
		visit(c)
	}
}

// fold combines the values of x for each row.
func (r *row) fold(kind Kind, x series) vector.Value {
	lanes := r.foldFrom(r.corner, kind, x)
	switch {
	case r.across():
		return lanes
	case kind == Sum:
		return r.strip.ReduceAdd(lanes)
	}
	return r.strip.ReduceMax(lanes)
}

// foldFrom combines, lane by lane, the pieces whose index starts as given.
func (r *row) foldFrom(index []vector.Scalar, kind Kind, x series) vector.Value {
	if len(index) == r.space.Rank() {
		return x(piece{r.strip, index})
	}
	n, size, unroll := r.steps(len(index))
	whole := kind.fold(r.strip, n, unroll, func(i vector.Scalar) vector.Value {
		return r.foldFrom(append(slices.Clip(index), i.Times(size)), kind, x)
	})
	c, ok := r.tail(index)
	if !ok {
		return whole
	}
	total := r.strip.Var(whole)
	c.Set(total, kind.combine(c.Strip, total, x(c)))
	return total
}
