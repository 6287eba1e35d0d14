// Package optest runs generated kernels on the host and under QEMU, with guard
// pages around every buffer, and compares them with their naive evaluation.
package optest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Case is a kernel with its data.
type Case struct {
	Op op.Op

	// The arrays have their largest shapes. The outputs are as they are beforehand,
	// and what the kernel does not define must stay.
	op.Arrays
	Variables map[tensor.Variable]int

	// A float may be off by Relative times itself, plus Absolute, plus Overall times the largest
	// finite result. If all are zero, Overall is 1e-5. An integer may be off by Absolute.
	Relative, Absolute, Overall float64

	// Verify, if set, judges the outputs in place of the kernel's own evaluation.
	Verify func(got []tensor.Array) error

	// Planned, if set, is called with the plan for each target.
	Planned func(vector.Target, exec.Kernel)
}

// Call returns the case without its data.
func (c Case) Call() op.Call {
	tensors := func(arrays []tensor.Array) (list []tensor.Tensor) {
		for _, a := range arrays {
			list = append(list, a.Tensor)
		}
		return list
	}
	return op.Call{Op: c.Op, In: tensors(c.In), Out: tensors(c.Out), Expr: c.Expr, Operands: tensors(c.Operands)}
}

// By returns a case that fails the test unless it takes that algorithm at VLEN 256.
func (c Case) By(t *testing.T, algorithm string) Case {
	c.Planned = func(target vector.Target, plan exec.Kernel) {
		if target.VLEN == 256 {
			taken := strings.HasPrefix(plan.Algorithm, algorithm)
			assert.True(t, taken, "%s, not %s, for %s", plan.Algorithm, algorithm, c.Call().Key())
		}
	}
	return c
}

// Refused checks that building the call fails with the given words, and leaves no function behind.
func Refused(t *testing.T, c op.Call, message string) {
	t.Helper()
	for _, target := range []vector.Target{{}, {VLEN: 256}} {
		pkg := vector.NewPackage("p")
		_, err := op.Build(pkg, "k", c, target)
		assert.ErrorContains(t, err, message)
		assert.Empty(t, pkg.Funcs())
	}
}

// Check runs each case as plain Go on the host, and as RVV at each VLEN from 128 to 1024.
func Check(t *testing.T, cases []Case) {
	want := make([][]tensor.Array, len(cases))
	for i, c := range cases {
		want[i] = c.evaluate()
	}
	jobs := make([]exectest.Job, len(cases))
	for i, c := range cases {
		jobs[i] = c.job()
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, c := range cases {
			assert.Empty(t, results[i].Error)
			if err := c.compare(results[i].Outputs, want[i]); err != nil {
				t.Errorf("case %d: %v\n%s %v", i, err, c.Call().Key(), c.Variables)
			}
		}
	})
}

// present returns copies of the arrays at their present shapes and places.
func (c Case) present(arrays []tensor.Array) []tensor.Array {
	arrays = slices.Clone(arrays)
	for i := range arrays {
		a := &arrays[i]
		a.Shape, a.Data = slices.Clone(a.Shape), slices.Clone(a.Data)
		for axis, v := range a.Open {
			if v != tensor.Fixed {
				a.Shape[axis] = c.Variables[v]
			}
		}
		a.Tensor = a.Skip(c.Variables[a.Place.Shift.By] * a.Place.Shift.Stride)
	}
	return arrays
}

func (c Case) evaluate() []tensor.Array {
	arrays := op.Arrays{In: c.present(c.In), Out: c.present(c.Out), Expr: c.Expr, Operands: c.present(c.Operands)}
	if c.Verify == nil {
		c.Op.Evaluate(arrays)
	}
	return arrays.Out
}

// mostVariables is how many a case can use.
const mostVariables = 16

// job returns the case as a model of one kernel, with a port for all the memory of each array.
func (c Case) job() exectest.Job {
	call := c.Call()
	k := model.Kernel{Call: call}
	m := &model.Model{Variables: slices.Repeat([]model.Variable{{Kind: model.Written, Max: -1}}, mostVariables)}
	job := exectest.Job{Model: m, Label: call.Key(), Variables: c.Variables}
	port := func(i int, a tensor.Array) model.Port {
		return model.Port{Name: fmt.Sprint(i), Type: a.Type, Shape: []int{len(a.Data) / tensor.Size(a.Type)}}
	}
	for i, a := range slices.Concat(c.In, c.Operands) {
		m.Inputs = append(m.Inputs, port(i, a))
		m.Inputs[i].Packed = call.Packs(i)
		k.In = append(k.In, model.Ref{Space: model.InputSpace, Index: i, Offset: a.Place.Offset})
		job.Inputs = append(job.Inputs, a.Data)
	}
	for i, a := range c.Out {
		m.Outputs = append(m.Outputs, port(i, a))
		k.Out = append(k.Out, model.Ref{Space: model.OutputSpace, Index: i, Offset: a.Place.Offset})
		job.Outputs = append(job.Outputs, a.Data)
	}
	m.Kernels = []model.Kernel{k}
	if c.Planned != nil {
		job.Built = func(v *exec.Variant) { c.Planned(v.Target.Target, v.Kernels[0]) }
	}
	return job
}

func (c Case) compare(outputs [][]byte, want []tensor.Array) error {
	got := slices.Clone(want)
	for i := range got {
		got[i].Data = outputs[i]
	}
	if c.Verify != nil {
		return c.Verify(got)
	}
	for i := range got {
		if err := c.compareMemory(want[i].Type, got[i].Data, want[i].Data); err != nil {
			return fmt.Errorf("output %d: %w", i, err)
		}
	}
	return nil
}

func (c Case) compareMemory(t tensor.Type, got, want []byte) error {
	if c.Relative == 0 && c.Absolute == 0 && c.Overall == 0 {
		c.Overall = 1e-5
	}
	size, largest := tensor.Size(t), 0.0
	for i := 0; i < len(want); i += size {
		magnitude := math.Abs(tensor.Decode(t, want[i:]).Float)
		if magnitude > largest && !math.IsInf(magnitude, 0) {
			largest = magnitude
		}
	}
	for i := 0; i < len(want); i += size {
		g, w := tensor.Decode(t, got[i:]), tensor.Decode(t, want[i:])
		allowed := c.Relative*math.Abs(w.Float) + c.Absolute + c.Overall*largest
		near := !math.IsInf(w.Float, 0) && math.Abs(g.Float-w.Float)+math.Abs(float64(g.Int-w.Int)) <= allowed
		if g != w && !near && !(math.IsNaN(g.Float) && math.IsNaN(w.Float)) {
			return fmt.Errorf("element %d of %d is %v, want %v", i/size, len(want)/size, g.Real(t), w.Real(t))
		}
	}
	return nil
}
