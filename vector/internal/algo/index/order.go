package index

import (
	"cmp"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// An order ranks the elements of a type. Each has an integer key of its own width, and
// the best has the greatest. So one search serves all types, both directions, and NaNs.
type order struct {
	of        tensor.Type
	smallest  bool // small numbers are best
	nanIsBest bool // or else worst
}

// keyCycles is about what making the keys of one register takes.
const keyCycles = 12

// keyType returns the type of the keys, which is also the one to load elements as.
func (o order) keyType() tensor.Type {
	switch {
	case o.of == vector.Bool:
		return vector.Uint8
	case o.of.IsFloat():
		return ir.Resized(vector.Int8, o.of.Bits())
	}
	return o.of
}

// bits returns a tensor of elements as one of the type of their keys.
func (o order) bits(t tensor.Tensor) tensor.Tensor {
	t.Type = o.keyType()
	return t
}

// worst returns a key that no other is below.
func (o order) worst(s tile.Stage) vector.Scalar {
	least, _ := ir.Limits(o.keyType())
	return s.Typed(o.keyType(), vector.Const(least))
}

// keys returns the keys of elements that were loaded as their bits. Both zeros have the same, and so have all NaNs.
func (o order) keys(v vector.Strip, bits vector.Value) vector.Value {
	switch {
	case !o.of.IsFloat() && o.smallest:
		return v.Not(bits)
	case !o.of.IsFloat():
		return bits
	}
	least, greatest := ir.Limits(o.keyType())
	size := v.And(bits, vector.Const(greatest))
	isWorse := v.Lt
	if o.smallest {
		isWorse = v.Ge
	}
	keys := v.Select(isWorse(bits, vector.Const(0)), v.Neg(size), size)
	nan := least
	if o.nanIsBest {
		nan = greatest
	}
	return v.Select(v.Gt(size, vector.Const(ir.FloatBits(o.of, math.Inf(1)))), vector.Const(nan), keys)
}

// compare is the naive form: it is negative if x is better than y.
func (o order) compare(x, y tensor.Number) int {
	isNaN := func(n tensor.Number) int64 { return tensor.Truth(math.IsNaN(n.Float)).Int }
	byNaN := int(isNaN(x) - isNaN(y))
	if o.nanIsBest {
		byNaN = -byNaN
	}
	if !o.smallest {
		x, y = y, x
	}
	if o.of.IsUnsigned() {
		return cmp.Compare(uint64(x.Int), uint64(y.Int))
	}
	return cmp.Or(byNaN, cmp.Compare(x.Float, y.Float), cmp.Compare(x.Int, y.Int))
}

// searchLMUL is the size of the groups in a search, which wastes the rest of a strip when it finds something.
const searchLMUL = 2

// find returns the first number from start to just before end for whose lane test gives true, or else end.
// The strips that test gets count from start.
func find(s tile.Stage, start, end vector.Scalar, test func(v vector.Strip) vector.Value) vector.Scalar {
	found := s.Var(end)
	s.VectorLMUL(searchLMUL).Strip(end.Sub(start), func(v vector.Strip) {
		lane := v.FirstSet(test(v))
		s.If(lane.Ge(vector.Const(0)), func() {
			s.Set(found, start.Add(v.Position()).Add(lane))
			s.Break()
		})
	})
	return found.Get()
}
