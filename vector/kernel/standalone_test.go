package kernel_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/kernel"
)

// A standalones is the two kernels that the programs in testdata/standalone call, with their data.
type standalones struct {
	conv  kernel.Conv
	many  kernel.MatMul
	input []byte
	want  []float32
}

func newStandalones(t *testing.T) standalones {
	s := standalones{
		conv: kernel.NewConv(kernel.ConvShape{Height: 9, Width: 10, InChannels: 8, OutChannels: 24, Size: [2]int{3, 3},
			Pad: [4]int{1, 1, 1, 1}, Pool: [2]int{2, 2}}),
		many: kernel.NewMatMul(5, 3, 7).TransposeA().TransposeB(),
	}
	s.conv.Bias, s.conv.Epilogue.Expr, s.many.Epilogue.Expr = true, kernel.Relu(kernel.Result()), kernel.Result()
	for i := range 7 {
		e := &s.many.Epilogue
		e.Expr, e.Operands = kernel.Sub(kernel.Operand(i), e.Expr), append(e.Operands, s.many.Out)
	}
	r := optest.Sampler{Rand: rand.New(rand.NewPCG(6, 6))}
	add := func(op kernel.Op, lengths ...int) {
		var in [][]byte
		for _, n := range lengths {
			in = append(in, r.Fill(tensor.Dense(vector.Float32, n)).Data)
		}
		s.input = append(s.input, slices.Concat(in...)...)
		s.want = append(s.want, modeltest.Elements[float32](kernel.Evaluate(op, in...))...)
	}
	add(s.conv, 9*10*8, 24*8*9, 24)
	add(s.many, append([]int{15, 21}, slices.Repeat([]int{35}, 7)...)...)
	return s
}

// run checks the results of a program, and returns what it printed.
func (s standalones) run(t *testing.T, cmd *exec.Cmd) string {
	path := filepath.Join(t.TempDir(), "results")
	cmd.Args, cmd.Stdin = append(cmd.Args, path), bytes.NewReader(s.input)
	printed := asmtest.Output(t, cmd)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	got := make([]float32, len(s.want))
	_, err = binary.Decode(data, binary.LittleEndian, got)
	require.NoError(t, err)
	assert.InDeltaSlice(t, s.want, got, 2e-4)
	return printed
}

const cMessages = `ok
ok
conv_run: image must have rank 4, for the shape 1x9x10x8
conv_run: image must have the type float32
conv_run: image must be on the CPU
conv_run: image.shape[2] must be 10, for the shape 1x9x10x8
conv_run: image.strides[1] must be 80, for the strides [720 80 8 1]
conv_run: image must be aligned to 4 bytes
conv_run: image.data is null
conv_run: out is null
conv_pack: packed is null
ok
`

func TestFromC(t *testing.T) {
	s, dir := newStandalones(t), t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	require.NoError(t, kernel.WriteC(in("conv.o"), "conv", s.conv))
	require.NoError(t, kernel.WriteC(in("many.s"), "many", s.many))
	build := func(flags ...string) {
		asmtest.GCC.Run(t, append(flags, "-O2", "-Wall", "-Werror", "-Wl,--fatal-warnings", "-I", dir, "-o", in("main"),
			"testdata/standalone/main.c", in("conv.o"), in("many.s"))...)
	}
	build()
	for _, cpu := range asmtest.CPUs()[1:] {
		assert.Equal(t, cMessages, s.run(t, cpu.Command(t, in("main"))), cpu)
	}
	asmtest.GCC.Run(t, "-shared", "-Wl,--fatal-warnings", "-o", in("conv.so"), in("conv.o"))
	asmtest.GXX.Run(t, "-fsyntax-only", "-Wall", "-Werror", "-xc++", in("conv.h"))
	asmtest.LLVMMC.Run(t, "-triple=riscv64", "-mattr=+m,+a,+f,+d,+c", "-filetype=obj", "-o", in("llvm.o"), in("many.s"))

	t.Run("with dlpack.h", func(t *testing.T) {
		const header = "/usr/include/dlpack"
		if _, err := os.Stat(header); err != nil {
			asmtest.Missing(t, "dlpack.h, of the Debian package libdlpack-dev")
		}
		require.NoError(t, os.CopyFS(in("dlpack"), os.DirFS(header)))
		build("-DWITH_DLPACK")
		assert.Equal(t, cMessages, s.run(t, asmtest.CPU{VLEN: 256}.Command(t, in("main"))))
	})
}

func TestHeaderAllowsACallersOwnBool(t *testing.T) {
	const caller = "#include \"dense.h\"\ntypedef enum { false, true } bool;\n"
	dir := asmtest.WriteFiles(t, map[string]string{"main.c": caller})
	require.NoError(t, kernel.WriteC(filepath.Join(dir, "dense.o"), "dense", kernel.NewMatMul(2, 3, 4)))
	asmtest.GCC.Run(t, "-std=c11", "-fsyntax-only", filepath.Join(dir, "main.c"))
}

// Some chips have cores of two vector lengths, and each variant has a layout of its own.
func TestFromCRunsWithTheLayoutThatWasPacked(t *testing.T) {
	dir := t.TempDir()
	op := kernel.NewMatMul(8, 16, 64)
	op.ConstB = true
	require.NoError(t, kernel.WriteC(filepath.Join(dir, "dense.o"), "dense", op))
	program, packed := filepath.Join(dir, "main"), filepath.Join(dir, "packed")
	asmtest.GCC.Run(t, "-static", "-I", dir, "-o", program, "testdata/moved/main.c", filepath.Join(dir, "dense.o"))
	short, long := asmtest.CPU{VLEN: 256}, asmtest.CPU{VLEN: 1024}

	short.Run(t, program, "pack", packed)
	assert.Equal(t, "0 wrong\n", long.Run(t, program, "run", packed))
	long.Run(t, program, "pack", packed)
	assert.Equal(t, "0 wrong\n", long.Run(t, program, "run", packed))
	assert.Equal(t, "trapped\n", short.Run(t, program, "run", packed))
}

const goMessages = `
conv: Run before Pack
conv: "image" has length 719, but its shape [1 9 10 8] needs 720
conv: output "out" overlaps "image"
0
true
`

func TestFromGo(t *testing.T) {
	main, err := os.ReadFile("testdata/standalone/main.go")
	require.NoError(t, err)
	s, dir := newStandalones(t), asmtest.WriteFiles(t,
		map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": string(main)})
	require.NoError(t, kernel.WriteGo(filepath.Join(dir, "conv"), "conv", s.conv))
	require.NoError(t, kernel.WriteGo(filepath.Join(dir, "many"), "many", s.many))
	exe := asmtest.Build(t, dir)
	assert.Equal(t, "go"+goMessages, s.run(t, asmtest.CPU{}.Command(t, exe)))
	for _, cpu := range asmtest.CPUs()[1:] {
		assert.Equal(t, "rvv"+goMessages, s.run(t, cpu.Command(t, exe)), cpu)
	}
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet", "./..."))
	t.Run("thead", func(t *testing.T) {
		cpu := asmtest.THeadCPU()
		assert.Equal(t, "xtheadvector"+goMessages, s.run(t, cpu.Command(t, asmtest.Build(t, dir, cpu.BuildFlags()...))))
	})
}

func TestJIT(t *testing.T) {
	if runtime.GOARCH != "riscv64" {
		_, err := kernel.JIT(kernel.NewMatMul(2, 2, 2))
		assert.ErrorIs(t, err, errors.ErrUnsupported)
	}
	exe := asmtest.Build(t, "testdata/jit")
	assert.Equal(t, "unsupported\n", asmtest.CPU{}.Run(t, exe))
	for _, cpu := range asmtest.CPUs()[1:] {
		assert.Equal(t, "ok\n", cpu.Run(t, exe), cpu)
	}
	t.Run("thead", func(t *testing.T) {
		cpu := asmtest.THeadCPU()
		assert.Equal(t, "ok\n", cpu.Run(t, asmtest.Build(t, "testdata/jit", cpu.BuildFlags()...)))
	})
}

// benchmarkGenerate times all that JIT does but for mapping the code.
func benchmarkGenerate(b *testing.B, op kernel.Op) {
	b.ReportAllocs()
	for b.Loop() {
		pkg := vector.NewPackage("p")
		_, err := kernel.Build(pkg, "k", op, vector.Target{VLEN: 256})
		require.NoError(b, err)
		_, err = vector.Assemble(pkg.Funcs()...)
		require.NoError(b, err)
	}
}

func BenchmarkGenerateMatMul64(b *testing.B) { benchmarkGenerate(b, kernel.NewMatMul(64, 64, 64)) }

func BenchmarkGenerateConv3x3(b *testing.B) {
	benchmarkGenerate(b, kernel.NewConv(kernel.ConvShape{Height: 28, Width: 28, InChannels: 64, OutChannels: 64,
		Size: [2]int{3, 3}, Pad: [4]int{1, 1, 1, 1}}))
}
