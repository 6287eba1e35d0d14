// Package cost tells what a compiled model would take on a RISC-V core, without
// a board. It runs the generated package under QEMU, and gives the instructions
// that were executed to llvm-mca's model of the core.
//
// Instruction counts are exact. Cycles are modelled: every load hits the cache
// and every branch is predicted. Both are the same each time.
//
// It needs Linux, the go command, and Debian's qemu-user and llvm-22 or their like.
package cost

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A CPU is a core that LLVM has a model of.
type CPU struct {
	Name string // as LLVM spells it
	VLEN int
}

// CPUs returns the cores that rvasm is measured on, the commonest first.
func CPUs() []CPU {
	return []CPU{{"spacemit-x60", 256}, {"sifive-x280", 512}, {"sifive-p670", 128}}
}

// LookupCPU returns the one of [CPUs] with the given name.
func LookupCPU(name string) (CPU, error) {
	var names []string
	for _, cpu := range CPUs() {
		if cpu.Name == name {
			return cpu, nil
		}
		names = append(names, cpu.Name)
	}
	return CPU{}, fmt.Errorf("unknown CPU %q; there are models of %s", name, strings.Join(names, ", "))
}

// A Cost is what some code takes on one core.
type Cost struct {
	Instructions int64
	Vector       int64 // how many of them belong to the vector extension
	Cycles       int64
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
func (p *Program) measure(ctx context.Context, cpu CPU, parts []int, progress func(done, total int)) (costs []Cost, err error) {
	costs, err = p.costs(ctx, cpu, parts, func(done int) {
		if progress != nil {
			progress(done, len(parts))
		}
	})
	if err == nil && len(costs) != len(parts) {
		err = fmt.Errorf("QEMU's log has %d of the %d parts that ran; it may have a format that rvasm does not know", len(costs), len(parts))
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
