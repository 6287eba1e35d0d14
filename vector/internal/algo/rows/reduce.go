package rows

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Kind says how a [Reduce] combines elements.
type Kind uint8

// The kinds of reduction. A mean is a sum with a product in its epilogue.
// A maximum passes over NaNs, unless there is nothing else.
const (
	Sum Kind = iota
	Max
)

// Reduce combines elements. Its input has the axes of its output, and then those to combine.
type Reduce struct{ Kind Kind }

// Traits implements [op.Op].
func (Reduce) Traits() op.Traits {
	return op.Traits{Name: "reduce", Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// Work implements [op.Op].
func (Reduce) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Evaluate implements [op.Op].
func (o Reduce) Evaluate(c op.Arrays) {
	x, out := c.In[0], c.Out[0]
	for i := range tensor.Indices(out.Shape...) {
		result := [...]float64{Sum: 0, Max: math.NaN()}[o.Kind]
		for j := range tensor.Indices(x.Shape[out.Rank():]...) {
			term := x.Real(slices.Concat(i, j)...)
			if o.Kind == Sum {
				result += term
			} else if term > result || math.IsNaN(result) {
				result = term
			}
		}
		c.Store(tensor.Float(result), i)
	}
}

// Plan implements [op.Op].
func (o Reduce) Plan(p *tile.Planner, c op.Call) {
	x, out := c.In[0], c.Out[0]
	ok := p.Require(o.Kind <= Max, "unknown kind of reduction %d", o.Kind) &&
		p.RequireShape("the output", out, x.Shape[:min(out.Rank(), x.Rank())]...) &&
		p.RequireEpilogue(c.Epilogue(), vector.Float32, out.Shape, out)
	if ok {
		p.Algorithm = [...]string{Sum: "sum", Max: "maximum"}[o.Kind]
		reduce(p, o.Kind, x, out, c.Epilogue())
	}
}

// longestFold is the most elements that one unit of work combines for each output.
const longestFold = 1 << 15

// reduce adds the steps of a well-formed reduction.
func reduce(p *tile.Planner, kind Kind, x, out tensor.Tensor, e tile.Epilogue) {
	free := out.Rank()
	x = tile.NewSpace(x).Simplify(free, x.Rank())[0]
	over := x.Shape[free:]
	if tensor.Product(over...) > longestFold {
		size := max(longestFold/2/tensor.Product(over[1:]...), 1)
		reduce(p, kind, reduceChunks(p, kind, x, free, size), out, e)
		return
	}
	space := tile.NewSpace(x)
	for _, t := range append([]tensor.Tensor{out}, e.Operands...) {
		t.Shape, t.Open = x.Shape, x.Open
		t.Strides = slices.Concat(t.Strides, make(tensor.Strides, len(over)))
		space = append(space, t)
	}
	body := func(r *row) { r.store(r.head(), e.Expr, r.fold(kind, r.load(input))) }
	k := rowKernel{name: "Reduce", space: space, free: free, lane: vector.Float32, reads: 1, folds: 1, widest: 8, body: body}
	k.emit(p)
}

// reduceChunks cuts one axis of x into chunks of a size, and adds steps that combine each chunk, with
// all later axes, into the scratch buffer. The results have the axes before that one, and one for the chunks.
func reduceChunks(p *tile.Planner, kind Kind, x tensor.Tensor, axis, size int) tensor.Tensor {
	chunks := tensor.CeilDiv(x.Shape[axis], size)
	results := p.Reserve(tensor.Scratch, x.Type, append([]int{chunks}, x.Shape[:axis]...)...)
	results = results.Pick(append(tensor.Axes(1, axis+1), 0)...)
	for _, run := range tile.Cut(x.Shape[axis], size) {
		reduce(p, kind, chunksOf(x, axis, run), results.Slice(axis, run.Start/size, run.Count, 1), tile.Epilogue{})
	}
	return results
}

// chunksOf returns the part of t that a run covers on an axis, with one axis for its tiles and one within them.
func chunksOf(t tensor.Tensor, axis int, run tile.Run) tensor.Tensor {
	return t.Skip(run.Start*t.Strides[axis]).Split(axis, run.Count, run.Size)
}

func (k Kind) combine(s vector.Strip, x, y vector.Value) vector.Value {
	if k == Sum {
		return s.Add(x, y)
	}
	return s.Max(x, y)
}

// longestChain is the most additions that go into one accumulator. Longer sums
// are sums of sums, so that their error grows with the logarithm of their length.
const longestChain = 64

// fold combines n terms lane by lane, with unroll of them in one turn of a loop.
func (k Kind) fold(s vector.Strip, n, unroll int, term func(i vector.Scalar) vector.Value) vector.Value {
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
	for k == Sum && n > size*longestChain {
		size *= longestChain
	}
	total := s.Var(f.Typed(vector.Float32, vector.Const([...]float64{Sum: 0, Max: math.NaN()}[k])))
	f.Repeat(n/size, 1, func(i vector.Scalar) { s.Set(total, k.combine(s, total, part(i.Times(size), size))) })
	rest := n % size
	if rest > 0 {
		return k.combine(s, total, part(f.Int(n-rest), rest))
	}
	return s.Get(total)
}
