package rvv

import (
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// The schedule is made for a dual-issue, in-order core whose results arrive in
// order, with the costs of the SpacemiT X60. Cores that issue out of order hardly mind.

// A unit is a part of the core that does one instruction at a time.
type unit uint8

const (
	scalarUnits unit = iota // there are enough of them for the issue width
	floatUnit
	integerUnit
	memoryUnit
	numUnits
)

const issueWidth = 2

// The choice of kernels goes by these too.
const (
	// MulAddLatency is the cycles from a multiply-add of up to four registers to its result.
	MulAddLatency = 5
	// LongVLEN is where cores start to have one arithmetic pipe, narrower than a register.
	LongVLEN = 512
)

// A timing is what an instruction costs, in cycles.
type timing struct {
	unit    unit
	busy    int32 // how long it holds the unit
	latency int32
}

// timingOf returns the cost of in on a core with that VLEN. One with long vectors, such as the SiFive
// X280, has a single arithmetic pipe that takes half a register a cycle, and passes loads on early.
func timingOf(in *inst, vlen int) timing {
	t, beats := baseTiming(in), 2*int32(in.group)+1
	switch {
	case vlen < LongVLEN:
		return t
	case t.unit == scalarUnits:
		return timing{latency: max(t.latency-1, 3)}
	case t.unit == memoryUnit:
		return timing{memoryUnit, max(t.busy, beats), 4}
	case t.unit == integerUnit:
		return timing{floatUnit, max(t.busy, beats), 4}
	}
	return timing{floatUnit, max(t.busy, beats), max(t.latency-t.busy, 8)}
}

func baseTiming(in *inst) timing {
	row, group := riscv.Info(in.as), int32(in.group)
	name := row.Name
	has := func(prefixes ...string) bool {
		for _, p := range prefixes {
			if strings.HasPrefix(name, p) {
				return true
			}
		}
		return false
	}
	vector := func(u unit, busy int32) timing { return timing{u, busy, max(busy, 4)} }
	switch {
	case in.as == copyAs && group == 0:
		return timing{latency: 1}
	case group == 0 && has("div", "rem", "fdiv", "fsqrt"):
		return timing{latency: 20}
	case group == 0 && has("mul"):
		return timing{latency: 6}
	case group == 0 && (name == "" && in.src[0].kind > argImm || has("f")):
		return timing{latency: 4}
	case group == 0:
		return timing{latency: 1}
	case in.access != nil && has("vle", "vse"):
		return timing{memoryUnit, max(2*group, 3), max(2*group, 3)}
	case in.access != nil:
		return vector(memoryUnit, 8*group)
	case has("vfmacc", "vfmadd", "vfnms"):
		return timing{floatUnit, group, max(group, MulAddLatency)}
	case has("vfadd", "vfsub", "vfrsub", "vfmul", "vfmin", "vfmax"):
		return timing{floatUnit, group, max(group, 4+group/4)}
	case has("vmin", "vmax"):
		return timing{integerUnit, group, max(group, 4+group/4)}
	case has("vfdiv", "vfrdiv", "vfsqrt"):
		return vector(floatUnit, 40*group)
	case has("vfred", "vred"):
		return timing{floatUnit, 6 * group, 9 + 6*group}
	case has("vf", "vmf"):
		return vector(floatUnit, 2*group)
	}
	return vector(integerUnit, 2*group)
}

// A core is the state of the pipeline after some instructions have issued.
type core struct {
	cycle   int32 // when the last one issued
	issued  int32 // how many did in that cycle
	written int32 // when its result arrives
	free    [numUnits]int32
}

// earliest returns when an instruction could issue whose operands are there at ready.
func (c *core) earliest(t timing, ready int32) int32 {
	return max(c.cycle+c.issued/issueWidth, ready, c.free[t.unit], c.written-t.latency)
}

func (c *core) issue(t timing, cycle int32) {
	if cycle > c.cycle {
		c.cycle, c.issued = cycle, 0
	}
	c.issued++
	c.written, c.free[t.unit] = cycle+t.latency, cycle+t.busy
}
