package vector_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
)

// checkedFuncs returns functions whose needs testdata/checks knows. Each takes (x []int32, a, b int).
func checkedFuncs() *vector.Package {
	p := vector.NewPackage("main")
	one := vector.Const(1)
	add := func(name string, body func(f *vector.Func, x vector.Slice, a, b vector.Scalar)) {
		f := p.Func(name + "(x []int32, a, b int)")
		body(f, f.Slice("x"), f.Scalar("a"), f.Scalar("b"))
	}
	inStrips := func(name string, body func(s vector.Strip, x vector.Slice, b vector.Scalar)) {
		add(name, func(f *vector.Func, x vector.Slice, a, b vector.Scalar) {
			f.Strip(a, func(s vector.Strip) { body(s, x, b) })
		})
	}
	inStrips("fill", func(s vector.Strip, x vector.Slice, b vector.Scalar) { s.Store(x.From(b), one) })
	inStrips("triples", func(s vector.Strip, x vector.Slice, b vector.Scalar) {
		s.StoreSegments(x.From(b), one, one, one)
	})
	inStrips("backward", func(s vector.Strip, x vector.Slice, b vector.Scalar) {
		s.StoreStrided(x.From(b), vector.Const(-2), one)
	})
	inStrips("strided", func(s vector.Strip, x vector.Slice, b vector.Scalar) { s.StoreStrided(x, b, one) })
	inStrips("masked", func(s vector.Strip, x vector.Slice, b vector.Scalar) {
		i := s.Index(vector.Int)
		s.Where(s.Ge(i, vector.Const(2))).Where(s.Lt(i, b)).Store(x.Skip(-2), one)
	})
	inStrips("scatter", func(s vector.Strip, x vector.Slice, b vector.Scalar) {
		s.StoreIndexed(x.From(b), s.Neg(s.Index(vector.Int32)), one)
	})
	inStrips("scatterBytes", func(s vector.Strip, x vector.Slice, b vector.Scalar) {
		s.StoreIndexed(x.From(b), s.Add(s.Index(vector.Uint8), vector.Const(3)), one)
	})
	add("rows", func(f *vector.Func, x vector.Slice, a, b vector.Scalar) {
		f.Loop(vector.Const(0), a, func(i vector.Scalar) {
			f.Strip(b, func(s vector.Strip) { s.Store(x.From(i.Times(8)), one) })
		})
	})
	add("quads", func(f *vector.Func, x vector.Slice, a, b vector.Scalar) {
		f.Loop(a, b, func(i vector.Scalar) { f.Lanes(4).Store(x.From(i.Times(4)), one) })
	})
	add("stops", func(f *vector.Func, x vector.Slice, a, b vector.Scalar) {
		f.Loop(vector.Const(0), a, func(i vector.Scalar) {
			f.Store(x.From(i), one)
			f.If(i.Eq(b), f.Break)
		})
	})
	add("selected", func(f *vector.Func, x vector.Slice, a, b vector.Scalar) {
		s := f.Lanes(8)
		s.StoreSelected(x.From(b), s.Lt(s.Iota(vector.Int), a), one)
	})
	return p
}

// runEverywhere runs the program in testdata/name with p, and expects it to print just its backend.
func runEverywhere(t *testing.T, p *vector.Package, name string) {
	main, err := os.ReadFile("testdata/" + name + "/main.go")
	require.NoError(t, err)
	dir := writeModule(t, p, string(main))
	onEachCPU(t, dir, func(t *testing.T, cpu asmtest.CPU, output string) {
		assert.Equal(t, cpu.Backend(), strings.TrimSpace(output))
	})
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet"))
}

// onEachCPU builds the program in dir, runs it on each machine, and passes on what it prints.
func onEachCPU(t *testing.T, dir string, check func(t *testing.T, cpu asmtest.CPU, output string)) {
	plain, thead := asmtest.Build(t, dir), asmtest.Build(t, dir, asmtest.THeadCPU().BuildFlags()...)
	for _, cpu := range asmtest.AllCPUs() {
		program := plain
		if cpu.Kind == asmtest.THead {
			program = thead
		}
		t.Run(cpu.String(), func(t *testing.T) { check(t, cpu, cpu.Run(t, program)) })
	}
}

func TestChecksAreExact(t *testing.T) { runEverywhere(t, checkedFuncs(), "checks") }

func TestNeedlessChecksAreLeftOut(t *testing.T) {
	for signature, body := range map[string]func(f *vector.Func, x vector.Slice){
		"pointer(x *int8)":    func(f *vector.Func, x vector.Slice) { f.Store(x.Skip(99), vector.Const(1)) },
		"unchecked(x []int8)": func(f *vector.Func, x vector.Slice) { f.Store(x.Unchecked(), vector.Const(1)) },
		"whole(x []int8)": func(f *vector.Func, x vector.Slice) {
			f.Strip(x.Len().Plus(-1), func(s vector.Strip) {
				s.Where(s.Ne(s.Load(x.Skip(1)), vector.Const(0))).Store(x, vector.Const(0))
			})
		},
		"search(x []int8)": func(f *vector.Func, x vector.Slice) {
			f.Loop(vector.Const(0), x.Len(), func(i vector.Scalar) {
				f.If(f.Load(x.From(i)).Eq(vector.Const(0)), f.Break)
			})
		},
	} {
		f := vector.NewPackage("p").Func(signature)
		body(f, f.Slice("x"))
		info, err := f.Info()
		require.NoError(t, err)
		assert.False(t, info.Checked, signature)
	}
}

func TestStringCannotBeStoredTo(t *testing.T) {
	f := vector.NewPackage("p").Func("F(s string)")
	f.Store(f.Slice("s"), vector.Const(0))
	assert.ErrorContains(t, f.Err(), "cannot store to the string s")
}
