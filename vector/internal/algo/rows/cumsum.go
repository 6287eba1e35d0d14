package rows

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// CumSum stores running sums along the last axis, which may have any stride: negative ones reverse the sum.
// Its input and its output have one type, which is float32 or an integer.
type CumSum struct {
	Exclusive bool // each sum leaves its own element out
}

// Traits implements [op.Op].
func (CumSum) Traits() op.Traits {
	return op.Traits{Name: "cumsum", Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}}
}

// Work implements [op.Op].
func (CumSum) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Evaluate implements [op.Op].
func (o CumSum) Evaluate(c op.Arrays) {
	eachRow(c.In[0], func(row []tensor.Number, index func(int) []int) {
		var sum tensor.Number
		for j, x := range row {
			before := sum
			sum = tensor.Number{Float: sum.Float + x.Float, Int: sum.Int + x.Int}
			if o.Exclusive {
				c.Store(before, index(j))
			} else {
				c.Store(sum, index(j))
			}
		}
	})
}

// Plan implements [op.Op].
func (o CumSum) Plan(p *tile.Planner, c op.Call) {
	t := c.In[0].Type
	summable := t == vector.Float32 || t.IsInteger()
	ok := requireRows(p, c.In[0], c.Out[0]) &&
		p.Require(summable && c.Out[0].Type == t, "cannot sum %v into %v", t, c.Out[0].Type)
	if ok {
		p.Algorithm = "running sum"
		o.plan(p, c.In[0], c.Out[0])
	}
}

// A long, fixed row is cut into chunks, each of which starts from the sum of those before.
// That keeps its accuracy, and gives even a single row many lanes. A chunk is an odd
// number of cache lines, so that those of the lanes do not evict each other.
const (
	longestScan = 256
	chunkLines  = 3
)

// plan adds the steps of a well-formed running sum.
func (o CumSum) plan(p *tile.Planner, x, out tensor.Tensor) {
	s := tile.NewSpace(x, out).Simplify(0, x.Rank()-1)
	last := s.Rank() - 1
	if s.Shape()[last] <= longestScan || s[input].Length(last) != tensor.Fixed {
		o.scan(p, s)
		return
	}
	size := chunkLines * p.Line(x.Type)
	totals := reduction{kind: Sum, result: x.Type}.chunks(p, s[input], last, size)
	before := reserveTotals(p, x.Type, totals, last, totals.Shape[last])
	CumSum{Exclusive: true}.plan(p, totals, before)
	for _, run := range tile.Cut(s.Shape()[last], size) {
		chunks := s.Restate(func(t tensor.Tensor) tensor.Tensor { return chunksOf(t, last, run) })
		starts := before.Slice(last, run.Start/size, run.Count, 1).Insert(last+1, run.Size, 0)
		o.scan(p, append(chunks, starts))
	}
}

// scan adds a step for running sums along the last axis. An operand, if there is one, is added to all those of a row.
func (o CumSum) scan(p *tile.Planner, s tile.Space) {
	rowKernel{
		name: "CumSum", space: s, free: s.Rank() - 1, result: s[input].Type,
		work: 1, temporaries: 2, reads: 1, sequential: true, widest: 4, body: o.build,
	}.emit(p)
}

func (o CumSum) build(r *row) {
	zero := r.Typed(r.result, vector.Const(0))
	sum := r.strip.Var(zero)
	var before vector.Value
	if len(r.space) > firstOperand {
		before = r.first(firstOperand)[0]
	}
	step := func(c piece) {
		x := r.load(input)(c)
		if !o.Exclusive {
			c.Set(sum, c.Add(sum, x))
		}
		if before == nil {
			r.store(c, sum)
		} else {
			r.store(c, c.Add(sum, before))
		}
		if o.Exclusive {
			c.Set(sum, c.Add(sum, x))
		}
	}
	most := r.space.Shape()[r.free]
	if most <= longestScan || !r.result.IsFloat() {
		r.each(step)
		return
	}

	// A long, open row keeps its accuracy by chunks too, but takes them one after another.
	size := int(math.Sqrt(float64(most)))
	length, earlier := r.Length(r.space[input], r.free), r.strip.Var(zero)
	before = earlier
	r.Loop(r.Int(0), length.Plus(size-1).Div(vector.Const(size)), func(chunk vector.Scalar) {
		first := chunk.Times(size)
		r.Loop(first, first.Plus(size).Min(length), func(i vector.Scalar) { step(r.pieces(r.strip, i)[0]) })
		r.strip.Set(earlier, r.strip.Add(earlier, sum))
		r.strip.Set(sum, zero)
	})
}
