package vector_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// mnemonics counts the instructions of f, and those of its first loop.
func mnemonics(t *testing.T, f *vector.Func) (all, inLoop map[string]int) {
	ctxt := new(obj.Link)
	sym := ctxt.Lookup(f.Name())
	require.NoError(t, f.Progs(ctxt, sym))
	all, seen := map[string]int{}, map[*obj.Prog]bool{}
	for p := sym.Func.Text; p != nil; p = p.Link {
		all[riscv.Info(p.As).Name]++
		seen[p] = true
		if inLoop != nil || !riscv.Info(p.As).Is(riscv.Branches) || !seen[p.Target] {
			continue
		}
		inLoop = map[string]int{}
		for q := p.Target; q != p; q = q.Link {
			inLoop[riscv.Info(q.As).Name]++
		}
	}
	return all, inLoop
}

func TestWideningTilesAccumulateInPlace(t *testing.T) {
	const rows, lanes = 7, 32
	for _, c := range []struct {
		scalars, vectors, sum vector.Elem
		want                  string
	}{
		{vector.Int8, vector.Int16, vector.Int32, "vwmacc.vx"},
		{vector.Uint8, vector.Int16, vector.Int32, "vwmacc.vx"},
		{vector.Float16, vector.Float16, vector.Float32, "vfwmacc.vf"},
	} {
		f := vector.NewPackage("p").FuncFor(vector.Target{VLEN: 256}, "F(arena *byte, k int)")
		arena, s := f.Slice("arena"), f.Lanes(lanes)
		var sums [rows]vector.VecVar
		for i := range sums {
			sums[i] = s.Var(f.Typed(c.sum, vector.Const(0)))
		}
		f.Loop(vector.Const(0), f.Scalar("k"), func(k vector.Scalar) {
			weights := s.Load(arena.Skip(4096).As(c.vectors).From(k.Times(lanes)))
			for i, sum := range sums {
				a := f.Load(arena.As(c.scalars).From(k).Skip(64 * i)).Convert(c.vectors)
				s.Set(sum, s.MulAddWide(a, weights, sum))
			}
		})
		for i, sum := range sums {
			s.Store(arena.As(c.sum).Skip(lanes*i), sum)
		}
		all, loop := mnemonics(t, f)
		assert.Equal(t, rows, loop[c.want], loop)
		assert.Zero(t, loop["vsetvli"]+loop["slli"]+loop["vmv4r.v"]+loop["vmv2r.v"], loop)
		assert.Equal(t, 2, all["vle16.v"], "the loop is pipelined")
	}
}

func TestSelection(t *testing.T) {
	type S = vector.Strip
	type V = vector.Value
	c := vector.Const[int]
	for name, test := range map[string]struct {
		from vector.Elem
		op   func(s S, x V) vector.Vec
		want map[string]int
	}{
		"sum of a product": {vector.Int8, func(s S, x V) vector.Vec {
			return s.Add(s.MulWide(x, x), s.Iota(vector.Int16))
		},
			map[string]int{"vwmacc.vv": 1, "vwmul.vv": 0}},
		"shift and cut": {vector.Uint16, func(s S, x V) vector.Vec { return s.Convert(vector.Uint8, s.Shr(x, c(5))) },
			map[string]int{"vnsrl.wi": 1, "vsrl.vi": 0}},
		"clamp and cut": {vector.Int16,
			func(s S, x V) vector.Vec { return s.Convert(vector.Int8, s.Min(s.Max(x, c(-128)), c(127))) },
			map[string]int{"vnclip.wi": 1, "vmin.vx": 0, "vmax.vx": 0, "csrrwi": 0}},
		"rounding narrow": {vector.Int32, func(s S, x V) vector.Vec {
			return s.Narrow(vector.Int8, x, c(9), vector.HalfEven)
		},
			map[string]int{"vnclip.wi": 2, "vssra.vi": 0, "csrrwi": 1}},
		"requantise": {vector.Float32, func(s S, x V) vector.Vec { return s.ConvertSaturated(vector.Uint8, x) },
			map[string]int{"vfncvt.xu.f.w": 1, "vnclipu.wi": 1, "csrrwi": 0}},
		"relu of a sum": {vector.Float32, func(s S, x V) vector.Vec { return s.Relu(s.Add(x, x)) },
			map[string]int{"vmax.vx": 1, "vfadd.vf": 0}},
	} {
		f := vector.NewPackage("p").Func("F(p *byte)")
		s, p := f.Lanes(4), f.Slice("p")
		result := test.op(s, s.Load(p.As(test.from)))
		s.Store(p.As(result.Elem()), result)
		all, _ := mnemonics(t, f)
		for mnemonic, n := range test.want {
			assert.Equal(t, n, all[mnemonic], "%s: %s in %v", name, mnemonic, all)
		}
	}
}

func TestFloat16Extensions(t *testing.T) {
	type S = vector.Strip
	for _, c := range []struct {
		op      func(s S, x vector.Vec) vector.Vec
		assumed []riscv.Ext
		want    []riscv.Ext
	}{
		{func(s S, x vector.Vec) vector.Vec { return s.Slide(x, 1) }, nil, nil},
		{func(s S, x vector.Vec) vector.Vec { return s.Convert(vector.Float32, x) }, nil,
			[]riscv.Ext{riscv.ExtZvfhmin}},
		{func(s S, x vector.Vec) vector.Vec { return s.Convert(vector.Float32, x) }, []riscv.Ext{riscv.ExtZvfh}, nil},
		{func(s S, x vector.Vec) vector.Vec { return s.Add(x, s.FirstLane(x).Neg()) }, nil, []riscv.Ext{riscv.ExtZvfh}},
	} {
		f := vector.NewPackage("p").Func("F(x *float16)")
		f.Assume(c.assumed...)
		s, x := f.Lanes(4), f.Slice("x")
		result := c.op(s, s.Load(x))
		s.Store(x.As(result.Elem()), result)
		info, err := f.Info()
		require.NoError(t, err)
		assert.Equal(t, c.want, info.Extensions)
		assert.Equal(t, "*uint16", info.Params[0].Type)
	}
}

func TestFloat16RoundsToNearestEven(t *testing.T) {
	const infinity = 0x7c00
	for bits := range uint16(infinity) {
		x, next := float64(ir.Float16FromBits(bits)), min(float64(ir.Float16FromBits(bits+1)), 1<<16)
		middle := (x + next) / 2
		got := [...]uint16{
			ir.Float16Bits(x), ir.Float16Bits(-x), ir.Float16Bits(math.Nextafter(middle, 0)),
			ir.Float16Bits(middle), ir.Float16Bits(math.Nextafter(middle, next)),
		}
		if got != [...]uint16{bits, bits | 0x8000, bits, bits + bits&1, bits + 1} {
			t.Fatalf("around %#x: %#x", bits, got)
		}
	}
}
