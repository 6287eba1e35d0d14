package gemm

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A product with one row reads each weight once, so its time goes into fetching them. After
// a Relu many elements of that row are zero, and the weights for those need not be fetched.

// skipsZeros reports whether the product is worth doing from a list of the row's other elements.
func (j job) skipsZeros() bool {
	const (
		leastColumns = 64 // from here on the list costs less than one zero in twenty saves
		leastTerms   = 32 // a shorter sum is straight code, which has no loop to pay for
	)
	oneRow := j.batch() == 1 && j.m() == 1 && !j.openK()
	return j.SparseA && oneRow && j.n() >= leastColumns && j.k() > leastTerms
}

// nonzeros are the elements of the row that are not zero, in order, with their number.
type nonzeros struct{ values, indices, count tensor.Tensor }

func (n *nonzeros) tensors() []tensor.Tensor {
	if n == nil {
		return nil
	}
	return []tensor.Tensor{n.values, n.indices, n.count}
}

// listNonzeros adds the step that finds them.
func (j job) listNonzeros() *nonzeros {
	const (
		lmul          = 2 // the time to pack a group's lanes together grows faster than its size
		cyclesPerTerm = 3
	)
	lanes, stride := j.Planner.Vectors(vector.Int32, j.Budget).Lanes(lmul), j.A.Strides.Last()
	list := &nonzeros{
		values:  j.Reserve(tensor.Scratch, j.A.Type, j.k()),
		indices: j.Reserve(tensor.Scratch, vector.Int32, j.k()),
		count:   j.Reserve(tensor.Scratch, vector.Int32, 1),
	}
	body := func(s tile.Stage, _ []tile.Tile) {
		found := s.Var(s.Int(0))
		s.Over(tile.Cut(j.k(), lanes), s.Int(0), func(terms tile.Tile) {
			v, next := s.Lanes(terms.Size), found.Get()
			x := v.LoadStrided(s.At(j.A).From(terms.Times(stride)), vector.Const(stride))
			counts := v.Ne(x, vector.Const(0))
			v.StoreSelected(s.At(list.values, next), counts, x)
			indices := v.Add(v.Iota(vector.Int32), terms.Convert(vector.Int32))
			s.Set(found, next.Add(v.StoreSelected(s.At(list.indices, next), counts, indices)))
		})
		s.Store(s.At(list.count), found.Get().Convert(vector.Int32))
	}
	tensors := append(list.tensors(), j.A)
	j.Emit(tile.Nest{Name: "Nonzero", Tensors: tensors, Cycles: float64(cyclesPerTerm * j.k()), Body: body})
	return list
}

// sum adds the listed terms of span. Their first factors lie one after another in n.values.
func (n *nonzeros) sum(s tile.Stage, sums *tile.Block, span tile.Span, term tile.Term) {
	count := s.Load(s.At(n.count)).Convert(vector.Int)
	sums.SumOpen(tile.Span{N: span.N, A: 1}, count, func(sums *tile.Block, i, _ vector.Scalar) {
		k := s.Load(s.At(n.indices, i)).Convert(vector.Int)
		term(sums, i, k.Times(span.B))
	})
}
