package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A row is the code for one row, or for as many as there are lanes. What it has
// for each row, such as a sum, is a scalar in the first case and a vector in the second.
type row struct {
	stage
	space
	rowTiling
	strip  vector.Strip
	corner []vector.Scalar // the index of the first row
	unroll int
}

// A piece is one vector of a row's elements.
type piece struct {
	vector.Strip
	index []vector.Scalar
}

// A series computes a value for each piece of a row.
type series func(piece) vector.Value

func (r *row) across() bool { return r.along < len(r.corner) }

// head returns the first element of each row, in one lane each.
func (r *row) head() piece {
	c := piece{r.strip, slices.Concat(r.corner, slices.Repeat([]vector.Scalar{r.Int(0)}, len(r.shape)-len(r.corner)))}
	if !r.across() {
		c.Strip = r.Lanes(1)
	}
	return c
}

func (r *row) start(tensor int, c piece) vector.Slice {
	buffers := slices.Insert(slices.Clone(r.in), rowOutput, r.out)
	return r.tensors[tensor].at(buffers[tensor], c.index...)
}

// load returns the elements of a tensor.
func (r *row) load(tensor int) series {
	return func(c piece) vector.Value { return loadLanes(c.Strip, r.start(tensor, c), r.tensors[tensor][r.along]) }
}

// first returns the first element of a tensor for each row.
func (r *row) first(tensor int) vector.Value {
	if r.across() {
		return r.load(tensor)(r.head())
	}
	return r.Load(r.start(tensor, r.head()))
}

// store applies an epilogue, whose operands are the other inputs, to v and stores the outcome.
func (r *row) store(c piece, e *Expr, v vector.Value) {
	v = e.build(c.Strip, v, func(i int) vector.Value { return r.load(rowOperands + i)(c) })
	c.StoreStrided(r.start(rowOutput, c), vector.Const(r.tensors[rowOutput][r.along]), v)
}

// keep returns x, computed only once if the row stays in registers.
func (r *row) keep(x series) series {
	if !r.resident {
		return x
	}
	kept := map[int]vector.Value{}
	return func(c piece) vector.Value {
		place := 0
		for axis := len(r.corner); axis < len(r.shape); axis++ {
			i, _ := c.index[axis].Known()
			place = place*r.shape[axis] + i
		}
		if kept[place] == nil {
			kept[place] = x(c)
		}
		return kept[place]
	}
}

// steps returns how many whole pieces there are on an axis, how many elements each takes, and how many go in one turn of a loop.
func (r *row) steps(axis int) (n, size, unroll int) {
	n, size, unroll = r.shape[axis], 1, 1
	if axis == r.along {
		n, size = n/r.lanes, r.lanes
	}
	switch innermost := axis == len(r.shape)-1; {
	case r.resident, innermost && n <= 2*r.unroll:
		unroll = n
	case innermost:
		unroll = r.unroll
	}
	return n, size, unroll
}

// tail returns the short piece at the end of the last axis, if there is one.
func (r *row) tail(index []vector.Scalar) (piece, bool) {
	n := r.shape[len(index)]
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
func (r *row) fold(kind ReduceKind, x series) vector.Value {
	switch lanes := r.foldFrom(r.corner, kind, x); {
	case r.across():
		return lanes
	case kind == ReduceSum:
		return r.strip.ReduceAdd(lanes)
	default:
		return r.strip.ReduceMax(lanes)
	}
}

// foldFrom combines, lane by lane, the pieces whose index starts as given.
func (r *row) foldFrom(index []vector.Scalar, kind ReduceKind, x series) vector.Value {
	if len(index) == len(r.shape) {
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
