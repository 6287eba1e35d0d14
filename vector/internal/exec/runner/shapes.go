package runner

import (
	"fmt"
	"slices"
	"strings"
)

// An openAxis is an axis of a port whose length comes at run time.
type openAxis struct {
	axis, variable int
	least          int  // of an input's
	written        bool // the data decide it, so that it is known only after a run
}

// A formula computes a variable from two others. Its operator is one of + - * /, or < for the less
// of them and > for the greater.
type formula struct {
	result   int
	x        int
	operator byte
	y        int
}

func (f formula) value(variables []int64) int64 {
	x, y := variables[f.x], variables[f.y]
	switch f.operator {
	case '+':
		return x + y
	case '-':
		return x - y
	case '*':
		return x * y
	case '<':
		return min(x, y)
	case '>':
		return max(x, y)
	}
	if y == 0 {
		return 0
	}
	return x / y
}

// A condition says that variable x must equal y, or with atMost may also be less.
type condition struct {
	x, y    int
	atMost  bool
	message string
}

func (c *condition) holds(variables []int64) bool {
	x, y := variables[c.x], variables[c.y]
	return x == y || c.atMost && x < y
}

// setShape sets the present shape of an input. Whether the inputs agree shows only in a run,
// since they are set one at a time.
func (k *instance) setShape(name string, shape []int) error {
	k.turn.Lock()
	defer k.turn.Unlock()
	for i := range k.ports {
		p := &k.ports[i]
		if p.output || p.name != name {
			continue
		}
		if !p.takes(shape) {
			// A copy goes into the message, so that the caller's shape can stay on its stack.
			return k.errorf("%q cannot have the shape %v; it takes %s", p.name, slices.Clone(shape), p.ranges())
		}
		for _, open := range p.open {
			k.variables[open.variable] = int64(shape[open.axis])
		}
		k.deriveShapes()
		return nil
	}
	return k.errorf("there is no input %q", strings.Clone(name))
}

// least returns the shortest that an axis of an input can be.
func (p *port) least(axis int) int {
	for _, open := range p.open {
		if open.axis == axis {
			return open.least
		}
	}
	return p.shape[axis]
}

func (p *port) takes(shape []int) bool {
	if len(shape) != len(p.shape) {
		return false
	}
	for axis, n := range shape {
		if n < p.least(axis) || n > p.shape[axis] {
			return false
		}
	}
	return true
}

// ranges returns the shapes that an input takes, as in [1..8 512].
func (p *port) ranges() string {
	axes := make([]string, len(p.shape))
	for axis, most := range p.shape {
		axes[axis] = fmt.Sprint(most)
		if p.least(axis) < most {
			axes[axis] = fmt.Sprint(p.least(axis), "..", most)
		}
	}
	return fmt.Sprint(axes)
}

// deriveShapes computes all that follows from the shapes of the inputs.
func (k *instance) deriveShapes() {
	for _, f := range k.program.formulas {
		k.variables[f.result] = f.value(k.variables)
	}
	k.misfit = nil
	for i := range k.program.conditions {
		c := &k.program.conditions[i]
		if k.misfit == nil && !c.holds(k.variables) {
			k.misfit = c
		}
	}
	for i := range k.ports {
		p := &k.ports[i]
		if len(p.open) == 0 {
			continue
		}
		p.length = 1
		for axis := range p.shape {
			p.length *= k.lengthOf(p, axis, true)
		}
	}
}

// lengthOf returns the present length of an axis. Where the data decide it, that is
// what the last run left, or with room the most that the next can need.
func (k *instance) lengthOf(p *port, axis int, room bool) int {
	for _, open := range p.open {
		if open.axis == axis && !(open.written && room) {
			return int(min(max(k.variables[open.variable], 0), int64(p.shape[axis])))
		}
	}
	return p.shape[axis]
}

// shapeOf returns [instance.lengthOf] for each axis.
func (k *instance) shapeOf(p *port, room bool) []int {
	shape := make([]int, len(p.shape))
	for axis := range shape {
		shape[axis] = k.lengthOf(p, axis, room)
	}
	return shape
}

// openShapes lists the present shapes of the inputs that have open axes.
func (k *instance) openShapes() string {
	var shapes []string
	for i := range k.ports {
		p := &k.ports[i]
		if !p.output && len(p.open) > 0 {
			shapes = append(shapes, fmt.Sprintf("%q %v", p.name, k.shapeOf(p, true)))
		}
	}
	return strings.Join(shapes, ", ")
}
