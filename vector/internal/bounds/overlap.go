package bounds

import (
	"fmt"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A strip does one access for all its elements, and then the next. Plain Go does all
// accesses for one element, and then the next. So the two differ if the later access
// of an element meets the earlier access of a later element, and one of them stores.

// A hazard is two tracks that must not meet in that way.
type hazard struct{ earlier, later *track }

// requireNoOverlap checks a Strip for hazards. Slices that lie apart cost one comparison for each two.
func (w *writer) requireNoOverlap(loop *ir.Op) {
	type pair [2]*ir.Param
	var pairs []pair
	hazards := map[pair][]hazard{}
	tracks := tracksOf(loop)
	for _, a := range tracks {
		for _, b := range tracks {
			h := hazard{a, b}
			if a.earliest >= b.latest || !w.isPossible(h) {
				continue
			}
			p := pair{a.param, b.param}
			if hazards[pair{b.param, a.param}] != nil {
				p = pair{b.param, a.param}
			}
			if hazards[p] == nil {
				pairs = append(pairs, p)
			}
			hazards[p] = append(hazards[p], h)
		}
	}
	n := ir.AffineOf(loop.Args[0])
	for _, p := range pairs {
		check := func() {
			w.when(w.less(constant(1), n), func() {
				for _, h := range hazards[p] {
					w.requireApart(h, n)
				}
			})
		}
		if p[0] == p[1] {
			check()
		} else {
			w.when(w.overlap(p[0], p[1]), check)
		}
	}
}

// isPossible reports whether h needs a check. Within one slice, where the function
// chooses the places itself, only those of regular tracks can be judged.
func (w *writer) isPossible(h hazard) bool {
	a, b := h.earlier, h.later
	switch {
	case !a.stores && !b.stores, a.isFixed() && b.isFixed():
		return false
	case a.param != b.param:
		return !w.Disjoint && !a.param.IsLocal() && !b.param.IsLocal()
	case a.kind != regular || b.kind != regular:
		return false
	case !a.first.Parallel(b.first):
		return true
	}
	distance := b.first.Const - a.first.Const
	if !a.step.IsConst() || !b.step.IsConst() {
		return distance != 0 || !equal(a.step, b.step) || a.size.Const != b.size.Const
	}
	gap := distance - a.step.Const // from the earlier access of element 1 to the later of element 0
	behind := gap <= -b.size.Const && a.step.Const >= max(b.step.Const, 0)
	ahead := gap >= a.size.Const && a.step.Const <= min(b.step.Const, 0)
	period := gcd(a.step.Const, b.step.Const)
	between := period > 0 && ((distance+b.size.Const-1)%period+period)%period >= a.size.Const+b.size.Const-1
	return !behind && !ahead && !between
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// distance returns the bytes from the start of a to that of b.
func (w *writer) distance(a, b *ir.Param) ir.Affine {
	if a == b {
		return constant(0)
	}
	address := func(p *ir.Param) *ir.Value { return w.add(&ir.Op{Code: ir.Address, Base: p}, ir.Int, nil) }
	return ir.AffineOf(w.scalar(ir.Sub, ir.Int, address(b), address(a)))
}

// overlap returns whether two slices share memory, or touch.
func (w *writer) overlap(a, b *ir.Param) *ir.Value {
	return w.above(bytesIn(a).AddScaled(bytesIn(b), 1), w.distance(a, b).AddScaled(bytesIn(b), 1))
}

func (w *writer) product(a, b ir.Affine) ir.Affine {
	if b.IsConst() {
		return a.Times(b.Const)
	}
	return ir.AffineOf(w.scalar(ir.Mul, ir.Int, w.NewSum(a), w.NewSum(b)))
}

// requireApart checks a hazard in a loop over n elements, which are two or more.
func (w *writer) requireApart(h hazard, n ir.Affine) {
	a, b := h.earlier, h.later
	output, other := b, a
	if !b.stores {
		output, other = a, b
	}
	message := fmt.Sprintf("%s overlaps %s at another element", output.param.Name, other.param.Name)
	if a.kind == irregular || b.kind == irregular || a.kind != regular && b.kind != regular {
		distance := w.distance(other.param, output.param)
		w.when(w.less(constant(0), distance), func() {
			w.failWith(w.less(distance, bytesIn(other.param)), message)
		})
		return
	}
	distance := w.distance(a.param, b.param).AddScaled(b.first, 1).AddScaled(a.first, -1)
	notBehind, notAhead := w.gaps(h, distance, n)
	w.when(notBehind, func() {
		w.when(notAhead, func() { w.failWith(w.collide(h, distance), message) })
	})
}

// gaps compares the later access of each element i with the earlier one of each element j > i.
// The gap between them is linear in i and j, so it is least and greatest at the corners.
func (w *writer) gaps(h hazard, distance, n ir.Affine) (notBehind, notAhead *ir.Value) {
	a, b := h.earlier, h.later
	firstAndLast := distance.AddScaled(w.product(n.Plus(-1), a.step), -1)
	corners := []ir.Affine{distance.AddScaled(a.step, -1), firstAndLast}
	if !equal(a.step, b.step) {
		corners = append(corners, firstAndLast.AddScaled(w.product(n.Plus(-2), b.step), 1))
	}
	for _, gap := range corners {
		notBehind = w.either(notBehind, w.less(b.size.Times(-1), gap))
		notAhead = w.either(notAhead, w.less(gap, a.size))
	}
	return notBehind, notAhead
}

// collide returns whether tracks that run through the same memory meet there, unlike two columns of a matrix.
func (w *writer) collide(h hazard, distance ir.Affine) *ir.Value {
	a, b := h.earlier, h.later
	reach := a.size.AddScaled(b.size, 1).Plus(-1)
	var period *ir.Value
	switch {
	case a.step.IsConst() && b.step.IsConst():
		period = w.int(gcd(a.step.Const, b.step.Const))
		if period.Bits <= reach.Const || !reach.IsConst() {
			return w.NewConst(ir.Bool, 1)
		}
	case equal(a.step, b.step):
		period = w.scalar(ir.Max, ir.Int, w.scalar(ir.Abs, ir.Int, w.NewSum(a.step)), w.int(1))
	default:
		return w.NewConst(ir.Bool, 1)
	}
	phase := w.scalar(ir.Rem, ir.Int, w.NewSum(distance.AddScaled(b.size, 1).Plus(-1)), period)
	phase = w.scalar(ir.Rem, ir.Int, w.scalar(ir.Add, ir.Int, phase, period), period) // now not negative
	return w.less(ir.AffineOf(phase), reach)
}
