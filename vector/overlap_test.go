package vector_test

import (
	"testing"

	"github.com/rvasm/rvasm/vector"
)

// Each function takes (dst, src []int32, n, k int), and testdata/overlap knows which elements it takes.
func TestOverlapPanicsExactlyWhereBackendsWouldDiffer(t *testing.T) {
	type S = vector.Strip
	type X = vector.Slice
	p, two := vector.NewPackage("main"), vector.Const(2)
	for _, c := range []struct {
		name string
		body func(s S, dst, src X, k vector.Scalar)
	}{
		{"move", func(s S, dst, src X, _ vector.Scalar) { s.Store(dst, s.Load(src)) }},
		{"within", func(s S, dst, _ X, k vector.Scalar) { s.Store(dst.From(k), s.Load(dst.Skip(3))) }},
		{"storeFirst", func(s S, dst, src X, _ vector.Scalar) {
			s.Store(dst, two)
			s.Load(src)
		}},
		{"twoOutputs", func(s S, dst, src X, _ vector.Scalar) {
			s.Store(src, two)
			s.Store(dst, two)
		}},
		{"columns", func(s S, dst, src X, k vector.Scalar) { s.StoreStrided(dst, k, s.LoadStrided(src, k)) }},
		{"backward", func(s S, dst, src X, _ vector.Scalar) {
			s.StoreStrided(dst.Skip(20), vector.Const(-2), s.LoadStrided(src.Skip(20), vector.Const(-2)))
		}},
		{"spread", func(s S, dst, src X, _ vector.Scalar) { s.StoreSegments(dst, s.Load(src), two) }},
		{"halve", func(s S, dst, src X, _ vector.Scalar) { s.Store(dst, s.LoadSegments(src, 2)[1]) }},
		{"split", func(s S, dst, src X, _ vector.Scalar) { s.Split(2).Store(dst, s.Split(2).Load(src)) }},
		{"scalar", func(s S, dst, src X, _ vector.Scalar) { s.Store(dst, s.Func().Load(src)) }},
		{"gather", func(s S, dst, src X, _ vector.Scalar) {
			s.Store(dst, s.LoadIndexed(src, s.And(s.Index(vector.Uint8), vector.Const(3))))
		}},
		{"filter", func(s S, dst, src X, _ vector.Scalar) {
			s.StoreSelected(dst.From(s.Position()), s.Func().True(), s.Load(src))
		}},
	} {
		f := p.Func(c.name + "(dst, src []int32, n, k int)")
		f.Strip(f.Scalar("n"), func(s S) { c.body(s, f.Slice("dst"), f.Slice("src"), f.Scalar("k")) })
	}
	runEverywhere(t, p, "overlap")
}
