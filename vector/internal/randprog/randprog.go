// Package randprog builds random functions whose results do not depend on the
// backend or on VLEN, for tests of the builder.
package randprog

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
)

// Signature is that of each function. The slices have Size elements; those whose
// names end in 2, and the pointers, may be the same memory as their namesakes.
// The bytes of raw hold Size words of any width after the first.
const Signature = `(n, m int, flag bool, k8 int8, k16 uint16, k32 uint32, kf float32, kd float64,
	int8s []int8, int16s []int16, int32s []int32, int64s []int64, ints []int,
	uint8s []uint8, uint16s []uint16, uint32s []uint32, uint64s []uint64, uints []uint,
	float32s []float32, float64s []float64, int16s2 []int16, float32s2 []float32, int32p *int32, float64p *float64,
	float16s []float16, bools []bool, kh float16, raw []byte, array *[2048]uint32,
) (bool, uint64, float32)`

const (
	// Size is the length of each slice.
	Size = 2048
	// MaxCount bounds the parameters n and m, which are at least -1.
	MaxCount = 70
)

var numbers = []vector.Elem{
	vector.Int8, vector.Int16, vector.Int32, vector.Int64, vector.Int, vector.Uint8, vector.Uint16,
	vector.Uint32, vector.Uint64, vector.Uint, vector.Float16, vector.Float32, vector.Float64,
}

// A bounded is an int from 0 to most.
type bounded struct {
	vector.Scalar
	most int
}

// A scope is what may be used at one point of the function.
type scope struct {
	scalars []vector.Value
	vars    []vector.Var
	indices []bounded
	vectors []operand
	depth   int
	reach   int // loads stay below this element
	inLoop  bool
	plain   bool // loads take all lanes in a row, so that their checks do not depend on the strips
}

type generator struct {
	*rand.Rand
	scope
	f       *vector.Func
	narrow  bool          // it has no 64-bit lanes and no bitmaps
	numbers []vector.Elem // the types that it may use
	elems   []vector.Elem // the few types that this function mostly uses
	lanes   int
	rawBits int           // the width of the words that the parameter raw holds
	sum     vector.Var    // a hash of scalars
	flag    vector.Scalar // 0 or 1
	buffer  vector.Slice  // of the first of elems, in some functions
	budget  int
}

// Build adds to p the function that seed stands for. It may need too many vector registers.
func Build(p *vector.Package, name string, seed uint64) *vector.Func {
	return build(p, name, seed, false)
}

// BuildNarrow is like Build for a function without 64-bit lanes or bitmaps, which so has a form in RVV 0.7.1.
func BuildNarrow(p *vector.Package, name string, seed uint64) *vector.Func {
	return build(p, name, seed, true)
}

func build(p *vector.Package, name string, seed uint64, narrow bool) *vector.Func {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), numbers: numbers, narrow: narrow}
	g.f = p.Func(name + strings.ReplaceAll(Signature, "\n", " "))
	if narrow {
		g.numbers = slices.DeleteFunc(slices.Clone(numbers), func(e vector.Elem) bool { return e.Bits() == 64 })
	}
	for range 1 + g.IntN(3) {
		g.elems = append(g.elems, pick(g, g.numbers...))
	}
	g.lanes, g.budget = pick(g, 1, 2, 2, 3, 4, 4, 5, 7, 8), pick(g, 8, 20, 50)
	if g.oneIn(10) {
		g.lanes, g.budget, g.elems = pick(g, 16, 32, 33), 8, []vector.Elem{vector.Uint8, vector.Int16}
	}
	f := g.f
	g.reach, g.rawBits = Size, g.elems[0].Bits()
	for _, name := range []string{"n", "m", "flag", "k8", "k16", "k32", "kf", "kd", "kh"} {
		g.scalars = append(g.scalars, f.Scalar(name))
	}
	g.indices = []bounded{{f.Scalar("n").Max(vector.Const(0)), MaxCount}, {f.Scalar("m").Plus(1), MaxCount + 1}}
	g.flag = f.Scalar("flag").Convert(vector.Int)
	if g.elems[0].Bits() <= 32 && g.oneIn(4) {
		g.buffer = f.Buffer(g.elems[0], Size)
	}
	g.sum = f.Var(f.Typed(vector.Uint64, vector.Const(1)))
	if g.oneIn(5) { // more than the registers hold
		for range 40 {
			g.scalars = append(g.scalars, f.Load(g.place(vector.Int32, 1)), f.Load(g.place(vector.Float32, 1)))
		}
	}
	for g.budget > 0 {
		g.statement()
	}
	g.observe(scope{})
	g.leave()
	return f
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) elem() vector.Elem {
	if g.oneIn(8) && g.lanes <= 8 {
		return pick(g, g.numbers...)
	}
	return pick(g, g.elems...)
}

// storedElem returns a type to load or store.
func (g *generator) storedElem() vector.Elem {
	if g.oneIn(8) {
		return vector.Bool
	}
	return g.elem()
}

func elemOf(v vector.Value) vector.Elem { return v.(interface{ Elem() vector.Elem }).Elem() }

func (g *generator) slice(e vector.Elem) vector.Slice {
	switch {
	case e == g.buffer.Elem() && g.oneIn(2):
		return g.buffer
	case e == vector.Uint32 && g.oneIn(3):
		return g.f.Slice("array")
	case e.IsInteger() && e != vector.Int && e != vector.Uint && g.oneIn(4):
		return g.view(e)
	case (e == vector.Int16 || e == vector.Float32) && g.oneIn(2):
		return g.f.Slice(fmt.Sprint(e, "s2"))
	case (e == vector.Int32 || e == vector.Float64) && g.oneIn(2):
		return g.f.Slice(fmt.Sprint(e, "p"))
	}
	return g.f.Slice(fmt.Sprint(e, "s"))
}

// view returns other memory as integers. Floats would show the bits of their NaNs, which differ.
func (g *generator) view(e vector.Elem) vector.Slice {
	if e.Bits() == g.rawBits && g.oneIn(2) {
		return g.f.Slice("raw").Skip(1).As(e)
	}
	other := bitsOf(e)
	if e.IsUnsigned() {
		other = signedBitsOf(e)
	}
	return g.f.Slice(fmt.Sprint(other, "s")).As(e)
}

// offset returns an int from 0 to most.
func (g *generator) offset(most int) vector.Scalar {
	sum := g.f.Int(0)
	for range g.IntN(3) {
		i := g.indices[len(g.indices)-1-g.IntN(1+g.IntN(len(g.indices)))]
		scale := pick(g, 1, 1, 2, 3, g.lanes, 16, 130)
		if i.most*scale > most {
			continue
		}
		most -= i.most * scale
		if g.oneIn(4) {
			sum = sum.Plus(i.most * scale).Sub(i.Times(scale))
		} else {
			sum = sum.Add(i.Times(scale))
		}
	}
	return sum.Plus(g.IntN(1 + min(most, pick(g, 0, 3, 12, Size))))
}

// place returns room for n elements.
func (g *generator) place(e vector.Elem, n int) vector.Slice {
	return g.slice(e).From(g.offset(g.reach - n))
}

func (g *generator) constant(e vector.Elem) vector.Value {
	switch {
	case e == vector.Bool:
		return pick(g, g.f.True(), g.f.False())
	case e.IsFloat():
		large := pick(g, 3e9, -1e19)
		if e == vector.Float16 {
			large = pick(g, 65504, -1e-6)
		}
		return vector.Const(pick(g, 0, 1, -1, 0.5, -2.75, 300, large, math.Inf(1), math.NaN(), math.Copysign(0, -1)))
	}
	n := pick(g, 0, 1, 2, 7, 15, 16, 17, 31, 32, -1, -16, -17, 2047, 2048, -2048,
		math.MinInt64, math.MaxInt64, int64(g.Uint64()))
	if g.oneIn(8) {
		n = 1 << (e.Bits() - 1)
	}
	shift := 64 - e.Bits()
	if e.IsSigned() {
		return vector.Const(n << shift >> shift)
	}
	return vector.Const(uint64(n) << shift >> shift)
}

// nested runs body in a scope of its own.
func (g *generator) nested(body func()) {
	outer := g.scope
	g.depth++
	body()
	g.observe(outer)
	g.scope = outer
}

func (g *generator) statements() {
	for range 1 + g.IntN(6) {
		g.statement()
	}
}

// observe makes most of what was computed since outer count in the results.
func (g *generator) observe(outer scope) {
	for _, v := range g.vectors[len(outer.vectors):] {
		if !g.oneIn(4) && v.lanes > 0 {
			s := g.f.Lanes(g.lanes).First(v.lanes)
			x := g.number(s, v.Value)
			s.Store(g.slice(elemOf(x)).From(g.offset(Size/2)).Skip(g.IntN(Size/2-v.lanes)), x)
		}
	}
	for _, v := range g.scalars[len(outer.scalars):] {
		if !g.oneIn(4) {
			g.hash(g.f.Typed(elemOf(v), v))
		}
	}
}

func (g *generator) hash(x vector.Scalar) {
	switch e := x.Elem(); {
	case e == vector.Bool:
		x = g.f.Select(x, g.f.Int(3), vector.Const(5))
	case e.IsFloat():
		x = g.f.Select(x.Eq(x), x, vector.Const(9)).Reinterpret(bitsOf(e))
	}
	g.f.Set(g.sum, g.sum.Get().Times(1_000_003).Add(x.Convert(vector.Uint64)))
}

func (g *generator) leave() { g.f.Return(g.scalar(vector.Bool), g.sum, g.scalar(vector.Float32)) }

func (g *generator) statement() {
	g.budget--
	switch f, choice := g.f, g.IntN(20); {
	case choice < 4:
		g.scalars = append(g.scalars, g.computeScalar(g.elem()))
	case choice < 5:
		v := f.Var(g.scalar(pick(g, g.elem(), vector.Int, vector.Bool)))
		g.scalars, g.vars = append(g.scalars, v), append(g.vars, v)
	case choice < 7 && len(g.vars) > 0:
		v := pick(g, g.vars...)
		f.Set(v, g.computeScalar(v.Elem()))
	case choice < 8:
		e := g.storedElem()
		f.Store(g.place(e, 1), g.scalar(e))
	case choice < 9:
		g.indices = append(g.indices, bounded{g.scalar(g.elem()).Convert(vector.Int).And(vector.Const(7)), 7})
	case choice < 14 || g.depth >= 3 || g.budget <= 0:
		g.fixedStatement()
	case choice < 16:
		g.strip()
	default:
		g.control()
	}
}

func (g *generator) control() {
	f := g.f
	body := func() { g.nested(g.statements) }
	iteration := func(most int, body func()) func(vector.Scalar) {
		return func(i vector.Scalar) {
			g.nested(func() {
				g.indices, g.inLoop = append(slices.Clip(g.indices), bounded{i, most}), true
				body()
			})
		}
	}
	switch g.IntN(9) {
	case 0:
		f.If(g.computeScalar(vector.Bool), body)
	case 1:
		f.IfElse(g.computeScalar(vector.Bool), body, body)
	case 2:
		f.If(g.computeScalar(vector.Bool), func() {
			if g.oneIn(2) {
				body()
			}
			if g.inLoop && !g.oneIn(4) {
				f.Break()
			} else {
				g.leave()
			}
		})
	case 3:
		count := f.Var(f.Int(0))
		f.Forever(func() {
			f.If(count.Get().Ge(vector.Const(g.IntN(4))), f.Break)
			iteration(4, g.statements)(count.Get())
			f.Set(count, count.Get().Plus(1))
		})
	case 4, 5:
		f.Loop(g.offset(3), g.offset(8), iteration(8, g.statements))
	case 6:
		f.Loop(vector.Const(0), f.Scalar("n").Min(vector.Const(5)), iteration(5, g.statements))
	default:
		g.accumulate(iteration)
	}
}
