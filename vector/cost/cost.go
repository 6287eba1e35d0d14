// Package cost tells what a compiled model would take on a RISC-V core, without
// a board. It runs the generated package under QEMU, and gives the instructions
// that were executed to llvm-mca's model of the core.
//
// Instruction counts are exact. Cycles are modelled: every load hits the cache
// and every branch is predicted. Both are the same each time.
//
// It needs Linux, the go command, and Debian's qemu-user and llvm-22 or their like.
// For RVV 0.7.1 it needs QEMU 5.2, which package asmtest/qemu finds, and has no model of cycles.
package cost

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A CPU is a core that code is measured on.
type CPU struct {
	Name    string // as LLVM spells it, if LLVM has a model of it
	VLEN    int
	Dialect vector.Dialect // if it is left out, RVV 1.0
}

// HasModel reports whether cycles can be modelled. For RVV 0.7.1 only instructions are counted.
func (cpu CPU) HasModel() bool { return cpu.Dialect != vector.THead }

func cpuOf(core *target.Core) CPU {
	return CPU{cmp.Or(core.MCAName, core.Name), core.VLEN, core.Dialect}
}

// CPUs returns the cores that LLVM has a model of, the commonest first.
func CPUs() (cpus []CPU) {
	for _, core := range target.Cores() {
		cpu := cpuOf(core)
		if cpu.HasModel() {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// LookupCPU returns the core with the given name: one of [CPUs], with or without its maker, or "c906".
func LookupCPU(name string) (CPU, error) {
	if core, ok := target.LookupCore(name); ok {
		return cpuOf(core), nil
	}
	var names []string
	for _, core := range target.Cores() {
		names = append(names, cpuOf(core).Name)
	}
	return CPU{}, fmt.Errorf("unknown CPU %q; there are %s", name, strings.Join(names, ", "))
}

// A Cost is what some code takes on one core.
type Cost struct {
	Instructions int64
	Vector       int64 // how many of them belong to the vector extension
	Cycles       int64 // 0 unless the core has a model
}

// Run returns the cost of one call of the model's Run, on one thread.
func (p *Program) Run(ctx context.Context, cpu CPU) (Cost, error) {
	costs, err := p.measure(ctx, cpu, []int{wholeRun}, nil)
	if err != nil {
		return Cost{}, err
	}
	return costs[0], nil
}

// Kernels returns the cost of each kernel of the model alone. If progress is not
// nil, it is told how many of the distinct kernels are done.
func (p *Program) Kernels(ctx context.Context, cpu CPU, progress func(done, total int)) ([]Cost, error) {
	var distinct []int
	for i, k := range p.program.Kernels {
		if k.Same == i {
			distinct = append(distinct, i)
		}
	}
	measured, err := p.measure(ctx, cpu, distinct, progress)
	if err != nil {
		return nil, err
	}
	costs := make([]Cost, len(p.program.Kernels))
	for i, k := range p.program.Kernels {
		costs[i] = measured[slices.Index(distinct, k.Same)]
	}
	return costs, nil
}

// measure returns the cost of each part, which is the number of a kernel or wholeRun.
func (p *Program) measure(ctx context.Context, cpu CPU, parts []int, progress func(done, total int)) ([]Cost, error) {
	costs, err := p.costs(ctx, cpu, parts, func(done int) {
		if progress != nil {
			progress(done, len(parts))
		}
	})
	if err == nil && len(costs) != len(parts) {
		err = fmt.Errorf("QEMU's log has %d of the %d parts that ran; it may have a format that rvasm does not know",
			len(costs), len(parts))
	}
	return costs, err
}

// findTool returns the path of the first of the programs that is installed.
func findTool(from string, names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("cannot find %s in PATH; install %s", names[0], from)
}

// toolError adds to err the end of what the tool printed.
func toolError(tool string, err error, output string) error {
	const shown = 1000
	return fmt.Errorf("%s: %w\n%s", tool, err, strings.TrimSpace(output[max(len(output)-shown, 0):]))
}
