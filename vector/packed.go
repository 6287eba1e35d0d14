package vector

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// maxShuffledVLEN is the longest register whose bytes a byte can number.
const maxShuffledVLEN = 2048

// LoadRecords reads the bytes x as records of the given size, one for each element,
// and returns unsigned words of 2, 4 or 8 bytes: those of the record that picks
// numbers, from the word's lowest byte on. So LoadRecords(rgb, 3, 2, 1, 0, 0) gives
// a uint32 with the bytes b, g, r and r for each pixel.
//
// In a Strip, a record that is no longer than its word takes loads in a row and a
// shuffle, which many cores do faster than they load segments.
func (s Strip) LoadRecords(x Slice, size int, picks ...int) Vec {
	f := s.fn()
	word := ir.Resized(Uint8, 8*len(picks))
	switch {
	case x.elem != Uint8:
		f.failf("records are made of uint8, not %v", x.elem)
	case word == ir.Invalid || word == Uint8:
		f.failf("a word has 2, 4 or 8 bytes, not %d", len(picks))
	case slices.Min(picks) < 0 || slices.Max(picks) >= size:
		f.failf("cannot pick %v from a record of %d bytes", picks, size)
	}
	if f.err != nil {
		return Vec{f, f.invalid()}
	}
	if s.shape.Length == nil || s.mask != nil || size > len(picks) {
		next := 0
		return Vec{f, f.fromBytes(s.shape, x.As(word), func(Slice) Value {
			next++
			return s.LoadStrided(x.Skip(picks[next-1]), Const(size))
		})}
	}
	op := s.access(ir.Load, x.at(s.position.Times(int64(size))))
	op.Record, f.maxVLEN = &ir.Record{Size: size, Picks: slices.Clone(picks)}, maxShuffledVLEN
	return Vec{f, f.emit(op, word).Out()}
}

// LoadBits returns the mask that has bit i%8 of the byte x[i/8] for the element i of each lane.
func (s Strip) LoadBits(x Slice) Vec {
	f := s.fn()
	mask := Vec{f, f.emit(s.bitmapAccess(ir.LoadBits, x), Bool).Out()}
	if s.mask != nil {
		return s.And(mask, *s.mask)
	}
	return mask
}

// StoreBits is the reverse of LoadBits. It clears the bits that follow the last element in its byte.
func (s Strip) StoreBits(x Slice, mask Value) {
	f := s.fn()
	if s.mask != nil {
		f.failf("StoreBits takes all lanes, and not those from Where")
	}
	f.emit(s.bitmapAccess(ir.StoreBits, x, f.operand(s.shape, mask, Bool)))

	end := s.Position().Add(s.Len())
	clearRest := func() {
		last := x.Unchecked().From(end.Plus(-1).Shr(Const(3)))
		used := f.Typed(Uint8, Const(0xff)).Shr(end.Neg().Convert(Uint8))
		f.Store(last, f.Load(last).And(used))
	}
	loop := s.shape.Loop()
	if loop != nil {
		f.If(end.Eq(Scalar{f, loop.Args[0]}.Times(s.shape.Family.Parts())), clearRest)
	} else {
		clearRest()
	}
}

// bitmapAccess returns a LoadBits or a StoreBits.
// A strip of the machine starts at a whole byte; one of plain Go does not.
func (s Strip) bitmapAccess(code ir.Code, x Slice, args ...*ir.Value) *ir.Op {
	f := s.f
	if x.elem != Uint8 {
		f.failf("a bitmap is made of uint8, not %v", x.elem)
	}
	s.shape.Family.KeepGroups(8)
	bit, size := f.Int(0), f.Int((s.shape.Lanes+7)/8)
	if s.shape.Lanes == 0 {
		x = x.From(s.Position().Shr(Const(3)))
		bit, size = s.Position().And(Const(7)), s.Len().Plus(7).Shr(Const(3))
	}
	op := f.access(code, x, append(args, bit.v, size.v)...)
	op.Shape = s.shape
	return op
}
