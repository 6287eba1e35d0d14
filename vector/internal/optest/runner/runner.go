// Package runner is the far side of package optest, which lays generated kernels over it and builds it as a test.
package runner

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/rvasm/rvasm/asmtest"
)

// ReplyVariable is the environment variable that names the file for the outputs.
const ReplyVariable = "OPTEST_REPLY"

// A Job is the buffers and steps of one kernel. The buffers are its outputs, its inputs, and then others.
type Job struct {
	Name            string
	Buffers         [][]byte
	Outputs, Inputs int
	Steps           []Step
}

// A Step is a call, or else a loop of steps.
type Step struct {
	Func          string
	Args          []Pointer
	Lo, Hi, Grain int

	Turns   int
	Counter Pointer
	Steps   []Step
}

// A Pointer is a byte of one of a job's buffers.
type Pointer struct{ Buffer, Offset int }

// Serve runs the jobs on standard input twice: with the buffers against either
// guard page, and with the units in order or in random pieces.
func Serve(t *testing.T, funcs map[string]any) {
	var jobs []Job
	if err := gob.NewDecoder(os.Stdin).Decode(&jobs); err != nil {
		t.Fatal(err)
	}
	outputs := make([][][]byte, len(jobs))
	for i, job := range jobs {
		t.Run(job.Name, func(t *testing.T) {
			outputs[i] = job.run(t, funcs, asmtest.End, nil)
			shuffled := job.run(t, funcs, asmtest.Start, rand.New(rand.NewPCG(1, 2)))
			if !slices.EqualFunc(outputs[i], shuffled, bytes.Equal) {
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

func (job Job) run(t *testing.T, funcs map[string]any, edge asmtest.Edge, shuffle *rand.Rand) (outputs [][]byte) {
	m := machine{funcs: funcs, shuffle: shuffle}
	for _, data := range job.Buffers {
		m.buffers = append(m.buffers, asmtest.Guarded(t, data, edge))
	}
	m.run(job.Steps)
	for i := range job.Inputs {
		if !bytes.Equal(m.buffers[job.Outputs+i], job.Buffers[job.Outputs+i]) {
			t.Errorf("input %d has changed", i)
		}
	}
	for _, data := range m.buffers[:job.Outputs] {
		outputs = append(outputs, slices.Clone(data))
	}
	return outputs
}

type machine struct {
	funcs   map[string]any
	buffers [][]byte
	shuffle *rand.Rand
}

func (m machine) run(steps []Step) {
	for _, step := range steps {
		for turn := range step.Turns {
			binary.LittleEndian.PutUint64(m.buffers[step.Counter.Buffer][step.Counter.Offset:], uint64(turn))
			m.run(step.Steps)
		}
		if step.Func != "" {
			m.call(step)
		}
	}
}

func (m machine) call(step Step) {
	f := reflect.ValueOf(m.funcs[step.Func])
	var args []reflect.Value
	for i, p := range step.Args {
		address := unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.buffers[p.Buffer])), p.Offset)
		args = append(args, reflect.NewAt(f.Type().In(i).Elem(), address))
	}
	for _, piece := range step.pieces(m.shuffle) {
		f.Call(append(args, reflect.ValueOf(piece[0]), reflect.ValueOf(piece[1])))
	}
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
