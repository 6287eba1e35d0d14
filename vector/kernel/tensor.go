package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

// A Tensor is an argument of a kernel that stands alone. Its axes are in the order
// in which its caller knows them, so a transposed matrix has its stored shape.
type Tensor struct {
	Name    string
	Shape   []int
	Strides Strides
	Packed  bool // packing reads it, and runs do not
}

// span returns the offsets of the lowest and the highest element.
func (t Tensor) span() (low, high int) {
	for axis, n := range t.Shape {
		reach := (n - 1) * t.Strides[axis]
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return low, high
}

// Len returns the length of the slice that holds t, from its lowest element to its highest.
func (t Tensor) Len() int {
	low, high := t.span()
	return high - low + 1
}

// isChannelsFirst reports whether the last axis is stored outside the one before it, as in NCHW or a transposed matrix.
func isChannelsFirst(shape []int, s Strides) bool {
	last := len(s) - 1
	return s[last-1] > 0 && s[last-1] < shape[last]*s[last]
}

// newTensor moves the last axis before that many others, and shrinks those that broadcast.
func newTensor(name string, shape []int, strides Strides, before int) Tensor {
	rotate := func(s []int) []int {
		last := len(s) - 1
		return slices.Insert(slices.Clone(s[:last]), last-before, s[last])
	}
	t := Tensor{Name: name, Shape: rotate(shape), Strides: rotate(strides)}
	for len(t.Shape) > 1 && t.Strides[0] == 0 {
		t.Shape, t.Strides = t.Shape[1:], t.Strides[1:]
	}
	for axis, stride := range t.Strides {
		if stride == 0 {
			t.Shape[axis] = 1
		}
	}
	return t
}

// storedTensor is newTensor for a tensor of which the last inner axes may be stored with the last one first.
func storedTensor(name string, shape []int, strides Strides, inner int) Tensor {
	return newTensor(name, shape, strides, rotation(shape, strides, inner))
}

func rotation(shape []int, strides Strides, inner int) int {
	if isChannelsFirst(shape, strides) {
		return inner - 1
	}
	return 0
}

func (t Tensor) packedIf(packed bool) Tensor {
	t.Packed = packed
	return t
}

func biasTensor(n int) Tensor { return Tensor{Name: "bias", Shape: []int{n}, Strides: Strides{1}} }

func (e Epilogue) tensors(shape []int, before int) (tensors []Tensor) {
	for i, strides := range e.Operands {
		tensors = append(tensors, newTensor(fmt.Sprint("operand", i), shape, strides, before))
	}
	return tensors
}

func (m MatMul) tensors() []Tensor {
	shape := func(rows, columns int) []int { return append(slices.Clone(m.Batch), rows, columns) }
	tensors := []Tensor{storedTensor("a", shape(m.M, m.K), m.A, 2), storedTensor("b", shape(m.K, m.N), m.B, 2).packedIf(m.ConstB)}
	if m.Bias {
		tensors = append(tensors, biasTensor(m.N).packedIf(m.ConstB))
	}
	out := shape(m.M, m.N)
	return append(append(tensors, m.Epilogue.tensors(out, rotation(out, m.Out, 2))...), storedTensor("out", out, m.Out, 2))
}

func (c Conv) tensors() []Tensor {
	tensors := []Tensor{
		storedTensor("image", []int{c.Batch, c.Y.In, c.X.In, c.InChannels}, c.In, 3),
		newTensor("weights", []int{c.OutChannels, c.InChannels / c.Groups, c.Y.Size, c.X.Size}, c.Weights, 0).packedIf(true),
	}
	if c.Bias {
		tensors = append(tensors, biasTensor(c.OutChannels).packedIf(true))
	}
	out := []int{c.Batch, c.Y.Out / max(c.PoolY, 1), c.X.Out / max(c.PoolX, 1), c.OutChannels}
	operands := c.Epilogue.tensors([]int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels}, rotation(out, c.Out, 3))
	return append(append(tensors, operands...), storedTensor("out", out, c.Out, 3))
}

// A Standalone is a kernel that can be compiled or written out by itself: a [MatMul] or a [Conv].
type Standalone interface {
	Op
	tensors() []Tensor // the inputs, and last the output; the descriptor must be valid
}

// A standalone is a Standalone with its functions for some targets.
type standalone struct {
	name     string
	tensors  []Tensor
	programs []steps.Program
	funcs    []*vector.Func
}

func buildStandalone(name string, op Standalone, vlens ...int) (*standalone, error) {
	s := &standalone{name: name}
	for _, vlen := range vlens {
		pkg, target, prefix := vector.NewPackage("kernel"), vector.Target{VLEN: vlen}, fmt.Sprint("rvv", vlen)
		if target.IsGo() {
			prefix = "plain"
		}
		plan, err := Build(pkg, prefix, op, target)
		if err != nil {
			return nil, err
		}
		s.tensors, s.funcs = op.tensors(), append(s.funcs, pkg.Funcs()...)
		s.programs = append(s.programs, steps.Program{VLEN: vlen, Packed: plan.Packed, Scratch: plan.Scratch, Pack: s.calls(plan.Pack), Run: s.calls(plan.Run)})
	}
	if len(s.tensors) > steps.MaxTensors {
		return nil, fmt.Errorf("the kernel has %d tensors, and the limit is %d", len(s.tensors), steps.MaxTensors)
	}
	for _, t := range s.tensors {
		if slices.ContainsFunc(t.Strides, func(n int) bool { return n < -MaxElements || n > MaxElements }) || t.Len() > MaxElements {
			return nil, fmt.Errorf("with the strides %v, %s spans more than %d elements", t.Strides, t.Name, MaxElements)
		}
	}
	return s, nil
}

func (s *standalone) calls(plan []Step) (calls []steps.Call) {
	for _, step := range plan {
		c := steps.Call{Func: step.Func.Name(), Lo: step.Lo, Hi: step.Hi, Grain: step.Grain, Cycles: step.Cycles}
		for _, b := range step.Args {
			buffer := [...]int{Input: steps.FirstTensor + b.Index, Output: steps.FirstTensor + len(s.tensors) - 1, Packed: steps.Packed, Scratch: steps.Scratch}[b.Kind]
			c.Places = append(c.Places, steps.Place{Buffer: buffer, Offset: b.Offset})
		}
		calls = append(calls, c)
	}
	return calls
}

// arguments describes the tensors as calls from Go check them.
func (s *standalone) arguments() (args []steps.Tensor) {
	for _, t := range s.tensors {
		low, _ := t.span()
		args = append(args, steps.Tensor{Name: t.Name, Shape: t.formatShape(), Len: t.Len(), Origin: -low, Packed: t.Packed})
	}
	return args
}

func (t Tensor) formatShape() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(t.Shape), "[]"), " ", "x")
}

// describe returns the shape, and the strides unless they are those of row-major order.
func (t Tensor) describe() string {
	if t.isDense() {
		return t.formatShape()
	}
	return fmt.Sprint(t.formatShape(), " with strides ", t.Strides)
}

func (t Tensor) isDense() bool {
	for axis, stride := range dense(t.Shape...) {
		if t.Shape[axis] > 1 && t.Strides[axis] != stride {
			return false
		}
	}
	return true
}
