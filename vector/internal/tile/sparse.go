package tile

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// After a Relu many inputs of a product are zero, and in a trained network often those of all rows of a
// tile at once. Such a term adds nothing, and its weights need not even be fetched. So when a tile
// meets its first panel, it lists its other terms, and it takes only those from each panel.

// termType is that of the entries of a list.
const termType = vector.Uint16

// ListsPay reports whether lists are likely to pay, for a product of that size whose rows hold many zeros.
func (v Vectors) ListsPay(rows, terms, columns int) bool {
	const leastPanels = 2 // of LMUL 4, over which the cost of a list is spread
	return ListsMayPay(terms, columns) && (rows == 1 || columns >= leastPanels*v.Lanes(4))
}

// ListsMayPay is the part of [Vectors.ListsPay] that holds for all targets.
func ListsMayPay(terms, columns int) bool {
	const leastColumns = 64 // from here on a list costs less than one zero in ten saves
	return columns >= leastColumns && StraightTerms < terms && terms <= math.MaxUint16
}

// Lists is memory for a [List] at each index of some axes.
type Lists struct{ tensor.Tensor }

// ReserveLists returns scratch memory for lists of up to that many terms.
func (p *Planner) ReserveLists(terms int, shape ...int) *Lists {
	return &Lists{p.Reserve(tensor.Scratch, termType, append(shape, terms)...)}
}

// Tensors returns what a nest reaches through l, which may be nil.
func (l *Lists) Tensors() []tensor.Tensor {
	if l == nil {
		return nil
	}
	return []tensor.Tensor{l.Tensor}
}

// A List has the terms of a sum that count: first their number, and then the index of each.
// Term 0 is always added, since it starts the accumulators, and so is in no list. Indices count from term 1.
type List struct {
	stage   Stage
	entries vector.Slice
}

// At returns the list with the given index.
func (l *Lists) At(s Stage, index ...vector.Scalar) List {
	offset := s.Int(0)
	for axis, i := range index {
		offset = offset.Add(i.Times(l.Strides[axis]))
	}
	return List{s, s.At(l.Tensor).From(Settled(offset))}
}

// Fill lists those of n adjacent elements in which some row is not zero. It takes that many lanes at a time.
func (l List) Fill(rows []vector.Slice, n, lanes int) {
	s := l.stage
	found := s.Var(s.Int(0))
	s.Over(Cut(n-1, lanes), s.Int(0), func(terms Tile) {
		v := s.Lanes(terms.Size)
		bits := func(row vector.Slice) vector.Value { // as integers, among which a NaN is no zero
			x := v.Load(row.Skip(1).From(terms))
			return v.Reinterpret(ir.Unsigned(x.Elem()), x)
		}
		greatest := bits(rows[0])
		for _, row := range rows[1:] {
			greatest = v.Max(greatest, bits(row))
		}
		counts := v.Ne(greatest, vector.Const(0))
		indices := v.Iota(termType)
		if n-1 > lanes {
			indices = v.Add(indices, terms.Convert(termType))
		}
		added := v.StoreSelected(l.entries.Skip(1).From(found.Get()), counts, indices)
		s.Set(found, found.Get().Add(added))
	})
	s.Store(l.entries, found.Get().Convert(termType))
}

// ListLanes returns how many terms to take at a time for [List.Fill]: the
// most, since each vector waits for its count before it is stored.
func (v Vectors) ListLanes() int { return v.Planner.Vectors(vector.Float32, v.Budget).Lanes(MaxLMUL) }

// SumListed is [Block.Sum] for those terms of one span that l has.
func (b *Block) SumListed(l List, span Span, term Term) {
	entry := func(i vector.Scalar) vector.Scalar { return b.stage.Load(l.entries.From(i)).Convert(vector.Int) }
	term(b, b.stage.Int(0), b.stage.Int(0))
	unroll := UnrolledTerms
	if !b.stage.Target().IsGo() {
		unroll *= 2 // each turn starts by waiting for an index
	}
	b.sumOpen(Span{N: span.N - 1, A: 1}, entry(b.stage.Int(0)), unroll, func(sums *Block, i, _ vector.Scalar) {
		k := entry(i.Plus(1)).Plus(1)
		term(sums, k.Times(span.A), k.Times(span.B))
	})
}

// FirstTileFirst returns steps for n in which the first tile of an axis is done before the others.
func (p *Planner) FirstTileFirst(n Nest, axis int) []Step {
	tiles := n.Axes[axis].Tiles()
	switch {
	case tiles == 1:
	case n.isFirstChoice(axis):
		n.LeastUnitAxes = axis + 1
		all := p.Step(n)
		return []Step{all.Part(0, 1, tiles), all.Part(1, tiles-1, tiles)}
	default:
		n.TiedAxes = len(n.Axes) - axis
	}
	return []Step{p.Step(n)}
}
