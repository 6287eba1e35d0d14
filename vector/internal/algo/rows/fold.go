package rows

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A combiner is a way to make one total of many terms.
type combiner struct {
	identity func(tensor.Type) tensor.Number
	merge    func(s vector.Strip, x, y vector.Value) vector.Vec
	reduce   func(s vector.Strip, x vector.Value) vector.Scalar // merges the lanes
	squares  bool                                               // it sums the squares of the terms
	rounds   bool                                               // with floats, each merge adds an error
}

// The maximum and the minimum pass over NaNs. A sum of squares is a cheap witness: it is a NaN exactly if a term is.
var (
	adding      = combiner{identity: whole(0), merge: vector.Strip.Add, reduce: vector.Strip.ReduceAdd, rounds: true}
	squaring    = combiner{identity: whole(0), merge: adding.merge, reduce: adding.reduce, rounds: true, squares: true}
	witnessing  = combiner{identity: whole(0), merge: adding.merge, reduce: hasNaN, squares: true}
	multiplying = combiner{identity: whole(1), merge: vector.Strip.Mul, reduce: multiplyLanes}
	maximising  = combiner{identity: least, merge: vector.Strip.Max, reduce: vector.Strip.ReduceMax}
	minimising  = combiner{identity: greatest, merge: vector.Strip.Min, reduce: vector.Strip.ReduceMin}
)

func whole(n int64) func(tensor.Type) tensor.Number {
	return func(t tensor.Type) tensor.Number { return tensor.Int(n).Convert(vector.Int64, t) }
}

func least(t tensor.Type) tensor.Number {
	if t.IsFloat() {
		return tensor.Float(math.Inf(-1))
	}
	n, _ := ir.Limits(t)
	return tensor.Int(n)
}

func greatest(t tensor.Type) tensor.Number {
	if t.IsFloat() {
		return tensor.Float(math.Inf(1))
	}
	_, n := ir.Limits(t)
	return tensor.Int(n)
}

// hasNaN returns a bool.
func hasNaN(s vector.Strip, x vector.Value) vector.Scalar { return s.Any(s.Ne(x, x)) }

// multiplyLanes halves the lanes again and again, since no instruction multiplies them all.
func multiplyLanes(s vector.Strip, x vector.Value) vector.Scalar {
	product := s.Var(x)
	for n, _ := s.Len().Known(); n > 1; n -= n / 2 {
		lower := s.First(n / 2)
		lower.Set(product, lower.Mul(product, s.Slide(product, n/2-n)))
	}
	return s.FirstLane(product)
}

// take returns a total with one more term. A nil total has none yet.
func (c combiner) take(s vector.Strip, total, term vector.Value) vector.Value {
	switch {
	case c.squares && total == nil:
		return s.Mul(term, term)
	case c.squares:
		return s.MulAdd(term, term, total)
	case total == nil:
		return term
	}
	return c.merge(s, total, term)
}

// fold combines the values of x for each row.
func (r *row) fold(x series, how combiner) perRow { return r.foldEach(x, how)[0] }

// foldEach is like fold for several combiners, in one pass.
func (r *row) foldEach(x series, how ...combiner) []perRow {
	results := make([]perRow, len(how))
	for i, total := range (folding{r, x, how}).over(nil) {
		k := i % len(how)
		if !r.across() {
			total = how[k].reduce(r.strip, total)
		}
		results[k] = append(results[k], total)
	}
	return results
}

// A folding is a pass that combines pieces lane by lane.
type folding struct {
	*row
	x   series
	how []combiner
}

// Totals have, for each row, a vector for each combiner. They are nil before the first term.
type totals []vector.Value

// A term adds number i along an axis to some totals: a piece, or all the pieces of the later axes.
type term func(sums totals, i vector.Scalar) totals

// longestChain is the most additions that go into one accumulator. Longer sums
// are sums of sums, so that their error grows with the logarithm of their length.
const longestChain = 64

// over combines the pieces whose index within the row starts as given.
func (f folding) over(within []vector.Scalar) totals {
	axis := f.free + len(within)
	course := f.course(axis)
	add := func(sums totals, i vector.Scalar) totals {
		next := append(slices.Clip(within), i.Times(course.size))
		if axis == f.space.Rank()-1 {
			return f.take(sums, f.pieces(f.strip, next...))
		}
		return f.merge(sums, f.over(next))
	}
	var sums totals
	if f.isOpen(axis) {
		sums = f.openSpan(f.Int(0), course.count, course.most, add)
	} else {
		sums = f.span(f.Int(0), course.most, course.unroll, add)
	}
	if f.hasTail(axis) {
		sums = f.variables(sums)
		f.tail(within, func(pieces []piece) { f.takeInPlace(sums, pieces) })
	}
	return sums
}

// span combines n terms from the first on, with unroll of them in one turn of a loop.
func (f folding) span(first vector.Scalar, n, unroll int, add term) (sums totals) {
	const longestStraight = 8 // more multiply-adds in one chain would wait for each other, with nothing to do between
	if n <= unroll && n > longestStraight && f.how[0].squares {
		return f.merge(f.span(first, n/2, unroll, add), f.span(first.Plus(n/2), n-n/2, unroll, add))
	}
	if n <= unroll {
		for i := range n {
			sums = add(sums, first.Plus(i))
		}
		return sums
	}
	size := f.partSize(n, unroll)
	sums = f.variables(nil)
	f.Repeat(n/size, 1, func(i vector.Scalar) {
		if size == 1 {
			f.assign(sums, add(sums, first.Add(i)))
		} else {
			f.assign(sums, f.merge(sums, f.span(first.Add(i.Times(size)), size, unroll, add)))
		}
	})
	rest := n % size
	if rest > 0 {
		return f.merge(sums, f.span(first.Plus(n-rest), rest, unroll, add))
	}
	return sums
}

// openSpan is like span for a number of terms that comes at run time.
func (f folding) openSpan(first, n vector.Scalar, most int, add term) totals {
	size := f.partSize(most, 1)
	sums := f.variables(nil)
	if size == 1 {
		f.Loop(f.Int(0), n, func(i vector.Scalar) { f.assign(sums, add(sums, first.Add(i))) })
		return sums
	}
	f.Loop(f.Int(0), n.Plus(size-1).Div(vector.Const(size)), func(i vector.Scalar) {
		done := i.Times(size)
		f.assign(sums, f.merge(sums, f.openSpan(first.Add(done), n.Sub(done).Min(vector.Const(size)), size, add)))
	})
	return sums
}

// partSize returns how many of n terms to combine by themselves in each turn of a loop: at least unroll.
func (f folding) partSize(n, unroll int) int {
	size := unroll
	for f.how[0].rounds && f.result.IsFloat() && n > size*longestChain {
		size *= longestChain
	}
	return size
}

// take adds a piece of each row.
func (f folding) take(sums totals, pieces []piece) (next totals) {
	if sums == nil {
		sums = make(totals, len(pieces)*len(f.how))
	}
	for _, c := range pieces {
		value := f.x(c)
		for _, how := range f.how {
			next = append(next, how.take(c.Strip, sums[len(next)], value))
		}
	}
	return next
}

// takeInPlace is like take for totals that are variables. Their other lanes stay as they are.
func (f folding) takeInPlace(sums totals, pieces []piece) {
	for _, c := range pieces {
		value := f.x(c)
		for k, how := range f.how {
			total := sums[c.row*len(f.how)+k].(vector.VecVar)
			c.Set(total, how.take(c.Strip, total, value))
		}
	}
}

func (f folding) merge(sums, more totals) (next totals) {
	if sums == nil {
		return more
	}
	for i := range sums {
		next = append(next, f.how[i%len(f.how)].merge(f.strip, sums[i], more[i]))
	}
	return next
}

// variables returns totals that can be assigned to. They start as the given ones, or with no term.
func (f folding) variables(start totals) (sums totals) {
	for i := range f.together * len(f.how) {
		if start == nil {
			sums = append(sums, f.strip.Var(expr.Scalar(f.Func, f.result, f.how[i%len(f.how)].identity(f.result))))
		} else {
			sums = append(sums, f.strip.Var(start[i]))
		}
	}
	return sums
}

func (f folding) assign(variables, values totals) {
	for i, v := range variables {
		f.strip.Set(v.(vector.VecVar), values[i])
	}
}
