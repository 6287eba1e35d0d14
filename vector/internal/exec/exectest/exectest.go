// Package exectest runs models for tests: in plain Go on the host and as vector code under QEMU, with guard pages
// around every buffer, and with the units of each step both in order and in shuffled pieces.
package exectest

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest/remote"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Job is a model with the data for one run.
type Job struct {
	Model *model.Model
	Label string // for a failure to build it

	// Inputs are little-endian. The outputs are as they are beforehand.
	Inputs, Outputs [][]byte

	Shapes    map[string][]int        // for SetShape
	Variables map[tensor.Variable]int // set after that, as a kernel might have written them

	// Built, if it is set, is called with each variant.
	Built func(*exec.Variant)
}

// A Result is what a run has left.
type Result = remote.Result

// A Check judges the results of all jobs on one target.
type Check func(t *testing.T, target exec.Target, results []Result)

// Run runs the jobs in plain Go on the host, with RVV 1.0 at each VLEN from 128 to 1024, and with RVV 0.7.1.
func Run(t *testing.T, jobs []Job, check Check) {
	t.Run("go", func(t *testing.T) {
		b := build(t, jobs, vector.Target{})
		b.run(t, osexec.CommandContext(t.Context(), b.hostProgram(t)), vector.Target{}, check)
	})
	t.Run("rvv", func(t *testing.T) {
		machines, err := exec.Machines(vector.RVV1.String())
		require.NoError(t, err)
		b := build(t, jobs, machines...)
		program := b.emulatedProgram(t)
		longest := slices.MaxFunc(machines, func(a, b vector.Target) int { return a.VLEN - b.VLEN }).VLEN
		for _, cpu := range asmtest.CPUs()[1:] {
			machine := vector.Target{VLEN: min(cpu.VLEN, longest), Dialect: vector.RVV1}
			t.Run(cpu.String(), func(t *testing.T) { b.run(t, cpu.Command(t, program), machine, check) })
		}
	})
	t.Run("thead", func(t *testing.T) {
		cpu := asmtest.THeadCPU()
		cpu.Emulator(t)
		machine := vector.Target{VLEN: cpu.VLEN, Dialect: vector.THead}
		b := build(t, jobs, machine)
		b.run(t, cpu.Command(t, b.emulatedProgram(t)), machine, check)
	})
}

// run runs the variants for one machine: that in float32, and that in float16 if any job has one.
func (b *built) run(t *testing.T, cmd *osexec.Cmd, machine vector.Target, check Check) {
	targets := []exec.Target{{Target: machine}}
	half := exec.Target{Target: machine, Half: true}
	if b.parts[half] != nil {
		targets = append(targets, half)
	}
	var jobs []remote.Job
	for _, target := range targets {
		for i := range b.jobs {
			jobs = append(jobs, b.remoteJob(i, target))
		}
	}
	results := exchange(t, cmd, jobs)
	require.Len(t, results, len(jobs))
	for i, target := range targets {
		check(t, target, results[i*len(b.jobs):][:len(b.jobs)])
	}
}

// remoteJob returns a job with only the variant for target, or else the one in float32.
func (b *built) remoteJob(i int, target exec.Target) remote.Job {
	from := b.jobs[i]
	job := remote.Job{Program: *b.programs[i], Shapes: from.Shapes, Variables: from.Variables}
	target.Half = target.Half && from.Model.HalfKernels != nil
	variant := slices.IndexFunc(job.Program.Variants, func(v *exec.Variant) bool { return v.Target == target })
	job.Program.Variants = job.Program.Variants[variant:][:1]
	for i, p := range from.Model.Inputs {
		if p.Packed {
			job.PackArgs = append(job.PackArgs, from.Inputs[i])
		} else {
			job.Args = append(job.Args, from.Inputs[i])
		}
	}
	job.Args = append(job.Args, from.Outputs...)
	return job
}

func exchange(t *testing.T, cmd *osexec.Cmd, jobs []remote.Job) (results []Result) {
	var request bytes.Buffer
	require.NoError(t, gob.NewEncoder(&request).Encode(jobs))
	reply := filepath.Join(t.TempDir(), "results")
	cmd.Stdin = &request
	cmd.Env = append(cmd.Environ(), fmt.Sprint(remote.ReplyVariable, "=", reply))
	asmtest.Output(t, cmd)
	data, err := os.ReadFile(reply)
	require.NoError(t, err)
	require.NoError(t, gob.NewDecoder(bytes.NewReader(data)).Decode(&results))
	return results
}
