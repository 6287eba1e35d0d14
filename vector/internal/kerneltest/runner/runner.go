// Package runner is the far side of package kerneltest, which lays generated kernels over it and builds it as a test.
package runner

import (
	"bytes"
	"encoding/gob"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/rvasm/rvasm/asmtest"
)

// ReplyVariable is the environment variable that names the file for the outputs.
const ReplyVariable = "KERNELTEST_REPLY"

// A Job is the buffers and steps of one kernel. The first buffer is its output.
type Job struct {
	Buffers [][]float32
	Inputs  int // the first of the buffers that must not change
	Steps   []Step
	Setup   int // how many of the steps pack weights
}

// A Step is a kernel.Step with its function named.
type Step struct {
	Func          string
	Args          []Pointer
	Lo, Hi, Grain int
}

// A Pointer is an element of one of a job's buffers.
type Pointer struct{ Buffer, Offset int }

// Serve runs the jobs on standard input twice: with the buffers against either
// guard page, and with the units in order or in random pieces.
func Serve(t *testing.T, funcs map[string]any) {
	var jobs []Job
	if err := gob.NewDecoder(os.Stdin).Decode(&jobs); err != nil {
		t.Fatal(err)
	}
	outputs := make([][]float32, len(jobs))
	for i, job := range jobs {
		t.Run(job.Steps[0].Func, func(t *testing.T) {
			outputs[i] = job.run(t, funcs, asmtest.End, nil)
			if !sameBits(outputs[i], job.run(t, funcs, asmtest.Start, rand.New(rand.NewPCG(1, 2)))) {
				t.Error("the result depends on how the units are split")
			}
		})
	}
	var reply bytes.Buffer
	if err := gob.NewEncoder(&reply).Encode(outputs); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(os.Getenv(ReplyVariable), reply.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (job Job) run(t *testing.T, funcs map[string]any, edge asmtest.Edge, shuffle *rand.Rand) []float32 {
	buffers := make([][]float32, len(job.Buffers))
	for i, data := range job.Buffers {
		buffers[i] = asmtest.Guarded(t, data, edge)
	}
	for _, step := range job.Steps {
		var args []reflect.Value
		for _, p := range step.Args {
			args = append(args, reflect.ValueOf((*float32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(buffers[p.Buffer])), 4*p.Offset))))
		}
		for _, piece := range step.pieces(shuffle) {
			reflect.ValueOf(funcs[step.Func]).Call(append(args, reflect.ValueOf(piece[0]), reflect.ValueOf(piece[1])))
		}
	}
	for i := job.Inputs; i < len(buffers); i++ {
		if !sameBits(buffers[i], job.Buffers[i]) {
			t.Errorf("input %d has changed", i-job.Inputs)
		}
	}
	return slices.Clone(buffers[0])
}

func (s Step) pieces(shuffle *rand.Rand) (pieces [][2]int) {
	for lo := s.Lo; lo < s.Hi; lo = pieces[len(pieces)-1][1] {
		size := s.Grain
		if shuffle != nil {
			size = shuffle.IntN(min(s.Grain, (s.Hi-s.Lo)/3+1) + 1)
		}
		pieces = append(pieces, [2]int{lo, min(lo+size, s.Hi)})
	}
	if shuffle != nil {
		shuffle.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	}
	return pieces
}

func sameBits(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) })
}
