package port_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/port"
	"github.com/rvasm/rvasm/riscv/source"
)

func parseFuncs(t testing.TB, specs ...string) (funcs []*port.Func) {
	for _, spec := range specs {
		f, err := port.ParseFunc(spec)
		require.NoError(t, err)
		funcs = append(funcs, f)
	}
	return funcs
}

func portFile(
	t testing.TB, pkg string, file source.File, opts source.Options, specs ...string,
) ([]outfile.File, error) {
	return port.Package(pkg, "", []source.File{file}, opts, parseFuncs(t, specs...)...)
}

// portText ports the function f of a file a.s.
func portText(t testing.TB, text, signature string) ([]outfile.File, error) {
	return portFile(t, "p", source.File{Name: "a.s", Text: text}, source.Options{}, "f=F"+signature)
}

func read(t testing.TB, path string) source.File {
	file, err := source.Read(path)
	require.NoError(t, err)
	return file
}

const crowded = "crowded=Crowded(x uint64, n int) uint64"

var compiledFuncs = []string{
	crowded,
	"dot=Dot(x, y *float32, n int) float32",
	"spill=Spill(x *int32, n int)",
	"histogram=Histogram(*byte, int) int64",
	"many=Many(a int8, b uint8, c int16, d uint16, e int32, f uint32, ok bool, f0, f1, f2, f3, f4, f5, f6 float32, " +
		"f7 float64, f8 float32, h int64, f9 float64, i int8) float64",
}

func compiled(t testing.TB, flags ...string) source.File {
	args := []string{"--target=riscv64-linux-gnu", "-ffreestanding", "-S", "-o", "-", "testdata/compiled.c"}
	return source.File{Name: "compiled.s", Text: asmtest.Clang.Run(t, append(args, flags...)...)}
}

func TestPortedCodeRuns(t *testing.T) {
	main, err := os.ReadFile("testdata/run/main_riscv64.go")
	require.NoError(t, err)
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main_riscv64.go": string(main)})
	opts := source.Options{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64)}
	write := func(pkg string, file source.File, specs ...string) {
		files, err := portFile(t, pkg, file, opts, specs...)
		require.NoError(t, err)
		require.NoError(t, outfile.WriteDir(filepath.Join(dir, pkg), files))
	}
	write("hand", read(t, "testdata/hand.s"),
		"popcount=Popcount(p *byte, n int) int", "fourth=Fourth(i int) int", "count=Count() int")
	write("o0", compiled(t, "-march=rv64gcv", "-O0", "-fno-pic"), compiledFuncs...)
	write("o2", compiled(t, "-march=rv64gcv_zba_zbb", "-O2", "-g", "-fPIC"), compiledFuncs...)
	byGCC := asmtest.GCC.Run(t, "-O2", "-ffreestanding", "-S", "-o", "-", "testdata/crowded.c")
	write("gcc", source.File{Name: "gcc.s", Text: byGCC}, crowded)
	write("syntax", read(t, "testdata/syntax_riscv64.s"), "AtLeast(x *[16]int8, limit int8) int")
	linked := []source.File{read(t, "testdata/tables.s"), read(t, "testdata/scratch.s")}
	funcs := parseFuncs(t, "lookup=Lookup(int) int", "busy=Busy(int) int")
	files, err := port.Package("linked", "", linked, opts, funcs...)
	require.NoError(t, err)
	assert.Equal(t, "scratch_riscv64.s", files[0].Name)
	assert.NotRegexp(t, `\b(X3|X4|GP|TP|X27|g)\b`, string(files[0].Data))
	require.NoError(t, outfile.WriteDir(filepath.Join(dir, "linked"), files))

	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet", "./hand", "./o0", "./o2", "./gcc", "./syntax", "./linked"))
	program := asmtest.Build(t, dir)
	for _, cpu := range []asmtest.CPU{{VLEN: 128}, {VLEN: 1024}} {
		assert.Equal(t, "ok", cpu.Run(t, program))
	}
}

// usesAllBut returns instructions that name every register that C may change, but the given ones.
func usesAllBut(spare ...string) (text string) {
	for r := riscv.REG_X0; r <= riscv.REG_X31; r++ {
		name := riscv.GNUSyntax.RegName(r)
		if !strings.Contains("sp gp tp "+strings.Join(spare, " ")+" ", name+" ") {
			text += fmt.Sprintf("add %s, %[1]s, a0\n", name)
		}
	}
	return text
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		"call memcpy\nret":                         "a.s:2: cannot port this: memcpy is in none of the files",
		"lla a0, elsewhere\nret":                   "elsewhere is in none of the files",
		"jalr a0\nret":                             "calls through a register",
		"jr a0":                                    "jumps through a register",
		"call f\nret":                              "recursive",
		"sub sp, sp, a0\nret":                      "sp changes by an amount with no known bound",
		"1: addi sp, sp, -16\nbnez a0, 1b\nret":    "sp differs between the paths",
		"ld a0, 0(sp)\nret":                        "past the arguments",
		"ld a0, 0(tp)\nret":                        "it uses tp",
		"sd gp, (a0)\nret":                         "it uses gp",
		"beqz a0, 1f\nli gp, 1\n1: mv a0, gp\nret": "it uses gp",
		"sd gp, -8(sp)\nld a0, -8(sp)\nret":        "a.s:3: cannot port this: it uses gp",
		"sd tp, -8(sp)\nli tp, 1\nld tp, -8(sp)\nld a0, (tp)": "a.s:5: cannot port this: it uses tp",
		"lui a0, %tprel_hi(x)\nret":                           "thread-local",
		"auipc a0, 0\nret":                                    "reads the program counter",
		"lla a0, f\nret":                                      "address of code",
		".word 0x0000000b\nret":                               "no known instruction",
		"nop":                                                 "past the end",
		"vslideup.vi v1, v1, 1\nret":                          "overlaps the source",
		"lr.d a1, (a0)\n" + usesAllBut() + "sc.d a1, a1, (a0)\nret": "a.s:1: cannot port f: it needs registers",
		"lla a0, 1f\naddi a0, a0, 4\n1: jr a0":                      "jumps through a register",
		"lla a0, 1f\nld a0, (a0)\njr a0\n.data\n1: .dword f":        "jumps through a register",
		usesAllBut("s11") + "vle8.v v1, (sp)\nret":                  "past the arguments",
		"li t0, -0x10000000\nadd sp, sp, t0\nebreak":                "more than 64 MiB of stack",
	} {
		_, err := portText(t, "f:\n"+body+"\n", "(n int) int")
		assert.ErrorContains(t, err, want)
	}
}

func TestWordsOutsideTheISA(t *testing.T) {
	file := source.File{Name: "a.s", Text: `f:
	.word 0xcd027057 # vsetivli zero, 4, e32, m1, ta, ma
	.word 0xa22120f7 # vaesem.vv v1, v2
	.word 0xa22120f7
	.word 0x4a24a0d7 # vrev8.v v1, v2
	ret
`}
	_, err := portFile(t, "p", file, source.Options{}, "f=F()")
	assert.EqualError(t, err,
		"a.s:3: cannot port this: the bytes are vaesem.vv, which needs the extension zvkned; add it to -march\n"+
			"a.s:5: cannot port this: the bytes are vrev8.v, which needs the extension zvbb or zvkb; add it to -march")
	_, err = portFile(t, "p", file, march(t, "rv64gcv_zvkned_zvkb"), "f=F()")
	assert.NoError(t, err)
}

func march(t testing.TB, name string) source.Options {
	isa, err := riscv.ParseISA(name)
	require.NoError(t, err)
	return source.Options{ISA: isa}
}

func TestSeveralFiles(t *testing.T) {
	portAll := func(spec string, texts ...string) ([]outfile.File, error) {
		var files []source.File
		for i, text := range texts {
			files = append(files, source.File{Name: string(rune('a'+i)) + ".s", Text: text})
		}
		return port.Package("p", "", files, source.Options{}, parseFuncs(t, strings.Fields(spec)...)...)
	}
	_, err := portAll("f=F()", ".globl f\nf: ret", ".globl f\nf: ret")
	assert.EqualError(t, err, "b.s:2: f is already defined at a.s:2")
	_, err = portAll("f=F()", "f: ret", "f: ret")
	assert.ErrorContains(t, err, "2 files have a local function f")
	_, err = portAll("f=F()", "f: tail h", "h: ret")
	assert.ErrorContains(t, err, "a.s:1: cannot port this: h is in none of the files")
	_, err = portAll("f=F()", "f: vsetivli zero, 4, e8, m2, ta, ma\ntail h", ".globl h\nh: vmv.v.i v1, 0\nret")
	assert.ErrorContains(t, err, "b.s:2: vmv.v.i: v1 cannot start a group of 2 (e8, m2 set at a.s:1)")

	files, err := portAll("f=F() h=H()", "TEXT ·h(SB), 4, $0-0; RET", "f: ret", "TEXT ·k(SB), 4, $0-0; RET")
	require.NoError(t, err)
	assert.Contains(t, textOf(files, "a_port_riscv64.go"), "func H()")
	assert.Contains(t, textOf(files, "b_port_riscv64.go"), "func F()")
	assert.Contains(t, textOf(files, "c_port_riscv64.go"), "func k()")
}

func textOf(files []outfile.File, name string) string {
	for _, f := range files {
		if f.Name == name {
			return string(f.Data)
		}
	}
	return ""
}

func TestCodeThatWillTrapIsRefused(t *testing.T) {
	const (
		misaligned = "vsetvli t0, a0, e32, m4, ta, ma\nvadd.vv v1, v8, v4"
		inHelper   = "f: vsetivli zero, 4, e8, m2, ta, ma\njal t6, h\nret\nh: vadd.vv v1, v2, v4\njr t6"
		inGo       = "TEXT ·f(SB), 4, $0-0\nVSETVLI X10, E32, M4, TA, MA, X5\nVADDVV V4, V8, V1\nRET"
		unreached  = "f: ret\n.globl g\ng:\n" + misaligned + "\nret"
		ignored    = "f:\n" + misaligned + " # vet:ignore\nret"
	)
	for text, want := range map[string]string{
		"f:\n" + misaligned + "\nret": "a.s:3: vadd.vv: v1 cannot start a group of 4 (e32, m4 set at line 2)",
		"f: vadd.vv v1, v2, v3\nret":  "a.s:1: vadd.vv: vtype is not set",
		inHelper:                      "a.s:4: vadd.vv: v1 cannot",
		"f: vsetivli zero, 4, e8, m1, ta, ma\nvaadd.vv v1, v2, v3\nret":  "depends on vxrm",
		"f: vsetivli zero, 4, e16, m1, ta, ma\nvfadd.vv v1, v2, v3\nret": "need the extension zvfh",
		inGo: "a.s:3: VADDVV: V1 cannot",
	} {
		_, err := portText(t, text, "()")
		assert.ErrorContains(t, err, want)
	}
	for _, text := range []string{unreached, ignored} {
		_, err := portText(t, text, "()")
		assert.NoError(t, err)
	}
}

// With no register to spare, t6 stays, and nothing that Go expands through it may remain.
func TestScratchRegisterStays(t *testing.T) {
	text := ".option arch, +zbb\nf:\naddi sp, sp, -16\nsd ra, 8(sp)\n" + usesAllBut("s11") +
		"min a0, a0, a1\nld ra, 8(sp)\naddi sp, sp, 16\nret\n"
	files, err := portText(t, text, "(n int) int")
	require.NoError(t, err)
	assert.Contains(t, string(files[0].Data), "X10, X31, X31")
	assert.Contains(t, string(files[0].Data), "WORD\t$0x0ab54533 // MIN")
}

func TestLandingPadAndReservedNames(t *testing.T) {
	files, err := portText(t, "f: auipc zero, 0\nret\n", "(r, g, b int)")
	require.NoError(t, err)
	assert.Contains(t, string(files[0].Data), "g_+8(FP)")
	assert.Contains(t, string(files[2].Data), "func F(r int, g_ int, b int)")
}

func TestDeclarationsForGoSyntax(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"out/own.go":     "package p\nfunc own()\n",
		"out/p_amd64.go": "package p\nfunc sum(x []byte) int\n",
		"p_riscv64.go":   "package p\n//go:noescape\nfunc beside(x *[4]int16)\nfunc named(d *digest)\n",
	})
	file := source.File{Name: filepath.Join(dir, "p_riscv64.s"), Text: `
TEXT ·own(SB), 4, $0-0; RET
TEXT local<>(SB), 4, $0-0; RET
TEXT ·beside(SB), 4, $0-8; RET
TEXT ·named(SB), 4, $0-8; MOV d+0(FP), X5; ADD $8, X5; MOV X0, (X5); RET
TEXT ·sum(SB), 4, $0-32; MOV x+0(FP), X5; MOV x_len+8(FP), X6; MOV X6, ret+24(FP); RET
TEXT ·words(SB), 4, $0-16; MOV a+0(FP), X5; MOV b_len+8(FP), X6; RET
TEXT ·gaps(SB), 4, $0-41; MOV s_len+8(FP), X5; MOVF a+16(FP), F0; MOV n+32(FP), X5; MOVB X5, ok+40(FP); RET
`}
	files, err := port.Package("p", filepath.Join(dir, "out"), []source.File{file}, source.Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"//go:noescape",
		"func beside(x *[4]int16)",
		"func named(d unsafe.Pointer)",
		"func sum(x []byte) (ret int)",
		"func words(a int, b_len int)",
		"func gaps(s string, a float32, _ [12]byte, n int) (ok int8)",
	}, regexp.MustCompile(`(?m)^(func [a-z]+\(|//go:).*`).FindAllString(string(files[2].Data), -1))
}

func TestSignatures(t *testing.T) {
	for spec, want := range map[string]string{
		"f=F(":                   "expected sym=GoName",
		"f=F(); func G()":        "expected sym=GoName",
		"f=F() { println() }":    "plain function",
		"f=F(x io.Reader)":       "undefined: io",
		"f=F(x int, x *float32)": "redeclared",
	} {
		_, err := port.ParseFunc(spec)
		assert.ErrorContains(t, err, want)
	}
	for spec, want := range map[string]string{
		"f=F(x []int32)":       "x has type []int32, which C lacks",
		"f=F() (int32, int32)": "returns one value",
		"f=F(ret int) int":     "the name ret also stands for",
		"g=G()":                "a.s: there is no function g",
	} {
		_, err := portFile(t, "p", source.File{Name: "a.s", Text: "f: ret\n"}, source.Options{}, spec)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkPort(b *testing.B) {
	for _, loops := range []int{100, 10_000} {
		const loop = "1: vsetvli t6, a2, e32, m4, ta, ma\nvle32.v v8, (a0)\nvfmacc.vf v16, fa0, v8\n" +
			"sub a2, a2, t6\nbnez a2, 1b\n"
		text := "f:\n" + strings.Repeat(loop, loops) + "ret\n"
		b.Run(fmt.Sprint(5*loops), func(b *testing.B) {
			for b.Loop() {
				_, err := portText(b, text, "()")
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*5*loops), "ns/instruction")
		})
	}
}
