package conv

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A dots runs the lanes along the terms of a sum, as far as those are adjacent in the image, and adds
// them up at the end. It is for very few output channels, such as the one of a heat map or of a signal's filter.
type dots struct {
	job
	lmul             int
	pixels, channels int // of a tile
}

// mostDots is how many sums, with their factors, fill the registers at LMUL 4.
const mostDots = 4

func (j job) byDots() tile.Method {
	adjacent := j.inChannels() == 1 || j.image.Strides[axisC] == 1
	if j.IsGo() || j.groups > 1 || j.pools() || !adjacent || j.terms() > j.arithmetic.LongestChain() {
		return tile.Method{}
	}
	var methods []tile.Method
	for lmul := 1; lmul <= j.Budget.Group(4); lmul *= 2 {
		d := dots{job: j, lmul: lmul, channels: min(j.outChannels(), mostDots/2)}
		d.pixels = mostDots / d.channels
		cycles := d.cycles()
		t := tiledOutput{channels: j.outChannels(), size: [...]int{d.channels, 1, d.pixels}}
		rereads := j.rereadCycles(t, loopOrder{overRows, overColumns, overChannels})
		misses := j.weightCycles() + float64(j.batch())*rereads
		methods = append(methods, tile.Method{Cycles: cycles + misses, Build: func() { d.build(cycles) }})
	}
	return tile.Cheapest(methods...)
}

// runs returns in how many runs of adjacent elements some taps of a row lie, and their length.
func (s slide) runs(taps int) (count, length int) {
	if s.x.Dilation*s.image.Strides[axisX] == s.inChannels() {
		return 1, taps * s.inChannels()
	}
	return taps, s.inChannels()
}

func (d dots) cycles() float64 {
	const (
		reduceCycles = 6  // for each register
		resultCycles = 30 // to start a sum, and to move and store its total
		oneLane      = 3  // times longer an epilogue takes, since it waits for each of its results
	)
	count, length := d.runs(d.x.Size)
	vectors := d.y.Size * count * tensor.CeilDiv(length, d.Lanes(d.lmul))
	load := d.AccessCycles(d.lmul, 1) + 1 + d.inputCycles(d.lmul)
	result := float64(reduceCycles*d.lmul+resultCycles) + oneLane*d.epilogue.Cycles()
	perTile := float64(vectors*(d.pixels+d.channels))*load + float64(d.pixels*d.channels)*result
	tiles := d.batch() * d.y.Out * tensor.CeilDiv(d.x.Out, d.pixels) * tensor.CeilDiv(d.outChannels(), d.channels)
	return float64(tiles) * perTile
}

func (d dots) build(cycles float64) {
	const image, row, columns, channels = 0, 1, 2, 3
	d.Algorithm = "dot products"
	d.DescribeTile(d.pixels, d.channels)
	weights := d.packWeights(func(w tensor.Tensor) tensor.Tensor {
		const output, input, y, x = 0, 1, 2, 3
		return w.Pick(output, y, x, input)
	})[0]
	y := classify(tile.Each(d.y.Out), d.y.sameTaps).Within(d.bands.Band)
	d.Emit(tile.Nest{
		Name:    "Dot",
		Tensors: d.tensors(d.image, weights),
		Axes:    []tile.Axis{d.images(), y, d.pixelLanes(d.pixels), tile.Cut(d.outChannels(), d.channels)},
		Cycles:  cycles * d.turnShare(),
		Enter: func(s tile.Stage, at []tile.Tile) {
			if len(at)-1 == row {
				d.enterRow(s, at[row])
			}
		},
		Body: func(s tile.Stage, at []tile.Tile) {
			n := at[image].Scalar
			totals := d.totals(s, weights, n, at[row], at[columns], at[channels])
			for k := range at[channels].Size {
				out := d.outputTile(s, s.Lanes(1), n, at[row].Scalar, at[columns].Scalar, at[channels].Plus(k))
				for dx := range at[columns].Size {
					out.put(0, dx, out.v.Splat(d.Type, totals[dx*at[channels].Size+k]))
				}
				out.flush()
			}
		},
	})
}

// totals is the microkernel. It returns the sum for each pixel and channel of a tile, whose pixels have the same taps.
func (d dots) totals(s tile.Stage, weights tensor.Tensor, n vector.Scalar, y, x, channels tile.Tile) []vector.Value {
	across, strides := d.x.taps(x.Sample), d.image.Strides
	count, length := d.runs(across.len())
	lanes := max(min(d.Lanes(d.lmul), length), 1)
	all := s.Lanes(lanes)
	sums := s.NewBlock(all, d.arithmetic, x.Size*channels.Size)
	sums.StartEmpty()
	for _, down := range d.evenlySpaced(d.y.taps(y.Sample)) {
		if down.len()*across.len() == 0 {
			continue
		}
		image := d.imageRow(s, n, y.Scalar, s.Int(down.first*d.y.Dilation), x.Scalar, s.Int(0))
		image = image.Skip(across.first * d.x.Dilation * strides[axisX])
		filter := s.At(weights, channels.Scalar, s.Int(down.first), s.Int(across.first))
		products := func(v vector.Strip, skip int) tile.Term {
			return func(sums *tile.Block, a, b vector.Scalar) {
				factors := make([]vector.Value, channels.Size)
				for k := range factors {
					factors[k] = v.Load(filter.Skip(skip + k*weights.Strides[0]).From(b))
				}
				for dx := range x.Size {
					pixels := d.arithmetic.Input(v, v.Load(image.Skip(skip+dx*d.x.Stride*strides[axisX]).From(a)))
					for k, factor := range factors {
						sums.Add(dx*channels.Size+k, pixels, factor)
					}
				}
			}
		}
		runs := []tile.Span{
			{N: down.len(), A: d.y.Dilation * strides[axisY], B: weights.Strides[1]},
			{N: count, A: d.x.Dilation * strides[axisX], B: weights.Strides[2]},
		}
		sums.Sum(append(runs, tile.Span{N: length / lanes, A: lanes, B: lanes}), products(all, 0))
		rest := length % lanes
		if rest > 0 {
			sums.First(rest).Sum(runs, products(all.First(rest), length-rest))
		}
	}
	totals := make([]vector.Value, x.Size*channels.Size)
	for i := range totals {
		totals[i] = all.ReduceAdd(sums.Result(i))
	}
	return totals
}
