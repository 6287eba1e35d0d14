package conv

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// hasWideBorder reports whether to copy the image into a frame. Otherwise padding
// costs nothing, because tiles at a border have code of their own that leaves those
// taps out. With many kinds of border pixel that is too much code for what it saves.
func (s slide) hasWideBorder() bool {
	const (
		manyKinds    = 25 // as a 5x5 window has
		tooManyKinds = 49
		littleSaved  = 0.85 // of the terms are left
	)
	kinds := s.borderKinds()
	savesLittle := s.groupIn() > 1 && s.meanTerms() > littleSaved*float64(s.terms())
	return kinds > tooManyKinds || kinds > manyKinds && savesLittle
}

// borderKinds returns how many kinds of output there are, by the taps that fall on padding.
func (s slide) borderKinds() int {
	kindsAlong := func(w Window) int { return len(classify(tile.Each(w.Out), w.sameTaps)) }
	return kindsAlong(s.y) * kindsAlong(s.x)
}

// frameWideBorder copies an image with a wide border into a frame that changes no window, and makes s slide over that.
func (s *slide) frameWideBorder(p *tile.Planner) {
	if !s.hasWideBorder() {
		return
	}
	y, top := s.y.framed()
	x, left := s.x.framed()
	shape := []int{s.batch(), y.In, x.In, s.inChannels()}
	err := tensor.Dense(s.image.Type, shape...).Check()
	if !p.Require(err == nil, "the padded image %v", err) {
		return
	}
	frame := p.Reserve(tensor.Scratch, s.image.Type, shape...).WithLength(axisN, s.out.Length(axisN))
	elementwise.Fill(p, frame, s.padding)
	elementwise.Copy(p, frame.Slice(axisY, top, s.y.In, 1).Slice(axisX, left, s.x.In, 1), s.image)
	if s.averages {
		s.correctDivisor(p, axisY)
		s.correctDivisor(p, axisX)
	}
	s.y, s.x, s.image = y, x, frame
}

// framed returns the window over an image that holds its padding, and how much of that comes first.
func (w Window) framed() (framed Window, before int) {
	framed, before = w, max(w.Pad, 0)
	framed.Pad -= before
	framed.In = max(before+w.In, framed.input(w.Out-1, w.Size-1)+1)
	return framed, before
}

// correctDivisor lets an average see its padding along an axis as pixels. The
// epilogue corrects for those which do not count, by a factor from a table.
func (s *slide) correctDivisor(p *tile.Planner, axis int) {
	const entryCycles = 80 // for three divisions
	w, padding := s.window(axis), s.counted[axis-axisY]
	table := p.Reserve(tensor.Scratch, vector.Float32, w.Out)
	body := func(stage tile.Stage, at []tile.Tile) {
		firstFrom := func(i int) vector.Scalar { // as in tapsWithin
			distance := at[0].Times(-w.Stride).Plus(i + w.Pad).Max(vector.Const(0))
			return distance.Plus(w.Dilation - 1).Div(vector.Const(w.Dilation)).Min(vector.Const(w.Size))
		}
		taps := firstFrom(w.In + padding[1]).Sub(firstFrom(-padding[0]))
		factor := stage.Int(w.Size).Convert(vector.Float32).Div(taps.Convert(vector.Float32))
		stage.Store(stage.At(table, at[0].Scalar), factor)
	}
	p.Emit(tile.Nest{
		Name:    "Share",
		Tensors: []tensor.Tensor{table},
		Axes:    []tile.Axis{tile.Each(w.Out)},
		Cycles:  entryCycles * float64(w.Out),
		Body:    body,
	})
	strides := make(tensor.Strides, imageRank)
	strides[axis] = 1
	var factor *expr.Expr
	s.epilogue, factor = s.epilogue.WithOperand(table.View(s.resultShape(), strides))
	s.epilogue.Expr = s.epilogue.Expr.After(expr.Mul(expr.Result(vector.Float32), factor))
}
