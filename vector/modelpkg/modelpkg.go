// Package modelpkg generates code that runs a compiled graph: a self-contained Go package, or an object for C.
package modelpkg

import (
	"errors"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/cobject"
	"github.com/rvasm/rvasm/vector/internal/exec/gosource"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// Options change what is generated.
type Options struct {
	// For names the cores or dialects that get vector code, such as "x60" or "xtheadvector".
	// By default a Go package has code for all, and an object for C for those with RVV 1.0.
	For []string

	// Weights is the path of a file that a Go package opens for its weights. By default it embeds them.
	Weights string

	// Progress, if it is set, is told how many kernels are done, by one goroutine at a time.
	Progress func(done, total int)
}

// Check returns an error if For has a name that is unknown.
func (o Options) Check() error {
	_, err := exec.Machines(o.For...)
	return err
}

// A Report describes the kernels of a model as they have been built.
type Report struct {
	model   *model.Model
	program *exec.Program
}

// A Model is a Go package that runs a graph.
type Model struct {
	Report
	code    *gosource.Package
	weights string // the path of their file, unless they are embedded
}

// Build generates the kernels of p for a Go package with the given name. If progress
// is not nil, it is told how many of them are done, by one goroutine at a time.
func Build(name string, p *graph.Program, progress func(done, total int)) (*Model, error) {
	return Options{Progress: progress}.Build(name, p)
}

// Build is like the function [Build].
func (o Options) Build(name string, p *graph.Program) (*Model, error) {
	machines, err := exec.Machines(o.For...)
	if err != nil {
		return nil, err
	}
	code, err := gosource.Build(name, p, machines, o.Progress)
	if err != nil {
		return nil, err
	}
	return &Model{Report{p, code.Program}, code, o.Weights}, nil
}

// An Object is code for C that runs a graph, with the weights in it.
type Object struct {
	Report
	code *cobject.Object
}

// BuildC generates the kernels of p for C functions whose names start with name.
func (o Options) BuildC(name string, p *graph.Program) (*Object, error) {
	if o.Weights != "" {
		return nil, errors.New("an object for C holds its weights itself")
	}
	machines, err := exec.OneDialect(o.For...)
	if err != nil {
		return nil, err
	}
	config := cobject.Config{Generator: outfile.Model, Machines: machines, Progress: o.Progress}
	code, err := cobject.Build(name, p, config)
	if err != nil {
		return nil, err
	}
	return &Object{Report{p, code.Program}, code}, nil
}

// IsObjectPath reports whether path ends in .o or .s, and so is one for [Object.Write].
func IsObjectPath(path string) bool { return cobject.IsPath(path) }

// Write writes GNU assembly if path ends in .s and otherwise an ELF object, and beside that a header that ends in .h.
func (o *Object) Write(path string) error { return o.code.Write(path) }
