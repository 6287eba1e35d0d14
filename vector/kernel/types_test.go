package kernel_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/kernel"
)

// Both programs take the bytes of A, B and the output from the format's arguments, and print those of the output.
const (
	goCaller = `package main

import (
	"fmt"
	"unsafe"

	"m/k"
)

func as[T any](b []byte) []T { return unsafe.Slice((*T)(unsafe.Pointer(&b[0])), len(b)/int(unsafe.Sizeof(*new(T)))) }

func main() {
	a, b, out := []byte{%s}, []byte{%s}, make([]byte, %d)
	kernel := k.New()
	fmt.Printf("%%v %%v %%s %%x", kernel.Pack(as[%s](b)), kernel.Run(as[%s](a), as[%s](out)), k.Backend(), out)
}
`
	cCaller = `#include <stdio.h>
#include "k.h"

_Alignas(8) unsigned char a[] = {%s}, b[] = {%s}, out[%d];
float packed[K_PACKED_LEN], scratch[K_SCRATCH_LEN];

int main(void) {
	k_pack(packed, (void *)b);
	k_run(packed, scratch, (void *)a, (void *)out);
	for (size_t i = 0; i < sizeof out; i++)
		printf("%%02x", out[i]);
}
`
)

func TestNarrowTypesFromGoAndC(t *testing.T) {
	const m, k, n = 5, 9, 37
	r := optest.Sampler{Rand: rand.New(rand.NewPCG(1, 1))}
	for _, types := range []kernel.Types{
		{In: vector.Uint8, Weights: vector.Int8, Out: vector.Int8, InZero: 3},
		{In: vector.Float16, Weights: vector.Float16, Out: vector.Float16},
	} {
		product := kernel.NewMatMul(m, k, n)
		product.ConstB, product.Types = true, types
		product.Epilogue.Expr = kernel.Min(kernel.Relu(kernel.Result()), kernel.Const(100))
		small := func(t tensor.Type, count int) []byte { // so that sums are exact in float16 too
			draw := func() tensor.Number { return tensor.Int(r.Int64N(16)-5).Convert(vector.Int64, t) }
			return optest.Generate(tensor.Dense(t, count), draw).Data
		}
		a, b := small(types.In, m*k), small(types.Weights, k*n)
		want := kernel.Evaluate(product, a, b)
		list := func(data []byte) string { return strings.ReplaceAll(strings.Trim(fmt.Sprint(data), "[]"), " ", ", ") }
		goMain := fmt.Sprintf(goCaller, list(a), list(b), len(want),
			types.Weights.GoName(), types.In.GoName(), types.Out.GoName())
		dir := asmtest.WriteFiles(t, map[string]string{
			"go.mod":   "module m\ngo 1.26\n",
			"main.go":  goMain,
			"c/main.c": fmt.Sprintf(cCaller, list(a), list(b), len(want)),
		})
		in := func(name string) string { return filepath.Join(dir, name) }
		require.NoError(t, kernel.WriteGo(in("k"), "k", product))
		require.NoError(t, kernel.WriteC(in("c/k.o"), "k", product))
		asmtest.GCC.Run(t, "-o", in("c/main"), in("c/main.c"), in("c/k.o"))

		program, cpu := asmtest.Build(t, dir, "-tags=zvfh"), asmtest.CPU{VLEN: 256}
		assert.Equal(t, fmt.Sprintf("<nil> <nil> rvv %x", want), cpu.Run(t, program), types)
		assert.Equal(t, fmt.Sprintf("<nil> <nil> go %x", want), asmtest.CPU{}.Run(t, program), types)
		assert.Equal(t, fmt.Sprintf("%x", want), cpu.Run(t, in("c/main")), types)
	}
}
