package vector_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
)

// BenchmarkScaling shows whether the time for each statement stays the same as a package grows.
func BenchmarkScaling(b *testing.B) {
	const signature = "(a int, x, y []float32)"
	square := func(f *vector.Func) {
		x, y := f.Slice("x"), f.Slice("y")
		f.Strip(x.Len(), func(s vector.Strip) { s.Store(y, s.Mul(s.Load(x), s.Load(y))) })
	}
	inOne := func(statement func(f *vector.Func, i int)) func(*vector.Package, int) {
		return func(p *vector.Package, size int) {
			f := p.Func("F" + signature)
			for i := range size {
				statement(f, i)
			}
		}
	}
	for _, shape := range []struct {
		name string
		grow func(p *vector.Package, size int)
	}{
		{"functions", func(p *vector.Package, size int) {
			for i := range size {
				square(p.Func(fmt.Sprint("F", i, signature)))
			}
		}},
		{"loops", inOne(func(f *vector.Func, _ int) { square(f) })},
		{"conditions", inOne(func(f *vector.Func, i int) {
			f.If(f.Scalar("a").Lt(vector.Const(i)), func() { square(f) })
		})},
		{"unrolled", inOne(func(f *vector.Func, i int) {
			s := f.Lanes(4)
			s.Store(f.Slice("y").From(vector.Const(4*i)), s.Abs(s.Load(f.Slice("x").From(vector.Const(4*i)))))
		})},
		{"body", func(p *vector.Package, size int) {
			f := p.Func("F" + signature)
			x := f.Slice("x")
			f.Strip(x.Len(), func(s vector.Strip) {
				v := s.Load(x)
				for i := range size {
					v = s.MulAdd(v, v, vector.Const(float64(i)))
				}
				s.Store(x, v)
			})
		}},
	} {
		for _, size := range []int{200, 2000} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					p := vector.NewPackage("p")
					shape.grow(p, size)
					_, err := gopkg.Package{Name: "p", Funcs: p.Funcs()}.Generate()
					require.NoError(b, err)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/statement")
			})
		}
	}
}
