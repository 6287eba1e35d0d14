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
	"slices"
	"sync"
	"testing"

	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/kernel"
)

func check(ok bool, what ...any) {
	if !ok {
		panic(fmt.Sprint(what...))
	}
}

func must(err error) { check(err == nil, err) }

// A buffer is the memory of a tensor, and where in it the element lies whose indices are all zero.
type buffer struct {
	data   []float32
	origin int
}

func (b buffer) at(strides kernel.Strides, index ...int) *float32 {
	i := b.origin
	for axis, n := range index {
		i += n * strides[axis]
	}
	return &b.data[i]
}

// expect computes the kernels of this program naively:
// products with one batch axis at most, and a convolution with Tanh.
func expect(op kernel.Op, out buffer, in []buffer) {
	switch op := op.(type) {
	case kernel.MatMul:
		for index := range tensor.Indices(append(slices.Clone(op.Batch), op.M, op.N)...) {
			batch, i, j := slices.Clip(index[:len(op.Batch)]), index[len(op.Batch)], index[len(op.Batch)+1]
			sum := out.at(op.Out, index...)
			if op.Bias {
				*sum = in[2].data[j]
			}
			for k := range op.K {
				*sum += *in[0].at(op.A, append(batch, i, k)...) * *in[1].at(op.B, append(batch, k, j)...)
			}
		}
	case kernel.Conv:
		depth := op.InChannels / op.Groups
		for o := range tensor.Indices(op.Y.Out, op.X.Out, op.OutChannels) {
			var sum float32
			for k := range tensor.Indices(depth, op.Y.Size, op.X.Size) {
				channel := o[2]/(op.OutChannels/op.Groups)*depth + k[0]
				pixel := in[0].at(op.In, 0, o[0]*op.Y.Stride+k[1], o[1]*op.X.Stride+k[2], channel)
				sum += *pixel * *in[1].at(op.Weights, o[2], k[0], k[1], k[2])
			}
			*out.at(op.Out, 0, o[0], o[1], o[2]) = float32(math.Tanh(float64(sum)))
		}
	}
}

// checkBytes multiplies bytes.
func checkBytes() {
	bytes := kernel.NewMatMul(1, 2, 2)
	bytes.Types = kernel.Types{In: vector.Uint8, Out: vector.Int8, InZero: 3}
	bytes.ConstB, bytes.Bias, bytes.Epilogue.Expr = true, true, kernel.Mul(kernel.Result(), kernel.Const(0.5))
	k, err := kernel.JIT(bytes)
	must(err)
	defer k.Close()
	must(k.PackArgs(kernel.Slice([]int8{-128, 1, -128, 0}), kernel.Slice([]int32{0, 3})))
	out := make([]int8, 2)
	must(k.RunArgs(kernel.Slice([]uint8{5, 255}), kernel.Slice(out)))
	check(slices.Equal(out, []int8{-128, 2}), out)
	err = k.Run(make([]float32, 2), make([]float32, 2))
	check(err != nil && err.Error() == `kernel: "a" is uint8 and needs a []uint8, not a []float32`, err)
}

func checkKernel(op kernel.Op, profiling bool) {
	k, err := kernel.JIT(op)
	must(err)
	rng := rand.New(rand.NewPCG(1, 2))
	var all []buffer
	args := map[bool][][]float32{}
	for _, t := range k.Tensors() {
		b := buffer{data: make([]float32, t.Len())}
		for i := range b.data {
			b.data[i] = rng.Float32() - 0.5
		}
		for axis, stride := range t.Strides {
			b.origin -= min(stride, 0) * (t.Shape[axis] - 1)
		}
		all, args[t.Packed] = append(all, b), append(args[t.Packed], b.data)
	}
	out := all[len(all)-1].data
	want := buffer{data: make([]float32, len(out))}
	expect(op, want, all)
	must(k.Pack(args[true]...))
	for threads := 1; threads <= 2; threads++ {
		k.SetThreads(threads)
		clear(out)
		runtime.GC()
		must(k.Run(args[false]...))
		for i, x := range out {
			check(math.Abs(float64(x-want.data[i])) < 1e-4, op, i, x, want.data[i])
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
	conv := kernel.NewConv(kernel.ConvShape{
		Height: 7, Width: 9, InChannels: 4, OutChannels: 6, Groups: 2,
		Size: [2]int{3, 2}, Stride: [2]int{2, 1}, NCHW: true,
	})
	conv.Epilogue.Expr = kernel.Tanh(kernel.Result())
	for _, op := range []kernel.Op{kernel.NewMatMul(40, 33, 50), batched, upsideDown, conv} {
		checkKernel(op, true)
	}
	checkBytes()
	checkFunc()
	pprof.StopCPUProfile()
	fmt.Println("ok")
}
