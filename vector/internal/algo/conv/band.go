package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Bands makes a kernel part of a chain: a loop of steps, in each turn of which several kernels do
// a few rows of their outputs, so that each finds its input in the cache. The zero Bands does all at once.
type Bands struct {
	tile.Band // of the output

	// Each tensor keeps its whole shape, but its memory may hold only a ring of its rows.
	Image, Out tile.Ring
	Operands   [MaxBandedOperands]tile.Ring
}

// MaxBandedOperands bounds the epilogue's operands of a kernel with [Bands].
const MaxBandedOperands = 4

// A Reach says which rows of a tensor row y of a kernel's output needs: Extent rows, from y*Stride - Pad on.
type Reach struct{ Stride, Pad, Extent int }

// A Banded is a kernel over (n, y, x, c) that can be part of a chain.
type Banded interface {
	op.Op

	// Reaches returns those into the image and into the epilogue's operands. It
	// reports false for a call that needs whole tensors, or is much faster on them.
	Reaches(c op.Call) (image, operands Reach, ok bool)

	// InBands returns the kernel for one turn of a chain.
	InBands(Bands) op.Op
}

// Reaches implements [Banded].
func (c Conv) Reaches(call op.Call) (image, operands Reach, ok bool) {
	s := c.slide(call)
	image, operands, ok = s.reaches()
	return image, operands, ok && call.PacksAhead()
}

// InBands implements [Banded].
func (c Conv) InBands(b Bands) op.Op {
	c.Bands = b
	return c
}

// Reaches implements [Banded].
func (pool Pool) Reaches(c op.Call) (image, operands Reach, ok bool) {
	return pool.slide(c.In[portImage], c.Out[0], c.Epilogue()).reaches()
}

// InBands implements [Banded].
func (pool Pool) InBands(b Bands) op.Op {
	pool.Bands = b
	return pool
}

func (s slide) reaches() (image, operands Reach, ok bool) {
	extent := s.y.input(s.poolY-1, s.y.Size-1) - s.y.input(0, 0) + 1
	return Reach{s.y.Stride * s.poolY, s.y.Pad, extent}, Reach{s.poolY, 0, s.poolY}, s.takesBands()
}

// takesBands reports whether s can do a band of rows with no step that needs the whole image.
func (s slide) takesBands() bool {
	single := s.batch() == 1 && !s.out.IsOpen()
	small := max(s.y.In, s.y.Out) <= tile.MaxRingRows && len(s.epilogue.Operands) <= MaxBandedOperands
	return single && small && s.terms() <= s.arithmetic.LongestChain() && !s.hasWideBorder()
}

// inRing returns, for a naive evaluation, where a pixel lies in a ring.
func inRing(r tile.Ring, a op.Arrays, pixel []int) []int {
	pixel = slices.Clone(pixel)
	pixel[axisY] = r.Place(pixel[axisY], a.Turn)
	return pixel
}

// finish is [op.Arrays.Finish] for operands that may lie in rings.
func (b Bands) finish(a op.Arrays, result tensor.Number, pixel []int) tensor.Number {
	if b.Rows == 0 {
		return a.Finish(result, pixel)
	}
	return a.Expr.Eval(result, func(i int) tensor.Number {
		return a.Operands[i].At(inRing(b.Operands[i], a, pixel)...)
	})
}

// copyBand is [job.copyImage] for the rows that one turn reads. Within a row, the axes keep their order.
func (j *job) copyBand(from tile.Epilogue) {
	const lmul = 4
	reach, _, _ := j.reaches()
	band := tile.Band{
		Rows:    j.bands.Rows * reach.Stride,
		Lag:     j.bands.Lag*reach.Stride + reach.Pad,
		Overlap: max(reach.Extent-reach.Stride, 0),
	}
	axes := []int{axisN, axisY, axisX, axisC}
	if j.isPlanar() {
		axes = []int{axisN, axisY, axisC, axisX}
	}
	source, sourceRing, rows := from.Operands[0].Pick(axes...), j.bands.Image, j.y.In
	copied := j.Reserve(tensor.Scratch, from.Expr.Type, 1, band.Rows+band.Overlap, source.Shape[2], source.Shape[3])
	copied.Shape = source.Shape
	j.image, j.bands.Image = copied.Pick(axes...), tile.Ring{Band: band}

	both := tile.NewSpace(copied, source).Simplify(axisY+1, imageRank)
	last := both.Rank() - 1
	vectors := j.Planner.Vectors(both.Widest(), j.Budget)
	loops := tile.EachOf(both[0], last)
	loops[axisY] = loops[axisY].Within(band)
	ring := j.bands.Image
	j.Emit(tile.Nest{
		Name:    "Copy",
		Tensors: both,
		Axes:    append(loops, tile.Cut(both.Shape()[last], vectors.Lanes(lmul))),
		Cycles:  float64(source.Count()/vectors.Lanes(lmul)) * vectors.Traffic(both, last, lmul) * j.turnShare(),
		Body: func(s tile.Stage, at []tile.Tile) {
			v, index := s.Lanes(at[last].Size), tile.Starts(at)
			index[axisY] = sourceRing.Row(s, at[axisY].Scalar, rows)
			value := from.Expr.Build(v, nil, func(int) vector.Value { return s.LoadLanes(v, both[1], last, index...) })
			index[axisY] = ring.Row(s, at[axisY].Scalar, rows)
			s.StoreLanes(v, both[0], last, value, index...)
		},
	})
}

func (s slide) isBanded() bool { return s.bands.Rows > 0 }

// tallestTile limits the rows of a tile. A band may start at any row of the output, so in a chain a tile has one.
func (s slide) tallestTile(rows int) int {
	if s.isBanded() {
		return s.poolY
	}
	return rows
}

// rowsInTurn returns how many rows of results one run of the steps does.
func (s slide) rowsInTurn() int {
	if s.isBanded() {
		return min(s.bands.Rows*s.poolY, s.y.Out)
	}
	return s.y.Out
}

// turnShare returns the part of the work that one run of the steps does.
func (s slide) turnShare() float64 { return float64(s.rowsInTurn()) / float64(s.y.Out) }
