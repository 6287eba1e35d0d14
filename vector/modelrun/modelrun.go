// Package modelrun runs a compiled graph on given tensors, on this machine or under QEMU, with the very code
// that package modelpkg generates. It also reads, writes, sums up and compares tensors. It needs the go command.
package modelrun

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/trial"
)

// Options say where a model runs.
type Options struct {
	// CPU names a core for QEMU to emulate, such as "x60" or "c906". By default the model runs on this
	// machine, unless it has kernels in float16 and this machine has no RVV 1.0: then on the commonest core.
	CPU string

	// Progress, if it is set, is told how many kernels have been generated.
	Progress func(done, total int)
}

// Check returns an error if the CPU is unknown.
func (o Options) Check() error {
	if _, ok := target.LookupCore(o.CPU); ok || o.CPU == "" {
		return nil
	}
	var names []string
	for _, core := range target.Cores() {
		names = append(names, core.Name)
	}
	return fmt.Errorf("unknown CPU %q; there are %s", o.CPU, strings.Join(names, ", "))
}

// A Runner is a model that has been built in a temporary folder.
type Runner struct {
	program *graph.Program
	built   *trial.Program
	core    *target.Core // nil for this machine
}

//go:embed main.go.txt
var mainSource string

// Build generates the package for a model and compiles it. Close the result after use.
func Build(ctx context.Context, program *graph.Program, options Options) (*Runner, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	r := &Runner{program: program}
	r.core, _ = target.LookupCore(options.CPU)
	if r.core == nil && program.HalfKernels != nil && vector.MachineVLEN() == 0 {
		r.core = target.Cores()[0]
	}
	build := trial.Options{Main: mainSource, Progress: options.Progress}
	if r.core != nil {
		build.For = []string{r.core.Name}
	}
	var err error
	r.built, err = trial.Build(ctx, program, build)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Close removes the runner's folder.
func (r *Runner) Close() error { return r.built.Close() }

// A Result is what a run gave.
type Result struct {
	Backend string // as the package's function Backend names it
	CPU     string // the core that QEMU emulated, if any

	Outputs []*graph.Tensor

	// Float32 is nil, unless the kernels in float16 ran. Then it holds the outputs of those in float32.
	Float32 []*graph.Tensor
}

// report is what the program says of its runs. Their outputs are in files.
type report struct {
	Backend string
	Shapes  [][][]int // of each output of each run
}

// Run runs the model on a tensor for each input. It converts them to the inputs' types as [Convert] does.
// If progress is not nil, it is told how many kernels have run.
func (r *Runner) Run(ctx context.Context, inputs []*graph.Tensor, progress func(done, total int)) (Result, error) {
	shapes, err := r.setInputs(inputs)
	if err != nil {
		return Result{}, err
	}
	report, err := r.execute(ctx, shapes, progress)
	if err != nil {
		return Result{}, err
	}
	result := Result{Backend: report.Backend}
	if r.core != nil {
		result.CPU = r.core.Name
	}
	result.Outputs, err = r.readOutputs(0, report.Shapes[0])
	if err == nil && len(report.Shapes) > 1 {
		result.Float32, err = r.readOutputs(1, report.Shapes[1])
	}
	return result, err
}

// setInputs writes the data, and returns the shapes as the program takes them.
func (r *Runner) setInputs(inputs []*graph.Tensor) (shapes string, err error) {
	if len(inputs) != len(r.program.Inputs) {
		return "", fmt.Errorf("%d tensors are given for %d inputs", len(inputs), len(r.program.Inputs))
	}
	var list [][]int
	for i, port := range r.program.Inputs {
		t, err := Convert(inputs[i], typeOf(port.Type))
		if err != nil {
			return "", fmt.Errorf("input %q: %w", port.Name, err)
		}
		if err := r.built.SetInput(i, t.Data); err != nil {
			return "", err
		}
		list = append(list, t.Shape)
	}
	text, err := json.Marshal(list)
	return string(text), err
}

func (r *Runner) command(ctx context.Context) (*exec.Cmd, error) {
	if r.core == nil {
		return exec.CommandContext(ctx, r.built.Path()), nil
	}
	return trial.Emulate(ctx, vector.Target{VLEN: r.core.VLEN, Dialect: r.core.Dialect}, r.built.Path())
}

// execute runs the program, which prints a line before each kernel and last its report.
func (r *Runner) execute(ctx context.Context, shapes string, progress func(done, total int)) (report, error) {
	cmd, err := r.command(ctx)
	if err != nil {
		return report{}, err
	}
	var stderr strings.Builder
	cmd.Dir = r.built.Dir
	cmd.Stdin = strings.NewReader(shapes)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return report{}, err
	}
	if err := cmd.Start(); err != nil {
		return report{}, err
	}
	lines := bufio.NewReader(stdout)
	var line string
	for err == nil {
		var done, total int
		line, err = lines.ReadString('\n')
		if _, err := fmt.Sscanf(line, "kernel %d of %d", &done, &total); err == nil && progress != nil {
			progress(done, total)
		}
	}
	if err := cmd.Wait(); err != nil {
		if refusal, ok := strings.CutPrefix(stderr.String(), "main: "); ok {
			return report{}, errors.New(strings.TrimSpace(refusal))
		}
		return report{}, trial.ToolError("the generated program", err, stderr.String())
	}
	var said report
	err = json.Unmarshal([]byte(line), &said)
	return said, err
}

func (r *Runner) readOutputs(run int, shapes [][]int) ([]*graph.Tensor, error) {
	outputs := make([]*graph.Tensor, len(shapes))
	for i, shape := range shapes {
		data, err := os.ReadFile(filepath.Join(r.built.Dir, fmt.Sprint("output", run, ".", i)))
		if err != nil {
			return nil, err
		}
		outputs[i] = &graph.Tensor{Type: typeOf(r.program.Outputs[i].Type), Shape: shape, Data: data}
	}
	return outputs, nil
}
