package op

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Build adds the functions of c to pkg, under names that start with name, and returns how to call
// them. For the zero Target they are tuned for plain Go. Of the tensors' places only the shifts count.
func Build(pkg *vector.Package, name string, c Call, target vector.Target) (*tile.Plan, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	p := tile.NewPlanner(pkg, name, target)
	c.Op.Plan(p, c.placed())
	if !c.PacksAhead() {
		packInEachRun(p)
	}
	return p.Finish()
}

// Check returns an error unless c has the ports of its kernel, and each tensor and the epilogue are well formed.
func (c Call) Check() error {
	if c.Op == nil {
		return errors.New("no kernel is described")
	}
	traits := c.Op.Traits()
	err := errors.Join(checkPorts("inputs", traits.Inputs, c.In), checkPorts("outputs", traits.Outputs, c.Out))
	if err != nil {
		return err
	}
	if !traits.Epilogue && (c.Expr != nil || len(c.Operands) > 0) {
		return fmt.Errorf("a %s takes no epilogue", traits.Name)
	}
	var types []tensor.Type
	for i, t := range c.Operands {
		if err := t.Check(); err != nil {
			return fmt.Errorf("operand %d of the epilogue %w", i, err)
		}
		types = append(types, t.Type)
	}
	return c.Expr.Check(types)
}

func checkPorts(what string, ports []Port, tensors []tensor.Tensor) error {
	if len(tensors) > len(ports) || len(tensors) < len(ports) && !ports[len(tensors)].Optional {
		return fmt.Errorf("%d %s are given for %d ports", len(tensors), what, len(ports))
	}
	for i, t := range tensors {
		if err := t.Check(); err != nil {
			return fmt.Errorf("%s %w", ports[i].Name, err)
		}
	}
	return nil
}

// packInEachRun moves the packing steps to the start of Run, and the packed buffer to the end of the scratch.
func packInEachRun(p *tile.Planner) {
	if p.Packed == 0 {
		return
	}
	base := p.Reserve(tensor.Scratch, vector.Uint8, p.Packed).Place.Offset
	p.Run = relocate(slices.Concat(p.Pack, p.Run), base)
	p.Pack, p.Packed = nil, 0
}

func relocate(steps []tile.Step, base int) []tile.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		s := &steps[i]
		if s.Loop != nil {
			s.Loop = &tile.Loop{Turns: s.Loop.Turns, Length: s.Loop.Length, Steps: relocate(s.Loop.Steps, base)}
		}
		s.Args = slices.Clone(s.Args)
		for j, arg := range s.Args {
			if arg.Buffer == tensor.Packed {
				s.Args[j].Buffer = tensor.Scratch
				s.Args[j].Offset += base
			}
		}
	}
	return steps
}
