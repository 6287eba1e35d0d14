package modeltest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Result is the outputs of a run, at their present shapes.
type Result struct {
	Outputs [][]byte
	Shapes  [][]int
}

// InterpretAt is like [InterpretBytes] for inputs of the given shapes, by name. One that is
// left out has its largest. The error is the message of a condition that does not hold, or of a fault.
func InterpretAt(p *graph.Program, shapes map[string][]int, inputs [][]byte) (Result, error) {
	return newRun(p, shapes).interpret(inputs, func(op.Op, op.Arrays) {})
}

// A run is a program with the values of its variables.
type run struct {
	*graph.Program
	variables []byte
}

func (r run) get(v tensor.Variable) int {
	return int(int64(binary.LittleEndian.Uint64(r.variables[model.VariableRef(v).Offset:])))
}

func (r run) set(v tensor.Variable, value int) {
	binary.LittleEndian.PutUint64(r.variables[model.VariableRef(v).Offset:], uint64(value))
}

func newRun(p *graph.Program, shapes map[string][]int) run {
	r := run{p, make([]byte, model.VariableRef(tensor.FirstVariable+tensor.Variable(len(p.Variables))).Offset)}
	for _, port := range p.Inputs {
		shape, ok := shapes[port.Name]
		if !ok {
			shape = port.Shape
		}
		for axis, v := range port.Open {
			r.set(v, shape[axis]) // nothing reads the place of tensor.Fixed
		}
	}
	for i, v := range p.Variables {
		if v.Kind != model.Axis {
			r.set(tensor.FirstVariable+tensor.Variable(i), r.initial(v))
		}
	}
	return r
}

func (r run) initial(v model.Variable) int {
	x, y := r.get(v.X), r.get(v.Y)
	switch v.Kind {
	case model.Constant:
		return int(v.Value)
	case model.Written:
		return int(v.Max)
	case model.Add:
		return x + y
	case model.Sub:
		return x - y
	case model.Mul:
		return x * y
	case model.Min:
		return min(x, y)
	case model.Max:
		return max(x, y)
	case model.Div:
		if y != 0 {
			return x / y
		}
	}
	return 0
}

// present returns a shape at the present lengths.
func (r run) present(largest []int, open []tensor.Variable) []int {
	shape := slices.Clone(largest)
	for axis, v := range open {
		if v == tensor.Fixed {
			continue
		}
		shape[axis] = r.get(v)
		if shape[axis] < 0 || shape[axis] > largest[axis] {
			panic("modeltest: a length is out of its range")
		}
	}
	return shape
}

// room returns the bytes that a caller must give an output.
func (r run) room(port model.Port) int {
	shape := slices.Clone(port.Shape)
	for axis, v := range port.Open {
		if v != tensor.Fixed && r.Variable(v).Kind != model.Written {
			shape[axis] = r.get(v)
		}
	}
	return tensor.Product(shape...) * tensor.Size(port.Type)
}

// interpret runs the kernels. Memory starts with all bits set, which is a NaN, so that reading what none wrote shows.
func (r run) interpret(inputs [][]byte, visit func(op.Op, op.Arrays)) (result Result, err error) {
	for _, c := range r.Conditions {
		x, y := r.get(c.X), r.get(c.Y)
		if x > y || x < y && c.Relation == model.Equal {
			return result, errors.New(c.Message)
		}
	}
	stale := func(size int) []byte { return bytes.Repeat([]byte{0xff}, size) }
	for _, port := range r.Outputs {
		result.Outputs = append(result.Outputs, stale(r.room(port)))
	}
	spaces := [][][]byte{
		model.ArenaSpace:    {stale(r.Arena)},
		model.WeightSpace:   {r.Weights},
		model.InputSpace:    inputs,
		model.OutputSpace:   result.Outputs,
		model.VariableSpace: {r.variables},
	}
	bind := func(tensors []tensor.Tensor, refs []model.Ref) (arrays []tensor.Array) {
		for i, t := range tensors {
			shift := t.Place.Shift
			t.Place = tensor.Place{Offset: refs[i].Offset}
			t.Shape, t.Open = r.present(t.Shape, t.Open), nil
			t = t.Skip(r.get(shift.By) * shift.Stride)
			arrays = append(arrays, tensor.Array{Tensor: t, Data: spaces[refs[i].Space][refs[i].Index]})
		}
		return arrays
	}
	for i, turn := range model.Turns(r.Kernels) {
		k := r.Kernels[i]
		call := r.Kernels[k.Same].Call
		arrays := op.Arrays{
			In:       bind(call.In, k.In),
			Out:      bind(call.Out, k.Out),
			Expr:     call.Expr,
			Operands: bind(call.Operands, k.In[len(call.In):]),
			Turn:     turn,
		}
		visit(call.Op, arrays)
		call.Op.Evaluate(arrays)
	}
	for i, port := range r.Outputs {
		shape := r.present(port.Shape, port.Open)
		result.Shapes = append(result.Shapes, shape)
		result.Outputs[i] = result.Outputs[i][:tensor.Product(shape...)*tensor.Size(port.Type)]
	}
	for i, v := range r.Variables {
		if v.Kind == model.Fault && r.get(tensor.FirstVariable+tensor.Variable(i)) != 0 {
			return result, errors.New(v.Message)
		}
	}
	return result, nil
}
