package kernel

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// alongPixels runs the lanes along a row of the image, and takes the weights of a
// few output channels as scalars. It is for few channels, or planes of them.
func (c conv) alongPixels(p *planner) method {
	if c.pools() {
		return method{}
	}
	best := method{cycles: never()}
	for lmul := 1; lmul <= 4; lmul *= 2 {
		if rows := min(p.maxRows(lmul), c.groupOut()); rows > 0 {
			x, channels := c.pixelLanes(p.lanes(lmul)), cutEvenly(c.groupOut(), rows)
			if cycles := c.pixelCycles(p, x, channels); cycles < best.cycles {
				best = method{cycles, func() { c.buildAlongPixels(p, x, channels, cycles) }}
			}
		}
	}
	return best
}

// pixelLanes cuts a row into vectors of pixels that all have the same taps.
func (c conv) pixelLanes(lanes int) axis {
	var x axis
	for _, alike := range classify(each(c.X.Out), c.sameAlong(axisX)) {
		x = x.then(alike.count/lanes, lanes).then(1, alike.count%lanes)
	}
	return x
}

func (c conv) pixelCycles(p *planner, x, channels axis) float64 {
	terms, cycles := int(math.Ceil(c.meanTerms())), 0.0
	for _, r := range x {
		lmul, in, out := p.lmul(r.size), c.X.Stride*c.In[axisX], c.Out[axisX]
		if r.size == 1 {
			in, out = 1, 1
		}
		for _, rows := range channels {
			strided := termCycles(rows.size, lmul, in) - termCycles(rows.size, lmul, 1)
			cycles += float64(r.count*rows.count) * (tileCycles(rows.size, lmul, terms) + float64(terms)*strided + float64(rows.size)*c.outputCycles(lmul, out))
		}
	}
	const bias = 1.1 // lanes of channels make less code
	return bias*cycles*float64(c.Batch*c.Groups*c.Y.Out) + streamCycles(c.terms()*c.OutChannels)
}

func (c conv) buildAlongPixels(p *planner, x, channels axis, cycles float64) {
	p.Algorithm = "direct along pixels"
	in := c.buffers(c.image)
	if c.pool == nil {
		packed := p.reserve(Packed, c.terms()*c.OutChannels)
		c.packPanels(p, packed, run{0, 1, c.groupOut()})
		in = c.buffers(c.image, packed)
	} else {
		p.Algorithm = "pooling along pixels"
	}
	p.describeTile(channels[0].size, slices.MaxFunc(x, func(a, b run) int { return a.size - b.size }).size)
	p.Run = append(p.Run, p.step(nest{
		name: "Rows", out: c.out, in: in, cycles: cycles,
		axes: []axis{each(c.Batch), each(c.Groups), classify(each(c.Y.Out), c.sameAlong(axisY)), x, channels},
		body: func(s stage, at []tile) { c.pixelBody(p, s, at[0].Scalar, at[1].Scalar, at[2], at[3], at[4]) },
	}))
}

func (c conv) pixelBody(p *planner, s stage, n, group vector.Scalar, y, x, channels tile) {
	v, first := s.Lanes(x.size), group.Times(c.groupOut()).Add(channels)
	sums := p.newBlock(v, channels.size)
	if c.pool != nil {
		sums.start(func(int) vector.Value { return vector.Const(c.identity()) })
	}
	if down, across := c.Y.taps(y.sample), c.X.taps(x.sample); down.len()*across.len() > 0 {
		spans, a, b := c.spans(down, across, c.groupOut())
		image := c.corner(s.in[0], n, y.Scalar, x.Scalar, group.Times(c.groupIn())).Skip(a)
		sums.sweep(spans, func(i, j vector.Scalar) {
			pixels := v.LoadStrided(image.From(i), vector.Const(c.X.Stride*c.In[axisX]))
			if c.pool != nil {
				v.Set(sums.sums[0], c.fold(v, sums.sums[0], pixels, nil))
				return
			}
			weights := c.weightsOf(s).From(group.Times(c.groupOut() * c.terms()).Add(channels).Add(j))
			for k := range channels.size {
				sums.add(k, s.Load(weights.Skip(b+k)), pixels)
			}
		})
	}
	for k := range channels.size {
		out := c.newOutlet(s, v, n, y.Scalar, x.Scalar, first.Plus(k))
		if out.along = axisX; c.Bias {
			out.bias = func() vector.Value { return s.Load(c.biasOf(s).From(first.Plus(k))) }
		}
		out.put(0, 0, c.conclude(v, sums.sum(k), y.sample, x.sample))
	}
}
