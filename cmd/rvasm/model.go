package main

import (
	"errors"
	"fmt"
	"go/token"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelpkg"
	"github.com/rvasm/rvasm/vector/onnx"
)

var modelCommand = &command{
	name:    "model",
	summary: "compile an ONNX model to a Go package or an object for C",
	usage:   "-pkg NAME -o DIR|FILE.o|FILE.s [-shape INPUT=1,3,224,224]... MODEL.onnx",
	help: `Model compiles a float32 ONNX model to a Go package that holds the weights,
fused RISC-V vector kernels, and plain Go for all other machines:

	m := net.New()
	err := m.Run(input, output)

If -o ends in .o or .s, it writes an object or assembly for C, with a header.
With -explain or -dot, the flags -pkg and -o may be left out.`,
	example: "rvasm model -pkg net -o internal/net -shape image=1,3,224,224 mobilenet.onnx",
	run:     runModel,
}

type modelFlags struct {
	pkg, output, dot string
	explain          bool
	options          graph.Options
	generate         modelpkg.Options
}

func runModel(c *command, args []string) error {
	f := modelFlags{options: graph.Options{Shapes: map[string][]int{}}}
	fs := c.flags()
	fs.StringVar(&f.pkg, "pkg", "", "the `name` of the Go package, or the start of the C functions' names")
	fs.StringVar(&f.output, "o", "", "the `folder` to write the package into, or a file that ends in .o or .s")
	fs.Func("shape", "fix an input's open dimensions, as `INPUT=1,3,224,224`; may be repeated", f.addShape)
	fs.Func("for", "make vector code only for these cores or dialects, as in `x60,p670`", f.addMachines)
	fs.StringVar(&f.generate.Weights, "weights", "", "write the weights to `file`, which the package opens when it runs")
	fs.BoolVar(&f.explain, "explain", false, "print a table of the kernels")
	fs.StringVar(&f.dot, "dot", "", "write the fused graph to `file`, for Graphviz")
	fs.BoolVar(&f.options.Direct, "direct", false, "never convolve by Winograd's algorithm, which is faster but rounds more")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if f.pkg == "" && f.output == "" && (f.explain || f.dot != "") {
		f.pkg = "model"
	} else if f.pkg == "" || f.output == "" {
		return usagef("need -pkg and -o")
	}
	if !modelpkg.IsObjectPath(f.output) && (!token.IsIdentifier(f.pkg) || f.pkg == "_") {
		return usagef("-pkg %q is not a Go package name", f.pkg)
	}
	if fs.NArg() != 1 {
		return usagef("need one model")
	}
	if sameFile(f.dot, fs.Arg(0)) {
		return usagef("-dot would overwrite the model %s", fs.Arg(0))
	}
	if f.dot != "" {
		if err := modelpkg.CheckGraphviz(f.dot); err != nil {
			return err
		}
	}
	m, err := f.build(fs.Arg(0))
	if err != nil {
		return err
	}
	return f.write(m)
}

func (f *modelFlags) addMachines(arg string) error {
	f.generate.For = append(f.generate.For, strings.Split(arg, ",")...)
	return f.generate.Check()
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func (f *modelFlags) addShape(arg string) error {
	// An input's name may itself hold an equals sign.
	cut := strings.LastIndexByte(arg, '=')
	if cut < 0 {
		return errors.New("want INPUT=1,3,224,224")
	}
	name, shape := arg[:cut], []int{}
	for field := range strings.FieldsFuncSeq(arg[cut+1:], func(r rune) bool { return r == ',' || r == 'x' }) {
		size, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || size < 1 {
			return fmt.Errorf("%q is not a positive integer", field)
		}
		shape = append(shape, size)
	}
	if f.options.Shapes[name] != nil {
		return fmt.Errorf("%q already has a shape", name)
	}
	f.options.Shapes[name] = shape
	return nil
}

// compile reads and compiles a model. Each stage leaves a copy of the weights behind,
// which is collected at once so that the next one can take its place.
func (f *modelFlags) compile(path string) (*graph.Program, error) {
	const copies = 4 // generation takes up to so many times the model's size
	limit := min(heapRoom()/copies, onnx.MaxBytes)
	debug.SetMemoryLimit(max(2*limit, 256<<20))
	g, err := onnx.ReadFileWithin(path, int(limit))
	if _, large := errors.AsType[*onnx.SizeError](err); large && limit < onnx.MaxBytes {
		return nil, fmt.Errorf(`%w, which is all that fits under "ulimit -v"`, err)
	}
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

// generated is a Go package or an object for C.
type generated interface {
	Write(path string) error
	Explain() string
	WriteGraphviz(path string) error
}

func (f *modelFlags) build(path string) (generated, error) {
	program, err := f.compile(path)
	if err != nil {
		return nil, err
	}
	progress, finish := kernelProgress("generating")
	defer finish()
	f.generate.Progress = progress
	var m generated
	if modelpkg.IsObjectPath(f.output) {
		m, err = f.generate.BuildC(f.pkg, program)
	} else {
		m, err = f.generate.Build(f.pkg, program)
	}
	if err != nil {
		return nil, modelError(path, err)
	}
	return m, nil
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

// kernelProgress keeps a count on the terminal, once a second has passed.
func kernelProgress(doing string) (update func(done, total int), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	next, width := time.Now().Add(time.Second), 0
	update = func(done, total int) {
		if time.Now().After(next) {
			width, _ = fmt.Fprintf(os.Stderr, "\r%s kernels: %d of %d", doing, done, total)
			next = time.Now().Add(100 * time.Millisecond)
		}
	}
	return update, func() { fmt.Fprintf(os.Stderr, "\r%*s\r", width, "") }
}

func (f *modelFlags) write(m generated) error {
	if f.output != "" {
		if err := m.Write(f.output); err != nil {
			return err
		}
	}
	if f.explain {
		if _, err := fmt.Print(m.Explain()); err != nil {
			return err
		}
	}
	if f.dot == "" {
		return nil
	}
	return m.WriteGraphviz(f.dot)
}
