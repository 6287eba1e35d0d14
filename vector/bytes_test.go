package vector_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

func rotation(p *vector.Package) *vector.Func {
	f := p.Func("rotate(x []uint32)")
	x := f.Slice("x")
	f.Strip(x.Len(), func(s vector.Strip) { s.Store(x, s.RotateLeft(s.Load(x), vector.Const(7))) })
	return f
}

func TestRotationTakesZvkbWhereThereIsOne(t *testing.T) {
	f := rotation(vector.NewPackage("p"))
	info, err := f.Info()
	require.NoError(t, err)
	assert.Empty(t, info.Extensions)
	require.Equal(t, []riscv.Ext{riscv.ExtZvkb}, info.Optional)
	without, _ := mnemonics(t, f)
	with, _ := mnemonics(t, f.With(riscv.ExtZvbb))
	assert.Zero(t, without["vror.vi"])
	assert.Positive(t, with["vror.vi"])
	assert.Zero(t, with["vsrl.vi"])
}

func TestLookUpInMemoryIsShort(t *testing.T) {
	for signature, most := range map[string]int{"F(x []byte, table *[64]byte)": 14, "F(x, table []byte)": 22} {
		f := vector.NewPackage("p").Func(signature)
		x := f.Slice("x")
		f.Loop(vector.Const(0), x.Len().Div(vector.Const(16)), func(i vector.Scalar) {
			s, part := f.Lanes(16), x.From(i.Times(16))
			s.Store(part, s.LoadIndexed(f.Slice("table"), s.Shr(s.Load(part), vector.Const(2))))
		})
		all, loop := mnemonics(t, f)
		total := 0
		for _, n := range loop {
			total += n
		}
		assert.Positive(t, loop["vluxei8.v"], loop)
		assert.LessOrEqual(t, total, most, loop)
		assert.Zero(t, all["div"]+all["divu"])
	}
}

// TestBytes runs testdata/bytes, which compares each function with a plain loop.
func TestBytes(t *testing.T) {
	p := vector.NewPackage("main")
	rotation(p)

	f := p.Func("negatives(bitmap []byte, x []int16)")
	f.Strip(f.Slice("x").Len(), func(s vector.Strip) {
		s.StoreBits(f.Slice("bitmap"), s.Lt(s.Load(f.Slice("x")), vector.Const(0)))
	})
	f = p.Func("unpack(out []bool, bitmap []byte)")
	f.Strip(f.Slice("out").Len(), func(s vector.Strip) { s.Store(f.Slice("out"), s.LoadBits(f.Slice("bitmap"))) })

	f = p.Func("swapWords(x []byte)")
	words := f.Slice("x").As(vector.Uint64)
	f.Strip(words.Len(), func(s vector.Strip) { s.Store(words, s.ReverseBytes(s.Load(words))) })

	f = p.Func("mask(x []byte, key *[4]byte)")
	key := f.Lanes(4).Load(f.Slice("key"))
	f.Strip(f.Slice("x").Len(), func(s vector.Strip) {
		s.Store(f.Slice("x"), s.Xor(s.Load(f.Slice("x")), s.Cycle(key)))
	})

	f = p.Func("squares(x []uint16)")
	table := vector.Table(f, []uint16{0, 1, 4, 9, 16})
	f.Strip(f.Slice("x").Len(), func(s vector.Strip) {
		s.Store(f.Slice("x"), s.LoadIndexed(table, s.Load(f.Slice("x"))))
	})

	for _, elem := range []string{"uint8", "uint16"} {
		f = p.Func(fmt.Sprintf("translate_%s(x, table []%[1]s)", elem))
		x := f.Slice("x")
		f.Strip(x.Len(), func(s vector.Strip) {
			s.Store(x, s.LoadIndexed(f.Slice("table"), s.Shr(s.Load(x), vector.Const(x.Elem().Size()-1))))
		})
		require.NoError(t, f.ForTHead().Allocate())
	}

	f = p.Func("secondByte(x []uint32) uint8")
	f.Return(f.Load(f.Slice("x").As(vector.Uint8).Skip(1)))

	f = p.Func("average(x, y []uint8)")
	f.Fallback("averageLoop")
	f.Strip(f.Slice("x").Len(), func(s vector.Strip) {
		x, y := s.Load(f.Slice("x")), s.Load(f.Slice("y"))
		s.Store(f.Slice("x"), s.Raw(riscv.AVAADDUVV, vector.Uint8, x, s.ShrRounded(y, vector.Const(1), vector.ToOdd)))
	})
	f = p.Func("roundDown()")
	f.Fallback("nothing")
	f.Raw(riscv.ACSRRWI, vector.None, vector.Const(int(riscv.CSR_VXRM)), vector.Const(int(vector.Down)))

	runEverywhere(t, p, "bytes")
}

func TestCryptoKeepsWholeElementGroups(t *testing.T) {
	p := vector.NewPackage("main")
	f := p.Func("round(blocks []uint32, key *[4]uint32)")
	f.Fallback("refuse")
	blocks, key := f.Slice("blocks"), f.Lanes(4).Load(f.Slice("key"))
	f.VectorLMUL(4).Strip(blocks.Len(), func(s vector.Strip) {
		state := s.Raw(riscv.AVAESEMVS, vector.Uint32, s.Load(blocks), key)
		s.Store(blocks, s.Raw(riscv.AVAESEMVV, vector.Uint32, state, s.Cycle(key)))
	})
	exe := asmtest.Build(t, writeModule(t, p, `package main
		import ("fmt"; "slices")
		func refuse([]uint32, *[4]uint32) { panic("the vector code did not run") }
		func main() {
			one, key := []uint32{1, 2, 3, 4}, &[4]uint32{5, 6, 7, 8}
			many := slices.Repeat(one, 9)
			round(one, key)
			round(many, key)
			fmt.Println(one[0] != 1, slices.Equal(many, slices.Repeat(one, 9)))
			defer func() { fmt.Println(recover()) }()
			round(many[:35], key)
		}`))
	assert.Equal(t, "true true\nmain.round: the number of elements is no multiple of 4\n",
		asmtest.RecentCPU().Run(t, exe))
}

func TestDivisionByConstants(t *testing.T) {
	p := vector.NewPackage("main")
	var calls strings.Builder
	for _, elem := range []vector.Elem{vector.Int8, vector.Uint8, vector.Int32, vector.Uint32, vector.Int64,
		vector.Uint64} {
		least, greatest := ir.Limits(elem)
		for i, d := range []int64{1, 2, 3, 7, 10, 64, 641, -1, -2, -7, least | 1, greatest, 1 << (elem.Bits() - 1),
			math.MaxInt64 / 3} {
			d = ir.Wrapped(elem, d)
			divisor, text := vector.Const(d), fmt.Sprint(d)
			if elem.IsUnsigned() {
				divisor, text = vector.Const(uint64(d)), fmt.Sprint(uint64(d))
			}
			f := p.Func(fmt.Sprintf("by%v_%d(q, r []%[1]v, x %[1]v) (%[1]v, %[1]v)", elem, i))
			f.Strip(f.Slice("q").Len(), func(s vector.Strip) {
				x := s.Load(f.Slice("q"))
				s.Store(f.Slice("q"), s.Div(x, divisor))
				s.Store(f.Slice("r"), s.Rem(x, divisor))
			})
			f.Return(f.Scalar("x").Div(divisor), f.Scalar("x").Rem(divisor))
			all, _ := mnemonics(t, f)
			for name := range all {
				assert.NotRegexp(t, "div|rem", name)
			}
			fmt.Fprintf(&calls, "check(%s, %s)\n", f.Name(), text)
		}
	}
	exe := asmtest.Build(t, writeModule(t, p, `package main
		import "fmt"
		func check[T int8 | uint8 | int32 | uint32 | int64 | uint64](divide func(q, r []T, x T) (T, T), d T) {
			var xs []T
			for shift := range 64 {
				for _, x := range []T{T(uint64(1) << shift), T(^uint64(0) >> shift), T(^uint64(0)>>shift) / d * d} {
					xs = append(xs, x-1, x, x+1, -x)
				}
			}
			q, r := append([]T(nil), xs...), make([]T, len(xs))
			divide(q, r, 0)
			for i, x := range xs {
				a, b := divide(nil, nil, x)
				if q[i] != x/d || r[i] != x%d || a != q[i] || b != r[i] {
					fmt.Println(x, d, q[i], r[i], a, b)
				}
			}
		}
		func main() {
			fmt.Println(Backend())
		`+calls.String()+"}"), quickly)
	assert.Equal(t, "rvv\n", asmtest.CPU{VLEN: 256}.Run(t, exe))
}

func TestJITHasTablesAndChecksOverlap(t *testing.T) {
	exe := asmtest.Build(t, "testdata/jit")
	for _, cpu := range []asmtest.CPU{{VLEN: 128}, asmtest.RecentCPU()} {
		t.Run(cpu.String(), func(t *testing.T) {
			assert.Equal(t, "[80000003 1 80000002]\np.F: dst overlaps src at another element\n", cpu.Run(t, exe))
		})
	}
}
