package kernel

import (
	"sync"

	"github.com/rvasm/rvasm/vector"
)

// An outlet takes the results of a tile of pixels as they become complete, and
// does the bias, the epilogue, the pooling and the store.
type outlet struct {
	conv
	s      stage
	v      vector.Strip
	origin [4]vector.Scalar // the first result's index, with y and x counted in pooled pixels
	along  int              // the axis of the lanes
	step   int              // how far along it the lanes lie apart

	// bias, if set, returns what is still to be added to each result.
	bias    func() vector.Value
	partial map[[2]int]pooled
}

type pooled struct {
	greatest vector.Value
	pixels   int
}

// newOutlet returns the outlet for lanes of channels, from the pooled pixel (y, x).
func (c conv) newOutlet(s stage, v vector.Strip, n, y, x, channel vector.Scalar) *outlet {
	return &outlet{conv: c, s: s, v: v, origin: [4]vector.Scalar{n, y, x, channel}, along: axisC, step: 1, partial: map[[2]int]pooled{}}
}

// addBias makes o add the bias, which it loads when the first result needs it.
func (o *outlet) addBias() {
	if o.Bias {
		o.bias = sync.OnceValue(func() vector.Value { return o.v.Load(o.biasOf(o.s).From(o.origin[axisC])) })
	}
}

// put takes the result for the pixel that lies (dy, dx) from the tile's first.
func (o *outlet) put(dy, dx int, result vector.Value) {
	// What commutes with the pool is done once, after it.
	late := o.pools() && o.Epilogue.Expr.Monotone()
	if !late {
		result = o.finish(dy, dx, result)
	}
	place := [2]int{dy / o.PoolY, dx / o.PoolX}
	if o.pools() {
		sofar := o.partial[place]
		if sofar.pixels > 0 {
			result = o.v.Max(sofar.greatest, result)
		}
		if o.partial[place] = (pooled{result, sofar.pixels + 1}); sofar.pixels+1 < o.PoolY*o.PoolX {
			return
		}
	}
	if late {
		result = o.finish(dy, dx, result)
	}
	to := o.Out.at(o.s.out, o.origin[:]...).Skip(place[0]*o.Out[axisY] + place[1]*o.Out[axisX])
	o.v.StoreStrided(to, vector.Const(o.step*o.Out[o.along]), result)
}

func (o *outlet) finish(dy, dx int, result vector.Value) vector.Value {
	if o.bias != nil {
		result = o.v.Add(result, o.bias())
	}
	index := o.origin
	index[axisY], index[axisX] = index[axisY].Times(o.PoolY).Plus(dy), index[axisX].Times(o.PoolX).Plus(dx)
	return o.Epilogue.Expr.build(o.v, result, func(i int) vector.Value {
		strides := o.Epilogue.Operands[i]
		return loadLanes(o.v, strides.at(o.s.in[1+i], index[:]...), o.step*strides[o.along])
	})
}

// pixelAxes cuts the output into tiles of at most rows by columns pixels, in runs
// that share their code. They count pooled pixels; see [conv.unpooled].
func (c conv) pixelAxes(rows, columns int) (y, x axis) {
	shrink := func(a axis, pool int) axis {
		for i := range a {
			a[i].start, a[i].size = a[i].start/pool, a[i].size/pool
		}
		return a
	}
	return shrink(classify(cutAround(c.Y.Out, rows, c.PoolY), c.sameAlong(axisY)), c.PoolY),
		shrink(classify(cutAround(c.X.Out, columns, c.PoolX), c.sameAlong(axisX)), c.PoolX)
}

// unpooled returns the pixels of the convolution that tiles of pooled pixels come from.
func (c conv) unpooled(y, x tile) (rows, columns tile) {
	return tile{y.Times(c.PoolY), y.size * c.PoolY, y.sample * c.PoolY}, tile{x.Times(c.PoolX), x.size * c.PoolX, x.sample * c.PoolX}
}
