// Package remote is the far side of package exectest, which lays generated functions over it and builds it as a test.
package remote

import (
	"bytes"
	"encoding/gob"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/runner"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// ReplyVariable is the environment variable that names the file for the results.
const ReplyVariable = "EXECTEST_REPLY"

// Funcs holds the generated functions by name.
var Funcs = map[string]any{}

// A Job is a program of one variant, with its arguments.
type Job struct {
	Program        exec.Program
	Args, PackArgs [][]byte
	Shapes         map[string][]int
	Variables      map[tensor.Variable]int
}

// A Result is what a run has left.
type Result struct {
	Outputs [][]byte
	Shapes  [][]int // of the outputs
	Error   string
}

// Serve runs the jobs on standard input twice: with the buffers against either
// guard page, and with the units in order or in random pieces.
func Serve(t *testing.T) {
	var jobs []Job
	if err := gob.NewDecoder(os.Stdin).Decode(&jobs); err != nil {
		t.Fatal(err)
	}
	results := make([]Result, len(jobs))
	for i, job := range jobs {
		t.Run(job.Program.Name, func(t *testing.T) {
			results[i] = job.run(t, asmtest.End, nil)
			shuffled := job.run(t, asmtest.Start, rand.New(rand.NewPCG(1, 2)))
			if !reflect.DeepEqual(results[i], shuffled) {
				t.Error("the result depends on how the units are split")
			}
		})
	}
	var reply bytes.Buffer
	if err := gob.NewEncoder(&reply).Encode(results); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(os.Getenv(ReplyVariable), reply.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (job Job) run(t *testing.T, edge asmtest.Edge, shuffle *rand.Rand) Result {
	p := &job.Program
	k := job.instance(t, edge, shuffle)
	if len(p.PackPorts) > 0 {
		args, data := guard(t, p.PackPorts, job.PackArgs, edge)
		if err := k.Pack(args); err != nil {
			t.Fatal(err)
		}
		checkInputs(t, p.PackPorts, data, job.PackArgs)
	}
	var result Result
	args, data := guard(t, p.Ports, job.Args, edge)
	if err := k.Run(args); err != nil {
		result.Error = err.Error()
	}
	checkInputs(t, p.Ports, data, job.Args)
	for i, port := range p.Ports {
		if port.Output {
			result.Outputs = append(result.Outputs, slices.Clone(data[i]))
			result.Shapes = append(result.Shapes, k.Shape(i))
		}
	}
	return result
}

// instance returns one whose arena and packed weights lie between guard pages, and are all ones until written.
func (job Job) instance(t *testing.T, edge asmtest.Edge, shuffle *rand.Rand) *runner.Instance {
	const widest = 8 // the bytes of an element
	guarded := func(size int) []byte {
		return asmtest.Guarded(t, bytes.Repeat([]byte{0xff}, max(tensor.RoundUp(size, widest), widest)), edge)
	}
	bind := func(s exec.Step, places []runner.Place) func(*runner.Buffers, int, int) {
		return caller(reflect.ValueOf(Funcs[s.Func]), places, shuffle, s)
	}
	k, err := runner.NewIn(guarded, &job.Program, job.Program.Variants[0], bind)
	if err != nil {
		t.Fatal(err)
	}
	for name, shape := range job.Shapes {
		if err := k.SetShape(name, shape...); err != nil {
			t.Fatal(err)
		}
	}
	for v, value := range job.Variables {
		k.Variables()[v] = int64(value)
	}
	return k
}

func guard(t *testing.T, ports []exec.Port, from [][]byte, edge asmtest.Edge) (args []runner.Slice, data [][]byte) {
	for i, p := range ports {
		data = append(data, asmtest.Guarded(t, from[i], edge))
		args = append(args, runner.BytesOf(data[i], tensor.Size(p.Type)))
	}
	return args, data
}

func checkInputs(t *testing.T, ports []exec.Port, got, want [][]byte) {
	for i, p := range ports {
		if !p.Output && !bytes.Equal(got[i], want[i]) {
			t.Errorf("input %q has changed", p.Name)
		}
	}
}

// caller returns a function that calls f. With shuffle, the call for the first units does all of them, in pieces.
func caller(f reflect.Value, places []runner.Place, shuffle *rand.Rand, s exec.Step) func(*runner.Buffers, int, int) {
	return func(b *runner.Buffers, lo, hi int) {
		var args []reflect.Value
		for i, p := range places {
			args = append(args, reflect.NewAt(f.Type().In(i).Elem(), b.At(p)))
		}
		call := func(lo, hi int) { f.Call(append(args, reflect.ValueOf(lo), reflect.ValueOf(hi))) }
		if shuffle == nil {
			call(lo, hi)
		} else if lo == s.Lo {
			for _, piece := range pieces(s, shuffle) {
				call(piece.lo, piece.hi)
			}
		}
	}
}

type piece struct{ lo, hi int }

// pieces cuts the units of a step at random, into empty pieces too, and shuffles them.
func pieces(s exec.Step, shuffle *rand.Rand) []piece {
	var all []piece
	for lo := s.Lo; lo < s.Hi; lo = all[len(all)-1].hi {
		size := shuffle.IntN(min(s.Grain, (s.Hi-s.Lo)/3+1) + 1)
		all = append(all, piece{lo, min(lo+size, s.Hi)})
	}
	shuffle.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
