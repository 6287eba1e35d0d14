// Package symbolic computes with integers that are known only at run time, such as the lengths of open axes.
//
// An [Int] is a polynomial in a normal form, so that two ways to compute one length are seen to be the same.
// What no polynomial can say, such as a minimum, becomes a new unknown. A [Table] holds the unknowns
// of one model, what is required of them, and the model's variables that compute them.
package symbolic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// An Int is a sum of terms, which wraps around as an int64 does. The zero value is 0.
type Int struct {
	terms    []term // the highest first
	constant int64
}

// A term is a multiple of a product of unknowns.
type term struct {
	times   int64
	factors []*unknown // the newest first
}

// An unknown is an axis of an input, a value that a kernel writes, or an operation that does not simplify.
type unknown struct {
	table *Table
	id    int
	name  string
	kind  model.VariableKind
	x, y  Int // the operands of an operation

	bounds  interval
	written bool // it is or depends on what a kernel writes
	equals  *Int // what stands for it, since the two are required to be equal
}

// A larger polynomial becomes an unknown. These limits keep each operation's time constant.
const maxTerms, maxDegree = 16, 8

// Const returns the Int for a number.
func Const[T int | int64](n T) Int { return Int{constant: int64(n)} }

func (u *unknown) value() Int { return Int{terms: []term{{1, []*unknown{u}}}} }

// IsConst reports whether x was made without any unknown.
func (x Int) IsConst() bool { return len(x.terms) == 0 }

// Known returns the value of x, if it has only one.
func (x Int) Known() (int64, bool) {
	x = x.resolved()
	if x.IsConst() {
		return x.constant, true
	}
	b := x.bounds()
	return int64(b.low), b.low == b.high
}

// Is reports whether x is always n.
func (x Int) Is(n int64) bool {
	value, ok := x.Known()
	return ok && value == n
}

// Same reports whether x and y are seen to be equal in each run.
func Same(x, y Int) bool { return x.Sub(y).Is(0) }

// IsWritten reports whether x depends on what a kernel writes, and not on the shapes of the inputs alone.
func (x Int) IsWritten() bool {
	return slices.ContainsFunc(x.unknowns(), func(u *unknown) bool { return u.written })
}

func (x Int) unknowns() (all []*unknown) {
	for _, t := range x.terms {
		all = append(all, t.factors...)
	}
	return all
}

// resolved returns x without the unknowns for which something else stands.
func (x Int) resolved() Int {
	if !slices.ContainsFunc(x.unknowns(), func(u *unknown) bool { return u.equals != nil }) {
		return x
	}
	sum := Const(x.constant)
	for _, t := range x.terms {
		product := Const(t.times)
		for _, u := range t.factors {
			product = product.Mul(u.resolved())
		}
		sum = sum.Add(product)
	}
	return sum
}

func (u *unknown) resolved() Int {
	if u.equals == nil {
		return u.value()
	}
	*u.equals = u.equals.resolved()
	return *u.equals
}

// byRank orders terms by falling degree, and then by their unknowns. A product keeps that order.
func byRank(a, b term) int {
	byID := func(u, v *unknown) int { return cmp.Compare(u.id, v.id) }
	return cmp.Or(cmp.Compare(len(b.factors), len(a.factors)), slices.CompareFunc(b.factors, a.factors, byID))
}

// sumOf brings terms, which it may change, into the normal form.
func sumOf(terms []term) (x Int) {
	slices.SortFunc(terms, byRank)
	for _, t := range terms {
		last := len(x.terms) - 1
		switch {
		case len(t.factors) == 0:
			x.constant += t.times
		case last >= 0 && byRank(x.terms[last], t) == 0:
			x.terms[last].times += t.times
		default:
			x.terms = append(x.terms, t)
		}
	}
	x.terms = slices.DeleteFunc(x.terms, func(t term) bool { return t.times == 0 })
	return x
}

// all returns a new list of the terms, with the constant as the last unless it is 0.
func (x Int) all() []term {
	terms := slices.Clone(x.terms)
	if x.constant != 0 {
		terms = append(terms, term{times: x.constant})
	}
	return terms
}

func (x Int) isLarge() bool {
	return len(x.terms) > maxTerms || !x.IsConst() && len(x.terms[0].factors) > maxDegree
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if y.IsConst() {
		return Int{x.terms, x.constant + y.constant}
	}
	sum := sumOf(append(x.all(), y.all()...))
	if sum.isLarge() {
		return operation(model.Add, x, y, x.bounds().plus(y.bounds()))
	}
	return sum
}

// Plus returns x + n.
func (x Int) Plus(n int) Int { return x.Add(Const(n)) }

// Sub returns x - y.
func (x Int) Sub(y Int) Int { return x.Add(y.Times(-1)) }

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if x.IsConst() && y.IsConst() {
		return Const(x.constant * y.constant)
	}
	var terms []term
	for _, a := range x.all() {
		for _, b := range y.all() {
			factors := slices.Concat(a.factors, b.factors)
			slices.SortFunc(factors, func(u, v *unknown) int { return v.id - u.id })
			terms = append(terms, term{a.times * b.times, factors})
		}
	}
	product := sumOf(terms)
	if product.isLarge() {
		return operation(model.Mul, x, y, x.bounds().times(y.bounds()))
	}
	return product
}

// Times returns x * n.
func (x Int) Times(n int) Int { return x.Mul(Const(n)) }

// Quotient returns x / y, if that is a polynomial.
func (x Int) Quotient(y Int) (quotient Int, ok bool) {
	x, y = x.resolved(), y.resolved()
	if y.Is(0) || !x.IsModerate() || !y.IsModerate() {
		return quotient, false
	}
	for range maxTerms + 2 {
		if x.IsConst() && x.constant == 0 {
			return quotient, true
		}
		part, ok := x.all()[0].over(y.all()[0])
		if !ok {
			break
		}
		quotient = quotient.Add(part)
		x = x.Sub(part.Mul(y))
	}
	return quotient, false
}

// over returns t / divisor, if that is a term.
func (t term) over(divisor term) (Int, bool) {
	factors := slices.Clone(t.factors)
	for _, u := range divisor.factors {
		i := slices.Index(factors, u)
		if i < 0 {
			return Int{}, false
		}
		factors = slices.Delete(factors, i, i+1)
	}
	return sumOf([]term{{t.times / divisor.times, factors}}), t.times%divisor.times == 0
}

// Div returns x / y, rounded toward zero. It means nothing where y is 0.
func (x Int) Div(y Int) Int {
	x, y = x.resolved(), y.resolved()
	if quotient, ok := x.Quotient(y); ok {
		return quotient
	}
	divisor, known := y.Known()
	dividend := x.bounds()
	switch {
	case !known && dividend.low >= 0 && y.bounds().low >= 0:
		return operation(model.Div, x, y, interval{0, dividend.high})
	case !known:
		return operation(model.Div, x, y, dividend.times(interval{-1, 1}))
	case divisor == 0:
		return Int{}
	case x.IsConst():
		return Const(x.constant / divisor)
	}
	whole, ok := Int{terms: x.terms}.Quotient(y)
	if ok && divisor > 0 && dividend.low >= 0 {
		remainder := (x.constant%divisor + divisor) % divisor
		return whole.Add(Const((x.constant - remainder) / divisor))
	}
	return operation(model.Div, x, y, dividend.over(float64(divisor)))
}

// CeilDiv divides a number that is not negative by a positive one, rounding up.
func (x Int) CeilDiv(n int) Int { return x.Plus(n - 1).Div(Const(n)) }

// Min returns the less of x and y.
func Min(x, y Int) Int {
	switch {
	case AtMost(x, y):
		return x
	case AtMost(y, x):
		return y
	}
	a, b := x.bounds(), y.bounds()
	return operation(model.Min, x, y, interval{min(a.low, b.low), min(a.high, b.high)})
}

// Max returns the greater of x and y.
func Max(x, y Int) Int {
	switch {
	case AtMost(y, x):
		return x
	case AtMost(x, y):
		return y
	}
	a, b := x.bounds(), y.bounds()
	return operation(model.Max, x, y, interval{max(a.low, b.low), max(a.high, b.high)})
}

// Less returns 1 where x < y, and 0 elsewhere. Either may be any constant, but must otherwise be moderate.
func Less(x, y Int) Int {
	switch {
	case AtMost(y, x):
		return Const(0)
	case AtMost(x.Plus(1), y):
		return Const(1)
	}
	return Min(Max(y.Sub(x), Const(0)), Const(1))
}

// key is the same for two Ints exactly if they are the same polynomial.
func (x Int) key() string {
	var text []byte
	for _, t := range x.all() {
		text = fmt.Appendf(text, "%+d", t.times)
		for _, u := range t.factors {
			text = fmt.Append(text, "u", u.id)
		}
	}
	return string(text)
}

// String returns x as a formula.
func (x Int) String() string {
	var parts []string
	for _, t := range slices.Backward(x.terms) {
		var factors []string
		for _, u := range slices.Backward(t.factors) {
			factors = append(factors, u.name)
		}
		times := map[int64]string{1: "", -1: "-"}
		prefix, ok := times[t.times]
		if !ok {
			prefix = fmt.Sprint(t.times, "*")
		}
		parts = append(parts, prefix+strings.Join(factors, "*"))
	}
	if x.constant != 0 || parts == nil {
		parts = append(parts, fmt.Sprint(x.constant))
	}
	return strings.ReplaceAll(strings.Join(parts, " + "), " + -", " - ")
}
