package cost

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/asmtest/qemu"
	"github.com/rvasm/rvasm/vector/internal/trial"
)

// Regions runs a static linux/riscv64 program, and returns the cost of what its package
// main executes between each two calls of its function mark, which must not be inlined.
// It counts no misses. For RVV 0.7.1, build the program with the tag xtheadvector.
func Regions(ctx context.Context, cpu CPU, executable string) ([]Cost, error) {
	t, err := findTracer()
	if err != nil {
		return nil, err
	}
	if err := t.locate(executable); err != nil {
		return nil, err
	}
	var costs []Cost
	err = t.trace(ctx, cpu, nil, nil, func(r *region) error {
		cost, err := t.price(ctx, cpu, r)
		costs = append(costs, cost)
		return err
	})
	return costs, err
}

// A tracer measures the marked regions of one program.
type tracer struct {
	mca        string
	executable string
	dir        string // where it runs
	filter     string // the addresses of the program's own code, for QEMU's -dfilter
	mark       uint64 // the address of the function that starts and ends a region
}

func findTracer() (*tracer, error) {
	_, noQEMU := qemu.System()
	mca, noMCA := trial.FindTool("Debian's llvm-22", "llvm-mca-22", "llvm-mca")
	return &tracer{mca: mca}, errors.Join(noQEMU, noMCA)
}

// locate finds the code to trace. That leaves out the Go runtime, which runs at no fixed times.
func (t *tracer) locate(executable string) error {
	t.executable = executable
	f, err := elf.Open(t.executable)
	if err != nil {
		return err
	}
	defer f.Close()
	symbols, err := f.Symbols()
	if err != nil {
		return err
	}
	slices.SortFunc(symbols, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	var ranges []string
	var start uint64
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC {
			continue
		}
		if !strings.HasPrefix(s.Name, "main.") {
			start = 0
			continue
		}
		if s.Name == "main.mark" {
			t.mark = s.Value
		}
		if start == 0 {
			start = s.Value
			ranges = append(ranges, "")
		}
		ranges[len(ranges)-1] = fmt.Sprintf("%#x+%#x", start, s.Value+s.Size-start)
	}
	if t.mark == 0 {
		return fmt.Errorf("%s has no function main.mark", executable)
	}
	t.filter = strings.Join(ranges, ",")
	return nil
}

// trace runs the program, and calls visit with each region. If follow is not nil, it gets each block within them.
func (t *tracer) trace(
	ctx context.Context, cpu CPU, args []string, follow func(*block), visit func(*region) error,
) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	logging := []string{"-d", "in_asm,exec,nochain", "-dfilter", t.filter, "-D", "/dev/stdout", t.executable}
	cmd, err := trial.Emulate(ctx, cpu.Target(), append(logging, args...)...)
	if err != nil {
		return err
	}
	var stderr strings.Builder
	cmd.Dir = t.dir
	cmd.Stderr = &stderr
	log, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	unread := readLog(log, t.mark, follow, visit)
	if unread != nil {
		stop()
	}
	if err := cmd.Wait(); err != nil && unread == nil {
		return trial.ToolError("qemu-riscv64", err, stderr.String())
	}
	return unread
}

// price returns the instructions and the cycles of a region.
func (t *tracer) price(ctx context.Context, cpu CPU, r *region) (cost Cost, err error) {
	cost = Cost{Instructions: r.instructions, Vector: r.vector}
	if cpu.HasModel() {
		cost.Cycles, err = r.cycles(func(code [][]uint32) ([]int, error) { return simulate(ctx, t.mca, cpu, code) })
	}
	return cost, err
}
