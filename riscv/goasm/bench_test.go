package goasm_test

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/internal/workload"
)

// macroProgram returns about n instructions in the style of a hash function: rounds of nested macros.
func macroProgram(n int) string {
	var b strings.Builder
	b.WriteString(`
#define WORD_AT(i) (((i)&15)*8)(X10)
#define LOAD(i, r) MOV WORD_AT(i), r
#define MIX(a, b, k) XOR a, b; SLL $(k), b, X30; ADD X30, a
#define ROUND(i, a, b, c) \
	LOAD(i, X28); \
	MIX(a, b, 3); \
	MIX(b, c, 7); \
	MIX(c, X28, 11)
`)
	const perRound, perFunction = 10, 80
	for i := range n / perRound {
		if i%perFunction == 0 {
			fmt.Fprintf(&b, "TEXT ·f%d(SB), $0\n", i)
		}
		fmt.Fprintf(&b, "\tROUND(%d, X%d, X%d, X%d)\n", i, 11+i%5, 16+i%5, 21+i%5)
	}
	return b.String()
}

// chainProgram returns n branches, each of which is pushed out of range by the growth of the next.
func chainProgram(n int) string {
	const reach = 1023 // of a branch, in instructions
	var b strings.Builder
	b.WriteString("TEXT ·chain(SB), $0\n")
	for range n {
		fmt.Fprintf(&b, "\tBEQ X5, X6, %d(PC)\n%s", reach, strings.Repeat("\tMUL X5, X6, X7\n", reach-2))
	}
	fmt.Fprintf(&b, "\tBEQ X5, X6, %d(PC)\n%s", reach+1, strings.Repeat("\tMUL X5, X6, X7\n", reach+1))
	return b.String()
}

func dataProgram(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "DATA table<>+%d(SB)/8, $%#x\n", 8*i, uint64(i)*0x9e3779b97f4a7c15)
	}
	fmt.Fprintf(&b, "GLOBL table<>(SB), 8, $%d\n", 8*n)
	return b.String()
}

// BenchmarkAssemble times the library, from text to object, at two sizes of each kind of source.
func BenchmarkAssemble(b *testing.B) {
	c := &goasm.Config{Toolchain: asmtest.GoToolchain(b, "", riscv.RVA20U64), Package: "p"}
	program := func(s workload.Shape) string {
		text, _ := workload.Program(s)
		return text
	}
	for _, kind := range []struct {
		name   string
		source func(n int) string
	}{
		{"small", func(n int) string { return program(workload.Shape{Functions: n / 250, PerFunction: 250}) }},
		{"one", func(n int) string { return program(workload.Shape{Functions: 1, PerFunction: n}) }},
		{"macros", macroProgram},
		{"chain", func(n int) string { return chainProgram(n / 1022) }},
		{"data", dataProgram},
	} {
		for _, n := range []int{50_000, 500_000} {
			b.Run(fmt.Sprint(kind.name, "/", n), func(b *testing.B) {
				source := goasm.Source{Name: "bench.s", Text: kind.source(n)}
				b.ReportAllocs()
				for b.Loop() {
					object, err := goasm.Assemble(c, source)
					require.NoError(b, err)
					require.NoError(b, object.Write(io.Discard))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/instruction")
			})
		}
	}
}

// BenchmarkRace runs rvasm asm and go tool asm as whole processes.
func BenchmarkRace(b *testing.B) {
	rvasm, toolchain := workload.BuildRvasm(b), asmtest.GoToolchain(b, "", riscv.RVA20U64)
	race := func(b *testing.B, c *goasm.Config, path string) {
		out := filepath.Join(b.TempDir(), "out.o")
		stock := func() *exec.Cmd { return asmtest.GoToolAsm(b, c, "-o", out, path) }
		peer := workload.Runner{Name: "go", Command: stock}
		workload.Race(b, peer, workload.Runner{Name: "rvasm", Command: func() *exec.Cmd {
			cmd := stock()
			cmd.Path, cmd.Args = rvasm, append([]string{rvasm, "asm"}, cmd.Args[1:]...)
			return cmd
		}})
	}
	raceText := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			dir := asmtest.WriteFiles(b, map[string]string{"race.s": text})
			race(b, &goasm.Config{Toolchain: toolchain, Package: "p"}, filepath.Join(dir, "race.s"))
		})
	}
	for _, shape := range workload.Shapes() {
		text, _ := workload.Program(shape)
		raceText(shape.String(), text)
	}
	raceText("macros", macroProgram(500_000))
	raceText("data", dataProgram(500_000))
	for _, path := range gorootFiles(b, toolchain.Root) {
		relative := strings.TrimPrefix(path, filepath.Join(toolchain.Root, "src"))
		name := strings.ReplaceAll(filepath.ToSlash(relative), "/", ".")
		b.Run("GOROOT/"+name[1:], func(b *testing.B) { race(b, gorootConfig(b, toolchain, path), path) })
	}
}
