package tile

import (
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Band is the part of an axis that one turn of a loop of steps takes: Rows
// elements, from [tensor.Counter]*Rows - Lag on, as far as they lie on the axis.
type Band struct {
	Rows, Lag int
	Overlap   int // more elements after those, with which the next turn starts
}

// Holds reports whether element i is in the band of a turn. The zero Band holds all.
func (b Band) Holds(i, turn int) bool {
	i -= turn*b.Rows - b.Lag
	return b.Rows == 0 || 0 <= i && i < b.Rows+b.Overlap
}

// first returns where the band starts in this turn, which may be before the axis does.
func (b Band) first(s Stage) vector.Scalar {
	return s.Variable(tensor.Counter).Times(b.Rows).Plus(-b.Lag)
}

// Within returns a, whose tiles are single elements, cut down to the band of each turn. The zero Band leaves it whole.
func (a Axis) Within(b Band) Axis {
	a = slices.Clone(a)
	for i := range a {
		a[i].band = b
	}
	return a
}

// A Ring is memory that holds only some of a tensor's rows at a time. The zero Ring holds all.
type Ring struct {
	Band

	// Rolls says that rows outlive the turn that writes them. Row y then lies
	// at y modulo Rows. Otherwise the ring holds the band of the present turn.
	Rolls bool
}

// MaxRingRows bounds the tensors that rings hold, so that the arithmetic of [Ring.Row] fits in 32 bits.
const MaxRingRows = 1 << 14

// Place returns where in the ring row y lies during a turn.
func (r Ring) Place(y, turn int) int {
	if r.Rolls {
		return y % r.Rows
	}
	return y - turn*r.Rows + r.Lag
}

// Row is [Ring.Place] for generated code, and for a tensor with that many rows.
func (r Ring) Row(s Stage, y vector.Scalar, rows int) vector.Scalar {
	switch {
	case r.Rows == 0:
		return y
	case !r.Rolls:
		return y.Sub(r.first(s))
	case r.Rows&(r.Rows-1) == 0:
		return y.And(vector.Const(r.Rows - 1))
	}
	// A product with the reciprocal is much quicker than a division, and with this many bits it is exact.
	shift := bits.Len(uint(rows * r.Rows))
	laps := y.Times(tensor.CeilDiv(1<<shift, r.Rows)).Shr(vector.Const(shift))
	return y.Sub(laps.Times(r.Rows))
}
