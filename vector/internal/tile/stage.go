package tile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Stage is the function of a step, while it is being built.
type Stage struct {
	*vector.Func
	memory    map[Pointer]vector.Slice
	variables map[tensor.Variable]vector.Scalar
}

// pointerTo returns the argument through which a function reaches t.
func pointerTo(t tensor.Tensor) Pointer { return Pointer{t.Place, t.Type} }

// declare starts the function of n, and returns its arguments.
func (p *Planner) declare(n Nest) (Stage, []Pointer) {
	var args []Pointer
	for _, t := range n.Tensors {
		if !slices.Contains(args, pointerTo(t)) {
			args = append(args, pointerTo(t))
		}
	}
	variables := n.variables()
	if len(variables) > 0 {
		args = append(args, Pointer{tensor.Place{Buffer: tensor.Variables}, vector.Int64})
	}
	param := func(i int) string { return fmt.Sprint("p", i) }
	var params []string
	for i, arg := range args {
		params = append(params, fmt.Sprintf("%s *%v", param(i), arg.Type))
	}
	name := p.name + n.Name
	if slices.ContainsFunc(p.funcs, func(f *vector.Func) bool { return f.Name() == name }) {
		name = fmt.Sprint(name, len(p.funcs))
	}
	f := p.pkg.FuncFor(p.Target, fmt.Sprintf("%s(%s, lo, hi int)", name, strings.Join(params, ", ")))
	f.Disjoint()
	p.funcs = append(p.funcs, f)

	s := Stage{f, map[Pointer]vector.Slice{}, map[tensor.Variable]vector.Scalar{}}
	for _, v := range variables {
		s.variables[v] = f.Load(f.Slice(param(len(args) - 1)).Skip(int(v))).Convert(vector.Int)
	}
	for i, arg := range args {
		s.memory[arg] = f.Slice(param(i))
		if arg.Shift.By != tensor.Fixed {
			s.memory[arg] = s.memory[arg].From(s.Variable(arg.Shift.By).Times(arg.Shift.Stride))
		}
	}
	return s, args
}

// Variable returns the value of a variable that the nest names.
func (s Stage) Variable(v tensor.Variable) vector.Scalar { return s.variables[v] }

// FirstUnit returns the unit with which the present call starts. No two calls at a time share it, so
// it can choose memory that is private to the call, and that all its units find in the cache.
func (s Stage) FirstUnit() vector.Scalar { return s.Scalar("lo") }

// Length returns the present length of an axis of one of the nest's tensors.
func (s Stage) Length(t tensor.Tensor, axis int) vector.Scalar {
	if t.Length(axis) == tensor.Fixed {
		return s.Int(t.Shape[axis])
	}
	return s.Variable(t.Length(axis))
}

// At returns the memory of t from the element with the given leading indices. One of
// the nest's tensors must have the same type and place.
func (s Stage) At(t tensor.Tensor, index ...vector.Scalar) vector.Slice {
	x := s.memory[pointerTo(t)]
	for axis, i := range index {
		x = x.From(i.Times(t.Strides[axis]))
	}
	return x
}

// LoadLanes returns the elements of t along an axis, from the one with the given index, for the lanes of v.
// Where all are one element that is a scalar, which takes no vector register. Bools come as a mask.
func (s Stage) LoadLanes(v vector.Strip, t tensor.Tensor, along int, index ...vector.Scalar) vector.Value {
	x := s.At(t, index...)
	if t.Strides[along] == 0 {
		return s.Load(x)
	}
	return v.LoadStrided(x, vector.Const(t.Strides[along]))
}

// StoreLanes is the reverse of [Stage.LoadLanes].
func (s Stage) StoreLanes(v vector.Strip, t tensor.Tensor, along int, value vector.Value, index ...vector.Scalar) {
	v.StoreStrided(s.At(t, index...), vector.Const(t.Strides[along]), value)
}

// Over calls body for each tile of a, moved by origin.
func (s Stage) Over(a Axis, origin vector.Scalar, body func(Tile)) {
	for _, r := range a {
		start, count := r.present(s)
		visit := func(i vector.Scalar) { body(Tile{i.Times(r.Size).Add(start).Add(origin), r.Size, r.Start}) }
		switch {
		case !r.varies():
			s.Repeat(r.Count, 1, visit)
		case r.Count == 1:
			s.If(count.Gt(vector.Const(0)), func() { visit(s.Int(0)) })
		default:
			s.Loop(s.Int(0), count, visit)
		}
	}
}

// Choose calls body with t, in code of its own for each run of a fixed axis in which t may lie.
// Those are the runs of its size, from the one with its sample on.
func (s Stage) Choose(a Axis, t Tile, body func(Tile)) {
	runs := slices.DeleteFunc(slices.Clone(a), func(r Run) bool { return r.Size != t.Size || r.Start < t.Sample })
	var among func(runs Axis)
	among = func(runs Axis) {
		first := func() { body(Tile{t.Scalar, t.Size, runs[0].Start}) }
		if len(runs) == 1 {
			first()
		} else {
			s.IfElse(t.Lt(vector.Const(runs[1].Start)), first, func() { among(runs[1:]) })
		}
	}
	among(runs)
}

// Settled returns x as one value, which is computed here. Otherwise an int stays a sum
// of multiples of counters, and each address that it is part of multiplies those out again.
func Settled(x vector.Scalar) vector.Scalar {
	_, known := x.Known()
	if known {
		return x
	}
	return x.Or(vector.Const(0))
}

// Moving returns the stage with the memory of t further by some elements.
func (s Stage) Moving(t tensor.Tensor, by vector.Scalar) Stage {
	s.memory = maps.Clone(s.memory)
	s.memory[pointerTo(t)] = s.memory[pointerTo(t)].From(by)
	return s
}

// Moved returns index with one axis further by an int.
func Moved(index []vector.Scalar, axis int, by vector.Value) []vector.Scalar {
	index = slices.Clone(index)
	index[axis] = index[axis].Add(by)
	return index
}
