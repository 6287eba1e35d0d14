package vector_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
)

func lower(f *vector.Func) error {
	ctxt := new(obj.Link)
	return f.Progs(ctxt, ctxt.Lookup(f.Name()))
}

// line returns the number of the line that calls it.
func line() int {
	_, _, n, _ := runtime.Caller(1)
	return n
}

func TestMisuse(t *testing.T) {
	var (
		f    *vector.Func
		s    vector.Strip
		x, p vector.Slice
		n    vector.Scalar
	)
	one := vector.Const(1)
	other := vector.NewPackage("q").Func("G(k int)").Scalar("k")
	for _, c := range []struct {
		line   int
		misuse func()
		want   string
	}{
		{line(), func() { f.Scalar("z") }, `F has no parameter "z"`},
		{line(), func() { f.Scalar("x") }, "parameter x is a []float32; use Slice"},
		{line(), func() { p.Len() }, "p is a pointer and has no length"},
		{line(), func() { s.Add(s.Load(x), s.Load(p)) }, "mismatched types float32 and int8; use Convert"},
		{line(), func() { s.Store(p, vector.Const(128)) }, "constant 128 does not fit in int8"},
		{line(), func() { s.Store(p, vector.Const(0.5)) }, "constant 0.5 does not fit in int8"},
		{line(), func() { s.Add(one, one) }, "constants alone have no type"},
		{line(), func() { s.Shl(s.Load(x), one) }, "the operation is for integers, not float32"},
		{line(), func() { n.Add(other) }, "an operand belongs to G, not to F"},
		{line(), func() { n.Add(nil) }, "an operand was never given a value"},
		{line(), func() { f.Store(x, s.Load(x)) }, "stands where a scalar is needed"},
		{line(), func() { f.Lanes(5).Store(x, s.Load(x)) }, "does not have these lanes"},
		{line(), func() { f.Loop(one, n, func(i vector.Scalar) { n = i }); n.Plus(1) },
			"outside the loop or condition"},
		{line(), func() { f.Strip(n, func(in vector.Strip) { s = in }); s.Iota(vector.Int) }, "the Strip has ended"},
		{line(), func() { vector.Strip{}.Store(x, one) }, "a Strip that was never set"},
		{line(), func() { f.If(n.Lt(one), f.Break) }, "Break is not in a loop"},
		{line(), func() { f.If(n, func() {}) }, "an operand is int where bool is needed"},
		{line(), func() { f.Strip(n, nil) }, "the body is nil"},
		{line(), func() { f.Return(n) }, "F has 0 results, not 1"},
		{line(), func() { s.Where(f.True()).Where(f.True()).StoreSelected(x, n, one) },
			"mismatched types bool and int"},
		{line(), func() { s.LoadSegments(x, 9) }, "a segment has from 1 to 8 fields, not 9"},
		{line(), func() { f.Lanes(64).Load(x) }, "64 lanes of float32 take 16 vector registers at VLEN 128"},
		{line(), func() { s.Reinterpret(vector.Uint32, s.Load(p)) }, "one has 8 bits and the other 32"},
		{line(), func() { n.Reinterpret(vector.Int64) }, "int and uint have 32 bits on some machines"},
		{line(), func() { s.Split(2).Reinterpret(vector.Uint8, s.Load(x)) }, "1 x float32 as 2 x uint8"},
		{line(), func() { s.Split(4).Split(4) }, "a lane splits into 2, 4 or 8, not 16"},
		{line(), func() { s.Lookup(f.Vector().Load(p), one) }, "a vector with the fixed lanes of Func.Lanes"},
		{line(), func() { s.Cycle(f.Lanes(3).Load(p)) }, "3 lanes, which is no power of two"},
		{line(), func() { s.LoadRecords(p.As(vector.Uint8), 3, 0, 3) }, "cannot pick [0 3] from a record of 3 bytes"},
		{line(), func() { f.Store(vector.Table(f, []byte{1}), one) }, "cannot store to a table"},
		{line(), func() { f.Buffer(vector.Int32, 2049) }, "there is room for 1 to 2048"},
		{line(), func() { s.First(3).Raw(riscv.AVAESEMVV, vector.Float32, s.Load(x), s.Load(x)) },
			"groups of 4 elements"},
		{line(), func() { _ = f.Allocate(); f.Store(x, one) }, "F has been lowered, and cannot change"},
		{line(), func() { f.Raw(riscv.ABEQ, vector.None, n, n) }, "BEQ changes the flow of control"},
		{line(), func() { f.Store(p, f.Raw(riscv.AADDI, vector.Int8, n, vector.Const(5000))) }, "5000"},
		{line(), func() { s.Raw(riscv.AVLE32V, vector.Float32, x) }, "needs a pointer or an Unchecked slice"},
		{line(), func() { s.Raw(riscv.AVADDVV, vector.Int8, s.Load(p), s.Load(x)) }, "VADDVV has no SEW that suits"},
		{line(), func() { s.Raw(riscv.AVADDVV, vector.Int8, s.Load(p)) }, "VADDVV needs more operands"},
	} {
		f = vector.NewPackage("p").Func("F(x []float32, p *int8, n int)")
		s, x, p, n = f.Lanes(4), f.Slice("x"), f.Slice("p"), f.Scalar("n")
		c.misuse()
		if err := lower(f); assert.ErrorContains(t, err, c.want) {
			assert.True(t, strings.HasPrefix(err.Error(), fmt.Sprintf("misuse_test.go:%d: ", c.line)),
				"%v is not at line %d", err, c.line)
		}
	}
}

func TestBadDeclarations(t *testing.T) {
	for signature, want := range map[string]string{
		"(x int)":          "want a function's name",
		"F(x int":          "missing ','",
		"F(x []string)":    "type []string is not a number",
		"F(int)":           "each parameter needs a name",
		"F(x, x int)":      "x is declared twice",
		"F() []int":        "a result cannot be a []int",
		"F() int { gone }": "want nothing after the results",
		"F() int":          "F can reach its end without a Return",
	} {
		err := lower(vector.NewPackage("p").Func(signature))
		assert.ErrorContains(t, err, fmt.Sprintf("misuse_test.go:%d: ", line()-1))
		assert.ErrorContains(t, err, want)
	}
}

func TestTooManyRegisters(t *testing.T) {
	f := vector.NewPackage("p").Func("F(x *float32)")
	s, x := f.Lanes(16), f.Slice("x")
	var held []vector.Vec
	first := line() + 2
	for i := range 8 {
		held = append(held, s.Load(x.Skip(16*i)))
	}
	extra := s.Load(x.Skip(999))
	for _, v := range held {
		s.Store(x, s.Add(v, extra))
	}
	err := f.Allocate()
	assert.ErrorIs(t, err, vector.ErrRegisters)
	assert.EqualError(t, err, fmt.Sprintf(
		"misuse_test.go:%[2]d: 36 vector registers live, 32 exist: "+
			"8 x m4 from misuse_test.go:%[1]d, 1 x m4 from misuse_test.go:%[2]d", first, first+2))
}

// Two large groups stay throughout. Small ones fill the other two places in turn,
// and one stays in each, so no assignment has room for a third large group.
func TestScatteredRegisters(t *testing.T) {
	f := vector.NewPackage("p").Func("F(x *float32, y *uint8)")
	s, x, y := f.Lanes(32), f.Slice("x"), f.Slice("y")
	fill := func() (small []vector.Vec) {
		for i := range 4 {
			small = append(small, s.Load(y.Skip(32*i)))
		}
		return small
	}
	drain := func(small ...vector.Vec) {
		for i, v := range small {
			s.Store(y.Skip(32*i), v)
		}
	}
	a, b, c := s.Load(x), s.Load(x.Skip(32)), s.Load(x.Skip(64))
	first := fill()
	s.Store(x, c)
	second := fill()
	drain(first...)
	drain(second...)
	s.Store(x.Skip(32), s.Load(x.Skip(96)))
	drain(first[0], second[0])
	s.Store(x.Skip(64), a)
	s.Store(x.Skip(96), b)

	err := f.Allocate()
	assert.ErrorIs(t, err, vector.ErrRegisters)
	const site = `misuse_test\.go:\d+`
	const want = `^` + site + `: the free vector registers are too scattered for the m\d from ` + site +
		`; most are live here: \d x m8 from ` + site
	assert.Regexp(t, want, err)
}

// A monkey calls methods of the builder with whatever it has at hand.
type monkey struct {
	*rand.Rand
	things []reflect.Value
	calls  int
}

func (m *monkey) argument(t reflect.Type) reflect.Value {
	if t.Kind() == reflect.Func {
		return reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value {
			m.things = append(m.things, args...)
			for range m.IntN(3) {
				m.call()
			}
			return nil
		})
	}
	for range 40 {
		v := m.things[len(m.things)-1-m.IntN(1+m.IntN(len(m.things)))]
		if v.Type().AssignableTo(t) {
			return v
		}
	}
	return reflect.Zero(t)
}

func (m *monkey) call() {
	receiver := m.things[m.IntN(len(m.things))]
	m.calls--
	if m.IntN(2) == 0 {
		common := []reflect.Type{reflect.TypeFor[*vector.Func](), reflect.TypeFor[vector.Strip]()}
		receiver = m.argument(common[m.IntN(2)])
	}
	if receiver.NumMethod() == 0 || m.calls < 0 || receiver.Kind() == reflect.Pointer && receiver.IsNil() {
		return
	}
	i := m.IntN(receiver.NumMethod())
	name := receiver.Type().Method(i).Name
	if slices.Contains([]string{"Progs", "Repeat", "Errorf"}, name) {
		return
	}
	method := receiver.Method(i)
	var args []reflect.Value
	for t := range method.Type().Ins() {
		if t.Kind() != reflect.Slice {
			args = append(args, m.argument(t))
			continue
		}
		for range m.IntN(3) {
			args = append(args, m.argument(t.Elem()))
		}
	}
	for _, v := range method.Call(args) {
		if v.Kind() == reflect.Struct {
			m.things = append(m.things, v)
		}
	}
}

// Any sequence of calls gives an error, or code that both backends accept.
func TestRandomMisuse(t *testing.T) {
	runs, lowered := uint64(20_000), 0
	if asmtest.Long() {
		runs *= 50
	}
	config := types.Config{Importer: importer.Default(), Sizes: types.SizesFor("gc", "386")}
	for seed := range runs {
		f := vector.NewPackage("p").Func("F(x []int32, p *int, n int, k int32, a float32, ok bool)")
		m := &monkey{Rand: rand.New(rand.NewPCG(seed, 1)), calls: 12}
		for _, v := range []any{
			vector.Scalar{}, vector.Vec{}, vector.Strip{}, vector.Slice{}, vector.Var{}, vector.VecVar{},
			vector.Elem(99), vector.None, obj.As(60000),
			obj.As(m.IntN(int(riscv.ALAST))), math.MinInt64, 1 << 40, -1, 0, 2, 4, "x", vector.Bool, vector.Float64,
			vector.Int32, vector.Const(int64(1) << 40),
			vector.Const(3), f.Scalar("a"), f.Scalar("ok"), f.Scalar("n"), f.Scalar("k"), f.Slice("p"), f.Slice("x"),
			f.Vector(), f.Lanes(4), f,
		} {
			m.things = append(m.things, reflect.ValueOf(v))
		}
		require.NotPanics(t, func() {
			for range 1 + m.IntN(5) {
				m.call()
			}
			if f.Err() != nil {
				return
			}
			decl, imports, err := f.Go("F")
			lowerErr := lower(f)
			if err != nil || errors.Is(lowerErr, vector.ErrRegisters) {
				return
			}
			require.NoError(t, lowerErr, "seed %d", seed)
			lowered++
			for _, path := range imports {
				decl = fmt.Sprintf("import %q\n%s", path, decl)
			}
			fset := token.NewFileSet()
			file, err := parser.ParseFile(fset, "f.go", "package p\n"+decl, 0)
			require.NoError(t, err, decl)
			_, err = config.Check("p", fset, []*ast.File{file}, nil)
			require.NoError(t, err, decl)
		}, "seed %d", seed)
	}
	assert.Greater(t, lowered, int(runs/10))
}
