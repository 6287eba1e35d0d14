package vector_test

import (
	"cmp"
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
	eachBatch(t, func(t *testing.T, first uint64) {
		p := randomPackage(t, first, randprog.Build, (*vector.Func).Allocate)
		runRandomPrograms(t, p, append(asmtest.CPUs(), asmtest.RecentCPU()))
	})
}

func TestRandomProgramsOnTHead(t *testing.T) {
	eachBatch(t, func(t *testing.T, first uint64) {
		// Each function that stays has a form in RVV 0.7.1, so none can pass on its Go form.
		lower := func(f *vector.Func) error { return cmp.Or(f.ForTHead().Allocate(), f.Allocate()) }
		p := randomPackage(t, first, randprog.BuildNarrow, lower)
		runRandomPrograms(t, p, []asmtest.CPU{asmtest.THeadCPU(), {VLEN: 256, Kind: asmtest.THead}})
	})
}

func eachBatch(t *testing.T, test func(t *testing.T, firstSeed uint64)) {
	batches := uint64(1)
	if asmtest.Long() {
		batches = 50
	}
	for batch := range batches {
		first := *firstSeed + batch**programs
		t.Run(fmt.Sprint(first), func(t *testing.T) { test(t, first) })
	}
}

// In about one program in fifty, placing the largest groups first leaves no room for some value.
func TestScatteredRegistersAreRearranged(t *testing.T) {
	for seed := range uint64(300) {
		err := randprog.Build(vector.NewPackage("p"), "F", seed).Allocate()
		assert.NotContains(t, fmt.Sprint(err), "too scattered", seed)
	}
}

type programBuilder func(p *vector.Package, name string, seed uint64) *vector.Func

// randomPackage returns a batch of programs, less those for which lower finds too few registers.
func randomPackage(t *testing.T, first uint64, build programBuilder, lower func(*vector.Func) error) *vector.Package {
	p := vector.NewPackage("main")
	for seed := first; seed < first+*programs; seed++ {
		f := build(p, fmt.Sprint("F", seed), seed)
		f.Assume(riscv.ExtZvfh) // QEMU 7.2 has it, but cannot say so
		if err := lower(f); errors.Is(err, vector.ErrRegisters) || !assert.NoError(t, err, f.Name()) {
			p.Remove(f)
		}
	}
	require.GreaterOrEqual(t, len(p.Funcs()), int(*programs*2/3), "most programs should fit in registers")
	return p
}

// runRandomPrograms compares what the functions give on each machine with what their Go forms give here.
func runRandomPrograms(t *testing.T, p *vector.Package, cpus []asmtest.CPU) {
	cpus[0].Emulator(t)
	signature := strings.ReplaceAll(randprog.Signature, "float16,", "uint16,")
	driver := read(t, "testdata/random/main.go")
	driver += fmt.Sprintf("const size, maxCount = %d, %d\n", randprog.Size, randprog.MaxCount)
	driver += "var funcs = []struct{name string; call func" + signature + "}{\n"
	for _, f := range p.Funcs() {
		driver += fmt.Sprintf("{%q, %[1]s},\n", f.Name())
	}
	dir := writeModule(t, p, driver+"}\n")
	if *keep != "" {
		require.NoError(t, os.CopyFS(*keep, os.DirFS(dir)))
	}

	want := strings.Split(runOnHost(t, dir), "\n")
	require.Greater(t, len(want), len(p.Funcs()))
	exe := asmtest.Build(t, dir, append(cpus[0].BuildFlags(), quickly)...)
	for _, cpu := range cpus {
		t.Run(cpu.String(), func(t *testing.T) {
			out, err := cpu.Command(t, exe).CombinedOutput()
			require.NoError(t, err, "%s", out[max(len(out)-5000, 0):])
			got := strings.Split(string(out), "\n")
			require.Equal(t, cpu.Backend(), got[0])
			require.Len(t, got, len(want))
			for i := 1; i < len(want); i++ {
				if got[i] != want[i] {
					t.Errorf("got\n%s\nand on the host\n%s", got[i], want[i])
				}
			}
		})
	}
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet"))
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
