package vector

import (
	"errors"
	"go/token"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A Package is a set of functions that are generated together.
// One goroutine at a time may use it.
type Package struct {
	name  string
	funcs []*Func
	names map[string]*Func
	sites ir.Sites
	err   error
}

// NewPackage returns an empty package with the given Go name.
func NewPackage(name string) *Package {
	p := &Package{name: name, names: map[string]*Func{}, sites: ir.Sites{}}
	if !token.IsIdentifier(name) || name == "_" {
		p.err = p.here().Errorf("%q is not a package name", name)
	}
	return p
}

func (p *Package) here() *ir.Site { return p.sites.Here() }

// Name returns the package's Go name.
func (p *Package) Name() string { return p.name }

// Funcs returns the package's functions in the order of their declaration.
func (p *Package) Funcs() []*Func { return slices.Clone(p.funcs) }

// Remove takes f out of the package and frees its name, as when a generator
// has found that a smaller tile is needed or that an equal function exists.
func (p *Package) Remove(f *Func) {
	p.funcs = slices.DeleteFunc(p.funcs, func(g *Func) bool { return g == f })
	if p.names[f.Name()] == f {
		delete(p.names, f.Name())
	}
}

// Err returns the misuses of the builder so far, each with the line of the call.
func (p *Package) Err() error {
	errs := []error{p.err}
	for _, f := range p.funcs {
		errs = append(errs, f.err)
	}
	return errors.Join(errs...)
}

// Func declares a function, given its Go signature without the keyword, such as
// "Dot(x, y []int8) int32". Parameters are numbers, bools, strings, and slices of,
// pointers to, or pointers to arrays of numbers and bools; results are numbers and bools.
// It runs at any VLEN.
func (p *Package) Func(signature string) *Func { return p.FuncFor(Target{}, signature) }

// FuncFor is like Func for a function that runs only at the target's VLEN or
// more, and so may ask [Func.Lanes] for more lanes.
func (p *Package) FuncFor(target Target, signature string) *Func {
	f := &Func{pkg: p, target: target, fixed: map[int]*ir.Shape{}}
	f.ir = &ir.Func{Body: &ir.Block{}, Site: p.here(), VLEN: target.leastVLEN()}
	f.block = f.ir.Body
	p.funcs = append(p.funcs, f)
	if err := parseSignature(f.ir, signature); err != nil {
		f.failf("signature %q: %v", signature, err)
	} else if other, ok := p.names[f.Name()]; ok {
		f.failf("%s is already declared at %v", f.Name(), other.ir.Site)
	} else {
		p.names[f.Name()] = f
	}
	if err := target.check(); err != nil {
		f.failf("%v", err)
	}
	return f
}
