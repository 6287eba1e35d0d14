package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// An outputTile takes the results of a tile of pixels as they become complete, and
// does the bias, the epilogue, the pooling and the store.
type outputTile struct {
	slide
	stage  tile.Stage
	v      vector.Strip
	origin [imageRank]vector.Scalar // the first result's index, with y and x counted in pooled pixels
	along  int                      // the axis of the lanes
	step   int                      // how far along it the lanes lie apart
	parks  bool                     // results wait in the output until all are complete

	biasValues []vector.Value // loaded when the first result needs them
	windows    map[[2]int]poolWindow
	waiting    []pixelResult // for an epilogue that wants several at once
}

// A pixelResult is the result for the pixel that lies (dy, dx) from the tile's first.
type pixelResult struct {
	dy, dx int
	value  vector.Value
}

// A poolWindow is a window of the fused pool that has some of its pixels.
type poolWindow struct {
	greatest tile.Partial
	pixels   int
}

// outputTile returns the output for lanes of channels, from the pooled pixel (y, x).
func (s slide) outputTile(stage tile.Stage, v vector.Strip, n, y, x, channel vector.Scalar) *outputTile {
	origin := [...]vector.Scalar{n, y, x, channel}
	windows := map[[2]int]poolWindow{}
	return &outputTile{slide: s, stage: stage, v: v, origin: origin, along: axisC, step: 1, windows: windows}
}

// put takes the result for the pixel that lies (dy, dx) from the tile's first. It may wait for [outputTile.flush].
func (o *outputTile) put(dy, dx int, result vector.Value) {
	if o.pools() && o.poolsFirst() {
		result = o.poolSum(dy, dx, result)
	}
	if result != nil {
		o.waiting = append(o.waiting, pixelResult{dy, dx, result})
	}
	if !o.epilogue.HasPhases() && !o.parks {
		o.flush()
	}
}

// flush finishes the results that wait.
func (o *outputTile) flush() {
	results := o.waiting
	o.waiting = nil
	var park func(int) vector.Slice
	if o.parks {
		park = func(i int) vector.Slice { return o.pixel(results[i].dy, results[i].dx) }
	}
	o.epilogue.ApplyToAll(o.v, tile.Results{
		Count: len(results),
		Value: func(i int) vector.Value { return o.addBias(results[i].value) },
		Store: func(i int, x vector.Value) { o.store(results[i].dy, results[i].dx, x) },
		Load: func(t tensor.Tensor, i int) vector.Value {
			return o.load(t, o.operandAt(t, results[i].dy, results[i].dx))
		},
		IsShared: sameForAllPixels,
		Park:     park,
	})
}

func sameForAllPixels(t tensor.Tensor) bool { return t.Strides[axisY] == 0 && t.Strides[axisX] == 0 }

// poolsFirst reports whether the epilogue commutes with the pool, and so is done only once for each window.
func (s slide) poolsFirst() bool {
	return s.epilogue.Expr.MonotoneGiven(func(i int) bool { return sameForAllPixels(s.epilogue.Operands[i]) })
}

// poolSum is [outputTile.pool] for a result that has yet to go through the epilogue.
func (o *outputTile) poolSum(dy, dx int, x vector.Value) vector.Value {
	t := o.arithmetic.Type()
	if len(o.bias) > 0 || o.stage.Target().IsGo() || !o.poolsBits() {
		return o.pool(dy, dx, t, x)
	}
	greatest := o.pool(dy, dx, ir.Signed(t), o.v.Reinterpret(ir.Signed(t), x))
	if greatest == nil {
		return nil
	}
	return o.v.Reinterpret(t, greatest)
}

// poolsBits reports whether sums that have their bias can be pooled as integers, which needs no witness for NaNs.
// Those order the positive floats, and above them the NaN of RISC-V's arithmetic. A Relu hides how they order the rest.
func (s slide) poolsBits() bool {
	hasTaps := func(w Window) bool { return w.Dilation == 1 && w.taps(0).len() > 0 && w.taps(w.Out-1).len() > 0 }
	isResult := func(e *expr.Expr) bool { return e.Kind == expr.KindResult }
	seesNegatives := func(e *expr.Expr) bool { return slices.ContainsFunc(e.Args, isResult) && !e.IsRectifier() }
	e := s.epilogue.Expr
	rectifies := e != nil && !isResult(e) && !slices.ContainsFunc(e.Nodes(), seesNegatives)
	return rectifies && s.arithmetic.Type().IsFloat() && hasTaps(s.y) && hasTaps(s.x)
}

// pool adds a pixel to its window, and returns the greatest once that is complete.
func (o *outputTile) pool(dy, dx int, t tensor.Type, x vector.Value) vector.Value {
	place, arithmetic := [2]int{dy / o.poolY, dx / o.poolX}, tile.Greatest{Of: t}
	window := o.windows[place]
	window.greatest = arithmetic.Add(o.v, window.greatest, x)
	window.pixels++
	o.windows[place] = window
	if window.pixels < o.poolPixels() {
		return nil
	}
	return arithmetic.Finish(o.v, window.greatest)
}

// laneStride returns how far apart the lanes lie in t.
func (o *outputTile) laneStride(t tensor.Tensor) vector.Value {
	return vector.Const(o.step * t.Strides[o.along])
}

func (o *outputTile) load(t tensor.Tensor, x vector.Slice) vector.Value {
	if t.Strides[o.along] == 0 {
		return o.stage.Load(x)
	}
	return o.v.LoadStrided(x, o.laneStride(t))
}

func (o *outputTile) addBias(result vector.Value) vector.Value {
	for i, bias := range o.bias {
		if i == len(o.biasValues) {
			bias = bias.Broadcast(o.out)
			o.biasValues = append(o.biasValues, o.load(bias, o.stage.At(bias, o.origin[:]...)))
		}
		result = o.v.Add(result, o.biasValues[i])
	}
	return result
}

// operandAt returns an operand of the epilogue, from the pixel that lies (dy, dx) from the tile's first.
func (o *outputTile) operandAt(t tensor.Tensor, dy, dx int) vector.Slice {
	row := o.stage.At(t, o.origin[axisN], o.stage.Int(0), o.origin[axisX].Times(o.poolX).Plus(dx), o.origin[axisC])
	if o.offsets == nil {
		return row.From(o.origin[axisY].Times(o.poolY).Plus(dy).Times(t.Strides[axisY]))
	}
	i := slices.IndexFunc(o.epilogue.Operands, func(operand tensor.Tensor) bool { return operand.Place == t.Place })
	return row.From(o.offsets.operands[i][dy])
}

// pixel returns the output for the result that lies (dy, dx) from the tile's first.
func (o *outputTile) pixel(dy, dx int) vector.Slice {
	row, column := o.stage.Int(dy/o.poolY), o.origin[axisX].Plus(dx/o.poolX)
	out := o.stage.At(o.out, o.origin[axisN], row, column, o.origin[axisC])
	if o.offsets == nil {
		return out.From(o.origin[axisY].Times(o.out.Strides[axisY]))
	}
	return out.From(o.offsets.out)
}

func (o *outputTile) store(dy, dx int, value vector.Value) {
	if o.pools() && !o.poolsFirst() {
		value = o.pool(dy, dx, o.out.Type, value)
	}
	if value == nil {
		return
	}
	o.v.StoreStrided(o.pixel(dy, dx), o.laneStride(o.out), value)
}

// sameAlong returns whether two outputs along an axis can share their code.
func (s slide) sameAlong(axis int) func(o, p int) bool {
	w := s.window(axis)
	return func(o, p int) bool { return w.sameTaps(o, p) && s.divisor(axis, o) == s.divisor(axis, p) }
}

// pixelAxes cuts the output into tiles of at most rows by columns pixels, in runs
// that share their code. They count pooled pixels; see [slide.unpooled].
func (s slide) pixelAxes(rows, columns int) (y, x tile.Axis) {
	cut := func(axis, size, pool int) tile.Axis {
		runs := classify(cutAround(s.window(axis).Out, size, pool), s.sameAlong(axis))
		for i := range runs {
			runs[i].Start /= pool
			runs[i].Size /= pool
		}
		return runs
	}
	return cut(axisY, rows, s.poolY).Within(s.bands.Band), cut(axisX, columns, s.poolX)
}

// unpooled returns the pixels of the convolution that tiles of pooled pixels come from.
func (s slide) unpooled(y, x tile.Tile) (rows, columns tile.Tile) {
	widen := func(t tile.Tile, pool int) tile.Tile {
		return tile.Tile{Scalar: t.Times(pool), Size: t.Size * pool, Sample: t.Sample * pool}
	}
	return widen(y, s.poolY), widen(x, s.poolX)
}
