package cost

import (
	"context"
	"errors"
	"fmt"

	"github.com/rvasm/rvasm/asmtest/qemu"
	"github.com/rvasm/rvasm/vector"
)

// Regions runs a static linux/riscv64 program, and returns the cost of what its package
// main executes between each two calls of its function mark, which must not be inlined.
// For RVV 0.7.1, build it with the tag xtheadvector.
func Regions(ctx context.Context, cpu CPU, executable string) (costs []Cost, err error) {
	t, err := findTracer()
	if err != nil {
		return nil, err
	}
	if err := t.locate(executable); err != nil {
		return nil, err
	}
	if t.mark == 0 {
		return nil, fmt.Errorf("%s has no function main.mark", executable)
	}
	return t.costs(ctx, cpu, nil, func(int) {})
}

// A tracer measures the marked regions of one program.
type tracer struct {
	system     qemu.Emulator
	mca        string
	executable string
	filter     string // the addresses of the program's own code, for QEMU's -dfilter
	mark       uint64 // the address of the function that starts and ends a region
}

func findTracer() (*tracer, error) {
	system, noQEMU := qemu.System()
	mca, noMCA := findTool("Debian's llvm-22", "llvm-mca-22", "llvm-mca")
	return &tracer{system: system, mca: mca}, errors.Join(noQEMU, noMCA)
}

// emulator returns the program that runs code for cpu, and its -cpu flag.
func (t *tracer) emulator(cpu CPU) (path, model string, err error) {
	if cpu.Dialect == vector.THead {
		old, err := qemu.THead()
		return old.Path, qemu.THeadCPU(cpu.VLEN), err
	}
	return t.system.Path, t.system.CPU(cpu.VLEN), nil
}

// costs runs the program with a number for each argument.
func (t *tracer) costs(ctx context.Context, cpu CPU, args []int, progress func(done int)) (costs []Cost, err error) {
	err = t.trace(ctx, cpu, args, func(r *region) (err error) {
		cost := Cost{Instructions: r.instructions, Vector: r.vector}
		if cpu.HasModel() {
			cost.Cycles, err = r.cycles(func(code [][]uint32) ([]int, error) { return simulate(ctx, t.mca, cpu, code) })
		}
		costs = append(costs, cost)
		progress(len(costs))
		return err
	})
	return costs, err
}
