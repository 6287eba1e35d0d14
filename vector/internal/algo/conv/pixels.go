package conv

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// alongPixels runs the lanes along a row of the image, and takes the weights of a
// few output channels as scalars. It is for few channels, or planes of them.
func (j job) alongPixels() tile.Method {
	var methods []tile.Method
	for lmul := 1; lmul <= min(4, j.widestGroup()) && !j.pools(); lmul *= 2 {
		rows := min(j.Accumulators(j.arithmetic, lmul, j.terms()), j.groupOut())
		if rows > 0 {
			x, channels := j.pixelLanes(j.Lanes(lmul)), tile.CutEvenly(j.groupOut(), rows)
			cycles := j.pixelCycles(x, channels)
			build := func() { j.addPixelStep(x, channels, cycles) }
			methods = append(methods, tile.Method{Cycles: cycles, Build: build})
		}
	}
	return tile.Cheapest(methods...)
}

// pixelLanes cuts a row into vectors of pixels that all have the same taps.
func (s slide) pixelLanes(lanes int) tile.Axis {
	var x tile.Axis
	for _, alike := range classify(tile.Each(s.x.Out), s.sameAlong(axisX)) {
		x = x.Then(alike.Count/lanes, lanes).Then(1, alike.Count%lanes)
	}
	return x
}

func (j job) pixelCycles(x, channels tile.Axis) float64 {
	const margin = 1.1 // lanes of channels make less code
	terms := int(math.Ceil(j.meanTerms()))
	cycles := 0.0
	for _, r := range x {
		lmul, inStride, outStride := j.LMUL(r.Size), j.x.Stride*j.image.Strides[axisX], j.out.Strides[axisX]
		if r.Size == 1 {
			inStride, outStride = 1, 1
		}
		load := j.TransferCycles(j.image.Type, lmul, inStride)
		for _, rows := range channels {
			perTile := j.TileCycles(rows.Size, lmul, terms, load) + float64(rows.Size)*j.outputCycles(lmul, outStride)
			if inStride != 1 { // so slow a load is not wholly hidden
				perTile += float64(terms) * load / 4
			}
			cycles += float64(r.Count*rows.Count) * (perTile + float64(terms)*j.inputCycles(lmul))
		}
	}
	pixels := tiledOutput{channels: j.groupOut(), size: [...]int{channels[0].Size, 1, j.Lanes(1)}}
	rereads := j.rereadCycles(pixels, loopOrder{overRows, overColumns, overChannels})
	return (margin*cycles*float64(j.y.Out)+rereads)*float64(j.batch()*j.groups) + j.weightCycles()
}

// inputCycles returns what it takes to give loaded pixels the type that the arithmetic wants.
func (j job) inputCycles(lmul int) float64 {
	const switchCycles = 4 // to change the vtype and back, as taking a zero point needs
	bits := j.image.Type.Bits()
	switch {
	case j.image.Type == j.products.Factor:
		return 0
	case j.products.Zero != 0:
		return float64(lmul + switchCycles)
	case bits > j.Type.Bits():
		return float64(j.Core.NarrowCycles * lmul)
	case bits < j.Type.Bits():
		return float64(lmul)
	}
	return 0
}

// algorithm returns the name of a method, which depends on whether it has weights.
func (s slide) algorithm(weighted, plain string) string {
	if len(s.weights) == 0 {
		return plain
	}
	return weighted
}

func (j job) addPixelStep(x, channels tile.Axis, cycles float64) {
	j.Algorithm = j.algorithm("direct", "pooling") + " along pixels"
	packed := j.packPanels(tile.Run{Count: 1, Size: j.groupOut()})
	j.DescribeTile(channels[0].Size, slices.MaxFunc(x, func(a, b tile.Run) int { return a.Size - b.Size }).Size)
	y := classify(tile.Each(j.y.Out), j.sameAlong(axisY)).Within(j.bands.Band)
	j.Emit(tile.Nest{
		Name:    "Rows",
		Tensors: append(j.tensors(j.image), packed...),
		Axes:    []tile.Axis{j.images(), tile.Each(j.groups), y, x, channels},
		Cycles:  cycles * j.turnShare(),
		Enter: func(s tile.Stage, at []tile.Tile) {
			if len(at) == 3 {
				j.enterRow(s, at[2])
			}
		},
		Body: func(s tile.Stage, at []tile.Tile) { j.multiplyRow(s, packed, at) },
	})
}

// multiplyRow is the microkernel: one vector of pixels by a few output channels.
func (j job) multiplyRow(s tile.Stage, packed tile.Space, at []tile.Tile) {
	n, group, y, x, channels := at[0].Scalar, at[1].Scalar, at[2], at[3], at[4]
	v := s.Lanes(x.Size)
	sums := s.NewBlock(v, j.arithmetic, channels.Size)
	down, across := j.y.taps(y.Sample), j.x.taps(x.Sample)
	for _, down := range j.evenlySpaced(down) {
		if down.len()*across.len() == 0 {
			continue
		}
		spans, firstPixel, firstWeight := j.spans(down, across, j.groupOut())
		distance := s.Int(down.first * j.y.Dilation)
		image := j.imageRow(s, n, y.Scalar, distance, x.Scalar, group.Times(j.groupIn())).Skip(firstPixel)
		sums.Sum(spans, func(sums *tile.Block, a, b vector.Scalar) {
			loaded := v.LoadStrided(image.From(a), vector.Const(j.x.Stride*j.image.Strides[axisX]))
			pixels := j.arithmetic.Input(v, loaded)
			for k := range channels.Size {
				var weights []vector.Value
				for _, t := range packed {
					weights = append(weights, s.Load(s.At(t, group).From(channels).From(b).Skip(firstWeight+k)))
				}
				sums.Add(k, pixels, weights...)
			}
		})
	}
	for k := range channels.Size {
		out := j.outputTile(s, v, n, y.Scalar, x.Scalar, group.Times(j.groupOut()).Add(channels).Plus(k))
		out.along = axisX
		out.put(0, 0, j.windowResult(v, sums.Result(k), y.Sample, x.Sample))
		out.flush()
	}
}
