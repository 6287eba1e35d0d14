package kernel

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// Resample gathers or interpolates along the last axis of Shape, which may have
// any stride. Its inputs are the tensor, a table, and then the epilogue's operands.
//
// The table has rows as long as the last axis of Shape: Taps rows of indices, which are
// whole float32 values in [0, Length), and then the weights of each tap but the first.
// Output j is the weighted sum of the inputs that column j names. The first tap
// has the weight that makes all add up to 1.
type Resample struct {
	Shape    []int // of the output
	Length   int   // of the input's last axis; at most 1<<24
	Taps     int   // 1, 2 or 4
	In, Out  Strides
	Epilogue Epilogue // over Shape
}

func (op Resample) plan(p *planner) {
	if !p.requireRows("the resampled tensor", op.Shape, op.In, op.Out) || !p.requireEpilogue(op.Epilogue, len(op.Shape)) ||
		!p.require(op.Taps == 1 || op.Taps == 2 || op.Taps == 4, "resampling takes 1, 2 or 4 taps, not %d", op.Taps) ||
		!p.require(0 < op.Length && op.Length <= 1<<24, "the resampled axis has the length %d, which is not from 1 to %d", op.Length, 1<<24) {
		return
	}
	t := p.tileResample(op)
	p.Algorithm, p.Tile = [...]string{1: "gather", 2: "linear interpolation", 4: "cubic interpolation"}[op.Taps], fmt.Sprintf("%d lanes", t.lanes)
	axes := make([]axis, len(t.shape))
	for axis, n := range t.shape {
		axes[axis] = each(n)
	}
	axes[t.rowAxis] = cut(t.shape[t.rowAxis], resampleRows)
	if last := len(axes) - 1; last == t.tableAxis {
		axes[last] = cut(t.shape[last], t.lanes)
	} else {
		axes[last] = cut(t.shape[last], t.lanes*resampleVectors)
	}
	in := inputs(0, 2+len(op.Epilogue.Operands))
	p.Run = append(p.Run, p.step(nest{name: "Resample", out: output, in: in, axes: axes, cycles: t.cycles, body: t.build}))
}

// One look at the table serves so many rows, and where the lanes do not run along it, so many vectors of each.
const resampleRows, resampleVectors = 4, 64

// A resampleTiling is a Resample whose lanes run along the last axis.
type resampleTiling struct {
	op                 Resample
	space              // of the output, the input and the operands; the input's stride on tableAxis is zero
	tableAxis, rowAxis int
	lanes              int
	cycles             float64
}

func (p *planner) tileResample(op Resample) resampleTiling {
	last := len(op.Shape) - 1
	s := space{op.Shape, slices.Concat([]Strides{op.Out, append(slices.Clone(op.In[:last]), 0)}, op.Epilogue.Operands)}.simplify(0, last)
	last = len(s.shape) - 1
	t := resampleTiling{op: op, cycles: math.Inf(1)}
	along := 0
	for axis, n := range s.shape {
		lanes, from := p.lanes(max(4>>p.squeeze, 1)), s.tensors[1][axis]
		if axis == last {
			lanes, from = p.lanes(max(2>>p.squeeze, 1)), op.Length+1 // a gather costs as much as any stride
		}
		cycles := float64(product(s.shape...)/n) * p.sweepCycles(n, lanes, func(lmul int) float64 {
			others := s.traffic(axis, lmul) - transferCycles(s.tensors[1][axis], lmul)
			return 3 + others + float64(op.Taps)*transferCycles(from, lmul) + op.Epilogue.Expr.cycles()*float64(lmul)
		})
		if cycles < t.cycles {
			along, t.lanes, t.cycles = axis, min(lanes, n), cycles
		}
	}
	order := append([]int{-1}, slices.DeleteFunc(axisRange(0, last), func(axis int) bool { return axis == along })...)
	t.rowAxis, t.tableAxis = len(order)-1, len(order)
	if order = append(order, last); along != last {
		order = append(order, along)
	}
	t.space = s.pick(order...)
	return t
}

func (t resampleTiling) build(st stage, at []tile) {
	along, n := len(at)-1, t.shape[t.tableAxis]
	width, rows := at[along].size, at[t.rowAxis].size
	whole, table := st.Lanes(min(width, t.lanes)), st.in[1].From(at[t.tableAxis].Scalar)
	var taps []tap
	for i := range t.op.Taps {
		taps = append(taps, t.tap(whole, table.Skip(i*n)))
	}
	weights := t.weights(whole, table.Skip(t.op.Taps*n))
	epilogue := Epilogue{t.op.Epilogue.Expr, t.tensors[2:]}
	column := func(s vector.Strip, first vector.Scalar) {
		for i := range rows {
			index := moved(moved(starts(at), along, first), t.rowAxis, vector.Const(i))
			x := t.tensors[1].at(st.in[0], index...)
			v := taps[0](s, x)
			if len(taps) > 1 {
				v = s.Mul(weights[0], v)
			}
			for k := 1; k < len(taps); k++ {
				v = s.MulAdd(weights[k], taps[k](s, x), v)
			}
			v = epilogue.apply(s, v, st.in[2:], along, index...)
			s.StoreStrided(t.tensors[0].at(st.out, index...), vector.Const(t.tensors[0][along]), v)
		}
	}
	st.Repeat(width/t.lanes, resampleRows/rows, func(i vector.Scalar) { column(whole, i.Times(t.lanes)) })
	if tail := width % t.lanes; tail > 0 {
		column(whole.First(tail), st.Int(width-tail))
	}
}

// weights reads the weight of each tap: vectors if the lanes run along the table, and scalars otherwise.
func (t resampleTiling) weights(s vector.Strip, table vector.Slice) []vector.Value {
	weights := []vector.Value{s.Func().Typed(vector.Float32, vector.Const(1))}
	for k := range t.op.Taps - 1 {
		if row := table.Skip(k * t.shape[t.tableAxis]); t.tableAxis == len(t.shape)-1 {
			w := s.Load(row)
			weights[0] = s.Sub(weights[0], w)
			weights = append(weights, w)
		} else {
			w := s.Func().Load(row)
			weights[0] = weights[0].(vector.Scalar).Sub(w)
			weights = append(weights, w)
		}
	}
	return weights
}

// A tap loads the elements of a row that some entries of the table name.
type tap func(s vector.Strip, row vector.Slice) vector.Value

// tap reads indices from the table.
func (t resampleTiling) tap(s vector.Strip, table vector.Slice) tap {
	along, stride := len(t.shape)-1, t.op.In.last()
	if t.tableAxis != along {
		offset := s.Func().Load(table).Convert(vector.Int).Times(stride)
		return func(s vector.Strip, x vector.Slice) vector.Value {
			return loadLanes(s, x.From(offset), t.tensors[1][along])
		}
	}
	offsets := s.Convert(vector.Int32, s.Load(table))
	if stride >= 0 && (t.op.Length-1)*stride <= math.MaxUint16 {
		// Such indices need no 64-bit lanes.
		offsets = s.Convert(vector.Uint16, s.Mul(offsets, vector.Const(stride)))
	} else {
		offsets = s.Mul(s.Convert(vector.Int64, offsets), vector.Const(stride))
	}
	return func(s vector.Strip, x vector.Slice) vector.Value { return s.LoadIndexed(x, offsets) }
}
