package rows

import (
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A row is the code for some rows that take turns, or for as many as there are lanes.
type row struct {
	tile.Stage
	rowKernel
	tiling
	strip  vector.Strip    // the lanes of a whole piece
	corner []vector.Scalar // the index of the first row
	unroll int             // the pieces of each row in one turn of a loop
}

// A piece is one vector of a row's elements.
type piece struct {
	vector.Strip
	row   int // which of those that take turns
	index []vector.Scalar

	// shared has the operands that are the same for all those rows, once they are loaded.
	shared map[int]vector.Value
}

// A series computes a value for each piece of a row.
type series func(piece) vector.Value

// across reports whether each lane has a row of its own.
func (r *row) across() bool { return r.along < r.free }

// pieces returns the piece of each row that starts at an index within it.
func (r *row) pieces(lanes vector.Strip, within ...vector.Scalar) []piece {
	list, shared := make([]piece, r.together), map[int]vector.Value{}
	for i := range list {
		list[i] = piece{lanes, i, tile.Moved(slices.Concat(r.corner, within), r.free-1, vector.Const(i)), shared}
	}
	return list
}

// heads returns the first element of each row, in one lane each.
func (r *row) heads() []piece {
	lanes := r.strip
	if !r.across() {
		lanes = r.Lanes(1)
	}
	return r.pieces(lanes, slices.Repeat([]vector.Scalar{r.Int(0)}, r.space.Rank()-r.free)...)
}

// operand returns the elements of one of the space's tensors.
func (r *row) operand(c piece, which int) vector.Value {
	x := r.space[which]
	if c.shared[which] != nil {
		return c.shared[which]
	}
	value := r.LoadLanes(c.Strip, x, r.along, c.index...)
	if x.Strides[r.free-1] == 0 {
		c.shared[which] = value
	}
	return value
}

// load returns the elements of one of the space's tensors, in the type that the kernel computes in.
func (r *row) load(which int) series {
	return func(c piece) vector.Value {
		if r.space[which].Type == r.result {
			return r.operand(c, which)
		}
		return c.Convert(r.result, r.operand(c, which))
	}
}

// first returns the first element of a tensor for each row.
func (r *row) first(which int) perRow {
	var values perRow
	for _, c := range r.heads() {
		if r.across() {
			values = append(values, r.load(which)(c))
		} else {
			values = append(values, r.Load(r.At(r.space[which], c.index...)).Convert(r.result))
		}
	}
	return values
}

// store applies the epilogue to a result and stores the outcome.
func (r *row) store(c piece, result vector.Value) {
	outcome := r.epilogue.Build(c.Strip, result, func(i int) vector.Value { return r.operand(c, firstOperand+i) })
	r.StoreLanes(c.Strip, r.space[output], r.along, outcome, c.index...)
}

// keep returns x, computed only once if the row stays in registers.
func (r *row) keep(x series) series {
	if !r.resident {
		return x
	}
	kept := map[int]vector.Value{}
	return func(c piece) vector.Value {
		place := c.row
		for axis := r.free; axis < r.space.Rank(); axis++ {
			i, _ := c.index[axis].Known()
			place = place*r.space.Shape()[axis] + i
		}
		if kept[place] == nil {
			kept[place] = x(c)
		}
		return kept[place]
	}
}

// A course is the whole pieces along one axis of a row.
type course struct {
	count  vector.Scalar
	most   int // that count can be
	size   int // the elements from one to the next
	unroll int // how many go in one turn of a loop, on a fixed axis
}

func (r *row) course(axis int) course {
	c := course{count: r.Length(r.space[input], axis), most: r.space.Shape()[axis], size: 1, unroll: 1}
	if axis == r.along {
		c.most, c.size = c.most/r.lanes, r.lanes
		if r.isOpen(axis) {
			c.count = c.count.Shr(vector.Const(bits.TrailingZeros(uint(r.lanes))))
		} else {
			c.count = r.Int(c.most)
		}
	}
	innermost := axis == r.space.Rank()-1
	switch {
	case r.resident, innermost && c.most <= 2*r.unroll:
		c.unroll = c.most
	case innermost:
		c.unroll = r.unroll
	}
	return c
}

// hasTail reports whether an axis may end in a piece that is not whole.
func (r *row) hasTail(axis int) bool {
	return axis == r.along && r.lanes > 1 && (r.isOpen(axis) || r.space.Shape()[axis]%r.lanes != 0)
}

// tail calls visit with the short pieces at the end of the last axis, if there are any.
func (r *row) tail(within []vector.Scalar, visit func([]piece)) {
	axis := r.free + len(within)
	if !r.hasTail(axis) {
		return
	}
	length := r.Length(r.space[input], axis)
	at := func(lanes vector.Strip, rest vector.Scalar) []piece {
		return r.pieces(lanes, append(slices.Clip(within), length.Sub(rest))...)
	}
	if n, ok := length.Known(); ok {
		visit(at(r.strip.First(n%r.lanes), r.Int(n%r.lanes)))
		return
	}
	rest := length.And(vector.Const(r.lanes - 1))
	number := ir.Unsigned(r.result)
	r.If(rest.Gt(vector.Const(0)), func() {
		visit(at(r.strip.Where(r.strip.Lt(r.strip.Iota(number), rest.Convert(number))), rest))
	})
}

// each visits, in order, the pieces of rows that have one axis.
func (r *row) each(visit func(piece)) {
	all := func(pieces []piece) {
		for _, c := range pieces {
			visit(c)
		}
	}
	course := r.course(r.free)
	whole := func(i vector.Scalar) { all(r.pieces(r.strip, i.Times(course.size))) }
	if r.isOpen(r.free) {
		r.Loop(r.Int(0), course.count, whole)
	} else {
		r.Repeat(course.most, course.unroll, whole)
	}
	r.tail(nil, all)
}
