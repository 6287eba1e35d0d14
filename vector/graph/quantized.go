package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A quantized model is lowered as the float32 graph that it stands for. But each dequantized buffer
// remembers its integers. A task that can work on those does so, and its result has integers behind it
// in turn. Quantizing starts from them too, so in the end nothing reads the floats, and their tasks are dropped.

// A quantized is a float32 tensor as integers on a grid, held to a range.
type quantized struct {
	integers view
	grid
	low, high float64
}

// An origin says what a buffer was dequantized from.
type origin struct {
	floats view // all of the buffer
	quantized
}

func onGrid(integers view, g grid) quantized {
	return quantized{integers, g, math.Inf(-1), math.Inf(1)}
}

func (q quantized) isClamped() bool { return !math.IsInf(q.low, -1) || !math.IsInf(q.high, 1) }

func (q quantized) isBytes() bool { return q.integers.elem.Bits() == 8 }

// origin returns the integers behind v.
func (v view) origin() (q quantized, ok bool) {
	if v.dequantizes == nil {
		return q, false
	}
	q = v.dequantizes.quantized
	for _, part := range []*view{&q.integers, &q.scale, &q.zero} {
		*part, ok = newRemap(v.dequantizes.floats, *part).apply(v)
		if !ok {
			break
		}
	}
	return q, ok
}

// setOrigin notes that v holds the value of q, if it is a whole buffer.
func (v view) setOrigin(q quantized) {
	if v.count() > 0 && v.covers() {
		v.dequantizes = &origin{v, q}
	}
}

// uniform returns the value of a constant whose elements are all one.
func (v view) uniform() (float64, bool) {
	if !v.isConstant() || v.count() == 0 {
		return 0, false
	}
	numbers := v.stored().numbers()
	differs := slices.ContainsFunc(numbers, func(n tensor.Number) bool { return n != numbers[0] })
	return numbers[0].Real(v.elem), !differs
}

func (v view) isZero() bool {
	x, ok := v.uniform()
	return ok && x == 0
}

// uniform returns the scale and the zero point, if they are known and the same throughout, and the scale is positive.
func (g grid) uniform() (scale, zero float64, ok bool) {
	scale, knowsScale := g.scale.uniform()
	zero, knowsZero := g.zero.uniform()
	return scale, zero, knowsScale && knowsZero && scale > 0
}

// formula returns the value of q, given the nodes that read its integers, scale and zero point.
func (q quantized) formula(x []*expr.Expr) *expr.Expr {
	steps := expr.Convert(vector.Float32, x[0])
	if !q.zero.isZero() {
		steps = expr.Sub(steps, expr.Convert(vector.Float32, x[2]))
	}
	return holdWithin(expr.Mul(steps, x[1]), q.low, q.high, math.Inf(-1), math.Inf(1))
}

// holdWithin holds x from low to high, where those are tighter than the bounds that it has anyway.
func holdWithin(x *expr.Expr, low, high, least, greatest float64) *expr.Expr {
	if low > least {
		x = expr.Max(x, expr.Like(x, min(low, greatest)))
	}
	if high < greatest {
		x = expr.Min(x, expr.Like(x, max(high, least)))
	}
	return x
}

// operands returns what formula reads, with a zero point that is the same throughout as one number.
func (q quantized) operands() []view {
	zero := q.zero
	if x, ok := zero.uniform(); ok {
		zero = scalarOf(zero.elem, x).broadcastLike(q.integers)
	}
	return []view{q.integers, q.scale, zero}
}

// dequantize returns the real numbers that integers stand for.
func (c *compiler) dequantize(integers view, g grid) view {
	needSameType(integers, g.zero)
	q := onGrid(integers, g)
	floats := c.compute(q.formula, q.operands()...)
	floats.setOrigin(q)
	return floats
}

// quantize returns the integers on a grid that are nearest to x.
func (c *compiler) quantize(x view, to grid) view {
	elem := to.zero.elem
	if elem.Bits() > 16 {
		refuse("quantizing to %v is not supported", elem)
	}
	from, known := x.origin()
	scale, zero, uniform := to.uniform()
	if known && uniform {
		if requantized, ok := c.requantize(from, elem, scale, zero); ok {
			return requantized
		}
	}
	inverse := c.apply(reciprocal, to.scale.stored()).broadcastLike(x)
	return c.compute(func(x []*expr.Expr) *expr.Expr {
		steps := expr.Quotient(x[0], x[1], x[2])
		if to.zero.isZero() {
			return expr.Saturate(elem, steps)
		}
		return expr.Saturate(elem, addZeroPoint(steps, x[3]))
	}, x, to.scale, inverse, to.zero)
}

// addZeroPoint rounds steps and then adds a zero point, in integers of twice its width.
// Adding it before rounding would send ties the other way where it is odd.
func addZeroPoint(steps, zero *expr.Expr) *expr.Expr {
	wide := ir.Resized(vector.Int8, 2*zero.Type.Bits())
	rounded := expr.Saturate(wide, steps)
	if zero.Kind == expr.KindConst && zero.Value.Int == 0 {
		return rounded
	}
	return expr.AddSaturated(rounded, expr.Convert(wide, zero))
}

// requantize goes from one grid to another without the real numbers between, where that is less work.
func (c *compiler) requantize(from quantized, elem tensor.Type, scale, zero float64) (view, bool) {
	least, greatest := ir.Limits(elem)
	onNewGrid := func(x float64) float64 { return math.RoundToEven(float64(float32(x/scale))) + zero }
	hold := func(x *expr.Expr) *expr.Expr {
		return holdWithin(x, onNewGrid(from.low), onNewGrid(from.high), float64(least), float64(greatest))
	}
	fromScale, fromZero, uniform := from.uniform()
	switch {
	case uniform && from.integers.elem == elem && fromScale == scale && fromZero == zero:
		if !from.isClamped() {
			return from.integers, true
		}
		return c.apply(hold, from.integers), true
	case from.integers.elem == vector.Int32 && from.zero.isZero():
		ratio := c.combine(expr.Div, from.scale.stored(), scalar(scale)).broadcastLike(from.integers)
		return c.compute(func(x []*expr.Expr) *expr.Expr {
			steps := expr.Mul(expr.Convert(vector.Float32, x[0]), x[1])
			return expr.Saturate(elem, hold(addZeroPoint(steps, expr.Const(elem, tensor.Int(int64(zero))))))
		}, from.integers, ratio), true
	}
	return view{}, false
}

// useIntegers changes t, which is about to be emitted,
// to start from the integers behind what it reads, as far as it can.
func (c *compiler) useIntegers(t *task) {
	if !slices.ContainsFunc(t.reads(), func(v view) bool { return v.dequantizes != nil }) || t.pinned {
		return
	}
	t.tidy()
	var result quantized
	var ok bool
	switch kernel := t.op.(type) {
	case conv.Conv, gemm.MatMul:
		result, ok = c.integerProduct(t)
	case conv.Pool:
		result, ok = c.integerPool(t, kernel)
	case rows.Reduce:
		result, ok = c.integerSum(t, kernel)
	default:
		result, ok = c.integerMap(t)
	}
	switch {
	case ok:
		leaves := []*expr.Expr{
			expr.Operand(0, result.integers.elem),
			expr.Operand(1, vector.Float32),
			expr.Operand(2, result.zero.elem),
		}
		nodes := t.nodes
		*t = *mapTask(t.out[0], result.formula(leaves), result.operands()...)
		t.nodes = nodes
		t.out[0].setOrigin(result)
	case t.isMap():
		t.dequantizeOnTheWay()
	}
}

// integerMap follows integers through a copy, a clamp, or a constant that is added to sums.
func (c *compiler) integerMap(t *task) (q quantized, ok bool) {
	if !t.isMap() || !t.out[0].covers() {
		return q, false
	}
	e := t.expr
	x, other := e, e
	if len(e.Args) > 0 {
		x, other = e.Args[0], e.Args[len(e.Args)-1]
	}
	if x.Kind != expr.KindOperand {
		return q, false
	}
	q, ok = t.operands[x.Index].origin()
	limit := other.Value.Float
	isLimit := other.Kind == expr.KindConst && !math.IsNaN(limit)
	switch {
	case !ok:
	case e.Kind == expr.KindOperand:
		q.integers = c.copyInto(newShaped(q.integers.elem, t.out[0].dims(), t.out[0]), q.integers)
	case e.Kind == expr.KindRelu:
		q.low, q.high = max(q.low, 0), max(q.high, 0)
	case e.Kind == expr.KindMax && isLimit:
		q.low, q.high = max(q.low, limit), max(q.high, limit)
	case e.Kind == expr.KindMin && isLimit:
		q.low, q.high = min(q.low, limit), min(q.high, limit)
	case e.Kind == expr.KindAdd && other.Kind == expr.KindConst:
		return c.addToSums(q, scalar(limit))
	case e.Kind == expr.KindAdd && other.Kind == expr.KindOperand:
		return c.addToSums(q, t.operands[other.Index])
	default:
		ok = false
	}
	return q, ok
}

// dequantizeOnTheWay makes a map read bytes in place of the floats that come from them, which then need no memory.
func (t *task) dequantizeOnTheWay() {
	t.expr = t.expr.Substitute(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Kind != expr.KindOperand {
			return leaf
		}
		q, ok := t.operands[leaf.Index].origin()
		if !ok || !q.isBytes() || q.integers.isConstant() {
			return leaf
		}
		var leaves []*expr.Expr
		for _, v := range q.operands() {
			leaves = append(leaves, expr.Operand(len(t.operands), v.elem))
			t.operands = append(slices.Clip(t.operands), v)
		}
		return q.formula(leaves)
	})
	t.tidy()
}

// onIntegers returns a copy of t that reads the given inputs, and writes a new buffer of the type elem.
func (t *task) onIntegers(elem tensor.Type, in ...view) *task {
	out := t.out[0]
	return &task{op: t.op, in: in, out: []view{newShaped(elem, out.dims(), out)}}
}

// integerPool takes the maximum of bytes, or lets an average read them.
func (c *compiler) integerPool(t *task, pool conv.Pool) (q quantized, ok bool) {
	q, ok = t.in[imageInput].origin()
	if !ok || !q.isBytes() || t.expr != nil {
		return q, false
	}
	scale, zero, uniform := q.uniform()
	switch {
	case !uniform, pool.Kind == conv.AveragePool && q.isClamped():
		return q, false
	case pool.Kind == conv.AveragePool:
		pool.Zero = int(zero)
		t.op, t.in, t.bounds = pool, []view{q.integers}, nil
		t.expr = times(expr.Result(vector.Float32), scale)
		return q, false
	}
	maximum := t.onIntegers(q.integers.elem, q.integers)
	c.emit(maximum)
	q.integers = maximum.out[0]
	q.grid = grid{scalar(scale), scalarOf(q.integers.elem, zero)}.over(q.integers)
	return q, true
}

// integerSum adds up bytes in int32.
func (c *compiler) integerSum(t *task, reduce rows.Reduce) (q quantized, ok bool) {
	const mostTerms = math.MaxInt32 / math.MaxUint8
	q, ok = t.in[0].origin()
	if !ok || !q.isBytes() || q.isClamped() || t.expr != nil {
		return q, false
	}
	over := t.in[0].tensor().Pick(tensor.Axes(t.out[0].rank(), t.in[0].rank())...)
	scale, zero, uniform := q.uniform()
	if !uniform || over.IsOpen() || over.Count() > mostTerms || reduce.Kind != rows.Sum && reduce.Kind != rows.Mean {
		return q, false
	}
	if reduce.Kind == rows.Mean {
		scale /= float64(over.Count())
	}
	sum := t.onIntegers(vector.Int32, q.integers)
	sum.op = rows.Reduce{Kind: rows.Sum}
	c.emit(sum)
	integers := sum.out[0]
	if zero != 0 {
		integers = c.combine(expr.Sub, integers, scalarOf(vector.Int32, zero*float64(over.Count())))
	}
	return onSumsGrid(integers, scalar(scale)), true
}

// onSumsGrid returns int32 sums with their scale.
func onSumsGrid(sums, scale view) quantized {
	return onGrid(sums, grid{scale, scalarOf(vector.Int32, 0)}.over(sums))
}
