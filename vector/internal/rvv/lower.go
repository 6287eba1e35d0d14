package rvv

import (
	"errors"

	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// passes take a recorded function to allocated instructions. [Code.Emit] then places the vsetvli.
var passes = []func(*lowering) error{
	(*lowering).selectInstructions,
	(*lowering).legalize,
	(*lowering).coalesceCopies,
	(*lowering).scheduleBlocks,
	(*lowering).allocateRegisters,
}

// An attempt is one way to lower a function. Each of its flags trades registers for speed.
type attempt struct {
	lmul     int  // where that is open
	overlaps bool // short strips load ahead
	spreads  bool // constant addends may take registers
	widens   bool // in RVV 0.7.1, loads extend their elements
}

func boldest(lmul int) attempt { return attempt{lmul, true, true, true} }

// Lower lowers f for core, in that core's dialect. Where LMUL is open, it takes the largest with which all values fit.
func Lower(f *ir.Func, core *target.Core) (*Code, error) {
	const maxLMUL = 8
	how := boldest(maxLMUL)
	for {
		l := &lowering{Code: &Code{f: f, core: core}, how: how}
		err := l.run()
		switch {
		case !errors.Is(err, ErrRegisters):
			return l.Code, err
		case l.widened:
			how.widens = false
		case l.spread:
			how.spreads = false
		case l.overlapped:
			how.overlaps = false
		case how.lmul > 1 && len(f.Families) > 0:
			how = boldest(how.lmul / 2)
		default:
			return nil, err
		}
	}
}

// A lowering is what the passes of one attempt share.
type lowering struct {
	*Code
	how       attempt
	scheduler *scheduler
}

func (l *lowering) run() error {
	for _, pass := range passes {
		if err := pass(l); err != nil {
			return err
		}
	}
	return nil
}

func (l *lowering) selectInstructions() (err error) {
	l.Code, err = selectInsts(l.f, l.core, l.how)
	return err
}

func (l *lowering) legalize() error {
	if l.core.Dialect != target.THead {
		return nil
	}
	return l.toTHead(l.how)
}

func (l *lowering) coalesceCopies() error {
	l.coalesce(l.liveness())
	return nil
}

func (l *lowering) scheduleBlocks() error {
	live := l.liveness()
	pressure, err := l.pressure(live)
	if err == nil {
		l.scheduler = l.schedule(live, pressure)
	}
	return err
}

func (l *lowering) allocateRegisters() error { return l.allocate(l.scheduler) }
