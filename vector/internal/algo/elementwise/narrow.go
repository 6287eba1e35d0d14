package elementwise

import (
	"fmt"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A narrowMap is a map whose last axis is so short that one vector takes several
// rows of a dense output. Operands that are not dense there too are gathered, and
// those that are the same in each row are gathered only once.
type narrowMap struct {
	job
	rows  int // in one vector
	width int // of a row
	down  int // the axis of the rows
}

const (
	narrowVectors     = 256 // in one tile, so that making the indices for it counts little
	narrowSetupCycles = 200 // to make those

	// narrowBudget is the least that leaves room for the indices.
	narrowBudget tile.Budget = 24
)

// indexType holds the offsets of gathered elements.
const indexType = vector.Uint16

func (j job) narrow() tile.Method {
	down := j.space.Rank() - 2
	if j.IsGo() || j.Budget < narrowBudget || down < 0 {
		return tile.Method{}
	}
	shape := j.space.Shape()
	m := narrowMap{job: j, width: shape[down+1], down: down}
	lanes := min(j.lanes, j.Planner.Vectors(vector.Uint32, j.Budget).Lanes(tile.MaxLMUL)) // byte offsets are that wide
	m.rows = min(lanes/m.width, shape[down])
	if m.rows < 2 || j.out().Length(down) != tensor.Fixed || j.out().Length(down+1) != tensor.Fixed {
		return tile.Method{}
	}
	lmul := j.LMUL(m.rows * m.width)
	vectors := tensor.CeilDiv(shape[down], m.rows)
	perVector := 1 + max(m.traffic(lmul), j.expr.Cycles()*float64(lmul))
	setup := narrowSetupCycles * tensor.CeilDiv(vectors, narrowVectors)
	cycles := float64(tensor.Product(shape[:down]...)) * (float64(vectors)*perVector + float64(setup))
	return tile.Method{Cycles: cycles, Build: func() {
		j.Algorithm, j.Tile = "element-wise", fmt.Sprintf("%d rows of %d", m.rows, m.width)
		axes := append(tile.EachOf(j.out(), down), tile.Cut(shape[down], m.rows*narrowVectors))
		j.Emit(tile.Nest{Name: j.name, Tensors: j.space, Axes: axes, Cycles: cycles, Body: m.body})
	}}
}

// traffic returns what the loads and the store for one vector take.
func (m narrowMap) traffic(lmul int) float64 {
	const gathered = 2 // a gather costs as much as any stride
	cycles := 0.0
	for i, t := range m.space {
		down, along := t.Strides[m.down], t.Strides.Last()
		switch {
		case m.isDense(t):
			cycles += m.TransferCycles(t.Type, lmul, 1)
		case i == 0 || down < 0 || along < 0 || m.rows*down+m.width*along > math.MaxUint16:
			return tile.Never()
		case down != 0:
			cycles += m.TransferCycles(t.Type, lmul, gathered)
		}
	}
	return cycles
}

// isDense reports whether the rows of a tensor follow each other without a gap.
func (m narrowMap) isDense(t tensor.Tensor) bool {
	return t.Strides.Last() == 1 && t.Strides[m.down] == m.width
}

func (m narrowMap) body(s tile.Stage, at []tile.Tile) {
	rows, corner := at[m.down].Size, tile.Starts(at)
	whole := s.Lanes(min(m.rows, rows) * m.width)
	lane := whole.Iota(indexType)
	row := whole.Div(lane, vector.Const(m.width))
	column := whole.MulSub(row, vector.Const(m.width), lane)

	// For each operand, the offsets to gather from or, if all rows are the same, the elements.
	offsets := make([]vector.Value, len(m.space)-1)
	shared := make([]vector.Value, len(m.space)-1)
	for i, t := range m.space[1:] {
		down, along := t.Strides[m.down], t.Strides.Last()
		switch {
		case m.isDense(t) || !m.expr.Reads(i):
		case down == 0 && along == 0:
			shared[i] = s.LoadLanes(whole, t, m.down, corner...)
		case down == 0:
			shared[i] = whole.LoadIndexed(s.At(t, corner...), whole.Mul(column, vector.Const(along)))
		default:
			offsets[i] = whole.MulAdd(row, vector.Const(down), whole.Mul(column, vector.Const(along)))
		}
	}
	compute := func(v vector.Strip, first vector.Scalar) {
		index := tile.Moved(corner, m.down, first)
		result := m.expr.Build(v, nil, func(i int) vector.Value {
			t := m.operand(i)
			switch {
			case shared[i] != nil:
				return shared[i]
			case offsets[i] != nil:
				return v.LoadIndexed(s.At(t, index...), offsets[i])
			}
			return s.LoadLanes(v, t, m.down+1, index...)
		})
		s.StoreLanes(v, m.out(), m.down+1, result, index...)
	}
	s.Repeat(rows/m.rows, m.unroll, func(i vector.Scalar) { compute(whole, i.Times(m.rows)) })
	rest := rows % m.rows
	if rest > 0 {
		compute(whole.First(rest*m.width), s.Int(rows-rest))
	}
}
