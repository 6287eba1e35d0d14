package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A depthwise runs the lanes along the channels of a convolution that keeps them
// apart, or of a pool. Each input of a tile is loaded once, for all windows that hold it.
type depthwise struct {
	conv
	lmul          int
	rows, columns int // the pixels of a tile

	// resident says that all weights stay in registers. A tile is then swept from
	// left to right, with only the windows under way in registers. Otherwise all
	// of a tile's windows are, and the weights come row by row.
	resident bool
	weights  []vector.Value
	bias     vector.Value
}

const (
	maxResidentTaps = 25
	maxSharedTaps   = 8   // in a wider window, the taps of a row are a loop
	maxTileFolds    = 160 // bounds the code of a tile
)

func (c conv) depthwise(p *planner) method {
	best := method{cycles: never()}
	if c.groupIn() != 1 {
		return best
	}
	for lmul := 1; lmul <= min(p.lmul(c.Groups), 4); lmul *= 2 {
		for _, d := range c.depthwiseTiles(p, lmul) {
			if cycles := d.cycles(p); cycles < best.cycles {
				best = method{cycles, func() { d.build(p, cycles) }}
			}
		}
	}
	return best
}

// depthwiseTiles returns the tiles that fit in registers of that size.
func (c conv) depthwiseTiles(p *planner, lmul int) []depthwise {
	taps, groups := c.Y.Size*c.X.Size, p.maxRows(lmul)+2
	if lmul == 1 && !p.target.IsGo() {
		groups = 32 - 3*p.squeeze
	}
	weights, rowOfWeights := taps+1, min(c.X.Size, maxSharedTaps)
	if c.pool != nil {
		weights, rowOfWeights = 0, 0
	}
	var tiles []depthwise
	underWay := ceilDiv(c.X.Dilation*(c.X.Size-1)+1, c.X.Stride)
	for rows := c.PoolY; rows <= min(max(3, c.PoolY), c.Y.Out) && taps <= maxResidentTaps && !p.target.IsGo(); rows += c.PoolY {
		columns := max(maxTileFolds/(taps*rows)/c.PoolX, 1) * c.PoolX
		if weights+rows*min(underWay, columns)+min(c.PoolY*c.PoolX-1, rows)+2 <= groups {
			tiles = append(tiles, depthwise{conv: c, lmul: lmul, rows: rows, columns: min(columns, 16/c.PoolX*c.PoolX), resident: true})
		}
	}
	pixels := min(groups-rowOfWeights-2, 12)
	if p.target.IsGo() {
		pixels = 4 / lmul
	}
	if lmul == 1 {
		pixels = max(pixels, c.PoolY*c.PoolX)
	}
	if columns := pixels / c.PoolY / c.PoolX * c.PoolX; columns > 0 {
		tiles = append(tiles, depthwise{conv: c, lmul: lmul, rows: c.PoolY, columns: columns})
	}
	return tiles
}

// reach returns how many different inputs n outputs in a row read.
func (w Window) reach(n int) int { return min(n*w.Size, (n-1)*w.Stride+(w.Size-1)*w.Dilation+1) }

func (d depthwise) cycles(p *planner) float64 {
	const tileOverhead = 12
	cycles := 0.0
	for _, channels := range cut(d.Groups, p.lanes(d.lmul)) {
		lmul := p.lmul(channels.size)
		for _, y := range cutAround(d.Y.Out, d.rows, d.PoolY) {
			for _, x := range cutAround(d.X.Out, d.columns, d.PoolX) {
				pixels := float64(y.size * x.size)
				loads, others := d.Y.reach(y.size)*d.X.reach(x.size), pixels
				if !d.resident {
					if loads = y.size * d.Y.Size * d.X.reach(x.size); d.X.Size > maxSharedTaps {
						loads = y.size * x.size * d.terms()
					}
					if d.pool == nil {
						others += pixels + float64(y.size*d.terms())
					}
				}
				memory := float64(loads)*accessCycles(lmul, d.In[axisC]) + others*accessCycles(lmul, 1)
				folds := pixels*float64(d.terms()*lmul) + (float64(loads)+others)*pointerCycles(lmul)
				perTile := max(memory, folds) + pixels*d.outputCycles(lmul, d.groupOut()*d.Out[axisC]) + tileOverhead
				cycles += float64(channels.count*y.count*x.count) * perTile
			}
		}
	}
	return cycles * float64(d.Batch*d.groupOut())
}

func (d depthwise) build(p *planner, cycles float64) {
	in := d.buffers(d.image)
	if p.Algorithm = "pooling"; d.pool == nil {
		p.Algorithm = "depthwise"
		shape, w := []int{d.groupOut(), d.Y.Size, d.X.Size, d.Groups}, d.Weights
		packed := p.reserve(Packed, product(shape...))
		p.Pack = append(p.Pack, p.copyStep(shape, packed, dense(shape...), d.conv.weights, Strides{w[0], w[2], w[3], d.groupOut() * w[0]}))
		in = d.buffers(d.image, packed)
	}
	p.describeTile(min(d.rows, d.Y.Out)*min(d.columns, d.X.Out), min(p.lanes(d.lmul), d.Groups))
	y, x := d.pixelAxes(d.rows, d.columns)
	// The first axis is which output channel of each group.
	axes := []axis{each(d.groupOut()), each(d.Batch), cut(d.Groups, p.lanes(d.lmul)), y, x}
	p.Run = append(p.Run, p.step(nest{name: "Window", out: d.out, in: in, axes: axes, cycles: cycles, enter: d.enter, body: d.body}))
}

// weight loads a tap's weights for the lanes; it is nil for a pool.
func (d *depthwise) weight(s stage, at []tile, tap vector.Scalar) vector.Value {
	if d.pool != nil {
		return nil
	}
	return s.Lanes(at[2].size).Load(d.weightsOf(s).From(at[0].Times(d.terms()).Add(tap).Times(d.Groups).Add(at[2])))
}

func (d *depthwise) channel(at []tile) vector.Scalar { return at[2].Times(d.groupOut()).Add(at[0]) }

func (d *depthwise) loadBias(s stage, at []tile) vector.Value {
	if !d.Bias {
		return nil
	}
	return s.Lanes(at[2].size).LoadStrided(d.biasOf(s).From(d.channel(at)), vector.Const(d.groupOut()))
}

// enter loads the resident weights once the channels are known.
func (d *depthwise) enter(s stage, at []tile) {
	if len(at) == 3 && d.resident {
		d.weights, d.bias = make([]vector.Value, d.terms()), d.loadBias(s, at)
		for tap := range d.weights {
			d.weights[tap] = d.weight(s, at, s.Int(tap))
		}
	}
}

func (d *depthwise) body(s stage, at []tile) {
	v := s.Lanes(at[2].size)
	rows, columns := d.unpooled(at[3], at[4])
	out := d.newOutlet(s, v, at[1].Scalar, at[3].Scalar, at[4].Scalar, d.channel(at))
	out.step = d.groupOut()
	image := d.corner(s.in[0], at[1].Scalar, rows.Scalar, columns.Scalar, at[2].Scalar)
	load := func(y, x vector.Scalar) vector.Value {
		return v.LoadStrided(image.From(y.Times(d.In[axisY])).From(x.Times(d.In[axisX])), vector.Const(d.In[axisC]))
	}
	put := func(dy, dx int, value vector.Value) {
		out.put(dy, dx, d.conclude(v, value, rows.sample+dy, columns.sample+dx))
	}
	if d.resident {
		d.sweep(v, rows, columns, load, put)
	} else {
		d.rowByRow(s, at, rows, columns, load, put)
	}
}

// A reading is an input along one axis, counted from the first tap of a tile, with the taps that read it.
type reading struct {
	input   int
	readers []reader
}

type reader struct{ output, tap int }

// readings returns, in order, the inputs of a tile that are inside the image.
func (w Window) readings(t tile) []reading {
	var list []reading
	for o := range t.size {
		taps := w.taps(t.sample + o)
		for k := taps.first; k < taps.end; k++ {
			input := o*w.Stride + k*w.Dilation
			i, found := slices.BinarySearchFunc(list, input, func(r reading, input int) int { return r.input - input })
			if !found {
				list = slices.Insert(list, i, reading{input: input})
			}
			list[i].readers = append(list[i].readers, reader{o, k})
		}
	}
	return list
}

type (
	loader func(y, x vector.Scalar) vector.Value
	putter func(dy, dx int, value vector.Value)
)

func (d *depthwise) sweep(v vector.Strip, rows, columns tile, load loader, put putter) {
	f := v.Func()
	values, left := make([]vector.Value, rows.size*columns.size), make([]int, rows.size*columns.size)
	for i := range values {
		dy, dx := i/columns.size, i%columns.size
		values[i], left[i] = d.bias, d.Y.taps(rows.sample+dy).len()*d.X.taps(columns.sample+dx).len()
		if left[i] == 0 {
			put(dy, dx, d.bias)
		}
	}
	down := d.Y.readings(rows)
	for _, column := range d.X.readings(columns) {
		for _, row := range down {
			input := load(f.Int(row.input), f.Int(column.input))
			for _, x := range column.readers {
				for _, y := range row.readers {
					i := y.output*columns.size + x.output
					values[i] = d.fold(v, values[i], input, d.weights[y.tap*d.X.Size+x.tap])
					if left[i]--; left[i] == 0 {
						put(y.output, x.output, values[i])
					}
				}
			}
		}
	}
}

func (d *depthwise) rowByRow(s stage, at []tile, rows, columns tile, load loader, put putter) {
	v := s.Lanes(at[2].size)
	values := make([]vector.VecVar, rows.size*columns.size)
	for i := range values {
		first := d.loadBias(s, at)
		if first == nil {
			first = v.Splat(vector.Float32, vector.Const(d.identity()))
		}
		values[i] = v.Var(first)
	}
	overTaps := func(taps tapRange, body func(k vector.Scalar)) {
		s.Repeat(taps.len(), 1, func(k vector.Scalar) { body(k.Plus(taps.first)) })
	}
	for dy := range rows.size {
		row := values[dy*columns.size:]
		overTaps(d.Y.taps(rows.sample+dy), func(ky vector.Scalar) {
			y := ky.Times(d.Y.Dilation).Plus(dy * d.Y.Stride)
			weight := func(kx vector.Scalar) vector.Value { return d.weight(s, at, ky.Times(d.X.Size).Add(kx)) }
			if d.X.Size > maxSharedTaps {
				for _, across := range d.X.stretches(columns) {
					overTaps(across.tapRange, func(kx vector.Scalar) {
						w := weight(kx)
						for _, dx := range across.outputs {
							v.Set(row[dx], d.fold(v, row[dx], load(y, kx.Times(d.X.Dilation).Plus(dx*d.X.Stride)), w))
						}
					})
				}
				return
			}
			weights := make([]vector.Value, d.X.Size)
			for _, column := range d.X.readings(columns) {
				input := load(y, s.Int(column.input))
				for _, x := range column.readers {
					if weights[x.tap] == nil {
						weights[x.tap] = weight(s.Int(x.tap))
					}
					v.Set(row[x.output], d.fold(v, row[x.output], input, weights[x.tap]))
				}
			}
		})
	}
	for i, value := range values {
		put(i/columns.size, i%columns.size, value)
	}
}
