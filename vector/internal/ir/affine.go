package ir

import "slices"

// An Affine is Const plus a sum of multiples of int values that never change.
// Index arithmetic keeps this form, so that lowering can turn it into pointers
// that step with their loop, and fixed offsets from them.
type Affine struct {
	Terms []Term // in order of Value.ID; shared, so never modified
	Const int64
}

// A Term is one multiple in an Affine.
type Term struct {
	Value *Value
	Scale int64
}

// AffineOf returns an int value in affine form.
func AffineOf(v *Value) Affine {
	switch v.Kind {
	case Const:
		return Affine{Const: v.Bits}
	case Sum:
		return v.Sum
	}
	return Affine{Terms: []Term{{v, 1}}}
}

// Plus returns a + n.
func (a Affine) Plus(n int64) Affine { return Affine{a.Terms, a.Const + n} }

// Times returns a * n.
func (a Affine) Times(n int64) Affine { return Affine{}.AddScaled(a, n) }

// AddScaled returns a + b*n.
func (a Affine) AddScaled(b Affine, n int64) Affine {
	if len(b.Terms) == 0 || n == 0 {
		return a.Plus(b.Const * n)
	}
	terms := make([]Term, 0, len(a.Terms)+len(b.Terms))
	rest := a.Terms
	for _, t := range b.Terms {
		for ; len(rest) > 0 && rest[0].Value.ID < t.Value.ID; rest = rest[1:] {
			terms = append(terms, rest[0])
		}
		t.Scale *= n
		if len(rest) > 0 && rest[0].Value == t.Value {
			t.Scale += rest[0].Scale
			rest = rest[1:]
		}
		if t.Scale != 0 {
			terms = append(terms, t)
		}
	}
	return Affine{append(terms, rest...), a.Const + b.Const*n}
}

// Scale returns the multiple of v in a.
func (a Affine) Scale(v *Value) int64 {
	for _, t := range a.Terms {
		if t.Value == v {
			return t.Scale
		}
	}
	return 0
}

// Substitute returns a with b in place of v.
func (a Affine) Substitute(v *Value, b Affine) Affine {
	n := a.Scale(v)
	return a.AddScaled(AffineOf(v), -n).AddScaled(b, n)
}

// IsConst reports whether a has no terms.
func (a Affine) IsConst() bool { return len(a.Terms) == 0 }

// Parallel reports whether a and b differ only by a constant.
func (a Affine) Parallel(b Affine) bool { return slices.Equal(a.Terms, b.Terms) }

// Divide returns a / n, and whether n divides each multiple and the constant.
func (a Affine) Divide(n int64) (quotient Affine, exact bool) {
	quotient, exact = Affine{slices.Clone(a.Terms), a.Const / n}, a.Const%n == 0
	for i, t := range a.Terms {
		quotient.Terms[i].Scale /= n
		exact = exact && t.Scale%n == 0
	}
	return quotient, exact
}
