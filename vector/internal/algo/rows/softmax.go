package rows

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
	"github.com/rvasm/rvasm/vector/vmath"
)

// Softmax normalises the exponentials along the last axis, which may have any stride.
type Softmax struct {
	Log bool // store the logarithm of the result
}

// Traits implements [op.Op].
func (Softmax) Traits() op.Traits {
	return op.Traits{Name: "softmax", Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}}
}

// Work implements [op.Op].
func (Softmax) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Evaluate implements [op.Op].
func (o Softmax) Evaluate(c op.Arrays) {
	eachRow(c.In[0], func(row []tensor.Number, index func(int) []int) {
		top, sum := math.Inf(-1), 0.0
		for _, x := range row {
			top = max(top, x.Float)
		}
		for _, x := range row {
			sum += math.Exp(x.Float - top)
		}
		for j, x := range row {
			result := math.Exp(x.Float-top) / sum
			if o.Log {
				result = x.Float - top - math.Log(sum)
			}
			c.Store(tensor.Float(result), index(j))
		}
	})
}

// Plan implements [op.Op].
func (o Softmax) Plan(p *tile.Planner, c op.Call) {
	x, out := c.In[0], c.Out[0]
	if !requireRows(p, x, out) {
		return
	}
	p.Algorithm = "softmax"
	rowKernel{
		name: "Softmax", space: tile.NewSpace(x, out), free: x.Rank() - 1, lane: vector.Float32,
		work: 16, reads: 4, folds: 2, widest: 4, body: o.build,
	}.emit(p)
}

func (o Softmax) build(r *row) {
	x := r.keep(r.load(input))
	top := r.fold(Max, x)
	shifted := r.keep(func(c piece) vector.Value { return c.Sub(x(c), top) })
	power := r.keep(func(c piece) vector.Value { return vmath.Decay(c.Strip, shifted(c)) })
	if o.Log {
		head := r.head()
		lanes := vmath.Log(head.Strip, r.fold(Sum, power))
		var logSum vector.Value = lanes
		if !r.across() {
			logSum = head.FirstLane(lanes)
		}
		r.each(func(c piece) { r.store(c, nil, c.Sub(shifted(c), logSum)) })
		return
	}
	sum := r.fold(Sum, func(c piece) vector.Value {
		v := power(c)
		if !r.resident {
			r.store(c, nil, v)
		}
		return v
	})
	if !r.resident {
		power = r.load(output)
	}
	var scale vector.Value
	if r.across() {
		scale = vmath.Reciprocal(r.strip, sum)
	} else {
		scale = r.Typed(vector.Float32, vector.Const(1)).Div(sum)
	}
	r.each(func(c piece) { r.store(c, nil, c.Mul(power(c), scale)) })
}
