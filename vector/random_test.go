package vector_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/randprog"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
	programs  = flag.Uint64("programs", 60, "how many random programs to build at once")
	keep      = flag.String("keep", "", "a folder that gets the random programs' package")
)

// quickly is a flag for large programs, which take longer to optimise than to run.
const quickly = "-gcflags=-N -l"

func TestRandomPrograms(t *testing.T) {
	batches := uint64(1)
	if asmtest.Long() {
		batches = 50
	}
	for batch := range batches {
		first := *firstSeed + batch**programs
		t.Run(fmt.Sprint(first), func(t *testing.T) { testRandomPrograms(t, first) })
	}
}

// In about one program in fifty, placing the largest groups first leaves no room for some value.
func TestScatteredRegistersAreRearranged(t *testing.T) {
	for seed := range uint64(300) {
		err := randprog.Build(vector.NewPackage("p"), "F", seed).Allocate()
		assert.NotContains(t, fmt.Sprint(err), "too scattered", seed)
	}
}

func testRandomPrograms(t *testing.T, first uint64) {
	p, table := vector.NewPackage("main"), ""
	for seed := first; seed < first+*programs; seed++ {
		f := randprog.Build(p, fmt.Sprint("F", seed), seed)
		f.Assume(riscv.ExtZvfh) // QEMU 7.2 has it, but cannot say so
		if err := f.Allocate(); errors.Is(err, vector.ErrRegisters) || !assert.NoError(t, err, f.Name()) {
			p.Remove(f)
			continue
		}
		table += fmt.Sprintf("{%q, %[1]s},\n", f.Name())
	}
	require.GreaterOrEqual(t, len(p.Funcs()), int(*programs*2/3), "most programs should fit in registers")
	driver, err := os.ReadFile("testdata/random/main.go")
	require.NoError(t, err)
	dir := writeModule(t, p, string(driver)+fmt.Sprintf("const size, maxCount = %d, %d\nvar funcs = []struct{name string; call func%s}{\n%s}\n",
		randprog.Size, randprog.MaxCount, strings.ReplaceAll(randprog.Signature, "float16,", "uint16,"), table))
	if *keep != "" {
		require.NoError(t, os.CopyFS(*keep, os.DirFS(dir)))
	}

	want := strings.Split(runOnHost(t, dir), "\n")
	require.Greater(t, len(want), len(p.Funcs()))
	exe := asmtest.Build(t, dir, quickly)
	for _, cpu := range asmtest.CPUs() {
		out, err := cpu.Command(t, exe).CombinedOutput()
		require.NoError(t, err, "on %v: %s", cpu, out[max(len(out)-5000, 0):])
		got := strings.Split(string(out), "\n")
		require.Equal(t, backendOf(cpu), got[0])
		require.Len(t, got, len(want))
		for i := 1; i < len(want); i++ {
			if got[i] != want[i] {
				t.Errorf("on %v:\n%s\non the host:\n%s", cpu, got[i], want[i])
			}
		}
	}
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet"))
}

func backendOf(cpu asmtest.CPU) string {
	if cpu.VLEN == 0 {
		return "go"
	}
	return "rvv"
}

// writeModule returns a folder with the package p, named main, and one more file of it.
func writeModule(t *testing.T, p *vector.Package, main string) string {
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": main})
	require.NoError(t, gopkg.Write(dir, p))
	return dir
}

func runOnHost(t *testing.T, dir string) string {
	cmd := asmtest.Go.Command(t, "run", quickly, "-tags=purego", ".")
	cmd.Dir = dir
	return asmtest.Output(t, cmd)
}
