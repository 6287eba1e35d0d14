package kernel

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A narrowMap is a map whose last axis is so short that one vector takes several
// rows of a dense output. Operands that are not dense there too are gathered, and
// those that are the same in each row are gathered only once.
type narrowMap struct {
	space        // of the output and then the operands
	expr         *Expr
	rows, unroll int // in one vector, and vectors in one turn of a loop
	cycles       float64
}

const (
	narrowVectors     = 256 // in one tile
	narrowSetupCycles = 200 // to make the indices for one
)

// narrow returns s as a narrowMap with at most the given lanes, if it can be one.
func (p *planner) narrow(s space, e *Expr, lanes, unroll int) (narrowMap, bool) {
	last := len(s.shape) - 1
	if p.target.IsGo() || p.squeeze > 2 || last < 1 || 2*s.shape[last] > lanes {
		return narrowMap{}, false
	}
	m := narrowMap{space: s, expr: e, rows: min(lanes/s.shape[last], s.shape[last-1]), unroll: unroll}
	lmul, traffic := p.lmul(m.rows*s.shape[last]), 0.0
	for i, t := range s.tensors {
		down, along := t[last-1], t[last]
		switch {
		case m.isDense(t):
			traffic += transferCycles(1, lmul)
		case i == 0 || down < 0 || along < 0 || m.rows*down+s.shape[last]*along > math.MaxUint16:
			return narrowMap{}, false
		case down != 0:
			traffic += transferCycles(down+1, lmul)
		}
	}
	vectors := ceilDiv(s.shape[last-1], m.rows)
	m.cycles = float64(product(s.shape[:last-1]...)) *
		(float64(vectors)*(1+max(traffic, e.cycles()*float64(lmul))) + float64(narrowSetupCycles*ceilDiv(vectors, narrowVectors)))
	return m, true
}

// isDense reports whether the rows of a tensor follow each other without a gap.
func (m narrowMap) isDense(t Strides) bool {
	return t.last() == 1 && t[len(t)-2] == m.shape[len(t)-1]
}

func (m narrowMap) axes() []axis {
	last := len(m.shape) - 1
	return append(eachOf(m.shape[:last-1]), cut(m.shape[last-1], m.rows*narrowVectors))
}

func (m narrowMap) build(st stage, at []tile) {
	down := len(at) - 1
	width, rows := m.shape[down+1], at[down].size
	whole := st.Lanes(min(m.rows, rows) * width)
	lane := whole.Iota(vector.Uint16)
	row := whole.Div(lane, vector.Const(width))
	column := whole.MulSub(row, vector.Const(width), lane)

	// For each operand, the offsets to gather from or, if all rows are the same, the elements.
	offsets, shared := make([]vector.Value, len(st.in)), make([]vector.Value, len(st.in))
	for i, t := range m.tensors[1:] {
		switch x := t.at(st.in[i], starts(at)...); {
		case m.isDense(t) || !slices.ContainsFunc(m.expr.Nodes(), func(e *Expr) bool { return e.Kind == ExprOperand && e.Index == i }):
		case t[down] == 0 && t.last() == 0:
			shared[i] = st.Load(x)
		case t[down] == 0:
			shared[i] = whole.LoadIndexed(x, whole.Mul(column, vector.Const(t.last())))
		default:
			offsets[i] = whole.MulAdd(row, vector.Const(t[down]), whole.Mul(column, vector.Const(t.last())))
		}
	}
	compute := func(s vector.Strip, first vector.Scalar) {
		index := moved(starts(at), down, first)
		s.Store(m.tensors[0].at(st.out, index...), m.expr.build(s, nil, func(i int) vector.Value {
			switch x := m.tensors[1+i].at(st.in[i], index...); {
			case shared[i] != nil:
				return shared[i]
			case offsets[i] != nil:
				return s.LoadIndexed(x, offsets[i])
			default:
				return s.Load(x)
			}
		}))
	}
	st.Repeat(rows/m.rows, m.unroll, func(i vector.Scalar) { compute(whole, i.Times(m.rows)) })
	if rest := rows % m.rows; rest > 0 {
		compute(whole.First(rest*width), st.Int(rows-rest))
	}
}
