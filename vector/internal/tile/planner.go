package tile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Planner gathers the [Plan] of one kernel. After the first error it adds nothing.
type Planner struct {
	Plan
	Target vector.Target
	Core   *target.Core // that the code is tuned for

	pkg   *vector.Package
	name  string
	funcs []*vector.Func
	err   error
}

// NewPlanner returns a planner that adds functions to pkg, under names that start with name.
func NewPlanner(pkg *vector.Package, name string, t vector.Target) *Planner {
	return &Planner{Target: t, Core: target.TunedFor(t.Dialect, t.VLEN), pkg: pkg, name: name}
}

// Finish returns the plan. On an error it takes the functions out of the package again.
func (p *Planner) Finish() (*Plan, error) {
	if p.err != nil {
		p.removeFuncs(0)
		return nil, p.err
	}
	for _, step := range p.Run {
		p.Cycles += step.Cycles
	}
	plan := p.Plan
	return &plan, nil
}

func (p *Planner) removeFuncs(keep int) {
	for _, f := range p.funcs[keep:] {
		p.pkg.Remove(f)
	}
	p.funcs = p.funcs[:keep]
}

// IsGo reports whether the target is plain Go.
func (p *Planner) IsGo() bool { return p.Target.IsGo() }

// Require reports a bad call unless ok. It returns whether all is well so far.
func (p *Planner) Require(ok bool, format string, args ...any) bool {
	if !ok && p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	return p.err == nil
}

// RequireShape is Require for a tensor that must have the given shape.
func (p *Planner) RequireShape(what string, t tensor.Tensor, shape ...int) bool {
	return p.Require(slices.Equal(t.Shape, shape), "%s has the shape %v, and needs %v", what, t.Shape, shape)
}

// RequireEpilogue checks that e takes results of the given type and shape, and gives what out holds.
func (p *Planner) RequireEpilogue(e Epilogue, result tensor.Type, shape []int, out tensor.Tensor) bool {
	for i, t := range e.Operands {
		p.RequireShape(fmt.Sprintf("operand %d of the epilogue", i), t, shape...)
	}
	for _, leaf := range e.resultLeaves() {
		p.Require(leaf.Type == result, "the epilogue reads the result as %v, and it is %v", leaf.Type, result)
	}
	if e.Expr != nil {
		result = e.Expr.Type
	}
	return p.Require(result == out.Type, "the output is %v, and the results are %v", out.Type, result)
}

// Reserve takes memory for a row-major tensor from the packed or the scratch buffer.
func (p *Planner) Reserve(buffer tensor.Buffer, t tensor.Type, shape ...int) tensor.Tensor {
	size := &p.Scratch
	if buffer == tensor.Packed {
		size = &p.Packed
	}
	reserved := tensor.Dense(t, shape...)
	reserved.Place = tensor.Place{Buffer: buffer, Offset: tensor.RoundUp(*size, p.Core.LineBytes)}
	reserved.Constant = buffer == tensor.Packed
	*size = reserved.Place.Offset + reserved.Count()*tensor.Size(t)
	return reserved
}

// Add appends a step: to Pack if it is to write the packed buffer, and otherwise to Run.
func (p *Planner) Add(writes tensor.Tensor, steps ...Step) {
	if writes.Place.Buffer == tensor.Packed {
		p.Pack = append(p.Pack, steps...)
	} else {
		p.Run = append(p.Run, steps...)
	}
}

// Loop makes a loop of the steps that body adds to Run. It has that many turns, or as many as the variable length says.
func (p *Planner) Loop(turns int, length tensor.Variable, body func()) {
	before := p.Run
	p.Run = nil
	body()
	step := Step{Loop: &Loop{Turns: turns, Length: length, Steps: p.Run}}
	for _, inner := range p.Run {
		step.Cycles += int64(turns) * inner.Cycles
	}
	p.Run = append(before, step)
}

// Aside runs build, which adds steps that only assist, and keeps the plan's words as they are.
func (p *Planner) Aside(build func()) {
	algorithm, tile := p.Algorithm, p.Tile
	build()
	p.Algorithm, p.Tile = algorithm, tile
}

// DescribeTile adds rows by width to the plan's account of its tiles.
func (p *Planner) DescribeTile(rows, width int) {
	text := fmt.Sprintf("%dx%d", rows, width)
	if p.Tile == "" {
		p.Tile = text
	} else if !slices.Contains(strings.Split(p.Tile, "+"), text) {
		p.Tile += "+" + text
	}
}

// A Method is a candidate: one way to do a kernel.
type Method struct {
	Cycles float64 // an estimate
	Build  func()  // adds its steps; nil if the method does not apply
}

// Never is the cost of what cannot be done.
func Never() float64 { return math.Inf(1) }

func (m Method) isImpossible() bool { return m.Build == nil || m.Cycles == Never() }

// Cheapest returns the method with the fewest cycles, or one that costs [Never].
func Cheapest(methods ...Method) Method {
	best := Method{Cycles: Never()}
	for _, m := range methods {
		if !m.isImpossible() && m.Cycles < best.Cycles {
			best = m
		}
	}
	return best
}

// A Budget is how many vector registers a method may plan with. The rest are left to its epilogue.
type Budget int

const (
	// FullBudget is all the registers that there are.
	FullBudget Budget = 32

	// budgetStep is one group of the commonest size, and so one row of the commonest tile.
	budgetStep Budget = 4
)

// Group returns the size of the groups to use, where most is best: half of it for each step that the budget has shrunk.
func (b Budget) Group(most int) int { return max(most>>((FullBudget-b)/budgetStep), 1) }

// Choose builds the cheapest candidate that fits in the vector registers. Only lowering knows whether
// one does. Each time one fails, the candidates for a smaller budget join the ranked list.
func (p *Planner) Choose(candidates func(Budget) []Method) {
	var ranked []Method
	failure := fmt.Errorf("the epilogue leaves no %w for a tile", vector.ErrRegisters)
	for budget := FullBudget; p.err == nil; budget -= budgetStep {
		if budget > 0 {
			ranked = slices.DeleteFunc(append(ranked, candidates(budget)...), Method.isImpossible)
			slices.SortStableFunc(ranked, func(a, b Method) int { return cmp.Compare(a.Cycles, b.Cycles) })
		}
		if len(ranked) == 0 {
			p.err = failure
			return
		}
		plan, funcs := p.Plan, len(p.funcs)
		ranked[0].Build()
		if !errors.Is(p.err, vector.ErrRegisters) {
			return
		}
		failure, ranked = p.err, ranked[1:]
		p.Plan, p.err = plan, nil
		p.removeFuncs(funcs)
	}
}
