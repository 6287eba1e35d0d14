package ir

import (
	"math"
	"math/bits"
)

// maxLength is more elements than any slice has.
const maxLength = 1 << 52

// boundDepth is how many operations Bound looks back through, which keeps its work constant.
const boundDepth = 6

// Bound returns a number that the integer v never exceeds, and whether v is known never to be negative.
func Bound(v *Value) (greatest uint64, ok bool) { return bound(v, boundDepth) }

func bound(v *Value, depth int) (uint64, bool) {
	if !v.Elem.IsInteger() {
		return 0, false
	}
	_, limit := Limits(v.Elem)
	switch {
	case v.Kind == Const:
		return uint64(v.Bits), v.Bits >= 0 || v.Elem.IsUnsigned()
	case v.IsLength:
		return maxLength, true
	case v.Def != nil && depth > 0 && len(v.Def.Args) > 0:
		if greatest, ok := boundOf(v.Def, depth-1); ok && greatest <= uint64(limit) {
			return greatest, true
		}
	}
	return uint64(limit), v.Elem.IsUnsigned()
}

// boundOf bounds what op would give if its result never wrapped around.
func boundOf(op *Op, depth int) (uint64, bool) {
	x, xOK := bound(op.Args[0], depth)
	y, yOK := bound(op.Last(), depth)
	both, byConstant := xOK && yOK, op.Last().Kind == Const
	shift := y & uint64(op.Out().Elem.Bits()-1)
	switch op.Code {
	case Copy, Convert, ConvertSaturated, Reinterpret:
		return x, xOK
	case And:
		if !xOK {
			x = math.MaxUint64
		}
		if !yOK {
			y = math.MaxUint64
		}
		return min(x, y), xOK || yOK
	case Min:
		return min(x, y), both
	case Max:
		return max(x, y), both
	case Or, Xor:
		return 1<<bits.Len64(x|y) - 1, both
	case Add:
		return x + y, both && x+y >= x
	case Mul:
		overflow, product := bits.Mul64(x, y)
		return product, both && overflow == 0
	case Shl:
		return x << shift, xOK && byConstant && x<<shift>>shift == x
	case Shr:
		return x >> shift, xOK && byConstant
	case Div:
		return x / max(y, 1), both && byConstant && y > 0
	case Rem:
		return y - 1, both && byConstant && y > 0
	case SubSaturated:
		return x - min(x, y), op.Out().Elem.IsUnsigned() && byConstant
	}
	return 0, false
}
