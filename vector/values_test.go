package vector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
)

// Random programs show that the backends agree. These cases pin down what they agree on.
func TestDocumentedValues(t *testing.T) {
	type S = vector.Strip
	type V = vector.Value
	c := vector.Const[int]
	cases := []struct {
		elem, in, want string
		op             func(s S, x V) V
	}{
		{"int8", "-128, -7, 0, 100", "-128 -107 -100 0", func(s S, x V) V { return s.SubSaturated(x, c(100)) }},
		{"uint8", "0, 155, 156, 255", "100 255 255 255", func(s S, x V) V { return s.AddSaturated(x, c(100)) }},
		{"int16", "-1, 0, 3, -3", "32767 -1 -10922 10922", func(s S, x V) V { return s.Div(c(-32767), x) }},
		{"int16", "-1, 0, 3, -4", "0 7 1 3", func(s S, x V) V { return s.Rem(c(7), x) }},
		{"int8", "0, 1, 9, -1", "-64 -32 -32 -1", func(s S, x V) V { return s.Shr(c(-64), x) }},
		{"float32", "0.5, -1.5, 2.5, 8388609", "0 -2 2 8.388609e+06", func(s S, x V) V { return s.Round(x) }},
		{"float64", "-0.25, 3.5, 1e300, 0.75", "-0 4 1e+300 1", func(s S, x V) V { return s.Round(x) }},
		{"float64", "-1.9, 1.9, 1e10, -1e10", "-1 1 2.147483647e+09 -2.147483648e+09", func(s S, x V) V {
			return s.Convert(vector.Float64, s.Convert(vector.Int32, x))
		}},
		{"float32", "-1.5, -0.25, 0.75, 3e9", "-2 -1 0 3e+09", func(s S, x V) V { return s.Floor(x) }},
		{"float32", "-1.5, -0.75, 0.25, 2", "-1 -0 1 2", func(s S, x V) V { return s.Ceil(x) }},
		{"float64", "-1.5, -0.75, 2.75, 2", "-1 -0 2 2", func(s S, x V) V { return s.Trunc(x) }},
		{"float32", "nan, -nan, -1, minusZero", "NaN NaN 0 0", func(s S, x V) V { return s.Relu(x) }},
		{"float32", "nan, -nan, -3, minusZero", "NaN NaN -2 -0", func(s S, x V) V { return s.AtLeast(x, -2) }},
		{"float32", "-nan, 0, minusZero, 1", "NaN NaN 0 1", func(s S, x V) V { return s.Maximum(x, s.Slide(x, 1)) }},
		{"float32", "-nan, 0, minusZero, 1", "NaN 0 -0 0", func(s S, x V) V { return s.Minimum(x, c(0)) }},
		{"float32", "2.5, -1.5, -300, nan", "2 -2 -128 127", func(s S, x V) V {
			return s.Convert(vector.Float32, s.ConvertSaturated(vector.Int8, x))
		}},
		{"float32", "2049, 2051, 65520, 1e-7", "2048 2052 +Inf 1.1920929e-07", func(s S, x V) V {
			return s.Convert(vector.Float32, s.Convert(vector.Float16, x))
		}},
		{"int16", "-6, -2, 6, 9", "-1 0 2 2", func(s S, x V) V { return s.ShrRounded(x, c(2), vector.HalfUp) }},
		{"int16", "-6, 10, 8, 9", "-1 3 2 3", func(s S, x V) V { return s.ShrRounded(x, c(2), vector.ToOdd) }},
		{"int32", "-6, 10, 14, 1022", "0 2 4 255", func(s S, x V) V {
			return s.Convert(vector.Int32, s.Narrow(vector.Uint8, x, c(2), vector.HalfEven))
		}},
		{"int32", "1, 2, 3, 4", "0 0 1 2", func(s S, x V) V { return s.Slide(x, 2) }},
		{"int32", "1, 2, 3, 4", "2 3 4 0", func(s S, x V) V { return s.Slide(x, -1) }},
		{"int32", "1, 2, 3, 4", "9 1 2 3", func(s S, x V) V { return s.SlideUp(x, c(9)) }},
		{"uint32", "3, 0, 4, 1", "1 3 0 0", func(s S, x V) V { return s.Gather(x, x) }},
		{"int64", "5, -2, 7, 1", "13 13 13 13", func(s S, x V) V { return s.Where(s.Gt(x, c(0))).ReduceAdd(x) }},
		{"int64", "5, -2, 7, 1", "1 1 1 1", func(s S, x V) V {
			f, positive := s.Func(), s.Gt(x, c(0))
			return f.Select(s.Any(positive).And(s.All(positive).Not()), f.Typed(vector.Int64, c(1)), c(0))
		}},
	}
	p := vector.NewPackage("main")
	var calls, want strings.Builder
	for i, c := range cases {
		f := p.Func(fmt.Sprintf("f%d(x []%s)", i, c.elem))
		f.Assume(riscv.ExtZvfh)
		s, x := f.Lanes(4), f.Slice("x")
		s.Store(x, c.op(s, s.Load(x)))
		fmt.Fprintf(&calls, "{ x := []%s{%s}; f%d(x); fmt.Println(x) }\n", c.elem, c.in, i)
		fmt.Fprintf(&want, "[%s]\n", c.want)
	}
	const head = `package main
		import ("fmt"; "math")
		var nan, minusZero = float32(math.NaN()), math.Float32frombits(1 << 31)
		func main() {
			fmt.Println(Backend())
		`
	dir := writeModule(t, p, head+calls.String()+"}\n")
	onEachCPU(t, dir, func(t *testing.T, cpu asmtest.CPU, output string) {
		assert.Equal(t, cpu.Backend()+"\n"+want.String(), output)
	})
}
