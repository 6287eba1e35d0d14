package dis_test

import (
	"fmt"
	"io"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv/dis"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
	"github.com/rvasm/rvasm/riscv/internal/workload"
)

func randomObject(b *testing.B, instructions int) []byte {
	_, text := workload.Program(workload.Shape{Functions: instructions / 250, PerFunction: 250})
	return elftest.Assemble(b, "rv64gcv", text)
}

func BenchmarkPrint(b *testing.B) {
	for _, n := range []int{50_000, 500_000} {
		object := randomObject(b, n)
		for i, opts := range []dis.Options{gnuSyntax, goSyntax} {
			b.Run(fmt.Sprint([]string{"gnu", "go"}[i], "/", n), func(b *testing.B) {
				for b.Loop() {
					file, err := dis.Read(object)
					require.NoError(b, err)
					require.NoError(b, file.Print(io.Discard, opts))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/instruction")
			})
		}
	}
}

// BenchmarkRace runs rvasm dis and both objdumps as whole processes.
func BenchmarkRace(b *testing.B) {
	rvasm, object := workload.BuildRvasm(b), elftest.Save(b, "race.o", randomObject(b, 500_000))
	runner := func(name, program string, flags ...string) workload.Runner {
		return workload.Runner{Name: name, Command: func() *exec.Cmd {
			return exec.Command(program, append(flags, object)...)
		}}
	}
	workload.Race(b,
		runner("gnu", asmtest.Binutil("objdump").Path(b), "-dr"),
		runner("llvm", asmtest.LLVMObjdump.Path(b), "-dr"),
		runner("rvasm", rvasm, "dis"),
		runner("rvasm-go", rvasm, "dis", "-syntax=go"))
}
