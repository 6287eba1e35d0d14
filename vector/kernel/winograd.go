package kernel

import (
	"fmt"

	"github.com/rvasm/rvasm/vector"
)

// A winograd does a convolution in three steps: it transforms each tile of the
// image, multiplies by the transformed filter at each place of the tile, and
// transforms back. It takes a band of rows of tiles at a time, which stays in the cache.
type winograd struct {
	conv
	p            *planner
	y, x         toomCook
	down, across int // the tiles of an image
	band         int // the rows of tiles in a band
}

// maxBands bounds the steps of one kernel.
const maxBands = 64

func (c conv) winograds(p *planner) []method {
	var methods []method
	if c.Direct || c.Groups > 1 {
		return nil
	}
	for _, y := range toomCooks(c.Y) {
		for _, x := range toomCooks(c.X) {
			w := winograd{conv: c, p: p, y: y, x: x, down: ceilDiv(c.Y.Out, y.m), across: ceilDiv(c.X.Out, x.m)}
			if w.places() > 1 && y.m%c.PoolY == 0 && x.m%c.PoolX == 0 && w.places()*c.InChannels <= MaxElements/c.OutChannels {
				w.chooseBand()
				methods = append(methods, method{w.cycles(), w.build})
			}
		}
	}
	return methods
}

func (w winograd) places() int   { return w.y.size() * w.x.size() }
func (w winograd) tileRows() int { return w.Batch * w.down }
func (w winograd) filters() int  { return w.places() * w.InChannels * w.OutChannels }

// chooseBand keeps a band in the cache, unless reading the filters again for each would cost more than that saves.
func (w *winograd) chooseBand() {
	const largeBand = 16 * level2
	row := w.places() * w.across * (w.InChannels + w.OutChannels)
	rows := max(level2/row, 1)
	if w.filters() > 2*rows*row {
		rows = max(largeBand/row, 1)
	}
	w.band = ceilDiv(w.tileRows(), min(ceilDiv(w.tileRows(), rows), maxBands))
}

// planeStride returns the distance between the matrices of two places.
func (w winograd) planeStride(channels int) int { return oddLines(w.band * w.across * channels) }

// products returns the multiplications for that many rows of tiles.
func (w winograd) products(rows int) gemm {
	c, n := w.InChannels, w.OutChannels
	return gemm{MatMul: MatMul{
		Batch: []int{w.places()}, M: rows * w.across, K: c, N: n,
		A: Strides{w.planeStride(c), c, 1}, B: dense(w.places(), c, n), Out: Strides{w.planeStride(n), n, 1},
	}}
}

// width returns the channels that a transform takes at once.
func (w winograd) width(channels int) int {
	if w.p.target.IsGo() {
		return min(lineSize, channels)
	}
	return min(w.p.lanes(max(4>>w.p.squeeze, 1)), channels)
}

// channelAxis cuts the channels into units. A few ragged vectors stay together,
// since a pass down the columns can then run across the ends of pixels.
func (w winograd) channelAxis(channels int) axis {
	if width := w.width(channels); channels%width == 0 || channels > 4*width {
		return cut(channels, width)
	}
	return cut(channels, channels)
}

// transformCycles returns what that many loads and stores for each tile take.
func (w winograd) transformCycles(channels, accesses int) float64 {
	cycles := 0.0
	for _, r := range cut(channels, w.width(channels)) {
		lmul := w.p.lmul(r.size)
		cycles += float64(r.count*accesses) * (accessCycles(lmul, 1) + 1 + pointerCycles(lmul)/2)
	}
	return cycles * float64(w.tileRows()*w.across)
}

func (w winograd) inputCycles() float64 {
	return w.transformCycles(w.InChannels, 2*w.y.size()*w.x.m+2*w.places())
}

func (w winograd) outputCycles() float64 {
	perPixel := w.conv.outputCycles(4, w.Out[axisC]) * float64(w.OutChannels) / float64(w.p.lanes(4))
	return w.transformCycles(w.OutChannels, w.places()+2*w.y.m*w.x.size()+w.y.m*w.x.m) + perPixel*float64(w.Batch*w.Y.Out*w.X.Out)
}

func (w winograd) cycles() float64 {
	const margin = 1.1 // a near tie goes to the more accurate algorithm
	_, band := w.products(w.band).choosePanels(w.p, 1)
	bands, passes := float64(w.tileRows())/float64(w.band), 1.0
	if w.filters() > level2/2 {
		passes = bands
	}
	cycles := w.inputCycles() + bands*band + w.outputCycles() + passes*streamCycles(w.filters())
	if w.In[axisC] != 1 {
		cycles += float64(product(w.imageShape()...)) / float64(w.p.lanes(1)) * (stridedCycles + 2)
	}
	return margin * cycles
}

func (w winograd) build() {
	p := w.p
	p.Algorithm = fmt.Sprintf("Winograd F(%dx%d,%dx%d)", w.y.m, w.x.m, w.y.r, w.x.r)
	if w.In[axisC] != 1 { // the transform needs the channels adjacent
		shape := w.imageShape()
		image := p.reserve(Scratch, product(shape...))
		p.Run = append(p.Run, p.copyStep(shape, image, dense(shape...), w.image, w.In))
		w.image, w.In = image, dense(shape...)
	}
	filters := p.reserve(Packed, w.filters())
	tiles, results := p.reserve(Scratch, w.places()*w.planeStride(w.InChannels)), p.reserve(Scratch, w.places()*w.planeStride(w.OutChannels))
	panels, _ := w.products(w.band).choosePanels(p, 1)
	for _, r := range panels {
		p.Pack = append(p.Pack, w.filterStep(filters, r))
	}
	before, after := w.inputStep(tiles), w.outputStep(results)
	products := map[int][]Step{}
	for first := 0; first < w.tileRows(); first += w.band {
		rows := min(w.band, w.tileRows()-first)
		if products[rows] == nil {
			g := w.products(rows)
			g.a, g.b, g.out = tiles, filters, results
			products[rows] = g.panelSteps(p, panels, true)
		}
		p.Run = append(p.Run, before.part(first, rows, w.tileRows()))
		p.Run = append(p.Run, products[rows]...)
		p.Run = append(p.Run, after.part(first, rows, w.tileRows()))
	}
}

// part returns s for n of its equal parts, from number first on.
func (s Step) part(first, n, parts int) Step {
	units := s.Hi / parts
	s.Lo, s.Hi, s.Cycles = first*units, (first+n)*units, s.Cycles*int64(n)/int64(parts)
	return s
}

// filterStep transforms a run of panels of the filter into (place, panel, input channel, lane).
func (w winograd) filterStep(filters Buffer, panels run) Step {
	c := w.InChannels
	return w.p.step(nest{
		name: "Filter", out: filters, in: []Buffer{w.weights}, axes: []axis{{panels}, each(c)},
		cycles: float64(panels.count*c*w.y.size()*w.y.r*w.x.r) * accessCycles(w.p.lmul(panels.size), 0),
		body: func(s stage, at []tile) {
			s.over(cut(panels.size, w.p.lanes(2)), s.Int(0), func(lanes tile) {
				v, from := s.Lanes(lanes.size), w.Weights.at(s.in[0], at[0].Add(lanes), at[1].Scalar)
				to := s.out.From(at[0].Times(c).Add(at[1].Times(panels.size)).Add(lanes))
				for i := range w.y.size() {
					row := make([]vector.Value, w.x.r)
					for kx := range row {
						column := make([]vector.Value, w.y.r)
						for ky := range column {
							column[ky] = v.LoadStrided(from.Skip(ky*w.Weights[2]+kx*w.Weights[3]), vector.Const(w.Weights[0]))
						}
						row[kx] = combine(v, w.y.filterRow(i), column)
					}
					for j := range w.x.size() {
						v.Store(to.Skip((i*w.x.size()+j)*c*w.OutChannels), combine(v, w.x.filterRow(j), row))
					}
				}
			})
		},
	})
}
