package symbolic

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Table holds the unknowns of one model, and adds the variables and conditions for them.
type Table struct {
	model   *model.Model
	compute Compute

	unknowns   int
	operations map[string]*unknown
	limits     map[string]interval // that the conditions set on sums of terms
	variables  map[string]tensor.Variable
}

// A Compute adds a kernel that writes a variable, as arithmetic on a written one needs.
type Compute func(result tensor.Variable, formula model.Variable)

// NewTable returns a table without unknowns.
func NewTable(m *model.Model, compute Compute) *Table {
	return &Table{
		model:      m,
		compute:    compute,
		operations: map[string]*unknown{},
		limits:     map[string]interval{},
		variables:  map[string]tensor.Variable{},
	}
}

// table returns that of an Int that is not constant.
func (x Int) table() *Table { return x.terms[0].factors[0].table }

func (t *Table) newUnknown(u unknown) *unknown {
	const maxName = 80 // names hold those of their operands
	t.unknowns++
	u.table, u.id = t, t.unknowns
	if len(u.name) > maxName {
		u.name = fmt.Sprintf("%.*s...", maxName, u.name)
	}
	return &u
}

// New adds a variable of the kind [model.Axis] or [model.Written], and returns it with its value.
func (t *Table) New(name string, v model.Variable) (Int, tensor.Variable) {
	bounds := interval{float64(v.Min), float64(v.Max)}
	x := t.newUnknown(unknown{name: name, kind: v.Kind, bounds: bounds, written: v.Kind == model.Written}).value()
	t.variables[x.key()] = t.model.NewVariable(v)
	return x, t.variables[x.key()]
}

// operation returns the one unknown for an operation on x and y, which are not both constant.
func operation(kind model.VariableKind, x, y Int, bounds interval) Int {
	if bounds.low == bounds.high {
		return Const(int64(bounds.low))
	}
	if kind == model.Min || kind == model.Max {
		x, y = x.resolved(), y.resolved()
	}
	if kind != model.Div && x.key() < y.key() {
		x, y = y, x
	}
	t := slices.Concat(x.unknowns(), y.unknowns())[0].table
	key := fmt.Sprint(kind, " ", x.key(), " ", y.key())
	if t.operations[key] == nil {
		format := map[model.VariableKind]string{
			model.Add: "(%v + %v)", model.Mul: "(%v)*(%v)", model.Div: "(%v)/(%v)",
			model.Min: "min(%v, %v)", model.Max: "max(%v, %v)",
		}[kind]
		t.operations[key] = t.newUnknown(unknown{
			name: fmt.Sprintf(format, x, y), kind: kind, x: x, y: y,
			bounds: bounds.checked(), written: x.IsWritten() || y.IsWritten(),
		})
	}
	return t.operations[key].value()
}

// Variable returns one that holds x, which is not constant.
func (x Int) Variable() tensor.Variable {
	t := x.table()
	if x.IsWritten() {
		return t.variable(x) // the one that a kernel has been made to write, whatever was required since
	}
	return t.variable(x.resolved())
}

func (t *Table) variable(x Int) tensor.Variable {
	key := x.key()
	if v, ok := t.variables[key]; ok {
		return v
	}
	formula := t.formula(x)
	if x.IsWritten() {
		_, high := x.Bounds()
		t.variables[key] = t.model.NewVariable(model.Variable{Kind: model.Written, Max: high})
		t.compute(t.variables[key], formula)
	} else {
		t.variables[key] = t.model.NewVariable(formula)
	}
	return t.variables[key]
}

// formula returns the last step in computing x.
func (t *Table) formula(x Int) model.Variable {
	step := func(kind model.VariableKind, x, y Int) model.Variable {
		return model.Variable{Kind: kind, X: t.variable(x), Y: t.variable(y)}
	}
	if x.IsConst() {
		return model.Variable{Kind: model.Constant, Value: x.constant}
	}
	terms := x.all()
	if len(terms) > 1 {
		return step(model.Add, sumOf(terms[:1]), sumOf(terms[1:]))
	}
	times, u, others := terms[0].times, terms[0].factors[0], terms[0].factors[1:]
	if times != 1 || len(others) > 0 {
		return step(model.Mul, u.value(), sumOf([]term{{times, others}}))
	}
	return step(u.kind, u.x, u.y)
}

// RequireAtMost makes a run fail with the message unless x is at most y.
// It reports false if that never holds, or if a kernel's result decides it.
func (t *Table) RequireAtMost(x, y Int, message string) bool {
	if AtMost(x, y) {
		return true
	}
	if !x.IsModerate() || !y.IsModerate() || AtMost(y.Plus(1), x) || x.IsWritten() || y.IsWritten() {
		return false
	}
	t.addCondition(x, model.AtMost, y, message)
	t.limit(x, interval{math.Inf(-1), y.bounds().high})
	t.limit(y, interval{x.bounds().low, math.Inf(1)})
	t.limit(y.Sub(x), interval{0, math.Inf(1)})
	return true
}

// RequireEqual makes a run fail with the message unless x equals y, which from then on are the same. It reports
// false if they never are, if they are only at one length of one axis, or if a kernel's result decides it.
func (t *Table) RequireEqual(x, y Int, message string) bool {
	if Same(x, y) {
		return true
	}
	difference := x.Sub(y).resolved()
	gap, common := difference.bounds(), x.bounds().within(y.bounds())
	if !gap.isModerate() || gap.low > 0 || gap.high < 0 || common.low > common.high || x.IsWritten() || y.IsWritten() {
		return false
	}
	unknowns := difference.unknowns()
	if len(unknowns) == 1 && unknowns[0].kind == model.Axis {
		return false
	}
	t.addCondition(x, model.Equal, y, message)
	difference.solve()
	t.limit(x, common)
	t.limit(y, common)
	t.limit(difference, interval{})
	return true
}

func (t *Table) addCondition(x Int, relation model.Relation, y Int, message string) {
	condition := model.Condition{X: t.variable(x), Y: t.variable(y), Relation: relation, Message: message}
	t.model.Conditions = append(t.model.Conditions, condition)
}

// limit notes that x lies within bounds.
func (t *Table) limit(x Int, bounds interval) {
	x = x.resolved()
	if x.IsConst() {
		return
	}
	sum := Int{terms: x.terms}
	bounds = bounds.within(x.bounds()).plus(exactly(-x.constant))
	if bounds.low > bounds.high {
		return // the conditions never hold
	}
	t.limits[sum.key()] = bounds
	t.limits[sum.Times(-1).key()] = bounds.times(exactly(-1))
	first := x.terms[0]
	if len(x.unknowns()) == 1 && (first.times == 1 || first.times == -1) {
		first.factors[0].bounds = bounds.times(exactly(first.times))
	}
}

// solve takes x to be 0, and lets a sum of the other unknowns stand for one, if there is such a sum.
// One with a negative term would not do, since it would hide that a length is not negative.
func (x Int) solve() {
	for _, t := range x.terms {
		u := t.factors[0]
		if len(t.factors) > 1 || t.times != 1 && t.times != -1 {
			continue
		}
		rest := u.value().Sub(x.Mul(Const(t.times)))
		mayHoldU := func(v *unknown) bool { return v == u || v.id > u.id && v.kind != model.Axis }
		isNegative := func(t term) bool { return t.times < 0 }
		if !slices.ContainsFunc(rest.unknowns(), mayHoldU) && !slices.ContainsFunc(rest.terms, isNegative) {
			u.equals = &rest
			u.table.limit(rest, u.bounds)
			return
		}
	}
}
