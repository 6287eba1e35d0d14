package randprog

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

func isSizedInteger(e vector.Elem) bool { return e.IsInteger() && !ir.IsWord(e) }

// ofBits returns the result of an operation for bytes and crypto. e is an integer of a fixed size.
func (s strip) ofBits(e vector.Elem) vector.Vec {
	g := s.generator
	switch choice := s.IntN(8); {
	case choice == 0 && e == vector.Uint64:
		return pick(g, s.CarrylessMul, s.CarrylessMulHigh)(s.pair(e))
	case choice < 2:
		return pick(g, s.OnesCount, s.LeadingZeros, s.TrailingZeros, s.ReverseBytes)(s.vec(e))
	case choice < 4:
		return pick(g, s.RotateLeft, s.MulHigh)(s.pair(e))
	case choice < 5:
		return pick(g, s.Div, s.Rem)(s.vec(e), s.divisor(e))
	case choice < 6 && e.Bits() > 8:
		size := 1 + s.IntN(int(e.Size())+1)
		picks := make([]int, e.Size())
		for i := range picks {
			picks[i] = s.IntN(size)
		}
		records := s.f.Slice("uint8s").From(s.offset(s.reach - size*s.room))
		return s.Reinterpret(e, s.loader().LoadRecords(records, size, picks...))
	case e.Bits() > 8:
		return s.inParts(e)
	}
	return s.lookUp(e)
}

// divisor returns a constant of any size.
func (g *generator) divisor(e vector.Elem) vector.Value {
	n := ir.Wrapped(e, int64(g.Uint64())>>g.IntN(64))
	if e.IsUnsigned() {
		return vector.Const(uint64(n))
	}
	return vector.Const(n)
}

// inParts computes on the parts of each lane.
func (s strip) inParts(e vector.Elem) vector.Vec {
	count := 2 << s.IntN(map[int]int{16: 1, 32: 2, 64: 3}[e.Bits()])
	if s.lanes*count > 64 {
		return s.lookUp(e)
	}
	parts, part := s.Split(count), ir.Resized(vector.Uint8, e.Bits()/count)
	x := parts.Reinterpret(part, s.Splat(e, s.vec(e)))
	switch s.IntN(4) {
	case 0:
		x = parts.Add(x, parts.Index(part))
	case 1:
		x = parts.Xor(x, parts.Load(s.slice(part).From(s.offset(s.reach-count*s.room))))
	case 2:
		x = parts.Sub(x, parts.Cycle(s.table(part, 4)))
	default:
		x = parts.Select(parts.Lt(x, vector.Const(100)), x, vector.Const(7))
	}
	return s.Reinterpret(e, x)
}

// table returns n fixed lanes, of constants or from a parameter.
func (g *generator) table(e vector.Elem, n int) vector.Vec {
	if e.IsFloat() || ir.IsWord(e) || g.oneIn(2) {
		return g.f.Lanes(n).Load(g.place(e, n))
	}
	return g.f.Lanes(n).Load(g.constants(e, n))
}

// constants returns a table of n integers.
func (g *generator) constants(e vector.Elem, n int) vector.Slice {
	words := make([]uint64, n)
	for i := range words {
		words[i] = g.Uint64()
	}
	return vector.Table(g.f, words).As(e)
}

func (s strip) lookUp(e vector.Elem) vector.Vec {
	n := pick(s.generator, 1, 2, 3, 4, 8, 16, 20, 32)
	n = min(n, 32/int(e.Size()))
	index := s.And(s.vec(bitsOf(e)), vector.Const(pick(s.generator, 1, 3, 15, 63)))
	if isSizedInteger(e) && s.oneIn(4) {
		return s.loader().LoadIndexed(s.constants(e, 64), index)
	}
	return s.Lookup(s.table(e, n), index)
}

func (g *generator) scalarOfBits(e vector.Elem) vector.Scalar {
	x := g.scalar(e)
	switch g.IntN(3) {
	case 0:
		return pick(g, x.OnesCount, x.LeadingZeros, x.TrailingZeros, x.ReverseBytes)()
	case 1:
		return pick(g, x.RotateLeft, x.MulHigh)(g.scalarOperand(e))
	}
	return pick(g, x.Div, x.Rem)(g.divisor(e))
}
