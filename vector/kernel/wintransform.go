package kernel

import "github.com/rvasm/rvasm/vector"

// The transforms of a winograd go down the columns of a row of tiles and along
// it in two passes, each of which needs only one line of a tile in registers.

// tileWindow returns the window whose outputs are the tiles, and whose taps are a tile's inputs.
func tileWindow(w Window, t toomCook, tiles int) Window {
	return Window{In: min(w.In, max(w.input(w.Out-1, w.Size-1)+1, 0)), Out: tiles, Size: t.size(), Stride: t.m, Dilation: 1, Pad: w.Pad}
}

// bandRow returns where in its band a row of tiles lies.
func (w winograd) bandRow(n, y vector.Scalar) vector.Scalar {
	row := n.Times(w.down).Add(y)
	if w.band == w.tileRows() {
		return row
	}
	return row.Rem(vector.Const(w.band))
}

// overLanes calls body for n adjacent elements, a vector at a time; in plain Go, one at a time.
func (w winograd) overLanes(s stage, n int, body func(v vector.Strip, i vector.Scalar)) {
	lanes := w.width(n)
	if w.p.target.IsGo() {
		lanes = 1
	}
	s.over(cut(n, lanes), s.Int(0), func(t tile) { body(s.Lanes(t.size), t.Scalar) })
}

// overColumns calls body for the channels of each of n columns. If all those are adjacent, vectors span several columns.
func (w winograd) overColumns(s stage, n, channels int, adjacent bool, body func(v vector.Strip, column, channel vector.Scalar)) {
	if adjacent {
		n, channels = 1, n*channels
	}
	s.Repeat(n, 1, func(column vector.Scalar) {
		w.overLanes(s, channels, func(v vector.Strip, channel vector.Scalar) { body(v, column, channel) })
	})
}

func orZero(x vector.Value) vector.Value {
	if x == nil {
		return vector.Const(0)
	}
	return x
}

// inputStep transforms the image into (place, tile, channel). Neighbouring tiles
// share columns, so the first pass does each column of the image once.
func (w winograd) inputStep(tiles Buffer) Step {
	c, plane := w.InChannels, w.planeStride(w.InChannels)
	down, across := tileWindow(w.Y, w.y, w.down), tileWindow(w.X, w.x, w.across)
	first := max(-across.Pad, 0)
	columns := max(across.In-first, 0)
	lines := w.p.reserve(Scratch, w.band*w.y.size()*max(columns, 1)*c)
	return w.p.step(nest{
		name: "In", out: tiles, in: []Buffer{w.image, lines}, cycles: w.inputCycles(), wholeUnits: true,
		axes: []axis{each(w.Batch), classify(each(w.down), down.sameTaps), w.channelAxis(c)},
		body: func(s stage, at []tile) {
			n, y, channels := at[0].Scalar, at[1], at[2]
			row, inside := w.bandRow(n, y.Scalar), down.taps(y.sample)
			image := w.In.at(s.in[0], n, y.Times(w.y.m).Plus(-down.Pad), s.Int(first), channels.Scalar)
			lines := s.in[1].From(row.Times(c).Add(channels).Times(w.y.size() * columns))
			line := func(i int, column, channel vector.Scalar) vector.Slice {
				return lines.From(column.Plus(i * columns).Times(channels.size).Add(channel))
			}
			w.overColumns(s, columns, channels.size, w.In[axisX] == channels.size, func(v vector.Strip, column, channel vector.Scalar) {
				w.y.transformInput(v, func(i int) vector.Value {
					if !inside.has(i) {
						return nil
					}
					return v.Load(image.Skip(i * w.In[axisY]).From(column.Times(w.In[axisX])).From(channel))
				}, func(i int, x vector.Value) { v.Store(line(i, column, channel), orZero(x)) })
			})
			s.over(classify(each(w.across), across.sameTaps), s.Int(0), func(x tile) {
				to, inside := s.out.From(row.Times(w.across).Add(x).Times(c).Add(channels)), across.taps(x.sample)
				s.Repeat(w.y.size(), 1, func(i vector.Scalar) {
					w.overLanes(s, channels.size, func(v vector.Strip, channel vector.Scalar) {
						w.x.transformInput(v, func(j int) vector.Value {
							if !inside.has(j) {
								return nil
							}
							return v.Load(line(0, x.Times(w.x.m).Plus(j-across.Pad-first).Add(i.Times(columns)), channel))
						}, func(j int, value vector.Value) {
							v.Store(to.From(i.Times(w.x.size()).Plus(j).Times(plane)).From(channel), orZero(value))
						})
					})
				})
			})
		},
	})
}

// outputStep transforms (place, tile, channel) into the output. The first pass works in place.
func (w winograd) outputStep(results Buffer) Step {
	c, plane := w.OutChannels, w.planeStride(w.OutChannels)
	ragged := func(n, size int) axis { return axis{}.then(n/size, 1).then(min(n%size, 1), 1) }
	return w.p.step(nest{
		name: "Out", out: w.out, in: w.buffers(results), cycles: w.outputCycles(), wholeUnits: true,
		axes: []axis{each(w.Batch), ragged(w.Y.Out, w.y.m), w.channelAxis(c)},
		body: func(s stage, at []tile) {
			n, y, channels := at[0].Scalar, at[1], at[2]
			rows := min(w.y.m, w.Y.Out-y.sample*w.y.m)
			products := s.in[0].From(w.bandRow(n, y.Scalar).Times(w.across * c).Add(channels))
			place := func(i int, j, x, channel vector.Scalar) vector.Slice {
				return products.From(j.Plus(i * w.x.size()).Times(plane)).From(x.Times(c).Add(channel))
			}
			if w.y.size() > 1 {
				s.Repeat(w.x.size(), 1, func(j vector.Scalar) {
					w.overColumns(s, w.across, channels.size, channels.size == c, func(v vector.Strip, x, channel vector.Scalar) {
						w.y.transformOutput(v, rows,
							func(i int) vector.Value { return v.Load(place(i, j, x, channel)) },
							func(i int, value vector.Value) { v.Store(place(i, j, x, channel), value) })
					})
				})
			}
			s.over(ragged(w.X.Out, w.x.m), s.Int(0), func(x tile) {
				w.overLanes(s, channels.size, func(v vector.Strip, channel vector.Scalar) {
					out := w.newOutlet(s, v, n, y.Times(w.y.m/w.PoolY), x.Times(w.x.m/w.PoolX), channels.Add(channel))
					out.addBias()
					for i := range rows {
						w.x.transformOutput(v, min(w.x.m, w.X.Out-x.sample*w.x.m),
							func(j int) vector.Value { return v.Load(place(i, s.Int(j), x.Scalar, channel)) },
							func(j int, value vector.Value) { out.put(i, j, value) })
					}
				})
			})
		},
	})
}
