package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// maxWindow bounds the size, stride, dilation and padding of a window.
const maxWindow = 1 << 14

// A geometry is the attributes that convolutions and pools share. It has two
// or three spatial axes; the first is trivial for a 1-D node.
type geometry struct {
	windows []conv.Window // without Out
	after   [3]int        // padding
	autoPad string
}

// geometry reads the attributes for sliding a window of the given size over x.
func (n *call) geometry(x view, size []int) geometry {
	dims := x.rank() - 2
	strides := n.ints("strides", ones(dims))
	dilations := n.ints("dilations", ones(dims))
	pads := n.ints("pads", make([]int, 2*dims))
	positive := slices.Concat(size, strides, dilations)
	if slices.Min(positive) < 1 || slices.Min(pads) < 0 || max(slices.Max(positive), slices.Max(pads)) > maxWindow {
		refuse("kernel %v, strides %v, dilations %v and pads %v must be positive and at most %d",
			size, strides, dilations, pads, maxWindow)
	}
	g := geometry{autoPad: n.choice("auto_pad", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER", "")}
	if g.autoPad == "VALID" && slices.Max(pads) > 0 {
		refuse("auto_pad VALID contradicts pads %v", pads)
	}
	if dims == 1 {
		g.windows = []conv.Window{{In: 1, Size: 1, Stride: 1, Dilation: 1}}
	}
	for i := range dims {
		g.after[len(g.windows)] = pads[dims+i]
		g.windows = append(g.windows, conv.Window{
			In: x.shape[2+i], Size: size[i], Stride: strides[i], Dilation: dilations[i], Pad: pads[i],
		})
	}
	return g
}

func (g *geometry) same() bool { return g.autoPad == "SAME_UPPER" || g.autoPad == "SAME_LOWER" }

// share divides padding between the two ends of axis i.
func (g *geometry) share(i, total int) {
	total = max(total, 0)
	g.windows[i].Pad = (total + 1) / 2
	if g.autoPad == "SAME_UPPER" {
		g.windows[i].Pad = total / 2
	}
	g.after[i] = total - g.windows[i].Pad
}

// extent is the distance that a window spans.
func extent(w conv.Window) int { return (w.Size-1)*w.Dilation + 1 }

// slide sets the number of outputs of each window.
func (g *geometry) slide(roundUp bool) {
	for i := range g.windows {
		w := &g.windows[i]
		if g.same() {
			g.share(i, (tensor.CeilDiv(w.In, w.Stride)-1)*w.Stride+extent(*w)-w.In)
		}
		room := w.Pad + w.In + g.after[i] - extent(*w)
		if roundUp && !g.same() {
			room += w.Stride - 1
		}
		if room < 0 {
			refuse("a window of %d does not fit an axis of %d with its padding", extent(*w), w.In)
		}
		w.Out = room/w.Stride + 1
		if roundUp && (w.Out-1)*w.Stride >= w.Pad+w.In {
			w.Out--
		}
	}
}

// image returns the node's first input, which has a batch, channels, and one to three spatial axes.
func (n *call) image() value {
	needImage(n.float(0))
	return n.value(0)
}

func needImage(x view) {
	if x.rank() < 3 || x.rank() > volumeRank || x.count() == 0 {
		refuse("the input has shape %v; only 1-D, 2-D and 3-D windows are supported", x.shape)
	}
	needFixed(x, "of channels", 1)
	needFixed(x, sliding, axesFrom(2, x)...)
}

// sliding is a reason for [needFixed].
const sliding = "along which a window slides"

// planar gives a 1-D image or filter a height of 1.
func planar(v view) view {
	if v.rank() == 3 {
		return v.repeat(2, 1)
	}
	return v
}

// pixels returns an image with the axes of the kernels: (n, y, x, c).
func pixels(image view) view { return planar(image).transpose(0, 2, 3, 1) }

// newImage returns a buffer for what the windows make of x.
// It is channels-last, unless vectors are to run along its rows.
func newImage(x view, channels int, windows []conv.Window) view {
	dims, order := batched(x.dim(0), channels, windows[0].Out, windows[1].Out), []int{0, 2, 3, 1}
	if x.rank() == 3 {
		dims, order = batched(x.dim(0), channels, windows[1].Out), []int{0, 2, 1}
	}
	if runsAlongRows(channels, windows[1].Out) {
		slices.Reverse(order[len(order)-2:])
	}
	return newView(x.elem, largest(dims), order).opened(dims)
}

// minVectorChannels is where vectors along the channels start to repay a change of layout.
const minVectorChannels = 4

// runsAlongRows reports whether an image has too few channels to fill a vector, and rows that do.
func runsAlongRows(channels, width int) bool {
	const fewChannels, longRow = 6, 32
	return channels <= fewChannels && width >= longRow
}

// channelsLast returns image's pixels with adjacent channels, for kernels that need those to be fast.
func (c *compiler) channelsLast(image view) view {
	v := pixels(image)
	channels, width := v.shape[3], v.shape[2]
	if channels < minVectorChannels || v.strides[3] == 1 || v.strides[2] == 1 && runsAlongRows(channels, width) {
		return v
	}
	return c.copyInto(rowMajor(v.elem, v.shape).opened(v.dims()), v)
}
