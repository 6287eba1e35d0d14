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
// Its input and its output are each float32 or float16.
type Softmax struct {
	Log bool // store the logarithm of the result
}

// Traits implements [op.Op].
func (Softmax) Traits() op.Traits {
	return withEpilogue("softmax")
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
	k := rowKernel{name: "Softmax", work: 16, temporaries: 4, reads: 4, folds: 2, widest: 4, body: o.build}
	if k, ok := k.alongLastAxis(p, c); ok {
		p.Algorithm = "softmax"
		k.emit(p)
	}
}

func (o Softmax) build(r *row) {
	x := r.keep(r.load(input))
	top := r.fold(x, maximising)
	shifted := r.keep(func(c piece) vector.Value { return c.Sub(x(c), top.of(c)) })
	power := r.keep(func(c piece) vector.Value { return vmath.Decay(c.Strip, shifted(c)) })
	if o.Log {
		sum := r.fold(power, adding)
		logSum := r.derive(func(i int) vector.Value { return r.log(sum[i]) })
		r.each(func(c piece) { r.store(c, c.Sub(shifted(c), logSum.of(c))) })
		return
	}

	// The powers wait in registers, or else in the output. If that is too narrow they are computed again.
	out := r.space[output]
	waitsInOutput := !r.resident && out.Type == r.result
	sum := r.fold(func(c piece) vector.Value {
		value := power(c)
		if waitsInOutput {
			r.StoreLanes(c.Strip, out, r.along, value, c.index...)
		}
		return value
	}, adding)
	if waitsInOutput {
		power = r.load(output)
	}
	scale := r.derive(func(i int) vector.Value { return r.reciprocal(sum[i]) })
	r.each(func(c piece) { r.store(c, c.Mul(power(c), scale.of(c))) })
}
