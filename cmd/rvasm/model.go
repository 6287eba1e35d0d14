package main

import (
	"fmt"
	"go/token"
	"os"
	"strings"

	"github.com/rvasm/rvasm/vector/modelpkg"
)

var modelCommand = &command{
	name:    "model",
	summary: "compile an ONNX model to a Go package or an object for C",
	usage:   "-pkg NAME -o DIR|FILE.o|FILE.s [-shape INPUT=1,3,224,224]... [flags] MODEL.onnx",
	help: `Model compiles an ONNX model to a Go package that holds the weights, fused
RISC-V vector kernels, and plain Go for all other machines:

	m := net.New()
	err := m.Run(input, output)

If -o ends in .o or .s, it writes an object or assembly for C, with a header.
With -explain or -dot, the flags -pkg and -o may be left out.`,
	example: `rvasm model -pkg net -o internal/net -shape image=1,3,224,224 mobilenet.onnx
rvasm model -pkg net -o net.o -for x60 -shape ids=1,1..512 bert.onnx`,
	run: runModel,
}

type modelFlags struct {
	graphFlags
	pkg, output, dot string
	explain          bool
	generate         modelpkg.Options
}

func runModel(c *command, args []string) error {
	var f modelFlags
	fs := c.flags()
	f.register(fs)
	fs.StringVar(&f.pkg, "pkg", "", "the `name` of the Go package, or the start of the C functions' names")
	fs.StringVar(&f.output, "o", "", "the `folder` to write the package into, or a file that ends in .o or .s")
	fs.Func("for", "make vector code only for these cores or dialects, as in `x60,p670`", f.addMachines)
	fs.StringVar(&f.generate.Weights, "weights", "",
		"write the weights to `file`, which the package opens when it runs")
	fs.BoolVar(&f.explain, "explain", false, "print a table of the kernels")
	fs.StringVar(&f.dot, "dot", "", "write the fused graph to `file`, for Graphviz")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if err := f.check(fs.Args()); err != nil {
		return err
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

// check finds what is wrong with the flags before any long work starts.
func (f *modelFlags) check(models []string) error {
	if f.pkg == "" && f.output == "" && (f.explain || f.dot != "") {
		f.pkg = "model"
	} else if f.pkg == "" || f.output == "" {
		return usagef("need -pkg and -o")
	}
	forC := modelpkg.IsObjectPath(f.output)
	switch {
	case !forC && (!token.IsIdentifier(f.pkg) || f.pkg == "_"):
		return usagef("-pkg %q is not a Go package name", f.pkg)
	case forC && f.generate.Weights != "":
		return usagef("-weights is for a Go package; an object for C holds its weights itself")
	case len(models) != 1:
		return usagef("need one model")
	case sameFile(f.dot, models[0]):
		return usagef("-dot would overwrite the model %s", models[0])
	case sameFile(f.output, models[0]):
		return usagef("-o would overwrite the model %s", models[0])
	case f.dot != "":
		return modelpkg.CheckGraphviz(f.dot)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// generated is a Go package or an object for C.
type generated interface {
	Write(path string) error
	Explain() string
	WriteGraphviz(path string) error
}

func (f *modelFlags) build(path string) (generated, error) {
	program, err := f.compileFile(path)
	if err != nil {
		return nil, err
	}
	progress := newKernelProgress()
	defer progress.finish()
	f.generate.Progress = progress.of("generating")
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
