package rvv

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// timingOf returns the cost of in on the core that the code is tuned for.
func (c *Code) timingOf(in *inst) target.Timing { return c.core.Timing(in.class(), int(in.group)) }

func (in *inst) class() target.Class {
	switch {
	case in.as == copyAs && in.group > 0:
		return target.Integer
	case riscv.Info(in.as).Name == "" && in.src[0].kind > argImm: // one of Go's moves, from memory
		return target.ScalarLoad
	}
	return target.ClassOf(in.as)
}

// A pipeline is the state of a core after some instructions have issued. The
// core issues in order, and results arrive in order. Other cores hardly mind the schedule.
type pipeline struct {
	width   int32 // how many can issue in a cycle
	cycle   int32 // when the last one issued
	issued  int32 // how many did in that cycle
	written int32 // when its result arrives
	free    [target.NumUnits]int32
}

// earliest returns when an instruction could issue whose operands are there at ready.
func (p *pipeline) earliest(t target.Timing, ready int32) int32 {
	return max(p.cycle+p.issued/p.width, ready, p.free[t.Unit], p.written-t.Latency)
}

func (p *pipeline) issue(t target.Timing, cycle int32) {
	if cycle > p.cycle {
		p.cycle, p.issued = cycle, 0
	}
	p.issued++
	p.written = cycle + t.Latency
	p.free[t.Unit] = cycle + t.Busy
}
