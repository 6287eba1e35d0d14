// This program compiles kernels and a function of the builder in process, and
// checks their results while the garbage collector and the profiler run.
package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"

	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
)

func check(ok bool, what ...any) {
	if !ok {
		panic(fmt.Sprint(what...))
	}
}

func must(err error) { check(err == nil, err) }

func checkKernel(op kernel.Standalone, profiling bool) {
	k, err := kernel.JIT(op)
	must(err)
	rng := rand.New(rand.NewPCG(1, 2))
	var all []reference.Buffer
	args := map[bool][][]float32{}
	for _, t := range k.Tensors() {
		b := reference.Buffer{Data: make([]float32, t.Len())}
		for i := range b.Data {
			b.Data[i] = rng.Float32() - 0.5
		}
		for axis, stride := range t.Strides {
			b.Offset -= min(stride, 0) * (t.Shape[axis] - 1)
		}
		all, args[t.Packed] = append(all, b), append(args[t.Packed], b.Data)
	}
	out := all[len(all)-1].Data
	want := reference.Buffer{Data: make([]float32, len(out))}
	reference.Run(op, want, all[:len(all)-1]...)
	must(k.Pack(args[true]...))
	for threads := 1; threads <= 2; threads++ {
		k.SetThreads(threads)
		clear(out)
		runtime.GC()
		must(k.Run(args[false]...))
		for i, x := range out {
			check(math.Abs(float64(x-want.Data[i])) < 1e-4, op, i, x, want.Data[i])
		}
	}
	k.SetThreads(1)
	if !profiling { // the profiler's own goroutine allocates
		check(testing.AllocsPerRun(1, func() { must(k.Run(args[false]...)) }) == 0, "Run allocates")
	}
	check(k.Run(out) != nil, "Run takes too few tensors")
	must(k.Close())
	check(errors.Is(k.Run(args[false]...), jit.ErrClosed), "Run works after Close")
}

func checkFunc() {
	f := vector.NewPackage("p").Func("Sum(x []int16, n int) (int16, bool)")
	sum := f.Var(f.Typed(vector.Int16, vector.Const(0)))
	f.Loop(vector.Const(0), f.Scalar("n"), func(i vector.Scalar) { f.Set(sum, f.Load(f.Slice("x").From(i)).Add(sum)) })
	f.Return(sum, f.True())
	_, err := vector.JIT[func([]int32, int) (int16, bool)](f)
	check(err != nil, "JIT takes the wrong type")
	compiled, err := vector.JIT[func([]int16, int) (int16, bool)](f)
	must(err)
	defer compiled.Close()

	var callers sync.WaitGroup
	for range 2 {
		callers.Go(func() {
			for i := range int16(8) {
				x := make([]int16, 1<<19)
				x[0], x[len(x)-1] = i, 7
				got, ok := compiled.Call(x, len(x))
				check(ok && got == i+7, got)
			}
		})
	}
	callers.Wait()
	defer func() { r := recover(); check(r == "p.Sum: index out of range for x with length 3", r) }()
	compiled.Call(make([]int16, 3), 4)
}

func main() {
	if _, err := kernel.JIT(kernel.NewMatMul(1, 1, 1)); errors.Is(err, errors.ErrUnsupported) {
		fmt.Println("unsupported")
		return
	}
	checkKernel(kernel.NewMatMul(3, 4, 5), false)
	must(pprof.StartCPUProfile(io.Discard))
	batched := kernel.NewMatMul(13, 20, 37, 3).ShareB().TransposeB()
	batched.ConstB, batched.Bias = true, true
	upsideDown := kernel.NewMatMul(6, 5, 4)
	upsideDown.A[0] *= -1
	conv := kernel.NewConv(kernel.ConvShape{Height: 7, Width: 9, InChannels: 4, OutChannels: 6, Groups: 2, Size: [2]int{3, 2}, Stride: [2]int{2, 1}, NCHW: true})
	conv.Epilogue.Expr = kernel.Tanh(kernel.Result())
	for _, op := range []kernel.Standalone{kernel.NewMatMul(40, 33, 50), batched, upsideDown, conv} {
		checkKernel(op, true)
	}
	checkFunc()
	pprof.StopCPUProfile()
	fmt.Println("ok")
}
