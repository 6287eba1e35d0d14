package kernel

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// direct multiplies a tile of pixels, as scalars straight from the image, by a panel of output channels.
func (c conv) direct(p *planner) method {
	panels, cycles := p.choosePanels(c.groupOut(), func(lmul int) float64 { return c.directCycles(p, lmul) })
	return method{cycles + streamCycles(c.terms()*c.OutChannels), func() {
		p.Algorithm = "direct"
		packed := p.reserve(Packed, c.terms()*c.OutChannels)
		for _, r := range panels {
			c.packPanels(p, packed, r)
			p.Run = append(p.Run, c.directStep(p, packed, r))
		}
	}}
}

// packPanels lays a run of panels out as (group, panel, y, x, input channel, lane).
func (c conv) packPanels(p *planner, packed Buffer, r run) {
	shape := []int{c.Groups, r.count, c.Y.Size, c.X.Size, c.groupIn(), r.size}
	to, w := dense(shape...), c.Weights
	to[0] = c.groupOut() * c.terms()
	from := Strides{c.groupOut() * w[0], r.size * w[0], w[2], w[3], w[1], w[0]}
	p.Pack = append(p.Pack, p.copyStep(shape, packed.plus(r.start*c.terms()), to, c.weights.plus(r.start*w[0]), from))
}

// directTile returns the pixels of a tile, or none if a pooling window does not fit.
func (c conv) directTile(p *planner, lmul int) (rows, columns int) {
	pixels := p.maxRows(lmul)
	switch {
	case p.target.IsGo() && lmul == 1:
		pixels = max(pixels, c.PoolY*c.PoolX)
	case lmul == 8 && c.Y.Out*c.X.Out > 2:
		return 0, 0
	case c.terms() <= straightTerms:
		pixels = min(pixels, max(straightProducts/c.terms(), c.PoolY*c.PoolX))
	}
	if pixels < c.PoolY*c.PoolX {
		return 0, 0
	}
	across := max(rowsWithin(pixels, c.X.Stride*c.In[axisX])/c.PoolY/c.PoolX, 1) * c.PoolX
	columns = min(across, c.X.Out)
	return min(max(across/columns, 1)*c.PoolY, c.Y.Out), columns
}

// directCycles returns what one panel takes, for all groups and images.
func (c conv) directCycles(p *planner, lmul int) float64 {
	rows, columns := c.directTile(p, lmul)
	if rows == 0 {
		return never()
	}
	terms := int(math.Ceil(c.meanTerms()))
	cycles := float64(c.Y.Out*c.X.Out) * c.outputCycles(lmul, c.Out.last())
	for _, y := range cutAround(c.Y.Out, rows, c.PoolY) {
		for _, x := range cutAround(c.X.Out, columns, c.PoolX) {
			cycles += float64(y.count*x.count) * tileCycles(y.size*x.size, lmul, terms)
		}
	}
	return cycles * float64(c.Batch*c.Groups)
}

func (c conv) directStep(p *planner, packed Buffer, panels run) Step {
	lmul := p.lmul(panels.size)
	rows, columns := c.directTile(p, lmul)
	p.describeTile(rows*columns, panels.size)
	y, x := c.pixelAxes(rows, columns)

	// One of image and weights is read again and again: the one that costs less if neither stays in the cache.
	image, weights := c.Y.In*c.X.In*c.groupIn(), c.terms()*panels.count*panels.size
	rowsFirst := image > level2 && (weights <= level2 || weights*y.tiles() < image*panels.count)
	axes := []axis{each(c.Batch), each(c.Groups), {panels}, y, x}
	if rowsFirst {
		axes[2], axes[3] = y, axis{panels}
	}
	return p.step(nest{
		name: "Conv", out: c.out, in: c.buffers(c.image, packed), axes: axes, cycles: float64(panels.count) * c.directCycles(p, lmul),
		body: func(s stage, at []tile) {
			panel, y := at[2], at[3]
			if rowsFirst {
				panel, y = y, panel
			}
			c.directBody(p, s, at[0].Scalar, at[1].Scalar, panel, y, at[4])
		},
	})
}

// longSum is the number of terms from which a sum starts from its bias, which
// makes less code. A shorter one starts with its first product, which is faster.
const longSum = 64

func (c conv) directBody(p *planner, s stage, n, group vector.Scalar, panel, y, x tile) {
	v, channel := s.Lanes(panel.size), group.Times(c.groupOut()).Add(panel)
	rows, columns := c.unpooled(y, x)
	out, sums := c.newOutlet(s, v, n, y.Scalar, x.Scalar, channel), p.newBlock(v, rows.size*columns.size)
	if c.Bias && c.terms() >= longSum {
		sums.start(func(int) vector.Value { return v.Load(c.biasOf(s).From(channel)) })
	} else {
		out.addBias()
	}
	image := c.corner(s.in[0], n, rows.Scalar, columns.Scalar, group.Times(c.groupIn()))
	weights := c.weightsOf(s).From(channel.Times(c.terms()))
	for _, down := range c.Y.stretches(rows) {
		for _, across := range c.X.stretches(columns) {
			spans, a, b := c.spans(down.tapRange, across.tapRange, panel.size)
			sums.sweep(spans, func(i, j vector.Scalar) {
				factor := v.Load(weights.Skip(b).From(j))
				for _, dy := range down.outputs {
					for _, dx := range across.outputs {
						pixel := image.Skip(a + dy*c.Y.Stride*c.In[axisY] + dx*c.X.Stride*c.In[axisX])
						sums.add(dy*columns.size+dx, s.Load(pixel.From(i)), factor)
					}
				}
			})
		}
	}
	for i := range sums.sums {
		out.put(i/columns.size, i%columns.size, sums.sum(i))
	}
}

// spans returns the axes of a sum over some of the taps, and where it starts in
// the image and in weights that are laid out as (y, x, input channel, width).
func (c conv) spans(down, across tapRange, width int) (spans []span, image, weights int) {
	y := span{down.len(), c.Y.Dilation * c.In[axisY], c.X.Size * c.groupIn() * width}
	x := span{across.len(), c.X.Dilation * c.In[axisX], c.groupIn() * width}
	return []span{y, x, {c.groupIn(), c.In[axisC], width}}, down.first*y.a + across.first*x.a, down.first*y.b + across.first*x.b
}
