// Package optest runs generated kernels on the host and under QEMU, with guard
// pages around every buffer, and compares them with their naive evaluation.
package optest

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest/runner"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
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
	Planned func(vector.Target, *tile.Plan)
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
	c.Planned = func(target vector.Target, plan *tile.Plan) {
		if target.VLEN == 256 {
			assert.True(t, strings.HasPrefix(plan.Algorithm, algorithm), "%s, not %s, for %s", plan.Algorithm, algorithm, c.Call().Key())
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
	compare := func(t *testing.T, got [][][]byte) {
		require.Len(t, got, len(cases))
		for i, c := range cases {
			if err := c.compare(got[i], want[i]); err != nil {
				t.Errorf("case %d: %v\n%s %v", i, err, c.Call().Key(), c.Variables)
			}
		}
	}
	t.Run("go", func(t *testing.T) {
		pkg := vector.NewPackage("runner")
		compare(t, runOnHost(t, pkg, plan(t, pkg, cases, vector.Target{})))
	})
	t.Run("rvv", func(t *testing.T) {
		pkg, jobs := vector.NewPackage("runner"), map[int][]runner.Job{}
		for _, vlen := range []int{128, 256, 512} {
			jobs[vlen] = plan(t, pkg, cases, vector.Target{VLEN: vlen})
		}
		program := BuildRVV(t, pkg)
		for _, vlen := range []int{128, 256, 512, 1024} {
			cpu := asmtest.CPU{VLEN: vlen}
			t.Run(cpu.String(), func(t *testing.T) { compare(t, run(t, cpu.Command(t, program), jobs[min(vlen, 512)])) })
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

// plan builds each case for the target.
func plan(t *testing.T, pkg *vector.Package, cases []Case, target vector.Target) []runner.Job {
	jobs := make([]runner.Job, len(cases))
	for i, c := range cases {
		name := fmt.Sprintf("case%dV%d", i, target.VLEN)
		plan, err := op.Build(pkg, name, c.Call(), target)
		require.NoError(t, err, "case %d: %s", i, c.Call().Key())
		if c.Planned != nil {
			c.Planned(target, plan)
		}
		jobs[i] = c.job(name, plan)
	}
	return jobs
}

func (c Case) job(name string, plan *tile.Plan) runner.Job {
	const word, mostVariables = 8, 16
	unset := func(size int) tensor.Array {
		return tensor.Array{Data: bytes.Repeat([]byte{0xff}, tensor.RoundUp(size, word))}
	}
	variables := unset(mostVariables * word)
	for v, n := range c.Variables {
		tensor.Encode(vector.Int64, variables.Data[word*v:], tensor.Int(int64(n)))
	}
	arrays := slices.Concat(c.Out, c.In, c.Operands, []tensor.Array{unset(plan.Packed), unset(plan.Scratch), variables})
	job := runner.Job{Name: name, Outputs: len(c.Out), Inputs: len(c.In) + len(c.Operands)}
	for _, a := range arrays {
		job.Buffers = append(job.Buffers, a.Data)
	}
	others := job.Outputs + job.Inputs
	first := [...]int{tensor.Input: job.Outputs, tensor.Packed: others, tensor.Scratch: others + 1, tensor.Variables: others + 2}
	var convert func(steps []tile.Step) []runner.Step
	convert = func(steps []tile.Step) (list []runner.Step) {
		for _, s := range steps {
			if s.Loop != nil {
				turns, open := c.Variables[s.Loop.Length]
				if !open {
					turns = s.Loop.Turns
				}
				counter := runner.Pointer{Buffer: first[tensor.Variables], Offset: word * int(tensor.Counter)}
				list = append(list, runner.Step{Turns: turns, Counter: counter, Steps: convert(s.Loop.Steps)})
				continue
			}
			step := runner.Step{Func: s.Func.Name(), Lo: s.Lo, Hi: s.Hi, Grain: s.Grain}
			for _, arg := range s.Args {
				n := first[arg.Buffer] + arg.Index
				step.Args = append(step.Args, runner.Pointer{Buffer: n, Offset: arrays[n].Place.Offset + arg.Offset})
			}
			list = append(list, step)
		}
		return list
	}
	job.Steps = convert(slices.Concat(plan.Pack, plan.Run))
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
