package rows

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Resample gathers or interpolates along the last axis, which may have any stride. On
// the other axes its input and its output agree. With one tap the elements may have any type.
//
// Its second input is a table of Taps rows, as long as the output's last axis, of indices
// along that of the input. They are int32 and are not checked. With several taps a third
// input has the float32 weights of each tap but the first, whose weight makes all add
// up to 1. Output j is the weighted sum of the inputs that column j names.
type Resample struct {
	Taps int // 1, 2 or 4
}

// Traits implements [op.Op].
func (Resample) Traits() op.Traits {
	inputs := []op.Port{{Name: "x"}, {Name: "indices"}, {Name: "weights", Optional: true}}
	return op.Traits{Name: "resample", Inputs: inputs, Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// Work implements [op.Op].
func (o Resample) Work(c op.Call) int64 { return int64(c.Out[0].Count()) * int64(o.Taps) }

// Evaluate implements [op.Op].
func (o Resample) Evaluate(c op.Arrays) {
	last := c.Out[0].Rank() - 1
	eachRow(c.In[0], func(row []tensor.Number, index func(int) []int) {
		for j := range c.Out[0].Shape[last] {
			result := row[c.In[1].At(0, j).Int]
			sum, rest := 0.0, 1.0
			for k := 1; k < o.Taps; k++ {
				weight := c.In[2].Real(k-1, j)
				sum += weight * row[c.In[1].At(k, j).Int].Float
				rest -= weight
			}
			if o.Taps > 1 {
				result.Float = sum + rest*result.Float
			}
			c.Store(result, index(j))
		}
	})
}

// Plan implements [op.Op].
func (o Resample) Plan(p *tile.Planner, c op.Call) {
	if !o.check(p, c) {
		return
	}
	x, out, last := c.In[0], c.Out[0], c.Out[0].Rank()-1
	rows := x.Drop(last).Insert(last, out.Shape[last], 0)
	space := tile.NewSpace(out, append([]tensor.Tensor{rows}, c.Operands...)...).Simplify(0, last)
	p.Algorithm = [...]string{1: "gather", 2: "linear interpolation", 4: "cubic interpolation"}[o.Taps]
	p.Choose(func(budget tile.Budget) (methods []tile.Method) {
		r := resampling{Vectors: p.Vectors(c.Expr.Widest(o.lane(space)), budget), Call: c, taps: o.Taps, space: space}
		for along := range space.Rank() {
			methods = append(methods, r.method(along))
		}
		return methods
	})
}

// lane returns the widest type in use: indices take at least 32 bits.
func (Resample) lane(s tile.Space) tensor.Type {
	if s.Widest().Bits() > vector.Int32.Bits() {
		return s.Widest()
	}
	return vector.Int32
}

func (o Resample) check(p *tile.Planner, c op.Call) bool {
	x, indices, out := c.In[0], c.In[1], c.Out[0]
	last := out.Rank() - 1
	ok := p.Require(o.Taps == 1 || o.Taps == 2 || o.Taps == 4, "resampling takes 1, 2 or 4 taps, not %d", o.Taps) &&
		p.Require(last >= 0 && x.Rank() == out.Rank(), "the input and the output need an axis, and the same rank") &&
		p.RequireShape("the input", x, append(slices.Clone(out.Shape[:last]), x.Shape[last])...) &&
		p.RequireShape("the table of indices", indices, o.Taps, out.Shape[last]) &&
		p.Require(indices.Type == vector.Int32, "the indices are %v, and must be int32", indices.Type) &&
		p.Require((o.Taps > 1) == (len(c.In) > 2), "weights go with several taps, and only with those")
	if !ok || o.Taps == 1 {
		return p.RequireEpilogue(c.Epilogue(), x.Type, out.Shape, out)
	}
	return p.RequireShape("the table of weights", c.In[2], o.Taps-1, out.Shape[last]) &&
		p.Require(x.Type == vector.Float32 && c.In[2].Type == x.Type, "interpolation is for float32") &&
		p.RequireEpilogue(c.Epilogue(), x.Type, out.Shape, out)
}

// One look at the table serves so many rows, and where the lanes do not run along it, so many vectors of each.
const resampleRows, resampleVectors = 4, 64

// A resampling is a Resample whose lanes run along the last axis of its space.
type resampling struct {
	tile.Vectors
	op.Call
	taps  int
	space tile.Space // of the output, the input and the operands; the input's stride on tableAxis is zero

	tableAxis, rowAxis int
	lanes              int
}

// method runs the lanes along an axis.
func (r resampling) method(along int) tile.Method {
	const (
		loopCycles = 3
		gathered   = 2 // a gather costs as much as any stride
	)
	last, n := r.space.Rank()-1, r.space.Shape()[along]
	x := r.space[1]
	lmul, stride := 4, x.Strides[along]
	if along == last {
		lmul, stride = 2, gathered // which leaves room for the indices and weights of each tap
	}
	r.lanes = min(r.Lanes(r.Budget.Group(lmul)), n)
	cycles := float64(x.Count()/n) * r.CoverCycles(n, r.lanes, func(lmul int) float64 {
		others := r.Traffic(r.space, along, lmul) - r.TransferCycles(x.Type, lmul, x.Strides[along])
		loads := float64(r.taps) * r.TransferCycles(x.Type, lmul, stride)
		return loopCycles + others + loads + r.Expr.Cycles()*float64(lmul)
	})

	others := slices.DeleteFunc(tensor.Axes(0, last), func(axis int) bool { return axis == along })
	order := slices.Concat([]int{tensor.NewAxis}, others, []int{last})
	r.rowAxis, r.tableAxis = len(order)-2, len(order)-1
	width := r.lanes
	if along != last {
		order, width = append(order, along), r.lanes*resampleVectors
	}
	r.space = r.space.Pick(order...)
	return tile.Method{Cycles: cycles, Build: func() {
		r.Tile = fmt.Sprintf("%d lanes", r.lanes)
		out, along := r.space[0], r.space.Rank()-1
		if out.Length(along) != tensor.Fixed {
			width = r.lanes
		}
		axes := append(tile.EachOf(out, along), tile.CutAlong(out, along, width))
		axes[r.rowAxis] = tile.CutAlong(out, r.rowAxis, resampleRows)
		tensors := slices.Concat(r.space, r.In[1:])
		r.Emit(tile.Nest{Name: "Resample", Tensors: tensors, Axes: axes, Cycles: cycles, Body: r.body})
	}}
}

// alongTable reports whether each lane has a column of the table of its own.
func (r resampling) alongTable() bool { return r.tableAxis == r.space.Rank()-1 }

func (r resampling) body(s tile.Stage, at []tile.Tile) {
	along, column := len(at)-1, at[r.tableAxis].Scalar
	width, rows := at[along].Size, at[r.rowAxis].Size
	whole := s.Lanes(min(width, r.lanes))
	var taps []tap
	for k := range r.taps {
		taps = append(taps, r.tap(s, whole, k, column))
	}
	weights := r.weights(s, whole, column)
	epilogue := tile.Epilogue{Expr: r.Expr, Operands: r.space[2:]}
	compute := func(v vector.Strip, first vector.Scalar) {
		for i := range rows {
			index := tile.Moved(tile.Moved(tile.Starts(at), along, first), r.rowAxis, vector.Const(i))
			result := taps[0](v, index)
			if r.taps > 1 {
				result = v.Mul(weights[0], result)
			}
			for k := 1; k < r.taps; k++ {
				result = v.MulAdd(weights[k], taps[k](v, index), result)
			}
			s.StoreLanes(v, r.space[0], along, epilogue.Apply(s, v, result, along, index...), index...)
		}
	}
	s.Repeat(width/r.lanes, resampleRows/rows, func(i vector.Scalar) { compute(whole, i.Times(r.lanes)) })
	rest := width % r.lanes
	if rest > 0 {
		compute(whole.First(rest), s.Int(width-rest))
	}
}

// weights reads the weight of each tap: vectors if the lanes run along the table, and scalars otherwise.
func (r resampling) weights(s tile.Stage, v vector.Strip, column vector.Scalar) []vector.Value {
	weights := []vector.Value{s.Typed(vector.Float32, vector.Const(1))}
	for k := range r.taps - 1 {
		var weight vector.Value
		if r.alongTable() {
			weight = s.LoadLanes(v, r.In[2], 1, s.Int(k), column)
			weights[0] = v.Sub(weights[0], weight)
		} else {
			weight = s.Load(s.At(r.In[2], s.Int(k), column))
			weights[0] = weights[0].(vector.Scalar).Sub(weight)
		}
		weights = append(weights, weight)
	}
	return weights
}

// A tap loads the input's elements that one row of the table names, for the outputs from an index on.
type tap func(v vector.Strip, index []vector.Scalar) vector.Value

// tap reads row k of the table.
func (r resampling) tap(s tile.Stage, v vector.Strip, k int, column vector.Scalar) tap {
	x, indices := r.space[1], r.In[1]
	length, stride := r.In[0].Shape[r.In[0].Rank()-1], r.In[0].Strides.Last()
	if !r.alongTable() {
		source := s.Load(s.At(indices, s.Int(k), column)).Convert(vector.Int)
		x.Strides = slices.Clone(x.Strides)
		x.Strides[r.tableAxis] = stride
		return func(v vector.Strip, index []vector.Scalar) vector.Value {
			index = slices.Clone(index)
			index[r.tableAxis] = source
			return s.LoadLanes(v, x, x.Rank()-1, index...)
		}
	}
	offsets := v.Mul(s.LoadLanes(v, indices, 1, s.Int(k), column), vector.Const(stride))
	if stride >= 0 && (length-1)*stride <= math.MaxUint16 {
		offsets = v.Convert(vector.Uint16, offsets) // such indices need no 64-bit lanes
	} else {
		offsets = v.Convert(vector.Int64, offsets)
	}
	return func(v vector.Strip, index []vector.Scalar) vector.Value {
		return v.LoadIndexed(s.At(x, index...), offsets)
	}
}
