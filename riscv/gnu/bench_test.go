package gnu_test

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
	"github.com/rvasm/rvasm/riscv/internal/workload"
)

// macroProgram returns about n instructions in the style of a video codec: macros within repetitions within macros.
func macroProgram(n int) string {
	var b strings.Builder
	b.WriteString(`
.macro butterfly a, b, shift=3
	vadd.vv	v31, v\a, v\b
	vsub.vv	v\b, v\a, v\b
.if \shift > 0
	vsra.vi	v\a, v31, \shift
.else
	vmv.v.v	v\a, v31
.endif
.endm
.macro pass width, first, rest:vararg
.irp r, \rest
	vle\width\().v v\r, (a0)
	addi	a0, a0, \width * 2 + \r
	butterfly \first, \r, shift=(\r & 3)
.endr
.endm
`)
	const perPass, perFunction = 20, 10
	for i := range n / perPass {
		if i%perFunction == 0 {
			fmt.Fprintf(&b, "f%d:\n", i)
		}
		fmt.Fprintf(&b, "\tpass %d, %d, 8, 9, 10, %d\n", 8<<(i%3), i%8, 11+i%20)
	}
	return b.String()
}

// compilerProgram returns about n instructions with the directives and data that a compiler writes under -g.
func compilerProgram(n int) string {
	var b strings.Builder
	b.WriteString("\t.file 1 \"a.c\"\n")
	for i := range n / 10 {
		fmt.Fprintf(&b, `	.text
	.p2align 1
	.type	f%[1]d, @function
f%[1]d:
.LFB%[1]d:
	.cfi_startproc
	.loc 1 %[1]d 3
	addi	sp,sp,-16
	.cfi_def_cfa_offset 16
	sd	ra,8(sp)
	.cfi_offset 1, -8
	.loc 1 %[1]d 9 is_stmt 0
	beq	a0,zero,.L%[1]d
	lla	a0,.LC%[1]d
	call	f%[2]d
.L%[1]d:
	ld	ra,8(sp)
	.cfi_restore 1
	addi	sp,sp,16
	jr	ra
	.cfi_endproc
.LFE%[1]d:
	.size	f%[1]d, .-f%[1]d
	.section .rodata.str1.1,"aMS",@progbits,1
.LC%[1]d:
	.string	"message %[1]d\n"
	.section .debug_info,"",@progbits
	.byte	0x2e
	.4byte	0x%[1]x
	.2byte	0x12
	.8byte	.LFB%[1]d
	.8byte	.LFE%[1]d-.LFB%[1]d
`, i, i/2)
	}
	return b.String()
}

// chainProgram returns branches, each of which is pushed out of range by the growth of the next.
func chainProgram(n int) string {
	const reach = 1023 // of a branch, in instructions
	var b strings.Builder
	const mul = "\tmul t0, t1, t2\n"
	for i := range n / reach {
		fmt.Fprintf(&b, "\tbeq t0, t1, .L%d\n.L%d:\n%s", i+1, i, strings.Repeat(mul, reach-2))
	}
	fmt.Fprintf(&b, "%s.L%d:\n", strings.Repeat(mul, 3), n/reach)
	return b.String()
}

func randomProgram(s workload.Shape) string {
	_, text := workload.Program(s)
	return text
}

var sources = []struct {
	name string
	text func(instructions int) string
}{
	{"small", func(n int) string { return randomProgram(workload.Shape{Functions: n / 250, PerFunction: 250}) }},
	{"one", func(n int) string { return randomProgram(workload.Shape{Functions: 1, PerFunction: min(n, 150_000)}) }},
	{"macros", macroProgram},
	{"compiler", compilerProgram},
	{"chain", chainProgram},
}

// BenchmarkAssemble times the library, from text to object, at two sizes of each kind of source.
func BenchmarkAssemble(b *testing.B) {
	opts := elftest.Options(b, gcv)
	for _, source := range sources {
		for _, n := range []int{15_000, 150_000} {
			b.Run(fmt.Sprint(source.name, "/", n), func(b *testing.B) {
				file := gnu.File{Name: "bench.s", Text: source.text(n)}
				b.ReportAllocs()
				for b.Loop() {
					object, err := gnu.Assemble(opts, file)
					require.NoError(b, err)
					require.NoError(b, object.Write(io.Discard))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/instruction")
			})
		}
	}
}

// BenchmarkRace runs rvasm gas, GNU as and llvm-mc as whole processes.
func BenchmarkRace(b *testing.B) {
	rvasm := workload.BuildRvasm(b)
	race := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			dir := asmtest.WriteFiles(b, map[string]string{"race.s": text})
			runner := func(name, program string, flags ...string) workload.Runner {
				return workload.Runner{Name: name, Command: func() *exec.Cmd {
					args := append(flags, "-o", filepath.Join(dir, "out.o"), filepath.Join(dir, "race.s"))
					return exec.Command(program, args...)
				}}
			}
			workload.Race(b,
				runner("gnu", asmtest.Binutil("as").Path(b), "-march="+gcv, "-mno-relax"),
				runner("llvm", asmtest.LLVMMC.Path(b), "-triple=riscv64", "-mattr="+gcvFeatures, "-filetype=obj"),
				runner("rvasm", rvasm, "gas", "-march="+gcv))
		})
	}
	for _, shape := range workload.Shapes() {
		race(shape.String(), randomProgram(shape))
	}
	race("macros", macroProgram(500_000))
	race("compiler", compilerProgram(100_000))
}
