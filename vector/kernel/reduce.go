package kernel

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A ReduceKind says how a [Reduce] combines elements.
type ReduceKind uint8

// The kinds of reduction. A mean is a sum with a product in its epilogue.
// A maximum passes over NaNs, unless there is nothing else.
const (
	ReduceSum ReduceKind = iota
	ReduceMax
)

// Reduce combines, for each index of Shape, the elements at all indices of Over.
// Its inputs are the tensor and then the epilogue's operands.
type Reduce struct {
	Kind        ReduceKind
	Shape, Over []int
	In          Strides  // over (Shape..., Over...)
	Out         Strides  // over Shape
	Epilogue    Epilogue // over Shape
}

func (op Reduce) plan(p *planner) {
	if p.require(op.Kind <= ReduceMax, "unknown kind of reduction %d", op.Kind) &&
		p.requireShape("the reduction's output", op.Shape, op.Out) &&
		p.requireShape("the reduction's input", slices.Concat(op.Shape, op.Over), op.In) &&
		p.requireEpilogue(op.Epilogue, len(op.Shape)) {
		p.Algorithm = [...]string{ReduceSum: "sum", ReduceMax: "maximum"}[op.Kind]
		p.reduce(op, output, inputs(0, 1+len(op.Epilogue.Operands))...)
	}
}

// longestFold is the most elements that one unit of work combines for each output.
const longestFold = 1 << 15

// reduce adds the steps of a well-formed op.
func (p *planner) reduce(op Reduce, out Buffer, in ...Buffer) {
	free := len(op.Shape)
	s := space{slices.Concat(op.Shape, op.Over), []Strides{op.In}}
	for _, t := range append([]Strides{op.Out}, op.Epilogue.Operands...) {
		s.tensors = append(s.tensors, slices.Concat(t, make(Strides, len(op.Over))))
	}
	s = s.simplify(free, len(s.shape))
	if over := s.shape[free:]; product(over...) > longestFold {
		partial, strides, chunks := p.reduceChunks(op.Kind, s, free, max(longestFold/2/product(over[1:]...), 1), in[0])
		op.In, op.Over = strides, []int{chunks}
		p.reduce(op, out, append([]Buffer{partial}, in[1:]...)...)
		return
	}
	k := rowKernel{name: "Reduce", space: s, free: free, reads: 1, folds: 1, widest: 8, body: func(r *row) {
		r.store(r.head(), op.Epilogue.Expr, r.fold(op.Kind, r.load(rowInput)))
	}}
	p.Run = append(p.Run, p.rowStep(k, out, in...))
}

// reduceChunks cuts one axis of the first tensor of s into chunks of a size, and adds
// steps that combine each chunk, with all later axes, into the scratch buffer. It
// returns the results, their strides over the axes up to that one, and the number of chunks.
func (p *planner) reduceChunks(kind ReduceKind, s space, axis, size int, in Buffer) (Buffer, Strides, int) {
	from, outer := s.tensors[0], s.shape[:axis]
	chunks := ceilDiv(s.shape[axis], size)
	to := append(dense(outer...), product(outer...))
	results := p.reserve(Scratch, chunks*product(outer...))
	for _, r := range cut(s.shape[axis], size) {
		p.reduce(Reduce{
			Kind:  kind,
			Shape: append(slices.Clip(outer), r.count),
			Over:  append([]int{r.size}, s.shape[axis+1:]...),
			In:    slices.Insert(slices.Clone(from), axis, size*from[axis]),
			Out:   to,
		}, results.plus(r.start/size*to.last()), in.plus(r.start*from[axis]))
	}
	return results, to, chunks
}

func (k ReduceKind) combine(s vector.Strip, x, y vector.Value) vector.Value {
	if k == ReduceSum {
		return s.Add(x, y)
	}
	return s.Max(x, y)
}

// longestChain is the most additions that go into one accumulator. Longer sums
// are sums of sums, so that their error grows with the logarithm of their length.
const longestChain = 64

// fold combines n terms lane by lane, with unroll of them in one turn of a loop.
func (k ReduceKind) fold(s vector.Strip, n, unroll int, term func(i vector.Scalar) vector.Value) vector.Value {
	f := s.Func()
	if n <= unroll {
		total := term(f.Int(0))
		for i := 1; i < n; i++ {
			total = k.combine(s, total, term(f.Int(i)))
		}
		return total
	}
	part := func(first vector.Scalar, size int) vector.Value {
		return k.fold(s, size, unroll, func(i vector.Scalar) vector.Value { return term(first.Add(i)) })
	}
	size := unroll
	for k == ReduceSum && n > size*longestChain {
		size *= longestChain
	}
	total := s.Var(f.Typed(vector.Float32, vector.Const([...]float64{ReduceSum: 0, ReduceMax: math.NaN()}[k])))
	f.Repeat(n/size, 1, func(i vector.Scalar) { s.Set(total, k.combine(s, total, part(i.Times(size), size))) })
	if rest := n % size; rest > 0 {
		return k.combine(s, total, part(f.Int(n-rest), rest))
	}
	return s.Get(total)
}
