package main

import "github.com/rvasm/rvasm/vector"

func dot(p *vector.Package) {
	f := p.Func("Dot(x, y []int8) int32")
	f.Doc("Dot returns the sum of x[i]*y[i] over all of x. A sum past the range of int32 wraps around.")
	x, y := f.Slice("x"), f.Slice("y")
	all := f.Vector()
	sum := all.Var(f.Typed(vector.Int32, vector.Const(0)))
	all.Strip(x.Len(), func(s vector.Strip) {
		s.Set(sum, s.AddWide(sum, s.MulWide(s.Load(x), s.Load(y))))
	})
	f.Return(all.ReduceAdd(sum))
}
