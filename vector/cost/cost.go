// Package cost tells what a compiled model would take on a RISC-V core, without
// a board. It runs the generated package under QEMU, and gives the instructions
// that were executed to llvm-mca's model of the core.
//
// Instruction counts are exact. Cycles are modelled: every load hits the cache
// and every branch is predicted. The misses come from a simulation of two caches beside that.
//
// It needs Linux, the go command, and Debian's qemu-user and llvm-22 or their like.
// For RVV 0.7.1 it needs QEMU 5.2, which package asmtest/qemu finds, and has no model of cycles.
package cost

import (
	"cmp"
	"fmt"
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

// Target returns the core's dialect and VLEN.
func (cpu CPU) Target() vector.Target { return vector.Target{VLEN: cpu.VLEN, Dialect: cpu.Dialect} }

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

	// The rest are 0 unless the core has a model.
	Cycles             int64 // if each access hit the first cache
	L1Misses, L2Misses int64
	Charged            int64 // the cycles, plus 7 for each miss of L1 and 12 more for each of L2
}

// Plus returns the cost of both.
func (c Cost) Plus(other Cost) Cost {
	return Cost{
		Instructions: c.Instructions + other.Instructions,
		Vector:       c.Vector + other.Vector,
		Cycles:       c.Cycles + other.Cycles,
		L1Misses:     c.L1Misses + other.L1Misses,
		L2Misses:     c.L2Misses + other.L2Misses,
		Charged:      c.Charged + other.Charged,
	}
}
