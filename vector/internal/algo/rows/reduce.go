package rows

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Kind says how a [Reduce] combines elements.
type Kind uint8

// The kinds of reduction. Max and Min give a NaN if any element is one. With no elements they
// give the least and the greatest value of the type, Sum gives 0, Product 1, and Mean a NaN.
const (
	Sum Kind = iota
	Max
	Min
	Product
	Mean // of floats, over the present lengths
)

var kinds = [...]struct {
	algorithm string
	combiner  combiner
	meaning   expr.Kind
}{
	Sum:     {"sum", adding, expr.KindAdd},
	Max:     {"maximum", maximising, expr.KindMax},
	Min:     {"minimum", minimising, expr.KindMin},
	Product: {"product", multiplying, expr.KindMul},
	Mean:    {"mean", adding, expr.KindAdd},
}

// OfNothing returns the result for no elements of the type t.
func (k Kind) OfNothing(t tensor.Type) tensor.Number {
	switch {
	case t == vector.Bool:
		return tensor.Truth(k == Min)
	case k == Mean:
		return tensor.Float(math.NaN())
	}
	return kinds[k].combiner.identity(t)
}

// Reduce combines elements. Its input has the axes of its output, and then those to combine.
//
// Floats are combined in float32. Integers are combined in the type in which the epilogue takes
// its result, or else in that of the output, and wrap around there: so bytes may be summed in int32.
// Bools have Max and Min.
type Reduce struct{ Kind Kind }

// Traits implements [op.Op].
func (Reduce) Traits() op.Traits {
	return withEpilogue("reduce")
}

// Work implements [op.Op].
func (Reduce) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Evaluate implements [op.Op].
func (o Reduce) Evaluate(c op.Arrays) {
	x, out, kind := c.In[0], c.Out[0], kinds[o.Kind]
	t := resultType(c.Expr, out.Type)
	identity := kind.combiner.identity(t)
	if x.Type.IsFloat() {
		t, identity = vector.Float64, kind.combiner.identity(vector.Float64)
	} else if x.Type == vector.Bool {
		t, identity = vector.Uint8, o.Kind.OfNothing(x.Type)
	}
	step := expr.New(kind.meaning, expr.Result(t), expr.Operand(0, t))
	over := x.Shape[out.Rank():]
	for i := range tensor.Indices(out.Shape...) {
		result, index := identity, slices.Concat(i, over)
		for j := range tensor.Indices(over...) {
			copy(index[len(i):], j)
			result = step.Eval(result, func(int) tensor.Number { return x.At(index...).Convert(x.Type, t) })
		}
		if o.Kind == Mean {
			result.Float /= float64(tensor.Product(over...))
		}
		c.Store(result, i)
	}
}

// Plan implements [op.Op].
func (o Reduce) Plan(p *tile.Planner, c op.Call) {
	x, out := c.In[0], c.Out[0]
	ok := p.Require(int(o.Kind) < len(kinds), "unknown kind of reduction %d", o.Kind) &&
		p.RequireShape("the output", out, x.Shape[:min(out.Rank(), x.Rank())]...)
	if !ok {
		return
	}
	p.Algorithm = kinds[o.Kind].algorithm
	r := reduction{kind: o.Kind, result: resultType(c.Expr, out.Type), epilogue: c.Epilogue()}
	switch {
	case x.Type.IsFloat():
		r.result = vector.Float32
		r.epilogue, ok = floatEpilogue(p, c)
	case x.Type == vector.Bool:
		ok = p.Require(o.Kind == Max || o.Kind == Min, "bools have no %s", p.Algorithm) &&
			p.RequireEpilogue(r.epilogue, vector.Bool, out.Shape, out)
		x.Type, r.result = vector.Uint8, vector.Uint8
		r.epilogue.Expr = c.Expr.After(expr.Convert(vector.Bool, expr.Result(vector.Uint8)))
	default:
		ok = p.Require(o.Kind != Mean && r.result.IsInteger(), "integers have no %s in %v", p.Algorithm, r.result) &&
			p.RequireEpilogue(r.epilogue, r.result, out.Shape, out)
	}
	if o.Kind == Mean {
		r.counted = x.Pick(tensor.Axes(out.Rank(), x.Rank())...)
	}
	if ok {
		r.plan(p, x, out)
	}
}

// A reduction is a well-formed Reduce.
type reduction struct {
	kind     Kind
	result   tensor.Type
	epilogue tile.Epilogue
	counted  tensor.Tensor // has the axes that a mean is over
}

const (
	// longestFold is the most elements that one unit of work should combine for each output.
	longestFold = 1 << 15
	// leastChunk is the fewest that are worth a place in the scratch buffer for their total.
	leastChunk = 64
)

func (d reduction) plan(p *tile.Planner, x, out tensor.Tensor) {
	free := out.Rank()
	x = tile.NewSpace(x).Simplify(free, x.Rank())[0]
	over := x.Shape[free:]
	inner := tensor.Product(over[1:]...)
	if over[0]*inner > longestFold {
		switch {
		case x.Length(free) == tensor.Fixed:
			d.plan(p, d.chunks(p, x, free, max(longestFold/2/inner, 1)), out)
			return
		case inner >= leastChunk:
			totals := reserveTotals(p, d.result, x, free, over[0]).WithLength(free, x.Length(free))
			d.partial().plan(p, x, totals)
			d.plan(p, totals, out)
			return
		}
	}
	space := tile.NewSpace(x)
	for _, t := range append([]tensor.Tensor{out}, d.epilogue.Operands...) {
		t.Shape, t.Open = x.Shape, x.Open
		t.Strides = slices.Concat(t.Strides, make(tensor.Strides, len(over)))
		space = append(space, t)
	}
	k := rowKernel{
		name: "Reduce", space: space, free: free, result: d.result, epilogue: d.epilogue.Expr,
		temporaries: 2, reads: 1, folds: 1, widest: tile.MaxLMUL, body: d.build,
	}
	if d.kind == Mean {
		k.others = []tensor.Tensor{d.counted}
	}
	if d.keepsNaNs() {
		k.folds, k.temporaries = 2, 4
	}
	k.emit(p)
}

func (d reduction) keepsNaNs() bool { return (d.kind == Max || d.kind == Min) && d.result.IsFloat() }

func (d reduction) build(r *row) {
	how := []combiner{kinds[d.kind].combiner}
	if d.keepsNaNs() {
		how = append(how, witnessing)
	}
	totals := r.foldEach(r.load(input), how...)
	results := totals[0]
	switch {
	case d.keepsNaNs():
		results = r.derive(func(i int) vector.Value { return r.nanWhere(totals[1][i], totals[0][i]) })
	case d.kind == Mean:
		count := r.Int(1)
		for axis := range d.counted.Rank() {
			count = count.Mul(r.Length(d.counted, axis))
		}
		share := r.share(count)
		results = r.derive(func(i int) vector.Value { return r.mul(totals[0][i], share) })
	}
	for _, c := range r.heads() {
		r.store(c, results.of(c))
	}
}

// partial returns the reduction that gives the total of a part of the elements.
func (d reduction) partial() reduction {
	if d.kind == Mean {
		d.kind = Sum
	}
	return reduction{kind: d.kind, result: d.result}
}

// chunks cuts a fixed axis of x into chunks of a size, and adds steps that combine each chunk, with all
// later axes, into the scratch buffer. The totals have the axes before that one, and one for the chunks.
func (d reduction) chunks(p *tile.Planner, x tensor.Tensor, axis, size int) tensor.Tensor {
	totals := reserveTotals(p, d.result, x, axis, tensor.CeilDiv(x.Shape[axis], size))
	for _, run := range tile.Cut(x.Shape[axis], size) {
		d.partial().plan(p, chunksOf(x, axis, run), totals.Slice(axis, run.Start/size, run.Count, 1))
	}
	return totals
}

// reserveTotals returns scratch memory with the leading axes of x, and
// then one of length n that is outermost in memory.
func reserveTotals(p *tile.Planner, t tensor.Type, x tensor.Tensor, leading, n int) tensor.Tensor {
	totals := p.Reserve(tensor.Scratch, t, append([]int{n}, x.Shape[:leading]...)...)
	totals = totals.Pick(append(tensor.Axes(1, leading+1), 0)...)
	for axis := range leading {
		totals = totals.WithLength(axis, x.Length(axis))
	}
	return totals
}

// chunksOf returns the part of t that a run covers on an axis, with one axis for its tiles and one within them.
func chunksOf(t tensor.Tensor, axis int, run tile.Run) tensor.Tensor {
	return t.Skip(run.Start*t.Strides[axis]).Split(axis, run.Count, run.Size)
}
