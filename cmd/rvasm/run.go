package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelrun"
)

var runCommand = &command{
	name:    "run",
	summary: "run an ONNX model on given inputs, here or under QEMU",
	usage:   "[-cpu CPU] [-o DIR] [flags] MODEL.onnx INPUT.npy... | [MODEL.onnx] FOLDER",
	help: `Run compiles a model as "rvasm model" does, runs it on one file for each input,
and prints a summary of each output. The files are NumPy's .npy or ONNX's .pb, in
the order of the inputs or as NAME=FILE. They give the inputs their shapes.

A FOLDER has the layout of ONNX's tests: model.onnx and test_data_set_0, or the
files input_0.pb and output_0.pb of one such set. Run then reports the largest
error of each output, and fails if one is too large.

With -precision fp16 it also runs the model in float32, and reports the difference.
It needs the go command, and for -cpu Debian's qemu-user.`,
	example: `rvasm run -o results mobilenet.onnx image.npy
rvasm run -cpu x60 -precision fp16 mobilenet.onnx image=cat.npy
rvasm run test_resnet50`,
	run: runRun,
}

// A modelRun is one use of the command.
type modelRun struct {
	graphFlags
	where  modelrun.Options
	outDir string

	path  string
	graph *graph.Graph

	// The latest build, and the shapes that it is for.
	shapes  map[string][]int
	program *graph.Program
	runner  *modelrun.Runner
}

func runRun(c *command, args []string) error {
	var r modelRun
	fs := c.flags()
	r.register(fs)
	fs.StringVar(&r.where.CPU, "cpu", "",
		"run under QEMU as this `core`: x60, x280, p670 or c906 (default this machine)")
	fs.StringVar(&r.outDir, "o", "", "write each output into `folder`, as NAME.npy")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if err := r.where.Check(); err != nil {
		return usagef("%v", err)
	}
	if fs.NArg() == 0 {
		return usagef("need a model and its inputs, or a folder")
	}
	r.path = fs.Arg(0)
	files := fs.Args()[1:]
	if isDir(r.path) && len(files) == 0 {
		files = []string{r.path}
		r.path = filepath.Join(r.path, "model.onnx")
	}
	var err error
	r.graph, err = readModel(r.path)
	if err != nil {
		return err
	}
	defer r.closeRunner()
	return interruptibly(func(ctx context.Context) error {
		if len(files) == 1 && isDir(files[0]) {
			return r.runFolder(ctx, files[0])
		}
		return r.runFiles(ctx, files)
	})
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// inputNames returns those of the inputs that -set has not fixed.
func (r *modelRun) inputNames() []string {
	var names []string
	for _, in := range r.graph.Inputs {
		if !r.isFixed(in.Name) {
			names = append(names, in.Name)
		}
	}
	return names
}

func (r *modelRun) runFiles(ctx context.Context, args []string) error {
	names := r.inputNames()
	paths, err := matchFiles(names, args)
	if err != nil {
		return err
	}
	inputs := make([]*graph.Tensor, len(paths))
	for i, path := range paths {
		inputs[i], err = modelrun.ReadFile(path)
		if err != nil {
			return err
		}
	}
	result, err := r.run(ctx, inputs)
	if err != nil {
		return err
	}
	for i, port := range r.program.Outputs {
		fmt.Printf("%q: %s\n", port.Name, modelrun.Summary(result.Outputs[i]))
		printPrecisionCost(result, i)
	}
	printBackend(result)
	return r.save(r.outDir, result, paths)
}

// matchFiles returns a path for each input. Those without NAME= go in order to the inputs that are left.
func matchFiles(names, args []string) ([]string, error) {
	if len(args) != len(names) {
		return nil, usagef("the model has the inputs %q, and %d files are given", names, len(args))
	}
	paths := make([]string, len(names))
	var unnamed []string
	for _, arg := range args {
		name, path, _ := cutAssignment(arg)
		i := slices.Index(names, name)
		switch {
		case i < 0:
			unnamed = append(unnamed, arg)
		case paths[i] != "":
			return nil, usagef("%q is given twice", name)
		default:
			paths[i] = path
		}
	}
	for _, path := range unnamed {
		paths[slices.Index(paths, "")] = path
	}
	return paths, nil
}

func (r *modelRun) runFolder(ctx context.Context, dir string) error {
	sets, err := modelrun.DataSets(dir)
	if err != nil {
		return err
	}
	var result modelrun.Result
	var wrong []error
	for _, set := range sets {
		inputs, wanted, err := modelrun.ReadDataSet(set)
		if err != nil {
			return err
		}
		result, err = r.run(ctx, r.withoutFixed(inputs))
		if err != nil {
			return err
		}
		wrong = append(wrong, r.compare(set, result, wanted)...)
		if r.outDir != "" {
			if err := r.save(filepath.Join(r.outDir, filepath.Base(set)), result, nil); err != nil {
				return err
			}
		}
	}
	printBackend(result)
	return errors.Join(wrong...)
}

// withoutFixed drops from a data set the inputs that -set has fixed, if it has them.
func (r *modelRun) withoutFixed(tensors []*graph.Tensor) []*graph.Tensor {
	if len(tensors) != len(r.graph.Inputs) {
		return tensors
	}
	var kept []*graph.Tensor
	for i, in := range r.graph.Inputs {
		if !r.isFixed(in.Name) {
			kept = append(kept, tensors[i])
		}
	}
	return kept
}

// run runs the model, and first builds it unless it has been built for these shapes.
func (r *modelRun) run(ctx context.Context, inputs []*graph.Tensor) (modelrun.Result, error) {
	names := r.inputNames()
	if len(inputs) != len(names) {
		err := fmt.Errorf("%s: the model has the inputs %q, and %d are given", r.path, names, len(inputs))
		return modelrun.Result{}, err
	}
	shapes := maps.Clone(r.options.Shapes)
	for i, name := range names {
		if !r.hasShape(name) {
			shapes[name] = inputs[i].Shape
		}
	}

	progress := newKernelProgress()
	defer progress.finish()
	var err error
	if r.runner == nil || !maps.EqualFunc(shapes, r.shapes, slices.Equal) {
		err = r.build(ctx, shapes, progress)
	}
	var result modelrun.Result
	if err == nil {
		result, err = r.runner.Run(ctx, inputs, progress.of("running"))
	}
	if err != nil {
		return result, modelError(r.path, err)
	}
	return result, nil
}

func (r *modelRun) build(ctx context.Context, shapes map[string][]int, progress *kernelProgress) (err error) {
	r.closeRunner()
	r.shapes = shapes
	options := r.options
	options.Shapes = shapes
	r.program, err = graph.Compile(r.graph, options)
	if err != nil {
		return err
	}
	r.where.Progress = progress.of("generating")
	r.runner, err = modelrun.Build(ctx, r.program, r.where)
	return err
}

func (r *modelRun) closeRunner() {
	if r.runner != nil {
		r.runner.Close()
		r.runner = nil
	}
}

func printBackend(result modelrun.Result) {
	where := "on this machine"
	if result.CPU != "" {
		where = "under QEMU, as " + result.CPU
	}
	fmt.Printf("It ran %s, on the backend %q.\n", where, result.Backend)
}
