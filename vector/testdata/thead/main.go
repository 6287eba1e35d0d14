// This program compiles functions in process on a machine with RVV 0.7.1, and prints what they get wrong.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/vmath"
)

func compile[F any](f *vector.Func) F {
	compiled, err := vector.JIT[F](f)
	if err != nil {
		log.Fatal(err)
	}
	return compiled.Call
}

// checkGather takes 32-bit indices on both sides of a pointer, for elements of each width.
func checkGather[T int8 | int16 | float32]() {
	signature := fmt.Sprintf("gather(out []%T, middle *%[1]T, index []int32)", T(0))
	f := vector.NewPackage("p").FuncFor(vector.MachineTarget(), signature)
	f.Strip(f.Slice("out").Len(), func(s vector.Strip) {
		s.Store(f.Slice("out"), s.LoadIndexed(f.Slice("middle"), s.Load(f.Slice("index"))))
	})
	const reach = 100_000
	table, index, out := make([]T, 2*reach), make([]int32, 99), make([]T, 99)
	for i := range index {
		index[i] = int32(i*2011 - reach)
		table[i*2011] = T(i - 50)
	}
	compile[func([]T, *T, []int32)](f)(out, &table[reach], index)
	for i, got := range out {
		if got != T(i-50) {
			fmt.Printf("gathering %T gives %v in lane %d\n", got, got, i)
		}
	}
}

func checkMath(name string, build func(vector.Strip, vector.Value) vector.Vec, exact func(float64) float64) {
	f := vector.NewPackage("p").Func("apply(x []float32)")
	f.Strip(f.Slice("x").Len(), func(s vector.Strip) { s.Store(f.Slice("x"), build(s, s.Load(f.Slice("x")))) })
	argument := func(i int) float32 { return float32(i-500)/25 + 0.01 }
	x := make([]float32, 1001)
	for i := range x {
		x[i] = argument(i)
	}
	compile[func([]float32)](f)(x)
	for i, y := range x {
		got, want := float64(y), exact(float64(argument(i)))
		if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 6e-7*math.Abs(want) {
			fmt.Printf("%s(%v) = %v, want %v\n", name, argument(i), got, want)
		}
	}
}

func checkRefusal(target vector.Target, elem vector.Elem) {
	f := vector.NewPackage("p").FuncFor(target, fmt.Sprintf("fill(x []%v)", elem))
	f.Lanes(2).Store(f.Slice("x"), vector.Const(1))
	if _, err := vector.Load(f); !errors.Is(err, errors.ErrUnsupported) {
		fmt.Println("loading", elem, "for", target, "gives", err)
	}
}

func main() {
	fmt.Println(vector.MachineTarget(), vector.MachineVLEN())
	checkGather[int8]()
	checkGather[int16]()
	checkGather[float32]()
	checkMath("Exp", vmath.Exp, math.Exp)
	checkMath("Log", vmath.Log, math.Log)
	checkMath("Tanh", vmath.Tanh, math.Tanh)
	checkMath("Erf", vmath.Erf, math.Erf)
	checkMath("Sigmoid", vmath.Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) })
	checkMath("Reciprocal", vmath.Reciprocal, func(x float64) float64 { return 1 / x })
	checkRefusal(vector.Target{}, vector.Float64)
	checkRefusal(vector.Target{VLEN: 128}, vector.Float32)
	checkRefusal(vector.Target{VLEN: 256, Dialect: vector.THead}, vector.Float32)
}
