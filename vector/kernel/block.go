package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A block is the accumulators of one tile of a product, which stay in registers until the epilogue.
type block struct {
	s     vector.Strip
	sums  []vector.VecVar // zero until started
	plain bool            // the target is plain Go, where straight code buys nothing
}

func (p *planner) newBlock(s vector.Strip, n int) *block {
	return &block{s: s, sums: make([]vector.VecVar, n), plain: p.target.IsGo()}
}

func (b *block) started(i int) bool { return b.sums[i] != vector.VecVar{} }

// start gives each accumulator that has no value yet the one from first.
func (b *block) start(first func(i int) vector.Value) {
	for i := range b.sums {
		if !b.started(i) {
			b.sums[i] = b.s.Var(b.s.Splat(vector.Float32, first(i)))
		}
	}
}

func zero(int) vector.Value { return vector.Const(0) }

// add adds x*y to accumulator i.
func (b *block) add(i int, x, y vector.Value) {
	if b.started(i) {
		b.s.Set(b.sums[i], b.s.MulAdd(x, y, b.sums[i]))
	} else {
		b.sums[i] = b.s.Var(b.s.Mul(x, y))
	}
}

// sum returns accumulator i.
func (b *block) sum(i int) vector.Value {
	if !b.started(i) {
		return b.s.Splat(vector.Float32, vector.Const(0))
	}
	return b.sums[i]
}

// A span is one axis of a sum: n terms, whose two factors lie a and b apart.
type span struct{ n, a, b int }

// mergeSpans drops the axes of one term, and joins those that run on from each other.
func mergeSpans(spans []span) []span {
	var merged []span
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && merged[last].a == s.n*s.a && merged[last].b == s.n*s.b {
			merged[last] = span{merged[last].n * s.n, s.a, s.b}
		} else if s.n != 1 {
			merged = append(merged, s)
		}
	}
	return merged
}

const (
	// A sum of up to straightTerms terms is straight code, if that takes at most straightProducts multiply-adds.
	straightTerms, straightProducts = 32, 420
	// turnTerms is the terms in one turn of a loop. It is even, so that two registers can take turns at being loaded.
	turnTerms = 4
)

// sweep calls term with the offsets of the two factors of each term of a sum over spans.
// Each call must add to the same accumulators.
func (b *block) sweep(spans []span, term func(a, b vector.Scalar)) {
	f := b.s.Func()
	spans = mergeSpans(spans)
	looped, inner := b.straightPart(spans)
	if looped > 1 {
		b.start(zero)
	}
	var walk func(level int, x, y vector.Scalar)
	walk = func(level int, x, y vector.Scalar) {
		if level == len(spans) {
			term(x, y)
			return
		}
		s := spans[level]
		unroll, peeled := 1, 0
		switch {
		case level >= looped:
			peeled = s.n
		case level == looped-1 && b.plain:
			// Go's compiler puts a turn's last sums after all its products, which spills; in a long turn that matters less.
			if s.n >= 4*turnTerms {
				unroll = turnTerms
			}
		case level == looped-1:
			if unroll = max(turnTerms/inner, 1); unroll*inner%2 != 0 && inner < 2*turnTerms {
				unroll++
			}
		}
		if peeled == 0 && slices.Contains(b.sums, vector.VecVar{}) {
			peeled = (s.n-1)%unroll + 1
		}
		visit := func(i vector.Scalar) { walk(level+1, x.Add(i.Times(s.a)), y.Add(i.Times(s.b))) }
		for i := range peeled {
			visit(f.Int(i))
		}
		f.Repeat(s.n-peeled, unroll, func(i vector.Scalar) { visit(i.Plus(peeled)) })
	}
	walk(0, f.Int(0), f.Int(0))
}

// straightPart returns the first of the spans that are straight code, and the terms that those have.
func (b *block) straightPart(spans []span) (first, terms int) {
	all := 1
	for _, s := range spans {
		all *= s.n
	}
	most := min(straightTerms, straightProducts/len(b.sums))
	if all > most {
		most = min(most, 3*turnTerms)
	}
	first, terms = len(spans), 1
	for ; first > 0 && !b.plain && terms*spans[first-1].n <= most; first-- {
		terms *= spans[first-1].n
	}
	return first, terms
}
