package elementwise

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A tiling is a map whose lanes run along the last axis. A tile is some
// vectors of some rows, which are the axis before.
type tiling struct {
	job
	vectors, rows int
	lag           int // the vectors that are computed between one and its store, to keep memory busy
}

const (
	// blockRows is the height of a tile that transposes: it uses up a cache line of bytes, or four of float32.
	blockRows = 64
	// sharingRows is that of one which shares an operand.
	// It is low, since each row is a stream for the cache to follow.
	sharingRows = 8
	// openRows is the most along an open axis, where each bit of it takes code of its own.
	openRows = 4

	// hoistBudget is the least with which operands that all rows share stay in registers.
	hoistBudget tile.Budget = 20
	// lightWork is the most cycles for a register at which memory, and not arithmetic, sets the pace.
	lightWork = 2
)

func (t tiling) laneAxis() int { return t.space.Rank() - 1 }
func (t tiling) rowAxis() int  { return t.space.Rank() - 2 }

// tiled runs the lanes along the axis where that costs least.
func (j job) tiled() tile.Method {
	along, cycles := j.chooseLaneAxis()
	across, transposes := j.chooseRowAxis(along)
	inTile := func(axis int) bool { return axis == along || axis == across }
	outer := slices.DeleteFunc(tensor.Axes(0, j.space.Rank()), inTile)
	t := tiling{job: j, vectors: 1, rows: 1}
	t.space = j.space.Pick(append(outer, across, along)...)
	if j.expr.Cycles() <= lightWork && j.LMUL(j.lanes) < tile.MaxLMUL {
		t.lag = 1
	}
	t.chooseTile(transposes)
	return tile.Method{Cycles: cycles, Build: func() {
		j.Algorithm, j.Tile = "element-wise", fmt.Sprintf("%d lanes", t.lanes)
		if transposes {
			j.Algorithm = "element-wise, transposing"
		}
		axes := append(tile.EachOf(t.out(), t.rowAxis()),
			tile.CutAlong(t.out(), t.rowAxis(), t.rows),
			tile.CutAlong(t.out(), t.laneAxis(), t.lanes*t.vectors))
		j.Emit(tile.Nest{Name: j.name, Tensors: t.space, Axes: axes, Cycles: cycles, Body: t.body})
	}}
}

func (j job) chooseLaneAxis() (along int, least float64) {
	work := j.expr.Cycles()
	least = tile.Never()
	for axis, n := range slices.Backward(j.space.Shape()) {
		perRow := j.CoverCycles(n, j.lanes, func(lmul int) float64 {
			return 1 + max(j.Traffic(j.space, axis, lmul), work*float64(max(lmul, 2)))
		})
		cycles := float64(j.out().Count()/n) * perRow
		if cycles < least {
			along, least = axis, cycles
		}
	}
	return along, least
}

// chooseRowAxis returns the axis to walk inside a tile whose lanes run along another, or a new one.
// If a tensor is strided along the lanes, that is the axis along which it is densest.
func (j job) chooseRowAxis(along int) (across int, transposes bool) {
	across = tensor.NewAxis
	least := math.MaxInt
	for axis := range j.space.Rank() {
		if axis != along && !transposes {
			across = axis
		}
		for _, t := range j.space {
			step := tensor.Abs(t.Strides[axis])
			if step != 0 && step < tensor.Abs(t.Strides[along]) && step < least {
				across, least, transposes = axis, step, true
			}
		}
	}
	return across, transposes
}

func (t *tiling) chooseTile(transposes bool) {
	along, across := t.laneAxis(), t.rowAxis()
	n := t.space.Shape()[along]
	isShared := func(x tensor.Tensor) bool { return x.Strides[across] == 0 && x.Strides[along] != 0 }
	t.lanes = min(t.lanes, n)
	switch {
	case transposes:
		t.rows, t.lanes = blockRows, min(t.lanes, t.cachedLanes())
	case n > t.lanes && t.space.Shape()[across] > 1 && slices.ContainsFunc(t.space, isShared):
		t.rows = sharingRows
	case n <= t.lanes*t.unroll:
		t.rows, t.vectors = blockRows, t.unroll
	default:
		t.vectors = t.unroll
	}
	if t.out().Length(along) != tensor.Fixed {
		t.vectors = 1
	}
	if t.out().Length(across) != tensor.Fixed {
		t.rows = min(t.rows, openRows)
	}
}

// cachedLanes returns how many lanes have their lines in the first cache together.
// A stride with a large power of two in it reaches few of the cache's sets.
func (t tiling) cachedLanes() int {
	lanes := math.MaxInt
	for _, x := range t.space {
		stride := x.Strides[t.laneAxis()] * tensor.Size(x.Type)
		if stride != 0 {
			lanes = min(lanes, t.Core.L1Bytes/min(stride&-stride, t.Core.WayBytes()))
		}
	}
	return lanes
}

func (t tiling) body(s tile.Stage, at []tile.Tile) {
	along, across, corner := t.laneAxis(), t.rowAxis(), tile.Starts(at)
	width, rows := at[along].Size, at[across].Size
	vectors := tensor.CeilDiv(width, t.lanes)
	strip := func(n int) vector.Strip { return s.Lanes(min(t.lanes, width-n*t.lanes)) }
	start := func(n int, row []vector.Scalar) []vector.Scalar {
		return tile.Moved(row, along, vector.Const(n*t.lanes))
	}
	load := func(i, n int, row []vector.Scalar) vector.Value {
		return s.LoadLanes(strip(n), t.operand(i), along, start(n, row)...)
	}

	shared := make([][]vector.Value, len(t.space)-1) // for each operand that all rows share, its vectors
	for i := range shared {
		if t.Budget < hoistBudget || rows == 1 || t.operand(i).Strides[across] != 0 || !t.expr.Reads(i) {
			continue
		}
		for n := range vectors {
			shared[i] = append(shared[i], load(i, n, corner))
		}
	}
	s.Repeat(rows, max(t.unroll/vectors, 1), func(r vector.Scalar) {
		row := tile.Moved(corner, across, r)
		var results []vector.Value
		for n := range vectors + t.lag {
			if n < vectors {
				results = append(results, t.expr.Build(strip(n), nil, func(i int) vector.Value {
					if shared[i] != nil {
						return shared[i][n]
					}
					return load(i, n, row)
				}))
			}
			done := n - t.lag
			if done >= 0 {
				s.StoreLanes(strip(done), t.out(), along, results[done], start(done, row)...)
			}
		}
	})
}
