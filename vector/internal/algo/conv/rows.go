package conv

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// rowOffsets say where the rows lie that one row of outputs needs, in elements.
// They are found once for the row, since a place in a ring takes some arithmetic.
type rowOffsets struct {
	image    map[int]vector.Scalar // by the distance from the row of the first tap
	out      vector.Scalar
	operands [][]vector.Scalar // for each, by the row within a pool's window

	// imageRow finds any row of the image.
	imageRow func(distance vector.Scalar) vector.Scalar
}

// findRows returns the offsets for row y of the output. Its columns then count from x.
func (s slide) findRows(stage tile.Stage, y, x vector.Scalar) *rowOffsets {
	offset := func(t tensor.Tensor, ring tile.Ring, rows int, y, x vector.Scalar) vector.Scalar {
		return tile.Settled(ring.Row(stage, y, rows).Times(t.Strides[axisY]).Add(x.Times(t.Strides[axisX])))
	}
	r := &rowOffsets{image: map[int]vector.Scalar{}, out: offset(s.out, s.bands.Out, s.y.Out, y, x)}
	y, x = y.Times(s.poolY), x.Times(s.poolX)
	r.imageRow = func(distance vector.Scalar) vector.Scalar {
		row := y.Times(s.y.Stride).Plus(-s.y.Pad).Add(distance)
		return offset(s.image, s.bands.Image, s.y.In, row, x.Times(s.x.Stride))
	}
	for dy := range s.poolY {
		for k := range s.y.Size {
			distance := dy*s.y.Stride + k*s.y.Dilation
			if s.bands.Image.Rolls || distance == 0 {
				r.image[distance] = r.imageRow(stage.Int(distance))
			} else {
				r.image[distance] = r.image[0].Plus(distance * s.image.Strides[axisY])
			}
		}
	}
	r.operands = make([][]vector.Scalar, len(s.epilogue.Operands))
	for i, t := range s.epilogue.Operands {
		var ring tile.Ring
		if s.isBanded() {
			ring = s.bands.Operands[i]
		}
		for dy := range s.poolY {
			r.operands[i] = append(r.operands[i], offset(t, ring, s.y.Out, y.Plus(dy), x))
		}
	}
	return r
}

// enterRow is called at each tile of rows. In a chain it finds the offsets for the code within.
func (s *slide) enterRow(stage tile.Stage, y tile.Tile) {
	if s.isBanded() {
		s.offsets = s.findRows(stage, y.Scalar, stage.Int(0))
	}
}

// imageRow returns the image for the outputs from (y, x) on, at a distance below the
// row of their first tap, and from where that tap would lie, which may be in the padding.
func (s slide) imageRow(stage tile.Stage, n, y, distance, x, channel vector.Scalar) vector.Slice {
	top := stage.At(s.image, n, stage.Int(0), x.Times(s.x.Stride).Plus(-s.x.Pad), channel)
	known, isKnown := distance.Known()
	switch {
	case s.offsets == nil:
		return top.From(y.Times(s.y.Stride).Plus(-s.y.Pad).Add(distance).Times(s.image.Strides[axisY]))
	case isKnown:
		return top.From(s.offsets.image[known])
	case s.bands.Image.Rolls:
		return top.From(s.offsets.imageRow(distance))
	}
	return top.From(s.offsets.image[0]).From(distance.Times(s.image.Strides[axisY]))
}

// evenlySpaced cuts rows of taps into parts within which the image has one stride. In a ring it has none.
func (s slide) evenlySpaced(taps tapRange) []tapRange {
	if !s.bands.Image.Rolls {
		return []tapRange{taps}
	}
	var parts []tapRange
	for k := taps.first; k < taps.end; k++ {
		parts = append(parts, tapRange{k, k + 1})
	}
	return parts
}
