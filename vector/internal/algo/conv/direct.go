package conv

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// direct multiplies a tile of pixels, as scalars straight from the image, by a panel of output channels.
func (j job) direct() tile.Method {
	panels, cycles := j.ChoosePanels(j.groupOut(), j.revisitCycles(j.image), func(lmul int) float64 {
		return j.directCycles(lmul) + j.panelRereadCycles(lmul)
	})
	return tile.Method{Cycles: cycles + j.weightCycles(), Build: func() {
		j.Algorithm = "direct"
		if !j.products.TakesScalars() {
			factors, products := j.products.Factors(j.image)
			j.copyImage(factors)
			j.arithmetic = products
		}
		for _, r := range panels {
			j.Emit(j.directNest(j.packPanels(r)[0], r))
		}
	}}
}

// packPanels lays a run of panels out as (group, panel, y, x, input channel, lane),
// or for a planar image with x and the input channel exchanged.
func (j job) packPanels(r tile.Run) tile.Space {
	return j.packWeights(func(w tensor.Tensor) tensor.Tensor {
		const group, panel, lane, input, y, x = 0, 1, 2, 3, 4, 5
		w = w.Split(0, j.groups, j.groupOut()).Slice(panel, r.Start, r.Count*r.Size, 1).Split(panel, r.Count, r.Size)
		if j.isPlanar() {
			return w.Pick(group, panel, y, input, x, lane)
		}
		return w.Pick(group, panel, y, x, input, lane)
	})
}

// isPlanar reports whether the pixels of a row lie closer together than the channels of a pixel.
func (s slide) isPlanar() bool {
	return tensor.Abs(s.image.Strides[axisX]) < tensor.Abs(s.image.Strides[axisC])
}

// directTile returns the pixels of a tile, or none if there is no tile with groups of that size.
func (j job) directTile(lmul int) (rows, columns int) {
	const fewPixels = 2
	pixels := j.Accumulators(j.arithmetic, lmul, j.terms())
	switch {
	case j.IsGo() && lmul == 1:
		pixels = max(pixels, j.poolPixels())
	case lmul == tile.MaxLMUL && j.y.Out*j.x.Out > fewPixels, lmul > j.widestGroup():
		return 0, 0
	case j.terms() <= tile.StraightTerms:
		pixels = min(pixels, max(tile.StraightProducts/j.terms(), j.poolPixels()))
	}
	if pixels < j.poolPixels() {
		return 0, 0
	}
	pixels = tile.RowsWithin(pixels, j.image.Type, j.x.Stride*j.image.Strides[axisX])
	across := max(pixels/j.poolPixels(), 1) * j.poolX
	columns = min(across, j.x.Out)
	return j.tallestTile(min(max(across/columns, 1)*j.poolY, j.y.Out)), columns
}

// directCycles returns what one panel takes, for all groups and images.
func (j job) directCycles(lmul int) float64 {
	rows, columns := j.directTile(lmul)
	if rows == 0 {
		return tile.Never()
	}
	terms := int(math.Ceil(j.meanTerms()))
	load := j.TransferCycles(j.products.Factor, lmul, 1)
	cycles := float64(j.y.Out*j.x.Out) * j.outputCycles(lmul, j.out.Strides.Last())
	for _, y := range cutAround(j.y.Out, rows, j.poolY) {
		for _, x := range cutAround(j.x.Out, columns, j.poolX) {
			cycles += float64(y.Count*x.Count) * j.TileCycles(y.Size*x.Size, lmul, terms, load)
		}
	}
	return cycles * float64(j.batch()*j.groups)
}

// panelRereadCycles returns one panel's share of what the best order of the loops costs, if all have its width.
func (j job) panelRereadCycles(lmul int) float64 {
	panels := tensor.CeilDiv(j.groupOut(), j.Lanes(lmul))
	_, cycles := j.directOrder(tile.Run{Count: panels, Size: min(j.Lanes(lmul), j.groupOut())})
	return cycles / float64(panels)
}

// directLoops is where the loops over tiles start in a nest: after those over images and groups.
const directLoops = 2

func (j job) directNest(packed tensor.Tensor, panels tile.Run) tile.Nest {
	lmul := j.LMUL(panels.Size)
	rows, columns := j.directTile(lmul)
	j.DescribeTile(rows*columns, panels.Size)
	y, x := j.pixelAxes(rows, columns)
	order, _ := j.directOrder(panels)
	axes := append([]tile.Axis{j.images(), tile.Each(j.groups)}, order.arrange(tile.Axis{panels}, y, x)...)
	body := func(s tile.Stage, at []tile.Tile) {
		n, group := at[0].Scalar, at[1].Scalar
		panel, y, x := order.tiles(at[directLoops:])
		weights := s.At(packed, group).From(panel.Plus(-panels.Start).Times(j.terms()))
		j.multiplyPixels(s, weights, n, group, panel, y, x)
	}
	cycles := float64(panels.Count) * j.directCycles(lmul) * j.turnShare()
	enter := func(s tile.Stage, at []tile.Tile) {
		if len(at)-1 == directLoops+order.level(overRows) {
			j.enterRow(s, at[len(at)-1])
		}
	}
	tensors := j.tensors(j.image, packed)
	return tile.Nest{Name: "Conv", Tensors: tensors, Axes: axes, Cycles: cycles, Enter: enter, Body: body}
}

// directOrder returns the order of the loops for a run of panels, and what it costs for all groups and images.
func (j job) directOrder(panels tile.Run) (loopOrder, float64) {
	rows, columns := j.directTile(j.LMUL(panels.Size))
	if rows == 0 {
		return loopOrder{}, tile.Never()
	}
	t := tiledOutput{channels: panels.Count * panels.Size, size: [...]int{panels.Size, rows, columns}}
	order, cycles := j.chooseOrder(t, func(order loopOrder) float64 { return j.loopCycles(t, order) })
	return order, cycles * float64(j.batch()*j.groups)
}

// longSum is the number of terms from which a sum over several taps starts from its bias, which
// makes less code. A shorter one starts with its first product, which is faster.
const longSum = 64

// multiplyPixels is the microkernel: one tile of pixels by one panel.
func (j job) multiplyPixels(s tile.Stage, weights vector.Slice, n, group vector.Scalar, panel, y, x tile.Tile) {
	v, channel := s.Lanes(panel.Size), group.Times(j.groupOut()).Add(panel)
	rows, columns := j.unpooled(y, x)
	out := j.outputTile(s, v, n, y.Scalar, x.Scalar, channel)
	out.parks = !j.pools() && j.epilogue.ParksIn(j.out, j.Type, axisC)
	sums := s.NewBlock(v, j.arithmetic, rows.Size*columns.Size)
	if j.resumes {
		sums.Start(func(i int) vector.Value { return v.Load(out.pixel(i/columns.Size, i%columns.Size)) })
	}
	if len(j.bias) > 0 && j.terms() >= longSum && j.taps() > 1 {
		sums.Start(func(int) vector.Value { return v.Load(s.At(j.bias[0], channel)) })
		out.bias = nil
	}
	columnStep := j.x.Stride * j.image.Strides[axisX]
	for _, down := range j.rowsOfTaps(rows) {
		for _, across := range j.x.tapGroups(columns) {
			spans, firstPixel, firstWeight := j.spans(down.tapRange, across.tapRange, panel.Size)
			sums.Sum(spans, func(sums *tile.Block, a, b vector.Scalar) {
				factor := v.Load(weights.Skip(firstWeight).From(b))
				for _, dy := range down.outputs {
					distance := s.Int(dy*j.y.Stride + down.first*j.y.Dilation)
					row := j.imageRow(s, n, rows.Scalar, distance, columns.Scalar, group.Times(j.groupIn()))
					for _, dx := range across.outputs {
						pixel := s.Load(row.Skip(firstPixel + dx*columnStep).From(a))
						sums.Add(dy*columns.Size+dx, j.arithmetic.Input(v, pixel), factor)
					}
				}
			})
		}
	}
	for i := range rows.Size * columns.Size {
		out.put(i/columns.Size, i%columns.Size, sums.Result(i))
	}
	out.flush()
}

// rowsOfTaps returns the groups of taps along y for some rows of outputs, each of which can be one loop.
func (s slide) rowsOfTaps(rows tile.Tile) (groups []tapGroup) {
	for _, group := range s.y.tapGroups(rows) {
		for _, taps := range s.evenlySpaced(group.tapRange) {
			groups = append(groups, tapGroup{taps, group.outputs})
		}
	}
	return groups
}

// spans returns the axes of a sum over some of the taps, and where it starts in its
// first row of the image and in weights that [job.packPanels] has laid out.
func (s slide) spans(down, across tapRange, width int) (spans []tile.Span, image, weights int) {
	strides := s.image.Strides
	channels := tile.Span{N: s.groupIn(), A: strides[axisC], B: width}
	x := tile.Span{N: across.len(), A: s.x.Dilation * strides[axisX], B: s.groupIn() * width}
	y := tile.Span{N: down.len(), A: s.y.Dilation * strides[axisY], B: s.x.Size * x.B}
	spans = []tile.Span{y, x, channels}
	if s.isPlanar() {
		x.B, channels.B = width, s.x.Size*width
		spans = []tile.Span{y, channels, x}
	}
	return spans, across.first * x.A, down.first*y.B + across.first*x.B
}
