package randprog

import "github.com/rvasm/rvasm/vector"

func (g *generator) fixed(n int) strip {
	return strip{g.f.Lanes(g.lanes).First(n), g, n, n}
}

func (g *generator) fixedStatement() {
	s, e := g.fixed(pick(g, g.lanes, g.lanes, g.lanes, 1+g.IntN(g.lanes))), g.elem()
	switch g.IntN(16) {
	case 0, 1:
		s.keep(s.Var(s.vec(pick(g, e, e, vector.Bool))))
	case 2, 3, 4:
		g.setLanes()
	case 5, 6:
		s.store(g.place(g.storedElem(), 3*s.n))
	case 7:
		s.keep(pick(g, s.SlideUp, s.SlideDown)(s.vec(e), g.scalarOperand(e)))
	case 12:
		s.keep(s.Slide(s.vec(e), g.IntN(2*s.n+1)-s.n))
	case 8:
		s.keep(s.Gather(s.vec(e), s.And(s.vec(bitsOf(e)), vector.Const(7))))
	case 9:
		g.scalars = append(g.scalars, pick(g, s.folds(e)...).reduce(s.maybeMasked(), s.exact(e)).Plus(0))
	case 10:
		masked := s.maybeMasked()
		g.scalars = append(g.scalars, s.FirstLane(s.vec(e)), pick(g, masked.Count, masked.FirstSet)(s.vec(vector.Bool)))
	case 11:
		g.scalars = append(g.scalars, s.StoreSelected(g.place(e, s.n), s.vec(vector.Bool), s.operand(e)))
	default:
		s.keep(s.compute(pick(g, e, e, e, vector.Bool)))
	}
}

// setLanes sets some lanes of a variable, if there is one.
func (g *generator) setLanes() {
	for _, i := range g.Perm(len(g.vectors)) {
		if v, ok := g.vectors[i].Value.(vector.VecVar); ok {
			n := g.vectors[i].lanes
			s := g.fixed(pick(g, n, n, 1+g.IntN(n)))
			s.maybeMasked().Set(v, pick(g, vector.Value(s.compute(v.Elem())), s.operand(v.Elem())))
			return
		}
	}
}

// accumulate writes the kind of loop that is pipelined: loads, and then arithmetic on variables.
func (g *generator) accumulate(iteration func(most int, body func()) func(vector.Scalar)) {
	s, e := g.fixed(g.lanes), g.elem()
	totals := []vector.VecVar{s.Var(s.vec(e)), s.Var(s.vec(e))}
	g.f.Loop(g.offset(2), g.offset(9), iteration(9, func() {
		x, y := s.Load(g.place(e, s.n)), s.Load(g.place(e, s.n))
		s.keep(x)
		for _, total := range totals {
			s.Set(total, pick(g, s.Add, s.Sub)(total, pick(g, x, y, s.compute(e))))
		}
		if g.oneIn(2) {
			s.Store(g.place(e, s.n), totals[0])
		}
	}))
	s.keep(totals[0])
	s.keep(totals[1])
}

// strip writes a loop whose results do not depend on the lengths of its strips: it
// loads from the lower half of the slices, and each store has a part of the upper half.
func (g *generator) strip() {
	const room = MaxCount + 1
	f, e := g.f, g.elem()
	all := f.Vector()
	if g.oneIn(3) {
		all = f.VectorLMUL(pick(g, 1, 2))
	}
	if e == vector.Float16 { // its sums would be rounded
		e = vector.Float32
	}
	kind := g.IntN(len(strip{}.folds(e)))
	lanes, total, count := all.Var(f.Typed(e, vector.Const(0))), f.Var(f.Typed(e, vector.Const(1))), f.Var(f.Int(0))
	searches, inLanes, inScalar := g.oneIn(5), g.oneIn(2), g.oneIn(3)
	all.Strip(pick(g, f.Scalar("n"), f.Scalar("m"), g.offset(room)), func(piece vector.Strip) {
		outer := g.scope
		defer func() { g.scope = outer }()
		s := strip{piece, g, 0, room}
		g.reach, g.plain = Size/2, searches
		for range g.IntN(4) {
			s.keep(s.compute(pick(g, e, g.elem(), vector.Bool)))
		}
		if searches {
			s.search(count)
			return
		}
		how := s.folds(e)[kind]
		if inLanes {
			s.maybeMasked().Set(lanes, how.lanes(lanes, s.exact(e)))
		}
		if inScalar {
			f.Set(total, how.scalars(total.Get(), how.reduce(s.maybeMasked(), s.exact(e))))
		}
		s.stores(count)
	})
	if inLanes {
		g.scalars = append(g.scalars, strip{}.folds(e)[kind].reduce(all, lanes).Plus(0))
	}
	g.scalars = append(g.scalars, total.Get().Plus(0), count.Get())
}

func (s strip) search(found vector.Var) {
	first := s.FirstSet(s.vec(vector.Bool))
	s.f.If(first.Ge(vector.Const(0)), func() {
		s.f.Set(found, s.Position().Add(first).Plus(1))
		s.f.Break()
	})
}

func (s strip) stores(count vector.Var) {
	part := func(i int) vector.Slice { return s.slice(s.storedElem()).Skip(Size/2 + 3*s.room*i) }
	for i := range s.IntN(3) {
		s.store(part(i))
	}
	switch x := part(3); s.IntN(5) {
	case 0:
		s.f.Set(count, s.StoreSelected(x.From(count), s.vec(vector.Bool), s.operand(x.Elem())).Add(count))
	case 1:
		update := s.Add
		if x.Elem() == vector.Bool {
			update = s.Xor
		}
		s.Store(x, update(s.Load(x), s.operand(x.Elem())))
	case 2:
		s.f.Set(count, s.Count(s.vec(vector.Bool)).Add(count))
	}
}
