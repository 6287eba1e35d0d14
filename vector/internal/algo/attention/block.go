package attention

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
	"github.com/rvasm/rvasm/vector/vmath"
)

// A block is the code for some queries, one in each lane. Keys and values are then scalars that need no
// packing, and the softmax never combines lanes. It takes the keys in chunks, and whenever one
// raises the greatest score, it scales down what the earlier ones gave.
type block struct {
	job
	workspace
	s     tile.Stage
	slot  vector.Scalar
	batch []vector.Scalar

	v            vector.Strip
	first, count vector.Scalar // of the queries; lanes beyond those compute nothing of use
}

// A chunk is some adjacent keys, with their values.
type chunk struct {
	first, count vector.Scalar
	alone        bool // there is no other
}

var float32Products = tile.Products{}.For(vector.Float32)

// start writes the code for a tile of the queries.
func (b block) start(queries tile.Tile) {
	b.first, b.count = queries.Scalar, b.s.Int(queries.Size)
	if !b.openQueries() {
		b.run(queries.Size)
		return
	}
	// One register is several times faster for the last few queries, or for the only one of a decoder.
	few := b.Lanes(1)
	b.count = b.s.Length(b.out, b.rowAxis()).Sub(b.first).Min(b.count)
	b.s.If(b.count.Gt(vector.Const(0)), func() {
		if queries.Size <= few {
			b.run(queries.Size)
		} else {
			b.s.IfElse(b.count.Gt(vector.Const(few)), func() { b.run(queries.Size) }, func() { b.run(few) })
		}
	})
}

func (b block) run(lanes int) {
	b.v = b.s.Lanes(lanes)
	b.transposeQueries()

	// The top is finite, so that a chunk of masked keys gives zeros and no NaN.
	b.store(b.running, b.s.Int(topRow), b.splat(-math.MaxFloat32))
	zero := b.splat(0)
	b.store(b.running, b.s.Int(totalRow), zero)
	keys := b.s.Length(b.keys, b.rowAxis())
	n, known := keys.Known()
	if known && n == b.chunk {
		b.take(chunk{b.s.Int(0), keys, true})
		b.finish()
		return
	}
	b.repeat(b.s.Int(b.columns()), func(column vector.Scalar) { b.store(b.sums, column, zero) })
	whole, size := keys.Div(vector.Const(b.chunk)), b.s.Int(b.chunk)
	b.s.Loop(b.s.Int(0), whole, func(i vector.Scalar) { b.take(chunk{first: i.Times(b.chunk), count: size}) })
	rest := chunk{first: whole.Times(b.chunk), count: keys.Sub(whole.Times(b.chunk))}
	if !known {
		b.s.If(rest.count.Gt(vector.Const(0)), func() { b.take(rest) })
	} else if n%b.chunk > 0 {
		b.take(chunk{first: b.s.Int(n - n%b.chunk), count: b.s.Int(n % b.chunk)})
	}
	b.finish()
}

func (b block) take(c chunk) {
	b.multiplyKeys(c)
	b.exponentiate(c, b.raiseTop(c))
	b.multiplyValues(c)
}

func (b block) splat(x float64) vector.Value { return b.v.Splat(b.Type, vector.Const(x)) }

// index returns that of an element of one of the block's matrices.
func (b block) index(row, column vector.Scalar) []vector.Scalar { return append(b.batch, row, column) }

// load returns a row of a tensor of the workspace.
func (b block) load(t tensor.Tensor, row vector.Scalar) vector.Value {
	return b.v.Load(b.s.At(t, b.slot, row))
}

func (b block) store(t tensor.Tensor, row vector.Scalar, value vector.Value) {
	b.v.Store(b.s.At(t, b.slot, row), value)
}

// repeat calls body for each number below count, two in a turn, so that one hides the other's waits.
func (b block) repeat(count vector.Scalar, body func(i vector.Scalar)) {
	const unroll = 2
	n, known := count.Known()
	if known && !b.IsGo() {
		b.s.Repeat(n, unroll, body)
	} else {
		b.s.Loop(b.s.Int(0), count, body)
	}
}

// alongRows calls visit for the vectors that cover a row of the given width, for each query.
func (b block) alongRows(width int, visit func(v vector.Strip, query, column vector.Scalar)) {
	b.s.Loop(b.s.Int(0), b.count, func(query vector.Scalar) {
		b.s.Over(tile.Cut(width, b.Lanes(b.group())), b.s.Int(0), func(t tile.Tile) {
			visit(b.s.Lanes(t.Size), query, t.Scalar)
		})
	})
}

// transposeQueries fills the panel. The strided side is the workspace, whose rows do not collide in the cache.
func (b block) transposeQueries() {
	b.alongRows(b.depth(), func(v vector.Strip, query, column vector.Scalar) {
		row := b.s.LoadLanes(v, b.queries, b.columnAxis(), b.index(b.first.Add(query), column)...)
		b.s.StoreLanes(v, b.panel, 1, row, b.slot, column, query)
	})
}

// tileRows returns the accumulators for sums of that many terms, whose scalars lie stride apart.
func (b block) tileRows(terms, stride int) int {
	const enough = 8 // to hide the latency of one register
	lanes, _ := b.v.Len().Known()
	rows := min(b.Accumulators(float32Products, b.LMUL(lanes), terms), enough)
	return max(tile.RowsWithin(rows, b.Type, stride), 1)
}

// term returns the term that multiplies a row of the workspace by a scalar for each of n accumulators.
func (b block) term(scalars vector.Slice, stride, n int, vectors tensor.Tensor) tile.Term {
	return func(sums *tile.Block, i, j vector.Scalar) {
		row := b.v.Load(b.s.At(vectors, b.slot).From(j))
		for r := range n {
			sums.Add(r, b.s.Load(scalars.From(i).Skip(r*stride)), row)
		}
	}
}

// multiplyKeys stores the products of the queries with each key of a chunk.
func (b block) multiplyKeys(c chunk) {
	stride := b.keys.Strides[b.rowAxis()]
	multiply := func(key vector.Scalar, n int) {
		keys := b.s.At(b.keys, b.index(c.first.Add(key), b.s.Int(0))...)
		sums := b.s.NewBlock(b.v, float32Products, n)
		sums.Sum([]tile.Span{{N: b.depth(), A: b.keys.Strides.Last(), B: b.lanes}}, b.term(keys, stride, n, b.panel))
		for r := range n {
			b.store(b.weights, key.Plus(r), sums.Result(r))
		}
	}
	rows := b.tileRows(b.depth(), stride)
	if n, ok := c.count.Known(); ok {
		b.s.Over(tile.CutEvenly(n, rows), b.s.Int(0), func(t tile.Tile) { multiply(t.Scalar, t.Size) })
		return
	}
	rows = min(rows, b.chunk)
	tiles := c.count.Div(vector.Const(rows))
	b.s.Loop(b.s.Int(0), tiles, func(i vector.Scalar) { multiply(i.Times(rows), rows) })
	b.s.Loop(tiles.Times(rows), c.count, func(key vector.Scalar) { multiply(key, 1) })
}

// raiseTop turns the products of a chunk into scores, and returns the greatest so far.
func (b block) raiseTop(c chunk) vector.Value {
	present := b.v
	if b.openQueries() && len(b.scores.Operands) > 0 {
		present = b.v.Where(b.v.Lt(b.v.Iota(vector.Int32), b.count.Convert(vector.Int32)))
	}
	top := b.v.Var(b.load(b.running, b.s.Int(topRow)))
	b.repeat(c.count, func(key vector.Scalar) {
		score := b.Scores.Build(b.v, b.load(b.weights, key), func(i int) vector.Value {
			return b.s.LoadLanes(present, b.scores.Operands[i], b.columnAxis(), b.index(c.first.Add(key), b.first)...)
		})
		if b.Scores != nil {
			b.store(b.weights, key, score)
		}
		b.v.Set(top, b.v.Max(top, score))
	})
	return top
}

// exponentiate turns the scores of a chunk into weights, and brings the running rows up to date.
func (b block) exponentiate(c chunk, top vector.Value) {
	earlier := b.splat(0)
	if !c.alone {
		decay := vmath.Decay(b.v, b.v.Sub(b.load(b.running, b.s.Int(topRow)), top))
		b.store(b.running, b.s.Int(decayRow), decay)
		b.store(b.running, b.s.Int(topRow), top)
		earlier = b.v.Mul(decay, b.load(b.running, b.s.Int(totalRow)))
	}
	b.store(b.running, b.s.Int(totalRow), earlier)

	// Each chunk has a sum of its own, so that rounding errors do not pile up.
	total := b.v.Var(b.splat(0))
	b.repeat(c.count, func(key vector.Scalar) {
		weight := vmath.Decay(b.v, b.v.Sub(b.load(b.weights, key), top))
		b.store(b.weights, key, weight)
		b.v.Set(total, b.v.Add(total, weight))
	})
	b.store(b.running, b.s.Int(totalRow), b.v.Add(total, b.load(b.running, b.s.Int(totalRow))))
}

// multiplyValues adds the weighted values of a chunk to the sums.
func (b block) multiplyValues(c chunk) {
	stride := b.values.Strides.Last()
	b.s.Over(tile.CutEvenly(b.columns(), b.tileRows(b.chunk, stride)), b.s.Int(0), func(columns tile.Tile) {
		term := b.term(b.s.At(b.values, b.index(c.first, columns.Scalar)...), stride, columns.Size, b.weights)
		span := tile.Span{N: b.chunk, A: b.values.Strides[b.rowAxis()], B: b.lanes}
		sums := b.s.NewBlock(b.v, float32Products, columns.Size)
		if n, ok := c.count.Known(); ok {
			span.N = n
			sums.Sum([]tile.Span{span}, term)
		} else {
			sums.SumOpen(span, c.count, term)
		}
		var decay vector.Value
		if !c.alone {
			decay = b.load(b.running, b.s.Int(decayRow))
		}
		for r := range columns.Size {
			sum := sums.Result(r)
			if !c.alone {
				sum = b.v.MulAdd(decay, b.load(b.sums, columns.Plus(r)), sum)
			}
			b.store(b.sums, columns.Plus(r), sum)
		}
	})
}

// finish divides the sums by the total of the weights, applies the epilogue, and stores the rows of the output.
func (b block) finish() {
	// The total is at least 1, unless the softmax is undefined. Its reciprocal is then a NaN.
	b.store(b.running, b.s.Int(totalRow), vmath.Reciprocal(b.v, b.load(b.running, b.s.Int(totalRow))))
	b.alongRows(b.columns(), func(v vector.Strip, query, column vector.Scalar) {
		share := b.s.Load(b.s.At(b.running, b.slot, b.s.Int(totalRow), query))
		mean := v.Var(v.Mul(b.s.LoadLanes(v, b.sums, 1, b.slot, column, query), share))
		keys := b.s.Length(b.keys, b.rowAxis())
		weighNothing := func() {
			v.Set(mean, v.Splat(b.Type, vector.Const(0)))
			b.s.Loop(b.s.Int(0), keys, func(key vector.Scalar) { // a value that is not finite still shows
				value := v.Splat(b.Type, b.s.LoadLanes(v, b.values, b.columnAxis(), b.index(key, column)...))
				v.Set(mean, v.MulAdd(value, vector.Const(0), mean))
			})
		}
		if b.ZeroUndefined {
			b.s.If(share.Ne(share), weighNothing)
		} else if b.keys.Length(b.rowAxis()) != tensor.Fixed {
			b.s.If(keys.Eq(vector.Const(0)), weighNothing)
		}
		index := b.index(b.first.Add(query), column)
		b.s.StoreLanes(v, b.out, b.columnAxis(), b.epilogue.Apply(b.s, v, mean, b.columnAxis(), index...), index...)
	})
}
