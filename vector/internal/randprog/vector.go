package randprog

import "github.com/rvasm/rvasm/vector"

// An operand is a Vec or a VecVar, with its number of fixed lanes or 0.
type operand struct {
	vector.Value
	lanes int
}

// A strip makes vectors on some lanes.
type strip struct {
	vector.Strip
	*generator
	n    int // fixed lanes, or 0
	room int // the most elements that it covers
}

func (s strip) keep(v vector.Value) { s.vectors = append(s.vectors, operand{v, s.n}) }

// number returns v, or for a mask a number that shows it.
func (g *generator) number(s vector.Strip, v vector.Value) vector.Value {
	if elemOf(v) == vector.Bool {
		return s.Select(v, g.f.Typed(g.elems[0], vector.Const(1)), vector.Const(2))
	}
	return v
}

func (s strip) vec(e vector.Elem) vector.Value {
	for range min(8, 2*len(s.vectors)) {
		v := s.vectors[len(s.vectors)-1-s.IntN(1+s.IntN(len(s.vectors)))]
		if elemOf(v.Value) == e && v.lanes >= s.n && (v.lanes == 0) == (s.n == 0) {
			return v.Value
		}
	}
	switch {
	case s.oneIn(8):
		return s.Splat(e, s.scalarOperand(e))
	case e == vector.Bool && !s.oneIn(4):
		return s.compare()
	}
	return s.load(e)
}

func (s strip) operand(e vector.Elem) vector.Value {
	if s.oneIn(3) {
		return s.scalarOperand(e)
	}
	return s.vec(e)
}

// pair returns two operands, of which one at least has a type.
func (s strip) pair(e vector.Elem) (x, y vector.Value) {
	x, y = s.vec(e), s.operand(e)
	if s.oneIn(10) {
		x = s.scalar(e)
	}
	if s.oneIn(2) {
		return y, x
	}
	return x, y
}

func (s strip) compare() vector.Vec {
	return pick(s.generator, s.Eq, s.Ne, s.Lt, s.Le, s.Gt, s.Ge)(s.pair(s.elem()))
}

func (s strip) maybeMasked() vector.Strip {
	masked := s.Strip
	for s.oneIn(4) {
		masked = masked.Where(s.vec(vector.Bool))
	}
	return masked
}

// loader returns the lanes for a load.
func (s strip) loader() vector.Strip {
	if s.plain {
		return s.Strip
	}
	return s.maybeMasked()
}

// stride returns a stride that is not zero, and how far the lanes may then lie from the first.
func (s strip) stride() (stride vector.Value, below, above int) {
	n := pick(s.generator, 1, 2, 3, -1, -2)
	stride = vector.Const(n)
	if s.oneIn(3) {
		sign := n / max(n, -n)
		stride = s.flag.Times(n - sign).Plus(sign)
	}
	return stride, max(-n*s.room, 0), max(n*s.room, 1)
}

// lanesBelow returns indices of some integer type that are less than n, a power of two.
func (s strip) lanesBelow(n int) vector.Vec {
	e := s.elem()
	switch {
	case e.IsFloat():
		e = vector.Uint8
	}
	return s.And(s.vec(e), vector.Const(n-1))
}

func (s strip) load(e vector.Elem) vector.Vec {
	from := func(n int) vector.Slice { return s.slice(e).From(s.offset(s.reach - n)) }
	if s.plain {
		return s.Load(from(s.room))
	}
	if e == vector.Bool && !s.narrow && s.oneIn(2) {
		return s.maybeMasked().LoadBits(s.f.Slice("uint8s").From(s.offset(s.reach - s.room)))
	}
	switch s.IntN(10) {
	case 0:
		stride, below, above := s.stride()
		return s.maybeMasked().LoadStrided(from(below+above).Skip(below), stride)
	case 1:
		return s.maybeMasked().LoadIndexed(from(128), s.lanesBelow(128))
	case 2:
		n := 2 + s.IntN(2)
		fields := s.maybeMasked().LoadSegments(from(n*s.room), n)
		s.keep(fields[n-1])
		return pick(s.generator, fields...)
	}
	return s.maybeMasked().Load(from(s.room))
}

// store writes within the 3*room elements from x.
func (s strip) store(x vector.Slice) {
	if x.Elem() == vector.Uint8 && !s.narrow && s.oneIn(3) {
		s.StoreBits(x, s.vec(vector.Bool))
		return
	}
	switch e, masked := x.Elem(), s.maybeMasked(); s.IntN(8) {
	case 0:
		stride, below, _ := s.stride()
		masked.StoreStrided(x.Skip(below), stride, s.operand(e))
	case 1:
		masked.StoreIndexed(x, s.lanesBelow(2), s.operand(e))
	case 2:
		masked.StoreSegments(x, []vector.Value{s.operand(e), s.operand(e), s.operand(e)}[s.IntN(2):]...)
	default:
		masked.Store(x, s.operand(e))
	}
}

// exact returns small whole numbers, whose sums and products need no rounding.
func (s strip) exact(e vector.Elem) vector.Value {
	switch {
	case !e.IsFloat():
		return s.vec(e)
	case e == vector.Float16:
		return s.Convert(e, s.Shr(s.vec(vector.Int8), vector.Const(2)))
	case s.oneIn(4):
		return s.scalar(vector.Int8).Convert(e)
	}
	return s.Convert(e, s.vec(vector.Int8))
}

func (s strip) noNaN(x vector.Value) vector.Value {
	if !elemOf(x).IsFloat() {
		return x
	}
	return s.Select(s.Eq(x, x), x, vector.Const(1))
}

// compute returns the result of an operation that keeps lanes apart.
func (s strip) compute(e vector.Elem) vector.Vec {
	g := s.generator
	if e != vector.Bool && s.oneIn(3) {
		return s.mixedWidths(e)
	}
	if isSizedInteger(e) && s.oneIn(2) {
		return s.ofBits(e)
	}
	if e.IsFloat() && s.oneIn(10) {
		return s.lookUp(e)
	}
	switch choice := s.IntN(14); {
	case e == vector.Bool && choice < 2:
		return s.Not(s.vec(e))
	case e == vector.Bool && choice < 7:
		return pick(g, s.And, s.Or, s.Xor)(s.pair(e))
	case e == vector.Bool && choice < 8:
		return s.Convert(e, s.vec(s.elem()))
	case e == vector.Bool:
		return s.compare()
	case choice == 0:
		x, y := s.pair(e)
		return s.Select(s.operand(vector.Bool), x, y)
	case choice == 1:
		return s.Convert(e, s.vec(pick(g, s.storedElem(), pick(g, g.numbers...))))
	case choice == 2 && e != vector.Int && e != vector.Uint:
		return s.Reinterpret(e, s.noNaN(s.vec(s.twin(e))))
	case choice == 3 && e.IsFloat():
		return pick(g, s.Neg, s.Abs, s.Sqrt, s.Relu, s.Round, s.Floor, s.Ceil, s.Trunc)(s.vec(e))
	case choice == 3:
		return pick(g, s.Neg, s.Abs, s.Not)(s.vec(e))
	case choice == 4:
		return s.Add(pick(g, s.Min, s.Max)(s.pair(e)), vector.Const(0)) // either zero may come of -0 and 0
	case choice == 5 || choice == 6:
		return pick(g, s.MulAdd, s.MulSub)(s.exact(e), s.exact(e), s.operand(e))
	case choice == 7:
		return pick(g, s.Minimum, s.Maximum)(s.pair(e))
	case choice == 8 && e.IsFloat():
		return s.AtLeast(s.vec(e), pick(g, 0, -2, 0.5))
	case choice == 9 && e.IsFloat():
		return s.CopySign(s.operand(e), s.noNaN(s.vec(e)))
	case choice == 9:
		return s.Index(e)
	case choice < 12 || e.IsFloat():
		return pick(g, s.Add, s.Sub, s.Mul, s.Div)(s.pair(e))
	}
	return pick(g, s.Rem, s.And, s.Or, s.Xor, s.Shl, s.Shr, s.AddSaturated, s.SubSaturated)(s.pair(e))
}

// A fold is one way to combine numbers in any order.
type fold struct {
	lanes   func(x, y vector.Value) vector.Vec
	reduce  func(vector.Strip, vector.Value) vector.Scalar
	scalars func(vector.Scalar, vector.Value) vector.Scalar
}

func (s strip) folds(e vector.Elem) []fold {
	folds := []fold{
		{s.Add, vector.Strip.ReduceAdd, vector.Scalar.Add},
		{s.Min, vector.Strip.ReduceMin, vector.Scalar.Min},
		{s.Max, vector.Strip.ReduceMax, vector.Scalar.Max},
		{s.And, vector.Strip.ReduceAnd, vector.Scalar.And},
		{s.Or, vector.Strip.ReduceOr, vector.Scalar.Or},
		{s.Xor, vector.Strip.ReduceXor, vector.Scalar.Xor},
	}
	if e.IsFloat() {
		return folds[:3]
	}
	return folds
}
