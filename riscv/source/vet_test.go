package source_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/source"
)

func TestNothingOnClangsOutput(t *testing.T) {
	variants := [][]string{{"rv64gcv", "-O3", "-ffast-math"}}
	if asmtest.Long() {
		variants = append(variants,
			[]string{"rv64gcv", "-O2"},
			[]string{"rva23u64", "-O3", "-g", "-fPIC"},
			[]string{"rv64gc_zve32f_zvl128b", "-O3", "-ffast-math"},
			[]string{"rv64gcv_zvl256b", "-O3", "-mrvv-vector-bits=zvl"},
			[]string{"rv64gcv", "-O3", "-mllvm", "-riscv-v-register-bit-width-lmul=8"})
	}
	for _, flags := range variants {
		isa, err := riscv.ParseISA(flags[0])
		require.NoError(t, err)
		args := []string{"--target=riscv64-linux-gnu", "-ffreestanding", "-S", "-o", "-", "testdata/loops.c"}
		args = append(args, "-march="+flags[0])
		args = append(args, flags[1:]...)
		text := asmtest.Clang.Run(t, args...)
		assert.Greater(t, strings.Count(text, "vsetvli"), 100)
		assert.Empty(t, source.File{Name: "loops.s", Text: text}.Vet(source.Options{ISA: isa}), flags)
	}
}

// A global function that returns through another register than ra has a convention of its own.
func TestGlobalHelpers(t *testing.T) {
	const text = `.globl f, inner, outer, jumps
inner:	vadd.vv v1, v2, v3
	jr t0
outer:	vadd.vv v1, v2, v3
	jal t0, inner
	jr a7
f:	vsetivli zero, 4, e32, m1, ta, ma
	jal a7, outer
	ret
jumps:	vadd.vv v1, v2, v3
	ld t0, (a0)
	jr t0
`
	findings := source.File{Name: "a.s", Text: text}.Vet(source.Options{})
	require.Len(t, findings, 1)
	assert.ErrorContains(t, findings, "a.s:10: vadd.vv: vtype is not set on the way from the entry of jumps")
}

func TestPreprocessorLinesAreNoComments(t *testing.T) {
	vet := func(text string) obj.Diagnostics { return source.File{Name: "a.s", Text: text}.Vet(source.Options{}) }
	assert.ErrorContains(t, vet("#ifdef A\nnop\n#endif\n"), "a.s:3: this line is for the C preprocessor")
	assert.Empty(t, vet("#define a function\n#if zero\n#include the rest\nret\n"))
}

func TestHeaderFollowsFromGoFiles(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"p.go": "package p\nimport \"math/bits\"\nconst width = bits.UintSize\n" +
			"type state struct{ flag bool; words [3]word }\ntype box[T any] struct{ v T }\n",
		"p_riscv64.go": "package p\ntype word uint32\n",
		"p_amd64.go":   "package p\ntype word uint64\n",
	})
	file := source.File{Name: filepath.Join(dir, "p_riscv64.s"), Text: `#include "go_asm.h"
TEXT ·f(SB), 4, $0
	VLE8V state_words(X5), V1
	VLE8V state__size(X5), V1
	VLE8V const_width(X5), V1
`}
	findings := file.Vet(source.Options{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64)})
	assert.Regexp(t, `(?s)offset 4 must.*offset 16 must.*offset 64 must`, findings.Error())
}

func TestNothingOnGOROOT(t *testing.T) {
	for _, release := range []string{"", "go1.27.3"} {
		for _, profile := range []riscv.Profile{riscv.RVA20U64, riscv.RVA23U64} {
			toolchain := asmtest.GoToolchain(t, release, profile)
			paths, err := source.Find(filepath.Join(toolchain.Root, "src", "..."), nil)
			require.NoError(t, err)
			for _, path := range paths {
				vetWithoutHeader(t, path, source.Options{Toolchain: toolchain})
			}
			assert.Greater(t, len(paths), 20)
		}
	}
}

// vetWithoutHeader gives a value to each name that the compiler's go_asm.h would define.
func vetWithoutHeader(t *testing.T, path string, opts source.Options) {
	file, err := source.Read(path)
	require.NoError(t, err)
	opts.IncludeDirs = []string{asmtest.WriteFiles(t, map[string]string{"go_asm.h": asmtest.StandInHeader(file.Text)})}
	assert.Empty(t, file.Vet(opts))
}

func TestLimitOfWords(t *testing.T) {
	file := source.File{Name: "a.s", Text: "f: nop\n.rept 125001\n.dword 19, 19, 19, 19\n.endr\n"}
	assert.ErrorContains(t, file.Vet(source.Options{}), "more than the limit of 1000000 words")
}

func BenchmarkVet(b *testing.B) {
	for _, loops := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(5*loops), func(b *testing.B) { benchmarkVet(b, loops) })
	}
}

func benchmarkVet(b *testing.B, loops int) {
	for name, form := range map[string][2]string{
		"go": {"TEXT f(SB), 4, $0\n", "l%d:\n\tVSETVLI X12, E32, M4, TA, MA, X5\n\tVLE32V (X10), V8\n" +
			"\tVFMACCVF V8, F10, V16\n\tSUB X5, X12\n\tBNEZ X12, l%[1]d\n"},
		"gnu": {".globl f\nf:\n", ".L%d:\n\tvsetvli t0, a2, e32, m4, ta, ma\n\tvle32.v v8, (a0)\n" +
			"\tvfmacc.vf v16, fa0, v8\n\tsub a2, a2, t0\n\tbnez a2, .L%[1]d\n"},
	} {
		text := []byte(form[0])
		for i := range loops {
			text = fmt.Appendf(text, form[1], i)
		}
		file := source.File{Name: "a.s", Text: string(text)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.Empty(b, file.Vet(source.Options{}))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*5*loops), "ns/instruction")
		})
	}
}
