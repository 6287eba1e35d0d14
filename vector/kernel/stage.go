package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
)

// A run is count tiles in a row, each of size elements, that one piece of code serves.
type run struct{ start, count, size int }

// An axis is one level of a loop nest, cut into tiles.
type axis []run

// each returns an axis of n tiles of one element.
func each(n int) axis { return axis{{0, n, 1}} }

// eachOf returns such an axis for each of sizes.
func eachOf(sizes []int) []axis {
	axes := make([]axis, len(sizes))
	for i, n := range sizes {
		axes[i] = each(n)
	}
	return axes
}

// cut returns n elements as tiles of size, and one for the rest.
func cut(n, size int) axis { return axis{}.then(n/size, size).then(1, n%size) }

// cutEvenly returns n elements as the fewest tiles of at most size, which differ by one at most.
func cutEvenly(n, size int) axis {
	tiles := ceilDiv(n, size)
	return axis{}.then(n%tiles, n/tiles+1).then(tiles-n%tiles, n/tiles)
}

// then appends a run, unless it is empty.
func (a axis) then(count, size int) axis {
	if count == 0 || size == 0 {
		return a
	}
	return append(a, run{a.end(), count, size})
}

func (a axis) end() int {
	if len(a) == 0 {
		return 0
	}
	last := a[len(a)-1]
	return last.start + last.count*last.size
}

func (a axis) tiles() int {
	n := 0
	for _, r := range a {
		n += r.count
	}
	return n
}

// A tile is the place on an axis that the body of a nest is at.
type tile struct {
	vector.Scalar     // its first element
	size          int // its elements
	sample        int // the first element of the first tile that shares the code
}

// starts returns the first elements of the tiles.
func starts(tiles []tile) []vector.Scalar {
	index := make([]vector.Scalar, len(tiles))
	for i, t := range tiles {
		index[i] = t.Scalar
	}
	return index
}

// A stage is the function of a step, while it is being built.
type stage struct {
	*vector.Func
	out vector.Slice
	in  []vector.Slice
}

// over calls body for each tile of a, moved by origin.
func (s stage) over(a axis, origin vector.Scalar, body func(tile)) {
	for _, r := range a {
		s.Repeat(r.count, 1, func(i vector.Scalar) { body(tile{i.Times(r.size).Plus(r.start).Add(origin), r.size, r.start}) })
	}
}

// A nest describes a step: a body for each combination of tiles, which must not depend on each other.
type nest struct {
	name   string
	out    Buffer
	in     []Buffer
	axes   []axis  // the outermost first
	cycles float64 // for all of it, roughly
	body   func(s stage, at []tile)

	// enter, if set, is called at each tile of each axis, with the tiles so far.
	enter func(s stage, at []tile)
	// wholeUnits makes each combination of tiles a unit, however small.
	wholeUnits bool
}

const (
	// callCycles bounds one call, during which the garbage collector would have to wait.
	callCycles = 1_000_000
	// Units are no smaller than they must be to keep several threads busy.
	minUnitCycles, maxUnitCycles, wantedUnits = 6_000, 100_000, 24
)

// step builds the function of n. Its units are the tiles of the outer axes, taken together.
func (p *planner) step(n nest) Step {
	if p.err != nil {
		return Step{Grain: 1}
	}
	outer, units := 0, 1
	for size := min(max(n.cycles/wantedUnits, minUnitCycles), maxUnitCycles); outer < len(n.axes) && (n.wholeUnits || n.cycles/float64(units) > size); outer++ {
		units *= n.axes[outer].tiles()
	}
	s := p.declare(n.name, len(n.in))
	lo, hi := s.Scalar("lo"), s.Scalar("hi")
	w := walker{stage: s, nest: n, outer: outer, at: make([]tile, len(n.axes))}
	if units == 1 {
		w.outer = 0
		s.If(lo.Lt(hi), func() { w.walk(0, 1, lo, hi) })
	} else {
		w.walk(0, units, lo, hi)
	}
	if p.err = s.Err(); p.err == nil && !p.target.IsGo() {
		p.err = s.Allocate()
	}
	grain := int(callCycles * float64(units) / max(n.cycles, 1))
	return Step{Func: s.Func, Args: append([]Buffer{n.out}, n.in...), Hi: units, Grain: min(max(grain, 1), units), Cycles: int64(n.cycles)}
}

func (p *planner) declare(what string, inputs int) stage {
	name := p.name + what
	if taken := func(f *vector.Func) bool { return f.Name() == name }; slices.ContainsFunc(p.funcs, taken) {
		name = fmt.Sprint(name, len(p.funcs))
	}
	params := []string{"out"}
	for i := range inputs {
		params = append(params, fmt.Sprint("in", i))
	}
	f := p.pkg.FuncFor(p.target, fmt.Sprintf("%s(%s *float32, lo, hi int)", name, strings.Join(params, ", ")))
	f.Disjoint()
	p.funcs = append(p.funcs, f)
	s := stage{Func: f, out: f.Slice("out")}
	for _, name := range params[1:] {
		s.in = append(s.in, f.Slice(name))
	}
	return s
}

// A walker writes the loops of a nest.
type walker struct {
	stage
	nest
	outer int // the axes that lo and hi select from
	at    []tile
}

// walk writes the loops from one axis inward, which span units of them. lo and
// hi count from the first of those, and may lie beyond either end.
func (w *walker) walk(level, units int, lo, hi vector.Scalar) {
	if level == len(w.axes) {
		w.body(w.stage, w.at)
		return
	}
	a, selects := w.axes[level], level < w.outer && w.axes[level].tiles() > 1
	first, end := lo, hi
	if selects {
		if units /= a.tiles(); units > 1 {
			first, end = lo.Div(vector.Const(units)), hi.Plus(units-1).Div(vector.Const(units))
		}
	}
	base := 0
	for _, r := range a {
		visit := func(i vector.Scalar) {
			w.at[level] = tile{i.Plus(-base).Times(r.size).Plus(r.start), r.size, r.start}
			if w.enter != nil {
				w.enter(w.stage, w.at[:level+1])
			}
			if selects {
				w.walk(level+1, units, lo.Sub(i.Times(units)), hi.Sub(i.Times(units)))
			} else {
				w.walk(level+1, units, lo, hi)
			}
		}
		from, to := w.Int(base), w.Int(base+r.count)
		switch {
		case r.count == 1 && selects:
			w.If(first.Lt(to), func() { w.If(end.Gt(from), func() { visit(from) }) })
		case r.count == 1:
			visit(from)
		case selects && len(a) == 1 && w.isFirstChoice(level):
			w.Loop(first, end, visit)
		case selects:
			w.Loop(first.Max(from), end.Min(to), visit)
		default:
			w.Loop(from, to, visit)
		}
		base += r.count
	}
}

// isFirstChoice reports whether no axis outside level has several tiles, so that lo and hi are in range.
func (w *walker) isFirstChoice(level int) bool {
	return !slices.ContainsFunc(w.axes[:level], func(a axis) bool { return a.tiles() > 1 })
}
