package tile

import (
	"errors"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Nest describes a step: a body for each combination of tiles, which must not depend on each other.
type Nest struct {
	Name    string          // ends that of its function
	Tensors []tensor.Tensor // all that it reaches, and first one that it writes
	Axes    []Axis          // the outermost first
	Cycles  float64         // for all of it, roughly
	Body    func(s Stage, at []Tile)

	// Variables lists those that the body reads, beyond the ones that the tensors and the axes name.
	Variables []tensor.Variable

	// Enter, if set, is called at each tile of each axis, with the tiles so far.
	Enter func(s Stage, at []Tile)
	// WholeUnits makes each combination of tiles a unit, however small.
	WholeUnits bool
	// LeastUnitAxes is how many of the outermost axes are cut into units in any case, as [Step.Part] may need.
	LeastUnitAxes int
	// TiedAxes is how many of the innermost axes stay within one unit, because their tiles do depend on each other.
	TiedAxes int
}

const (
	// CallCycles bounds one call, during which the garbage collector would have to wait.
	CallCycles = 1_000_000

	// WantedUnits is enough for eight threads to end at about the same time.
	WantedUnits = 24

	// Units are no smaller than they must be for that, since choosing among them costs a little in each loop.
	minUnitCycles, maxUnitCycles = 6_000, 100_000
)

// variables lists those that the function reads.
func (n Nest) variables() []tensor.Variable {
	list := slices.Clone(n.Variables)
	for _, t := range n.Tensors {
		list = append(list, t.Open...)
		list = append(list, t.Place.Shift.By)
	}
	for _, a := range n.Axes {
		for _, r := range a {
			list = append(list, r.length)
			if r.band.Rows > 0 {
				list = append(list, tensor.Counter)
			}
		}
	}
	slices.Sort(list)
	return slices.DeleteFunc(slices.Compact(list), func(v tensor.Variable) bool { return v == tensor.Fixed })
}

// units returns how many outer axes make up the units of work, and how many units those have.
func (n Nest) units() (outer, units int) {
	size := min(max(n.Cycles/WantedUnits, minUnitCycles), maxUnitCycles)
	units = 1
	for outer < len(n.Axes)-n.TiedAxes && (n.WholeUnits || outer < n.LeastUnitAxes || n.Cycles/float64(units) > size) {
		units *= n.Axes[outer].Tiles()
		outer++
	}
	return outer, units
}

// Units returns the number of units that the step of n has.
func (n Nest) Units() int {
	_, units := n.units()
	return units
}

// Emit builds the step of n and adds it to the plan.
func (p *Planner) Emit(n Nest) { p.Add(n.Tensors[0], p.Step(n)) }

// Step builds the function of n. Its units are the tiles of the outer axes, taken together.
func (p *Planner) Step(n Nest) Step {
	if p.err != nil {
		return Step{Grain: 1}
	}
	s, args := p.declare(n)
	lo, hi := s.Scalar("lo"), s.Scalar("hi")
	outer, units := n.units()
	w := walker{Stage: s, Nest: n, at: make([]Tile, len(n.Axes))}
	w.findBands()
	if units == 1 {
		s.If(lo.Lt(hi), func() { w.walk(0, 1, lo, hi) })
	} else {
		w.outer = outer
		w.walk(0, units, lo, hi)
	}
	p.err = s.Err()
	if p.err == nil && !p.IsGo() {
		p.err = s.Allocate()
	}
	step := Step{Func: s.Func, Args: args, Hi: units, Cycles: int64(n.Cycles)}
	step.Grain = min(max(int(CallCycles*float64(units)/max(n.Cycles, 1)), 1), units)
	if errors.Is(p.err, vector.ErrDialect) {
		step.InGo, p.err = true, nil
	}
	return step
}

// A walker writes the loops of a nest.
type walker struct {
	Stage
	Nest
	outer int // the axes that lo and hi select from
	at    []Tile
	bands map[Run][2]vector.Scalar // the start and the count of each run that a band cuts down
}

// findBands does so before any loop starts, since a band may be the innermost one.
func (w *walker) findBands() {
	w.bands = map[Run][2]vector.Scalar{}
	for _, r := range slices.Concat(w.Axes...) {
		if r.band.Rows > 0 {
			start, count := r.present(w.Stage)
			w.bands[r] = [2]vector.Scalar{start, count}
		}
	}
}

// walk writes the loops from one axis inward, which span units of them. lo and
// hi count from the first of those, and may lie beyond either end.
func (w *walker) walk(level, units int, lo, hi vector.Scalar) {
	if level == len(w.Axes) {
		w.Body(w.Stage, w.at)
		return
	}
	axis := w.Axes[level]
	selects := level < w.outer && axis.Tiles() > 1
	first, end := lo, hi // the tiles that are selected
	if selects {
		units /= axis.Tiles()
	}
	if selects && units > 1 {
		first = lo.Div(vector.Const(units))
		end = hi.Plus(units - 1).Div(vector.Const(units))
	}
	base := 0 // the number of the run's first tile
	for _, r := range axis {
		var from, start, count vector.Scalar
		if band, ok := w.bands[r]; ok {
			start, count = band[0], band[1]
			from = start.Sub(r.band.first(w.Stage))
		} else {
			start, count = r.present(w.Stage)
			from = w.Int(base)
		}
		visit := func(i vector.Scalar) {
			w.at[level] = Tile{i.Sub(from).Times(r.Size).Add(start), r.Size, r.Start}
			if w.Enter != nil {
				w.Enter(w.Stage, w.at[:level+1])
			}
			if selects {
				w.walk(level+1, units, lo.Sub(i.Times(units)), hi.Sub(i.Times(units)))
			} else {
				w.walk(level+1, units, lo, hi)
			}
		}
		to, open := from.Add(count), r.varies()
		switch {
		case r.Count == 1:
			w.ifChosen(open, selects, from, to, first, end, func() { visit(from) })
		case selects && !open && len(axis) == 1 && w.isFirstChoice(level):
			w.Loop(first, end, visit)
		case selects:
			w.Loop(first.Max(from), end.Min(to), visit)
		default:
			w.Loop(from, to, visit)
		}
		base += r.Count
	}
}

// ifChosen runs body for a single tile, if that is present on an open axis and among the selected ones.
func (w *walker) ifChosen(open, selects bool, from, to, first, end vector.Scalar, body func()) {
	switch {
	case open:
		w.If(from.Lt(to), func() { w.ifChosen(false, selects, from, to, first, end, body) })
	case selects:
		w.If(first.Lt(from.Plus(1)), func() { w.If(end.Gt(from), body) })
	default:
		body()
	}
}

// isFirstChoice reports whether no axis outside level has several tiles, so that lo and hi are in range.
func (n Nest) isFirstChoice(level int) bool {
	return !slices.ContainsFunc(n.Axes[:level], func(a Axis) bool { return a.Tiles() > 1 })
}
