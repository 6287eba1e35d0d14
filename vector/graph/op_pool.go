package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func pool(kind conv.PoolKind) func(*call) view {
	return func(n *call) view {
		x := n.value(0)
		elem := x.elem
		if kind == conv.MaxPool && elem.IsInteger() && elem.Bits() == 8 {
			x = value{view: n.dequantize(x.view, unitGrid(elem).over(x.view))}
			needImage(x.view)
		} else {
			x = n.image()
		}
		n.require("kernel_shape")
		g := n.geometry(x.view, n.ints("kernel_shape", ones(x.rank()-2)))
		g.slide(n.flag("ceil_mode"))
		for i, w := range g.windows {
			if max(w.Pad, g.after[i]) >= extent(w) {
				refuse("the padding must be narrower than the window")
			}
		}
		if kind == conv.MaxPool {
			n.allow("storage_order") // of the indices
			if n.wants(1) {
				n.results[1].view = n.poolIndices(x.view, g.windows)
			}
			greatest := n.poolImage(kind, value{view: x.view}, g.windows, [3][2]int{})
			if elem.IsInteger() {
				return n.quantize(greatest, unitGrid(elem).over(greatest))
			}
			return greatest
		}
		var counted [3][2]int
		if n.flag("count_include_pad") {
			for i, w := range g.windows {
				counted[i] = [2]int{w.Pad, g.after[i]}
			}
		}
		return n.poolImage(kind, x, g.windows, counted)
	}
}

// poolImage slides windows over x. For each, counted has the padding before and after that an average counts.
func (c *compiler) poolImage(kind conv.PoolKind, x value, windows []conv.Window, counted [3][2]int) view {
	if x.rank() == volumeRank {
		return c.poolVolume(kind, x.view, windows, counted)
	}
	image, moved, from := x.unpadded(windows)
	return c.poolWindows(conv.Pool{
		Kind:   kind,
		CountY: [2]int{counted[0][0] + moved[0][0], counted[0][1] + moved[0][1]},
		CountX: [2]int{counted[1][0] + moved[1][0], counted[1][1] + moved[1][1]},
	}, image, windows, from)
}

func (c *compiler) poolWindows(op conv.Pool, x view, windows []conv.Window, from []*Node) view {
	op.Y, op.X = windows[0], windows[1]
	whole := func(w conv.Window) bool { return w.Out == 1 && w.Pad == 0 && w.Size == w.In && w.Dilation == 1 }
	if op.Kind == conv.AveragePool && whole(op.Y) && whole(op.X) {
		return c.mean(x, upTo(x.rank())[2:])
	}
	if twoPassesPay(op.Y, op.X) {
		alongX := conv.Pool{Kind: op.Kind, CountX: op.CountX}
		alongY := conv.Pool{Kind: op.Kind, CountY: op.CountY}
		narrowed := c.poolWindows(alongX, x, []conv.Window{keepAxis(op.Y.In), op.X}, from)
		return c.poolWindows(alongY, narrowed, []conv.Window{op.Y, keepAxis(op.X.Out)}, nil)
	}
	if max(overhang(op.Y), overhang(op.X)) > maxOverhang {
		return c.poolPadded(op, x, from)
	}
	out := newImage(x, x.shape[1], windows)
	c.emit(&task{op: op, in: []view{c.channelsLast(x)}, out: []view{pixels(out)}, bounds: averaged, nodes: from})
	return out
}

// keepAxis returns the window that leaves an axis of n pixels as it is.
func keepAxis(n int) conv.Window {
	return conv.Window{In: n, Out: n, Size: 1, Stride: 1, Dilation: 1}
}

// twoPassesPay reports whether pooling along x and then along y reads at most half as much as pooling both at once.
func twoPassesPay(y, x conv.Window) bool {
	return y.Size > 1 && 2*(y.In*x.Size+y.Out*y.Size) <= y.Out*y.Size*x.Size
}

// maxOverhang is how far a pool's windows may reach beyond the image. Each step of that takes code of its own.
const maxOverhang = 16

// reach returns the pixels that the windows span, padding included.
func reach(w conv.Window) int { return (w.Out-1)*w.Stride + extent(w) }

func overhang(w conv.Window) int { return max(w.Pad, reach(w)-w.Pad-w.In) }

// poolPadded pools a copy of x that has the padding in it.
func (c *compiler) poolPadded(op conv.Pool, x view, from []*Node) view {
	image, fill := planar(x), scalar(0)
	if op.Kind == conv.MaxPool {
		fill = scalar(math.Inf(-1))
	}
	windows, dims := []conv.Window{op.Y, op.X}, image.dims()
	for i, w := range windows {
		dims[2+i] = fixed(max(reach(w), w.Pad+w.In))
		windows[i].In, windows[i].Pad = dims[2+i].most, 0
	}
	padded := c.surround(image, dims, []int{0, 0, op.Y.Pad, op.X.Pad}, fill)
	out := c.poolWindows(conv.Pool{Kind: op.Kind}, padded, windows, from)
	if op.Kind == conv.AveragePool {
		out = c.combine(expr.Mul, out, c.recount(op.Y, op.CountY).repeat(1, 1))
		out = c.combine(expr.Mul, out, c.recount(op.X, op.CountX))
	}
	return out.splitTo(slices.Concat(out.dims()[:2], out.dims()[6-x.rank():]))
}

// recount returns what turns each average of whole windows into one of the taps that count.
func (c *compiler) recount(w conv.Window, counted [2]int) view {
	c.spend(w.Out)
	return tabulate(vector.Float32, w.Out, func(o int) tensor.Number {
		tapsBefore := func(edge int) int {
			return min(tensor.CeilDiv(max(edge+w.Pad-o*w.Stride, 0), w.Dilation), w.Size)
		}
		return tensor.Float(float64(w.Size) / float64(tapsBefore(w.In+counted[1])-tapsBefore(-counted[0])))
	})
}
