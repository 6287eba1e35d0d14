package main

import (
	"errors"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/onnx"
)

// graphFlags are those of each command that compiles a model.
type graphFlags struct {
	options graph.Options
}

func (f *graphFlags) register(fs *flag.FlagSet) {
	f.options.Shapes = map[string][]int{}
	f.options.Ranges = map[string][]graph.Range{}
	f.options.Values = map[string]string{}
	fs.Func("shape", "give an input's open dimensions, as `INPUT=1,3,224,224` or INPUT=1,1..512; may be repeated",
		f.addShape)
	fs.Func("set", "fix an input's value, as `INPUT=16000`, so that it is no argument; may be repeated", f.addValue)
	fs.Var((*listFlag)(&f.options.Outputs), "output",
		"compute this `tensor` in place of the model's outputs; may be repeated")
	fs.Func("precision", "`fp32`, or fp16 to compute in float16 where the machine has Zvfh", f.setPrecision)
	fs.BoolVar(&f.options.Direct, "direct", false,
		"never convolve by Winograd's algorithm, which is faster but rounds more")
}

// cutAssignment splits NAME=VALUE. An input's name may itself hold an equals sign.
func cutAssignment(arg string) (name, value string, ok bool) {
	cut := strings.LastIndexByte(arg, '=')
	if cut < 0 {
		return "", "", false
	}
	return arg[:cut], arg[cut+1:], true
}

func (f *graphFlags) addShape(arg string) error {
	name, axes, ok := cutAssignment(arg)
	if !ok {
		return errors.New("want INPUT=1,3,224,224")
	}
	if f.hasShape(name) {
		return fmt.Errorf("%q already has a shape", name)
	}
	shape, ranges := []int{}, []graph.Range{}
	for axis := range strings.FieldsFuncSeq(axes, func(r rune) bool { return r == ',' || r == 'x' }) {
		least, most, err := parseLengths(strings.TrimSpace(axis))
		if err != nil {
			return err
		}
		shape = append(shape, most)
		ranges = append(ranges, graph.Range{Min: least, Max: most})
	}
	if slices.ContainsFunc(ranges, func(r graph.Range) bool { return r.Min < r.Max }) {
		f.options.Ranges[name] = ranges
	} else {
		f.options.Shapes[name] = shape
	}
	return nil
}

func (f *graphFlags) hasShape(input string) bool {
	return f.options.Shapes[input] != nil || f.options.Ranges[input] != nil
}

// parseLengths reads a length, or a range such as 1..512.
func parseLengths(text string) (least, most int, err error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		most, err = strconv.Atoi(text)
		if err != nil || most < 0 {
			return 0, 0, fmt.Errorf("%q is not a length", text)
		}
		return most, most, nil
	}
	least, badLeast := strconv.Atoi(from)
	most, badMost := strconv.Atoi(to)
	if badLeast != nil || badMost != nil || least < 0 || most < max(least, 1) {
		return 0, 0, fmt.Errorf("%q is not a range of lengths, such as 1..512", text)
	}
	return least, most, nil
}

func (f *graphFlags) isFixed(input string) bool {
	_, ok := f.options.Values[input]
	return ok
}

func (f *graphFlags) addValue(arg string) error {
	name, value, ok := cutAssignment(arg)
	if !ok {
		return errors.New("want INPUT=16000")
	}
	if f.isFixed(name) {
		return fmt.Errorf("%q already has a value", name)
	}
	f.options.Values[name] = value
	return nil
}

func (f *graphFlags) setPrecision(arg string) error {
	if arg != "fp32" && arg != "fp16" {
		return errors.New("want fp32 or fp16")
	}
	f.options.Half = arg == "fp16"
	return nil
}

// compileFile reads and compiles a model. Each stage leaves a copy of the weights behind,
// which is collected at once so that the next one can take its place.
func (f *graphFlags) compileFile(path string) (*graph.Program, error) {
	g, err := readModel(path)
	if err != nil {
		return nil, err
	}
	runtime.GC()
	program, err := graph.Compile(g, f.options)
	if err != nil {
		return nil, modelError(path, err)
	}
	runtime.GC()
	return program, nil
}

// readModel reads a model if there is the memory to compile it.
func readModel(path string) (*graph.Graph, error) {
	const copies = 4 // generation takes up to so many times the model's size
	limit := min(heapRoom()/copies, onnx.MaxBytes)
	debug.SetMemoryLimit(max(2*limit, 256<<20))
	g, err := onnx.ReadFileWithin(path, int(limit))
	if _, ok := errors.AsType[*onnx.SizeError](err); ok && limit < onnx.MaxBytes {
		return nil, fmt.Errorf(`%w, which is all that fits under "ulimit -v"`, err)
	}
	return g, err
}

// modelError puts the file's name before each of the errors that err joins.
func modelError(path string, err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var errs []error
		for _, err := range joined.Unwrap() {
			errs = append(errs, modelError(path, err))
		}
		return errors.Join(errs...)
	}
	if open, ok := errors.AsType[*graph.OpenShapeError](err); ok {
		sizes := "D1,D2,..."
		if open.Input.Shape != nil {
			sizes = strings.NewReplacer("x", ",", "?", "N").Replace(graph.FormatShape(open.Input.Shape))
		}
		return fmt.Errorf("%s: %w; fix it with -shape %q", path, err, open.Input.Name+"="+sizes)
	}
	return fmt.Errorf("%s: %w", path, err)
}
