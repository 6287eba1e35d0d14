package kernel

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// Map stores the value of its expression at each index of Shape. It does all
// element-wise work, and copies, transposes, slices and fills. Its inputs are
// the operands, and its expression has no [Result]. The output may be an operand
// with the same strides.
type Map struct {
	Shape []int
	Out   Strides
	Epilogue
}

func (m Map) plan(p *planner) {
	if !p.requireShape("the map", m.Shape, m.Out) || !p.requireEpilogue(m.Epilogue, len(m.Shape)) ||
		!p.require(m.Expr != nil && !m.Expr.has(ExprResult), "a map needs an expression without Result") {
		return
	}
	tiles := p.tileMap(m)
	p.Algorithm, p.Tile = "element-wise", fmt.Sprintf("%d lanes", tiles.lanes)
	if tiles.transposes {
		p.Algorithm = "element-wise, transposing"
	}
	p.Run = append(p.Run, p.mapStep("Map", m, output, inputs(0, len(m.Operands))...))
}

// mapStep returns the step that does a well-formed m.
func (p *planner) mapStep(name string, m Map, out Buffer, in ...Buffer) Step {
	t := p.tileMap(m)
	var axes []axis
	for _, n := range t.shape[:t.rowAxis()] {
		axes = append(axes, each(n))
	}
	axes = append(axes, cut(t.shape[t.rowAxis()], t.rows), cut(t.shape[t.laneAxis()], t.lanes*t.vectors))
	return p.step(nest{name: name, out: out, in: in, axes: axes, cycles: t.cycles, body: t.build})
}

// A mapTiling is a map whose lanes run along the last axis. A tile is some
// vectors of some rows, which are the axis before.
type mapTiling struct {
	space                // of the output and then the operands
	expr                 *Expr
	lanes, vectors, rows int
	unroll               int  // the vectors in one turn of a loop
	hoists               bool // operands that all rows share stay in registers
	transposes           bool // the rows use up the cache lines of a strided tensor
	cycles               float64
}

func (t mapTiling) laneAxis() int { return len(t.shape) - 1 }
func (t mapTiling) rowAxis() int  { return len(t.shape) - 2 }

// blockRows is the height of a tile whose rows are a loop.
const blockRows = 4 * lineSize

func (p *planner) tileMap(m Map) mapTiling {
	s := space{m.Shape, append([]Strides{m.Out}, m.Operands...)}.simplify(0, len(m.Shape))
	t := mapTiling{expr: m.Expr, lanes: p.lanes(max(4>>p.squeeze, 1)), vectors: 1, rows: 1, unroll: 4, hoists: p.squeeze < 3, cycles: math.Inf(1)}
	work := m.Expr.cycles()
	if p.target.IsGo() {
		t.unroll = 1
	} else if work > 8 {
		t.unroll = 2
	}
	along := 0
	for axis, n := range slices.Backward(s.shape) {
		cycles := float64(product(s.shape...)/n) * p.sweepCycles(n, t.lanes, func(lmul int) float64 {
			return 1 + max(s.traffic(axis, lmul), work*float64(max(lmul, 2)))
		})
		if cycles < t.cycles {
			along, t.cycles = axis, cycles
		}
	}
	var across int
	across, t.transposes = s.rowsFor(along)
	outer := slices.DeleteFunc(axisRange(0, len(s.shape)), func(axis int) bool { return axis == along || axis == across })
	t.space = s.pick(append(outer, across, along)...)
	n := s.shape[along]
	switch t.lanes = min(t.lanes, n); {
	case t.transposes:
		t.rows = blockRows
	case n <= t.lanes*t.unroll:
		t.rows, t.vectors = blockRows, t.unroll
	case across >= 0 && slices.ContainsFunc(s.tensors, func(x Strides) bool { return x[across] == 0 && x[along] != 0 }):
		t.rows = 4
	default:
		t.vectors = t.unroll
	}
	return t
}

// rowsFor returns the axis to walk inside a tile whose lanes run along another, or -1.
// If a tensor is strided along the lanes, that is the axis along which it is densest.
func (s space) rowsFor(along int) (across int, transposes bool) {
	across, least := -1, math.MaxInt
	for axis := range s.shape {
		if axis != along && !transposes {
			across = axis
		}
		for _, t := range s.tensors {
			if step := abs(t[axis]); step != 0 && step < abs(t[along]) && step < least {
				across, least, transposes = axis, step, true
			}
		}
	}
	return across, transposes
}

func (t mapTiling) build(st stage, at []tile) {
	along, across, corner := t.laneAxis(), t.rowAxis(), starts(at)
	width, rows := at[along].size, at[across].size
	strip := func(first int) vector.Strip { return st.Lanes(min(t.lanes, width-first)) }
	load := func(i, first int, index []vector.Scalar) vector.Value {
		strides := t.tensors[1+i]
		return loadLanes(strip(first), strides.at(st.in[i], moved(index, along, vector.Const(first))...), strides[along])
	}
	type place struct{ operand, first int }
	shared := map[place]vector.Value{}
	for _, leaf := range t.expr.nodes() {
		if leaf.Kind != ExprOperand || !t.hoists || rows == 1 || t.tensors[1+leaf.Index][across] != 0 {
			continue
		}
		for first := 0; first < width; first += t.lanes {
			if where := (place{leaf.Index, first}); shared[where] == nil {
				shared[where] = load(leaf.Index, first, corner)
			}
		}
	}
	st.Repeat(rows, max(t.unroll/ceilDiv(width, t.lanes), 1), func(row vector.Scalar) {
		index := moved(corner, across, row)
		for first := 0; first < width; first += t.lanes {
			v := t.expr.build(strip(first), nil, func(i int) vector.Value {
				if v := shared[place{i, first}]; v != nil {
					return v
				}
				return load(i, first, index)
			})
			out := t.tensors[0]
			strip(first).StoreStrided(out.at(st.out, moved(index, along, vector.Const(first))...), vector.Const(out[along]), v)
		}
	})
}
