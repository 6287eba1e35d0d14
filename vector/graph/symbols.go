package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Exporters compute shapes with ordinary operators. A small tensor that depends only on open lengths is a buffer
// with a symbol for each element, and tasks on those are done at once, as on constants. Only if a kernel
// needs such a buffer is it filled at run time, from the program's variables.

// maxSymbols is the most elements of such a tensor. It is enough for a shape or a list of pads.
const maxSymbols = 8 * MaxRank

// A symbol is an element: a number, or else a formula.
type symbol struct {
	number  tensor.Number
	formula symbolic.Int
	divisor int // of the formula: 1 unless the element is a float, and 0 for a number
}

func (s symbol) isNumber() bool { return s.divisor == 0 }

// symbolOf returns the element of a type that has the value x.
func symbolOf(elem tensor.Type, x symbolic.Int) symbol {
	if n, ok := x.Known(); ok {
		return symbol{number: tensor.Int(n).Convert(vector.Int64, elem)}
	}
	return symbol{formula: x, divisor: 1}
}

// whole returns s, which has the type elem, if it is a whole number.
func (s symbol) whole(elem tensor.Type) (x symbolic.Int, ok bool) {
	switch real := s.number.Float; {
	case !s.isNumber():
		return s.formula, s.divisor == 1
	case elem.IsFloat():
		return symbolic.Const(int64(real)), real == math.Trunc(real) && math.Abs(real) <= maxWholeFloat
	}
	return symbolic.Const(s.number.Int), s.number.Int >= 0 || elem.IsSigned()
}

// holdSymbols makes b the buffer with those elements, which is a constant if all are numbers.
func (b *buffer) holdSymbols(symbols []symbol) {
	if slices.ContainsFunc(symbols, func(s symbol) bool { return !s.isNumber() }) {
		b.symbols = symbols
		return
	}
	b.hold(tabulate(b.elem, b.size, func(i int) tensor.Number { return symbols[i].number }).data)
}

// lengthVector returns an int64 vector with the given values.
func lengthVector(values ...symbolic.Int) view {
	v := rowMajor(vector.Int64, []int{len(values)})
	v.holdSymbols(each(values, func(x symbolic.Int) symbol { return symbolOf(vector.Int64, x) }))
	return v
}

// lengthScalar returns x as an int64 without axes.
func lengthScalar(x symbolic.Int) view { return lengthVector(x).split() }

// hasSymbols reports whether [view.symbolAt] can read v.
func (v view) hasSymbols() bool {
	return !v.isOpen() && v.shift == nil && (v.symbols != nil || v.isConstant())
}

func (v view) symbolAt(index []int) symbol {
	at := v.address(index)
	if v.isConstant() {
		return symbol{number: tensor.Decode(v.elem, v.data[at*tensor.Size(v.elem):])}
	}
	s := v.symbols[at]
	if s.divisor == 1 {
		return symbolOf(v.elem, s.formula) // it may have become known since
	}
	return s
}

// allSymbols returns the elements of v in row-major order.
func (v view) allSymbols() (symbols []symbol) {
	for index := range tensor.Indices(v.shape...) {
		symbols = append(symbols, v.symbolAt(index))
	}
	return symbols
}

// settled returns v with a buffer of its own if it has symbols, so that the fixed part of a shape is a constant.
func (v view) settled() view {
	if v.buffer == nil || v.symbols == nil {
		return v
	}
	one := v.stored()
	if !one.hasSymbols() || one.count() >= v.size {
		return v
	}
	own := rowMajor(v.elem, one.shape)
	own.holdSymbols(one.allSymbols())
	return own.broadcastLike(v)
}

// foldSymbols does the tasks that together write a new buffer, if that can have symbols.
func (c *compiler) foldSymbols(tasks []*task) bool {
	out := tasks[0].out[0].buffer
	for _, t := range tasks {
		unknown := slices.ContainsFunc(t.reads(), func(v view) bool { return !v.hasSymbols() })
		if unknown || out.size > maxSymbols || t.out[0].buffer != out || t.out[0].isOpen() || t.pinned {
			return false
		}
	}
	symbols := make([]symbol, out.size)
	for _, t := range tasks {
		for index := range tensor.Indices(t.out[0].shape...) {
			s, ok := t.symbolAt(index)
			if !ok {
				return false
			}
			symbols[t.out[0].address(index)] = s
		}
	}
	out.holdSymbols(symbols)
	return true
}

// symbolAt returns an element of the output of a map or a reduction.
func (t *task) symbolAt(index []int) (s symbol, ok bool) {
	if t.isMap() {
		return evaluateSymbols(t.expr, func(i int) symbol { return t.operands[i].symbolAt(index) })
	}
	reduce, ok := t.op.(rows.Reduce)
	kind, known := map[rows.Kind]expr.Kind{
		rows.Sum: expr.KindAdd, rows.Product: expr.KindMul, rows.Max: expr.KindMax, rows.Min: expr.KindMin,
	}[reduce.Kind]
	if !ok || !known || t.expr != nil || t.in[0].count() > maxSymbols || t.in[0].elem != t.out[0].elem {
		return s, false
	}
	x := t.in[0]
	if x.elem == vector.Bool {
		kind = map[expr.Kind]expr.Kind{expr.KindMax: expr.KindOr, expr.KindMin: expr.KindAnd}[kind]
	}
	for axis, i := range index {
		x = x.slice(axis, i, 1, 1)
	}
	terms := x.allSymbols()
	step := expr.New(kind, expr.Operand(0, x.elem), expr.Operand(1, x.elem))
	for ok && len(terms) > 1 {
		terms[1], ok = evaluateSymbols(step, func(i int) symbol { return terms[i] })
		terms = terms[1:]
	}
	return terms[0], ok
}

// variableView returns one of the program's variables as an int64 without axes.
func variableView(variable tensor.Variable) view {
	v := rowMajor(vector.Int64, nil)
	v.place = model.VariableRef(variable)
	return v
}

// provide schedules what t needs to have run: the tasks that fill its buffers of symbols, and those that
// compute its lengths from written ones.
func (c *compiler) provide(t *task) {
	for _, v := range append(t.reads(), t.out...) {
		if v.shift != nil {
			v.shift.by.Variable()
		}
		if slices.ContainsFunc(v.open, symbolic.Int.IsWritten) {
			v.variables()
		}
	}
	for _, v := range t.reads() {
		if v.symbols != nil && !v.filled {
			v.filled = true
			for i, s := range v.symbols {
				c.schedule(s.storeTask(view{buffer: v.buffer, offset: i}))
			}
		}
	}
}

// storeTask returns the task that stores s in a tensor without axes.
func (s symbol) storeTask(to view) *task {
	if s.isNumber() {
		return mapTask(to, expr.Const(to.elem, s.number))
	}
	e := expr.Convert(to.elem, expr.Operand(0, vector.Int64))
	if s.divisor > 1 {
		e = expr.Div(e, expr.Like(e, float64(s.divisor)))
	}
	t := mapTask(to, e, variableView(s.formula.Variable()))
	t.pinned = s.formula.IsWritten() // fusion does not know which task writes a variable
	return t
}

// computeVariable is the compiler's [symbolic.Compute].
func (c *compiler) computeVariable(result tensor.Variable, formula model.Variable) {
	kind := map[model.VariableKind]expr.Kind{
		model.Add: expr.KindAdd, model.Mul: expr.KindMul, model.Div: expr.KindDiv,
		model.Min: expr.KindMin, model.Max: expr.KindMax,
	}[formula.Kind]
	x, y := expr.Operand(0, vector.Int64), expr.Operand(1, vector.Int64)
	e := expr.New(kind, x, y)
	if formula.Kind == model.Div {
		e = expr.Select(expr.Eq(y, expr.Like(y, 0)), y, e)
	}
	t := mapTask(variableView(result), e, variableView(formula.X), variableView(formula.Y))
	t.pinned = true
	c.schedule(t)
}
