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
	n := p.mapNest(m, &p.Plan)
	n.name, n.out, n.in = "Map", output, inputs(0, len(m.Operands))
	p.Run = append(p.Run, p.step(n))
}

// mapStep returns the step that does a well-formed m.
func (p *planner) mapStep(name string, m Map, out Buffer, in ...Buffer) Step {
	n := p.mapNest(m, new(Plan))
	n.name, n.out, n.in = name, out, in
	return p.step(n)
}

// mapNest returns the cheapest loops for m, and describes them in a plan.
func (p *planner) mapNest(m Map, words *Plan) nest {
	s := space{m.Shape, append([]Strides{m.Out}, m.Operands...)}.simplify(0, len(m.Shape))
	lanes, unroll := p.streamTile(m.Expr.cycles())
	t := p.tileMap(s, m.Expr, lanes, unroll)
	words.Algorithm, words.Tile = "element-wise", fmt.Sprintf("%d lanes", t.lanes)
	if n, ok := p.narrow(s, m.Expr, lanes, unroll); ok && n.cycles < t.cycles {
		words.Tile = fmt.Sprintf("%d rows of %d", n.rows, s.shape[len(s.shape)-1])
		return nest{axes: n.axes(), cycles: n.cycles, body: n.build}
	}
	if t.transposes {
		words.Algorithm = "element-wise, transposing"
	}
	return nest{axes: t.axes(), cycles: t.cycles, body: t.build}
}

// streamTile returns the lanes of a vector, and the vectors in one turn of a loop,
// for element-wise work that takes so many cycles for each register.
func (p *planner) streamTile(work float64) (lanes, unroll int) {
	lmul, unroll := 4, 4
	if work > 64 {
		unroll = 2
	}
	switch {
	case p.target.IsGo():
		unroll = 1
	case coreOf(p.target).Chains:
		// Cores with such long vectors chain operations, and do best with the fewest instructions.
		lmul, unroll = 8, unroll/2
	}
	return p.lanes(max(lmul>>p.squeeze, 1)), unroll
}

// A mapTiling is a map whose lanes run along the last axis. A tile is some
// vectors of some rows, which are the axis before.
type mapTiling struct {
	space                // of the output and then the operands
	expr                 *Expr
	lanes, vectors, rows int
	unroll               int  // the vectors in one turn of a loop
	lag                  int  // the vectors that are computed between one and its store, to keep memory busy
	hoists               bool // operands that all rows share stay in registers
	transposes           bool // the rows use up the cache lines of a strided tensor
	cycles               float64
}

func (t mapTiling) laneAxis() int { return len(t.shape) - 1 }
func (t mapTiling) rowAxis() int  { return len(t.shape) - 2 }

// The heights of tiles. One that is there to share an operand is low, since each row is a stream for the cache to follow.
const blockRows, sharingRows = 4 * lineSize, 8

func (t mapTiling) axes() []axis {
	return append(eachOf(t.shape[:t.rowAxis()]), cut(t.shape[t.rowAxis()], t.rows), cut(t.shape[t.laneAxis()], t.lanes*t.vectors))
}

func (p *planner) tileMap(s space, e *Expr, lanes, unroll int) mapTiling {
	t := mapTiling{expr: e, lanes: lanes, vectors: 1, rows: 1, unroll: unroll, hoists: p.squeeze < 4, cycles: math.Inf(1)}
	work := e.cycles()
	if work <= 2 && p.lmul(lanes) < 8 {
		t.lag = 1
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
	shares := func(x Strides) bool { return x[across] == 0 && x[along] != 0 }
	switch t.lanes = min(t.lanes, n); {
	case t.transposes:
		t.rows, t.lanes = blockRows, min(t.lanes, s.cachedLanes(along))
	case n > t.lanes && across >= 0 && slices.ContainsFunc(s.tensors, shares):
		t.rows = sharingRows
	case n <= t.lanes*t.unroll:
		t.rows, t.vectors = blockRows, t.unroll
	default:
		t.vectors = t.unroll
	}
	return t
}

// cachedLanes returns how many lanes along an axis have their lines in the first-level
// cache together. A stride with a large power of two in it reaches few of the cache's sets.
func (s space) cachedLanes(along int) int {
	const ways, waySize = 4, 2048 // 32 KiB
	lanes := math.MaxInt
	for _, t := range s.tensors {
		if stride := t[along]; stride != 0 {
			lanes = min(lanes, ways*waySize/min(stride&-stride, waySize))
		}
	}
	return lanes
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
	for _, leaf := range t.expr.Nodes() {
		if leaf.Kind != ExprOperand || !t.hoists || rows == 1 || t.tensors[1+leaf.Index][across] != 0 {
			continue
		}
		for first := 0; first < width; first += t.lanes {
			if where := (place{leaf.Index, first}); shared[where] == nil {
				shared[where] = load(leaf.Index, first, corner)
			}
		}
	}
	vectors := ceilDiv(width, t.lanes)
	st.Repeat(rows, max(t.unroll/vectors, 1), func(row vector.Scalar) {
		index := moved(corner, across, row)
		var results []vector.Value
		store := func(n int) {
			first, out := n*t.lanes, t.tensors[0]
			strip(first).StoreStrided(out.at(st.out, moved(index, along, vector.Const(first))...), vector.Const(out[along]), results[n])
		}
		for n := range vectors + t.lag {
			if first := n * t.lanes; n < vectors {
				results = append(results, t.expr.build(strip(first), nil, func(i int) vector.Value {
					if v := shared[place{i, first}]; v != nil {
						return v
					}
					return load(i, first, index)
				}))
			}
			if n >= t.lag {
				store(n - t.lag)
			}
		}
	})
}
