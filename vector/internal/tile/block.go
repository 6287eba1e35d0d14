package tile

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Block is the accumulators of one tile, which stay in registers until the epilogue.
type Block struct {
	stage      Stage
	v          vector.Strip
	arithmetic Arithmetic
	sums       [][]vector.VecVar // each a Partial; nil until it is started
}

// NewBlock returns n accumulators, each of the lanes of v.
func (s Stage) NewBlock(v vector.Strip, a Arithmetic, n int) *Block {
	return &Block{s, v, a, make([][]vector.VecVar, n)}
}

// Start gives each accumulator that has no value yet the one from first.
func (b *Block) Start(first func(i int) vector.Value) {
	for i, sum := range b.sums {
		if sum == nil {
			b.set(i, b.arithmetic.Start(b.v, first(i)))
		}
	}
}

// StartEmpty gives each accumulator that has no value yet that of no terms.
func (b *Block) StartEmpty() {
	b.Start(func(int) vector.Value { return Identity(b.v, b.arithmetic) })
}

// Identity returns the result of a for no terms, as a scalar.
func Identity(v vector.Strip, a Arithmetic) vector.Value {
	return expr.Scalar(v.Func(), a.Type(), a.Identity())
}

func (b *Block) get(i int) (sofar Partial) {
	for _, x := range b.sums[i] {
		sofar = append(sofar, x)
	}
	return sofar
}

func (b *Block) set(i int, values Partial) {
	for k, x := range values {
		if k < len(b.sums[i]) {
			b.v.Set(b.sums[i][k], x)
		} else {
			b.sums[i] = append(b.sums[i], b.v.Var(x))
		}
	}
}

// Add adds a term to accumulator i. It comes from the arithmetic's Input.
func (b *Block) Add(i int, x vector.Value, weight ...vector.Value) {
	b.set(i, b.arithmetic.Add(b.v, b.get(i), x, weight...))
}

// Result returns what accumulator i comes to.
func (b *Block) Result(i int) vector.Value {
	if b.sums[i] == nil {
		return b.v.Splat(b.arithmetic.Type(), Identity(b.v, b.arithmetic))
	}
	return b.arithmetic.Finish(b.v, b.get(i))
}

// A Span is one axis of a sum: N terms, whose two factors lie A and B elements apart.
type Span struct{ N, A, B int }

// A Term adds one term to each accumulator of a block, given the offsets of its two factors.
type Term func(sums *Block, a, b vector.Scalar)

const (
	// A sum of up to StraightTerms terms is straight code, if that takes at most StraightProducts multiply-adds.
	StraightTerms, StraightProducts = 32, 420

	// UnrolledTerms is the terms in one turn of a loop.
	// It is even, so that two registers can take turns at being loaded.
	UnrolledTerms = 4
)

// Sum adds the terms of a sum over spans, the outermost first.
func (b *Block) Sum(spans []Span, term Term) {
	spans = mergeSpans(spans)
	zero := b.stage.Int(0)
	if countTerms(spans) > b.arithmetic.LongestChain() {
		b.StartEmpty()
		b.sumInParts(spans, b.partTerms(countTerms(spans)), zero, zero, term)
	} else {
		b.sumInOne(spans, zero, zero, term)
	}
}

// SumOpen is Sum for one span whose number of terms comes at run time.
func (b *Block) SumOpen(span Span, terms vector.Scalar, term Term) {
	b.sumOpen(span, terms, UnrolledTerms, term)
}

// sumOpen has that many terms in a turn of its main loop.
func (b *Block) sumOpen(span Span, terms vector.Scalar, unroll int, term Term) {
	s := b.stage
	add := func(sums *Block, first, n vector.Scalar) {
		visit := func(i vector.Scalar) { term(sums, i.Add(first).Times(span.A), i.Add(first).Times(span.B)) }
		turns := divide(n, unroll)
		sums.StartEmpty()
		s.Loop(s.Int(0), turns, func(turn vector.Scalar) {
			for k := range unroll {
				visit(turn.Times(unroll).Plus(k))
			}
		})
		s.Loop(turns.Times(unroll), n, visit)
	}
	if span.N <= b.arithmetic.LongestChain() {
		add(b, s.Int(0), terms)
		return
	}
	size := b.partTerms(span.N)
	b.StartEmpty()
	s.Loop(s.Int(0), divide(terms.Plus(size-1), size), func(part vector.Scalar) {
		first := part.Times(size)
		b.addPart(func(sums *Block) { add(sums, first, terms.Sub(first).Min(vector.Const(size))) })
	})
}

// partTerms returns the length of the parts of a sum that is too long for one accumulator.
func (b *Block) partTerms(terms int) int {
	return max(b.arithmetic.LongestChain()/2, int(math.Sqrt(float64(terms))))
}

// addPart adds what sum gathers in accumulators of its own. Only plain and weighted sums come in parts.
func (b *Block) addPart(sum func(*Block)) {
	part := b.stage.NewBlock(b.v, b.arithmetic, len(b.sums))
	sum(part)
	for i := range b.sums {
		b.set(i, Partial{b.v.Add(b.Result(i), part.Result(i))})
	}
}

// sumInParts adds a long sum as a sum of sums of at most size terms, so that rounding errors do not pile up.
func (b *Block) sumInParts(spans []Span, size int, x, y vector.Scalar, term Term) {
	outer, inner := spans[0], spans[1:]
	count := size / countTerms(inner) // of the outer span, in one part
	b.stage.Over(Cut(outer.N, max(count, 1)), b.stage.Int(0), func(t Tile) {
		x, y := x.Add(t.Times(outer.A)), y.Add(t.Times(outer.B))
		if count == 0 {
			b.sumInParts(inner, size, x, y, term)
			return
		}
		part := mergeSpans(append([]Span{{t.Size, outer.A, outer.B}}, inner...))
		b.addPart(func(sums *Block) { sums.sumInOne(part, x, y, term) })
	})
}

func (b *Block) sumInOne(spans []Span, x, y vector.Scalar, term Term) {
	looped := b.loopedSpans(spans)
	if looped > 1 {
		b.StartEmpty()
	}
	var walk func(level int, x, y vector.Scalar)
	walk = func(level int, x, y vector.Scalar) {
		if level == len(spans) {
			term(b, x, y)
			return
		}
		span := spans[level]
		unroll, peeled := 1, 0
		if level == looped-1 {
			unroll = b.unrolling(span, countTerms(spans[looped:]))
		}
		switch {
		case level >= looped:
			peeled = span.N
		case slices.ContainsFunc(b.sums, func(sum []vector.VecVar) bool { return sum == nil }):
			peeled = (span.N-1)%unroll + 1 // the first products start the accumulators
		}
		visit := func(i vector.Scalar) { walk(level+1, x.Add(i.Times(span.A)), y.Add(i.Times(span.B))) }
		for i := range peeled {
			visit(b.stage.Int(i))
		}
		b.stage.Repeat(span.N-peeled, unroll, func(i vector.Scalar) { visit(i.Plus(peeled)) })
	}
	walk(0, x, y)
}

// loopedSpans returns how many of the outer spans are loops.
// The rest are straight code, which in plain Go buys nothing.
func (b *Block) loopedSpans(spans []Span) int {
	if b.stage.Target().IsGo() {
		return len(spans)
	}
	most := min(StraightTerms, StraightProducts/len(b.sums))
	if countTerms(spans) > most {
		most = min(most, 3*UnrolledTerms)
	}
	looped := len(spans)
	for looped > 0 && countTerms(spans[looped-1:]) <= most {
		looped--
	}
	return looped
}

// unrolling returns how many steps of the innermost loop go in one turn, where each has that many terms.
func (b *Block) unrolling(span Span, terms int) int {
	if b.stage.Target().IsGo() {
		// Go's compiler puts a turn's last sums after all its products, which spills; in a long turn that matters less.
		if span.N >= 4*UnrolledTerms {
			return UnrolledTerms
		}
		return 1
	}
	unroll := max(UnrolledTerms/terms, 1)
	if unroll*terms%2 != 0 && terms < 2*UnrolledTerms {
		unroll++
	}
	return unroll
}

func countTerms(spans []Span) int {
	terms := 1
	for _, s := range spans {
		terms *= s.N
	}
	return terms
}

// mergeSpans drops the axes of one term, and joins those that run on from each other.
func mergeSpans(spans []Span) []Span {
	var merged []Span
	for _, s := range spans {
		last := len(merged) - 1
		if last >= 0 && merged[last].A == s.N*s.A && merged[last].B == s.N*s.B {
			merged[last] = Span{merged[last].N * s.N, s.A, s.B}
		} else if s.N != 1 {
			merged = append(merged, s)
		}
	}
	return merged
}

// Accumulators returns how many results a tile may have,
// where each takes groups of lmul registers and has that many terms.
func (v Vectors) Accumulators(a Arithmetic, lmul, terms int) int {
	each := a.Vectors()
	if terms > a.LongestChain() && !v.IsGo() {
		each *= 2
	}
	return tensor.CeilDiv(max(v.MaxRows(lmul), 0), each)
}

// First returns the first n lanes of the same accumulators. Unless those are all lanes, they must have been started.
func (b *Block) First(n int) *Block { return &Block{b.stage, b.v.First(n), b.arithmetic, b.sums} }
