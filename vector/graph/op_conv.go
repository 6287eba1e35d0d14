package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// filters returns a convolution's weights and the geometry in which they slide over x.
func (n *call) filters(x view) (view, geometry) {
	w := n.float(1)
	needFixed(w, "of weights", upTo(w.rank())...)
	if w.rank() != x.rank() || !slices.Equal(n.ints("kernel_shape", w.shape[2:]), w.shape[2:]) {
		refuse("weights of shape %v do not fit an input of shape %v or kernel_shape", w.shape, x.shape)
	}
	return planar(w), n.geometry(x, w.shape[2:])
}

// bias returns the optional third input, or nothing.
func (n *call) bias(channels int) []view {
	if !n.has(2) {
		return nil
	}
	b := n.float(2)
	if b.rank() != 1 || !b.dim(0).is(channels) {
		refuse("the bias has shape %v for %d channels", b.shape, channels)
	}
	return []view{b}
}

// convInput returns the pixels of x in a layout that suits the convolution.
func (c *compiler) convInput(x view, groups int) view {
	if groups == x.shape[1] {
		return c.channelsLast(x)
	}
	return pixels(x)
}

func (n *call) conv() view {
	x, groups := n.image(), n.int("group", 1)
	w, g := n.filters(x.view)
	if groups < 1 || w.shape[0]%groups != 0 || w.shape[1]*groups != x.shape[1] {
		refuse("weights of shape %v in %d groups do not fit an input of shape %v", n.input(1).shape, groups, x.shape)
	}
	g.slide(false)
	if x.rank() == volumeRank {
		return n.convolveVolume(x.view, w, n.bias(w.shape[0]), groups, g.windows)
	}
	return n.convolve(x, w, n.bias(w.shape[0]), groups, g.windows)
}

func (c *compiler) convolve(x value, w view, bias []view, groups int, windows []conv.Window) view {
	image, _, from := x.unpadded(windows)
	out := newImage(image, w.shape[0], windows)
	in := append([]view{c.convInput(image, groups), w}, bias...)
	t := c.convTask(groups, windows[0], windows[1], in, pixels(out))
	t.nodes = from
	c.emit(t)
	return out
}

// convTask returns a convolution of an image by weights, with an optional bias.
func (c *compiler) convTask(groups int, y, x conv.Window, in []view, out view) *task {
	// Weights that are computed may not be finite, which would spoil all outputs of a Winograd tile.
	direct := c.options.Direct || !in[weightsInput].isConstant()
	return &task{op: conv.Conv{Groups: groups, Y: y, X: x, Direct: direct}, in: in, out: []view{out}}
}

// maxPhases bounds the product of a transposed convolution's strides.
const maxPhases = 1024

func (n *call) convTranspose() view {
	x, groups := n.image().view, n.int("group", 1)
	w, g := n.filters(x)
	if groups < 1 || w.shape[0]%groups != 0 || w.shape[0] != x.shape[1] {
		refuse("weights of shape %v in %d groups do not fit an input of shape %v", n.input(1).shape, groups, x.shape)
	}
	if Count(each(g.windows, func(w conv.Window) int { return w.Stride })) > maxPhases {
		refuse("the product of the strides exceeds the limit of %d", maxPhases)
	}
	n.spread(&g, x.rank()-2)
	bias := n.bias(groups * w.shape[1])
	if x.rank() == volumeRank {
		return n.convolveVolumeTransposed(x, w, bias, groups, g.windows)
	}
	return n.convolveTransposed(x, w, bias, groups, g.windows)
}

// convolveTransposed makes one convolution of each phase: the outputs with one remainder by the stride.
func (c *compiler) convolveTransposed(x, w view, bias []view, groups int, windows []conv.Window) view {
	depth, filters := w.shape[0]/groups, w.shape[1] // of each group
	height, width := w.shape[2], w.shape[3]
	channels := groups * filters
	w = w.split(groups, depth, filters, height, width).transpose(0, 2, 1, 3, 4)
	w = c.reshape(w, []int{channels, depth, height, width})
	image := c.convInput(x, groups)
	out := newImage(x, channels, windows)
	var tasks []*task
	for _, row := range phases(windows[0]) {
		for _, column := range phases(windows[1]) {
			part := column.outputs(row.outputs(pixels(out), 1), 2)
			if row.Size == 0 || column.Size == 0 {
				tasks = append(tasks, copyTask(part, append(bias, scalar(0))[0]))
				continue
			}
			in := append([]view{image, column.taps(row.taps(w, 2), 3)}, bias...)
			tasks = append(tasks, c.convTask(groups, row.Window, column.Window, in, part))
		}
	}
	c.emit(tasks...)
	return out
}

// spread sets the number of outputs and the padding of a transposed convolution.
func (n *call) spread(g *geometry, dims int) {
	extra, wanted := n.ints("output_padding", make([]int, dims)), n.ints("output_shape", nil)
	if wanted != nil && len(wanted) != dims && len(wanted) != dims+2 {
		refuse("output_shape %v does not have %d spatial axes", wanted, dims)
	}
	g.windows[0].Out = 1
	for axis := range dims {
		i := len(g.windows) - dims + axis
		w := &g.windows[i]
		full := (w.In-1)*w.Stride + extent(*w) + extra[axis]
		switch {
		case wanted != nil:
			w.Out = wanted[len(wanted)-dims+axis]
			g.share(i, full-w.Out)
		case g.same():
			w.Out = w.In * w.Stride
			g.share(i, full-w.Out)
		default:
			w.Out = full - w.Pad - g.after[i]
		}
		if w.Out < 1 || extra[axis] < 0 {
			refuse("the output is empty, or output_padding is negative")
		}
	}
}

// A phase is the ordinary window that yields every stride-th output of a transposed one.
type phase struct {
	conv.Window
	first, stride    int // of its outputs
	lastTap, tapStep int // it takes the transposed window's taps backwards
}

func (p phase) outputs(v view, axis int) view { return v.slice(axis, p.first, p.Out, p.stride) }
func (p phase) taps(v view, axis int) view    { return v.slice(axis, p.lastTap, p.Size, -p.tapStep) }

// phases splits a window in which tap k carries input i to output i*Stride - Pad + k*Dilation.
func phases(w conv.Window) []phase {
	list := make([]phase, min(w.Stride, w.Out))
	for first := range list {
		p := phase{first: first, stride: w.Stride}
		p.Window = conv.Window{In: w.In, Out: tensor.CeilDiv(w.Out-first, w.Stride), Stride: 1, Dilation: 1}
		for k := range w.Size {
			if (first+w.Pad-k*w.Dilation)%w.Stride != 0 {
				continue
			}
			if p.Size > 0 {
				p.tapStep = k - p.lastTap
				p.Dilation = p.tapStep * w.Dilation / w.Stride
			}
			p.Size++
			p.lastTap = k
			p.Pad = (k*w.Dilation - first - w.Pad) / w.Stride
		}
		list[first] = p
	}
	return list
}
