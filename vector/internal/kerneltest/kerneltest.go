// Package kerneltest runs generated kernels on the host and under QEMU, with
// guard pages around every buffer, and compares them with the reference.
package kerneltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/kerneltest/runner"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
	"github.com/stretchr/testify/require"
)

// A Case is a kernel with its data.
type Case struct {
	Op  kernel.Op
	In  []reference.Buffer
	Out reference.Buffer // as it is beforehand; what the kernel does not define must stay

	// A result may be off by Relative times itself, plus Absolute, plus Overall
	// times the largest finite result. If all are zero, Overall is 1e-5.
	Relative, Absolute, Overall float64

	// Verify, if set, judges the output in place of the reference.
	Verify func(got []float32) error

	// Planned, if set, is called with the plan for each target.
	Planned func(vector.Target, *kernel.Plan)
}

// Tensor returns the smallest buffer that holds a tensor, filled with numbers from -1 to 1.
func Tensor(rng *rand.Rand, shape []int, strides kernel.Strides) reference.Buffer {
	first, last := 0, 0
	for axis, n := range shape {
		reach := (n - 1) * strides[axis]
		first, last = first+min(reach, 0), last+max(reach, 0)
	}
	b := reference.Buffer{Data: make([]float32, last-first+1), Offset: -first}
	for i := range b.Data {
		b.Data[i] = 2*rng.Float32() - 1
	}
	return b
}

// Dense returns the strides of a row-major tensor.
func Dense(shape ...int) kernel.Strides {
	strides, size := make(kernel.Strides, len(shape)), 1
	for axis, n := range slices.Backward(shape) {
		strides[axis], size = size, size*n
	}
	return strides
}

// Layout returns strides under which no two elements meet: mostly row-major, and
// otherwise with the axes in any order, with gaps, and some of them reversed.
func Layout(rng *rand.Rand, shape ...int) kernel.Strides {
	if rng.IntN(3) > 0 {
		return Dense(shape...)
	}
	strides, size := make(kernel.Strides, len(shape)), 1
	for _, axis := range rng.Perm(len(shape)) {
		strides[axis], size = size, size*shape[axis]+rng.IntN(2)*rng.IntN(4)
		if rng.IntN(6) == 0 {
			strides[axis] *= -1
		}
	}
	return strides
}

// Check runs each case as plain Go on the host, and as RVV at each VLEN from 128 to 1024.
func Check(t *testing.T, cases []Case) {
	want := make([][]float32, len(cases))
	for i, c := range cases {
		want[i] = slices.Clone(c.Out.Data)
		if c.Verify == nil {
			reference.Run(c.Op, reference.Buffer{Data: want[i], Offset: c.Out.Offset}, c.In...)
		}
	}
	compare := func(t *testing.T, got [][]float32) {
		require.Len(t, got, len(cases))
		for i, c := range cases {
			if err := c.compare(got[i], want[i]); err != nil {
				t.Errorf("case %d: %v\n%T%+[3]v", i, err, c.Op)
			}
		}
	}
	t.Run("go", func(t *testing.T) {
		pkg := vector.NewPackage("runner")
		jobs := Jobs(t, pkg, cases, vector.Target{})
		compare(t, runOnHost(t, pkg, jobs))
	})
	t.Run("rvv", func(t *testing.T) {
		pkg, jobs := vector.NewPackage("runner"), map[int][]runner.Job{}
		for _, vlen := range []int{128, 256, 512} {
			jobs[vlen] = Jobs(t, pkg, cases, vector.Target{VLEN: vlen})
		}
		program := BuildRVV(t, pkg)
		for _, vlen := range []int{128, 256, 512, 1024} {
			cpu := asmtest.CPU{VLEN: vlen}
			t.Run(cpu.String(), func(t *testing.T) { compare(t, run(t, cpu.Command(t, program), jobs[min(vlen, 512)])) })
		}
	})
}

// Jobs plans each case for the target.
func Jobs(t *testing.T, pkg *vector.Package, cases []Case, target vector.Target) []runner.Job {
	jobs := make([]runner.Job, len(cases))
	for i, c := range cases {
		plan, err := kernel.Build(pkg, fmt.Sprintf("case%dV%d", i, target.VLEN), c.Op, target)
		require.NoError(t, err, "case %d: %T%+[2]v", i, c.Op)
		if c.Planned != nil {
			c.Planned(target, plan)
		}
		jobs[i] = jobOf(c, plan)
	}
	return jobs
}

func jobOf(c Case, plan *kernel.Plan) runner.Job {
	unset := func(n int) reference.Buffer {
		return reference.Buffer{Data: slices.Repeat([]float32{float32(math.NaN())}, n)}
	}
	buffers := append([]reference.Buffer{c.Out, unset(plan.Packed), unset(plan.Scratch)}, c.In...)
	job := runner.Job{Inputs: 3, Setup: len(plan.Pack)}
	for _, b := range buffers {
		job.Buffers = append(job.Buffers, b.Data)
	}
	for _, s := range slices.Concat(plan.Pack, plan.Run) {
		step := runner.Step{Func: s.Func.Name(), Lo: s.Lo, Hi: s.Hi, Grain: s.Grain}
		for _, arg := range s.Args {
			n := [...]int{kernel.Output: 0, kernel.Packed: 1, kernel.Scratch: 2, kernel.Input: job.Inputs + arg.Index}[arg.Kind]
			step.Args = append(step.Args, runner.Pointer{Buffer: n, Offset: buffers[n].Offset + arg.Offset})
		}
		job.Steps = append(job.Steps, step)
	}
	return job
}

func (c Case) compare(got, want []float32) error {
	if c.Verify != nil {
		return c.Verify(got)
	}
	if c.Relative == 0 && c.Absolute == 0 && c.Overall == 0 {
		c.Overall = 1e-5
	}
	largest := 0.0
	for _, w := range want {
		if size := math.Abs(float64(w)); size > largest && !math.IsInf(size, 0) {
			largest = size
		}
	}
	for i := range want {
		g, w := float64(got[i]), float64(want[i])
		near := !math.IsInf(w, 0) && math.Abs(g-w) <= c.Relative*math.Abs(w)+c.Absolute+c.Overall*largest
		if g != w && !near && !(math.IsNaN(g) && math.IsNaN(w)) {
			return fmt.Errorf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
	return nil
}
