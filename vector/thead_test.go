package vector_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
)

var c906 = vector.Target{VLEN: 128, Dialect: vector.THead}

func TestJITOnTHead(t *testing.T) {
	cpu := asmtest.THeadCPU()
	cpu.Emulator(t)
	assert.Equal(t, "{128 xtheadvector} 0\n", cpu.Run(t, asmtest.Build(t, "testdata/thead", cpu.BuildFlags()...)))
}

func TestWhatHasNoFormOnTHead(t *testing.T) {
	for reason, build := range map[string]func(f *vector.Func, s vector.Strip, x vector.Slice){
		"64-bit lanes": func(f *vector.Func, s vector.Strip, x vector.Slice) {
			s.Store(x, s.Convert(vector.Int32, s.Sqrt(s.Convert(vector.Float64, s.Load(x)))))
		},
		"raw instruction": func(f *vector.Func, s vector.Strip, x vector.Slice) {
			s.Store(x, s.Raw(riscv.AVMULHVV, vector.Int32, s.Load(x), s.Load(x)))
		},
	} {
		f := vector.NewPackage("p").FuncFor(c906, "F(x *int32)")
		build(f, f.Lanes(4), f.Slice("x"))
		err := f.Allocate()
		assert.ErrorIs(t, err, vector.ErrDialect)
		assert.Regexp(t, `^thead_test.go:\d+: no form in RVV 0.7.1: .*`+reason, err)
	}
}

// loopLength returns the instructions in the first loop of f, all of whose vector instructions must be of its dialect.
func loopLength(t *testing.T, f *vector.Func) (n int) {
	ctxt := new(obj.Link)
	sym := ctxt.Lookup("F")
	require.NoError(t, f.Progs(ctxt, sym))
	position := map[*obj.Prog]int{}
	for p := sym.Func.Text; p != nil; p = p.Link {
		position[p] = len(position)
		row := riscv.Info(p.As)
		if row.Is(riscv.UsesVType | riscv.SetsVType) {
			assert.Equal(t, f.Target().Dialect == vector.THead, row.Ext == riscv.ExtXTheadVector, row.Name)
		}
		top, backward := position[p.Target]
		if backward && n == 0 {
			n = position[p] - top
		}
	}
	require.Positive(t, n)
	return n
}

// The inner loops of matrix products, with full, ragged and short panels.
func TestTilesAreAsShortOnTHead(t *testing.T) {
	const rows = 6
	for _, c := range []struct{ a, b, factor, sum vector.Elem }{
		{vector.Float32, vector.Float32, vector.Float32, vector.Float32},
		{vector.Int8, vector.Int16, vector.Int16, vector.Int32},
		{vector.Int8, vector.Int8, vector.Int16, vector.Int32},
		{vector.Uint8, vector.Uint8, vector.Uint16, vector.Uint32},
	} {
		for _, lanes := range []int{16, 13, 8, 4, 1} {
			tile := func(target vector.Target) *vector.Func {
				signature := fmt.Sprintf("F(a *%v, b *%v, c *%v, k int)", c.a, c.b, c.sum)
				f := vector.NewPackage("p").FuncFor(target, signature)
				s := f.Lanes(lanes)
				var sums [rows]vector.VecVar
				for i := range sums {
					sums[i] = s.Var(f.Typed(c.sum, vector.Const(0)))
				}
				mulAdd := s.MulAddWide
				if c.factor == c.sum {
					mulAdd = s.MulAdd
				}
				f.Loop(vector.Const(0), f.Scalar("k"), func(k vector.Scalar) {
					b := s.Convert(c.factor, s.Load(f.Slice("b").From(k.Times(lanes))))
					for i, sum := range sums {
						a := f.Load(f.Slice("a").From(k.Times(rows)).Skip(i)).Convert(c.factor)
						s.Set(sum, mulAdd(a, b, sum))
					}
				})
				for i, sum := range sums {
					s.Store(f.Slice("c").Skip(i*lanes), sum)
				}
				return f
			}
			thead, rvv := tile(c906), tile(vector.Target{VLEN: 128})
			assert.LessOrEqual(t, loopLength(t, thead), loopLength(t, rvv), "%v, %d", c, lanes)
		}
	}
}
