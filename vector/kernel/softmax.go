package kernel

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/vmath"
)

// Softmax normalises the exponentials along the last axis of Shape, which may
// have any stride. Its one input does not overlap its output.
type Softmax struct {
	Shape   []int
	In, Out Strides
	Log     bool // store the logarithm of the result
}

func (op Softmax) plan(p *planner) {
	if !p.requireRows("the softmax", op.Shape, op.In, op.Out) {
		return
	}
	p.Algorithm = "softmax"
	k := rowKernel{
		name: "Softmax", space: space{op.Shape, []Strides{op.In, op.Out}}, free: len(op.Shape) - 1,
		work: 16, reads: 4, folds: 2, widest: 4, body: op.build,
	}
	p.Run = append(p.Run, p.rowStep(k, output, inputs(0, 1)...))
}

func (op Softmax) build(r *row) {
	x := r.keep(r.load(rowInput))
	top := r.fold(ReduceMax, x)
	shifted := r.keep(func(c piece) vector.Value { return c.Sub(x(c), top) })
	power := r.keep(func(c piece) vector.Value { return vmath.Decay(c.Strip, shifted(c)) })
	if op.Log {
		head := r.head()
		lanes := vmath.Log(head.Strip, r.fold(ReduceSum, power))
		var logSum vector.Value = lanes
		if !r.across() {
			logSum = head.FirstLane(lanes)
		}
		r.each(func(c piece) { r.store(c, nil, c.Sub(shifted(c), logSum)) })
		return
	}
	sum := r.fold(ReduceSum, func(c piece) vector.Value {
		v := power(c)
		if !r.resident {
			r.store(c, nil, v)
		}
		return v
	})
	if !r.resident {
		power = r.load(rowOutput)
	}
	var scale vector.Value
	if r.across() {
		scale = vmath.Reciprocal(r.strip, sum)
	} else {
		scale = r.Typed(vector.Float32, vector.Const(1)).Div(sum)
	}
	r.each(func(c piece) { r.store(c, nil, c.Mul(power(c), scale)) })
}
