package rows

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/vmath"
)

// A perRow has one value, such as a sum, for each of the rows that take turns.
// Those are scalars, or if the lanes run across rows, there is one vector.
type perRow []vector.Value

// of returns the value for the row of a piece.
func (x perRow) of(c piece) vector.Value { return x[c.row] }

// derive returns what compute gives for each row. It should use the methods below, which take either kind of value.
func (r *row) derive(compute func(row int) vector.Value) perRow {
	values := make(perRow, r.together)
	for i := range values {
		values[i] = compute(i)
	}
	return values
}

func (r *row) float(x float64) vector.Scalar { return r.Typed(vector.Float32, vector.Const(x)) }

// share returns 1/n for an int n.
func (r *row) share(n vector.Scalar) vector.Scalar {
	if count, ok := n.Known(); ok {
		return r.float(1 / float64(count))
	}
	return r.float(1).Div(n.Convert(vector.Float32))
}

func (r *row) add(x, y vector.Value) vector.Value {
	if r.across() {
		return r.strip.Add(x, y)
	}
	return x.(vector.Scalar).Add(y)
}

func (r *row) mul(x, y vector.Value) vector.Value {
	if r.across() {
		return r.strip.Mul(x, y)
	}
	return x.(vector.Scalar).Mul(y)
}

// reciprocal takes an x that is from 1 to the length of a row, or a NaN.
func (r *row) reciprocal(x vector.Value) vector.Value {
	if r.across() {
		return vmath.Reciprocal(r.strip, x)
	}
	return r.float(1).Div(x)
}

func (r *row) inverseRoot(x vector.Value) vector.Value {
	if r.across() {
		return r.strip.Div(vector.Const(1), r.strip.Sqrt(x))
	}
	return r.float(1).Div(x.(vector.Scalar).Sqrt())
}

func (r *row) log(x vector.Value) vector.Value {
	if r.across() {
		return vmath.Log(r.strip, x)
	}
	one := r.Lanes(1)
	return one.FirstLane(vmath.Log(one, x))
}

// nanWhere returns x, or a NaN where a fold by witnessing has met one.
func (r *row) nanWhere(witness, x vector.Value) vector.Value {
	if r.across() {
		return r.strip.Select(r.strip.Ne(witness, witness), witness, x)
	}
	return r.Select(witness, r.float(math.NaN()), x)
}
