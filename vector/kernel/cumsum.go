package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// CumSum stores running sums along the last axis of Shape, which may have any
// stride: negative ones reverse the sum. Its one input does not overlap its output.
type CumSum struct {
	Shape     []int
	In, Out   Strides
	Exclusive bool // each sum leaves its own element out
}

func (op CumSum) plan(p *planner) {
	if p.requireRows("the running sum", op.Shape, op.In, op.Out) {
		p.Algorithm = "running sum"
		p.cumSum(op, output, Buffer{Kind: Input})
	}
}

// A long row is cut into chunks, each of which starts from the sum of those before.
// That keeps its accuracy, and gives even a single row many lanes. A chunk is an odd
// number of cache lines, so that those of the lanes do not evict each other.
const (
	longestScan = 256
	scanChunk   = 3 * lineSize
)

// cumSum adds the steps of a well-formed op.
func (p *planner) cumSum(op CumSum, out, in Buffer) {
	s := space{op.Shape, []Strides{op.In, op.Out}}.simplify(0, len(op.Shape)-1)
	last := len(s.shape) - 1
	if s.shape[last] <= longestScan {
		p.scan(s, op.Exclusive, out, in)
		return
	}
	totals, strides, chunks := p.reduceChunks(ReduceSum, s, last, scanChunk, in)
	shape := append(slices.Clone(s.shape[:last]), chunks)
	before := p.reserve(Scratch, product(shape...))
	p.cumSum(CumSum{Shape: shape, In: strides, Out: strides, Exclusive: true}, before, totals)
	from, to := s.tensors[rowInput], s.tensors[rowOutput]
	split := func(t Strides) Strides { return slices.Insert(slices.Clone(t), last, scanChunk*t.last()) }
	for _, r := range cut(s.shape[last], scanChunk) {
		chunked := space{append(slices.Clone(shape[:last]), r.count, r.size), []Strides{split(from), split(to), append(slices.Clip(strides), 0)}}
		p.scan(chunked, op.Exclusive, out.plus(r.start*to.last()), in.plus(r.start*from.last()), before.plus(r.start/scanChunk*strides.last()))
	}
}

// scan adds a step for running sums along the last axis. A second input, if any, is added to all those of a row.
func (p *planner) scan(s space, exclusive bool, out Buffer, in ...Buffer) {
	k := rowKernel{name: "CumSum", space: s, free: len(s.shape) - 1, work: 1, reads: 1, sequential: true, widest: 4, body: func(r *row) {
		var before vector.Value
		if len(in) > 1 {
			before = r.first(rowOperands)
		}
		sum := r.strip.Var(r.Typed(vector.Float32, vector.Const(0)))
		r.each(func(c piece) {
			x := r.load(rowInput)(c)
			if !exclusive {
				c.Set(sum, c.Add(sum, x))
			}
			if before == nil {
				r.store(c, nil, sum)
			} else {
				r.store(c, nil, c.Add(sum, before))
			}
			if exclusive {
				c.Set(sum, c.Add(sum, x))
			}
		})
	}}
	p.Run = append(p.Run, p.rowStep(k, out, in...))
}
