package modeltest

import (
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A window has one entry for each spatial axis of an image.
type window struct{ size, stride, dilation, before, after []int }

func (g *generator) window(x value) (w window, ok bool) {
	plain, size := g.oneIn(2), pick(g, 1, 2, 2, 3, 3, 3, 5, 6)
	for range x.rank() - 2 {
		stride, dilation := 1, 1
		if !plain {
			size, stride, dilation = g.between(1, 4), g.between(1, 3), pick(g, 1, 1, 2)
		}
		w.size, w.stride, w.dilation = append(w.size, size), append(w.stride, stride), append(w.dilation, dilation)
		w.before, w.after = append(w.before, g.rand.IntN(size)), append(w.after, g.rand.IntN(size))
	}
	return w, x.rank() >= 3 && x.rank() <= 5
}

func (w window) attributes() With {
	return With{
		"kernel_shape": List(w.size...), "strides": List(w.stride...), "dilations": List(w.dilation...),
		"pads": List(slices.Concat(w.before, w.after)...),
	}
}

func (w window) span(axis int) int { return (w.size[axis]-1)*w.dilation[axis] + 1 }

// slide returns the shape of the output, or nil if the window does not fit.
func (w window) slide(x value, channels int) []int {
	shape := []int{x.shape[0], channels}
	for axis, size := range x.shape[2:] {
		room := size + w.before[axis] + w.after[axis] - w.span(axis)
		if room < 0 {
			return nil
		}
		shape = append(shape, room/w.stride[axis]+1)
	}
	return shape
}

// taps calls f with each tap of the window at pixel i, and the pixel under it, if that is within shape.
func (w window) taps(i, shape []int, f func(tap, pixel []int)) {
	for tap := range tensor.Indices(w.size...) {
		pixel, inside := slices.Clone(i), true
		for axis, k := range tap {
			at := i[2+axis]*w.stride[axis] - w.before[axis] + k*w.dilation[axis]
			pixel[2+axis], inside = at, inside && at >= 0 && at < shape[2+axis]
		}
		if inside {
			f(tap, pixel)
		}
	}
}

// filters returns weights and a bias, and the inputs of a node with them.
func (g *generator) filters(x value, channels int, shape []int) (weights, bias value, inputs []string) {
	weights, bias = g.constant(-0.5, 0.5, shape...), value{data: []float64{0}}
	if g.oneIn(8) {
		weights = g.input(shape...)
	}
	if g.oneIn(2) {
		return weights, bias, []string{x.name, weights.name}
	}
	bias = g.operand(channels)
	return weights, bias, []string{x.name, weights.name, bias.name}
}

func (g *generator) conv(x value) value {
	w, ok := g.window(x)
	if !ok || w.slide(x, 1) == nil || x.shape[1] > 40 {
		return value{}
	}
	groups := pick(g, 1, 1, x.shape[1], g.divisor(x.shape[1]))
	depth, width := x.shape[1]/groups, pick(g, 1, g.between(1, max(12/groups, 1)))
	weights, bias, inputs := g.filters(x, groups*width, append([]int{groups * width, depth}, w.size...))
	attributes := w.attributes()
	attributes["group"] = graph.Int(groups)
	return tabulate(g.Op("Conv", attributes, inputs...), w.slide(x, groups*width), func(i []int) float64 {
		v := bias.at(i[1])
		w.taps(i, x.shape, func(tap, pixel []int) {
			filter := append([]int{i[1], 0}, tap...)
			for c := range depth {
				pixel[1], filter[1] = i[1]/width*depth+c, c
				v += x.at(pixel...) * weights.at(filter...)
			}
		})
		return v
	})
}

func (g *generator) convTranspose(x value) value {
	w, ok := g.window(x)
	if !ok || len(x.data) > maxTensor/6 {
		return value{}
	}
	groups, width := pick(g, 1, g.divisor(x.shape[1])), g.between(1, 3)
	shape, extra := []int{x.shape[0], groups * width}, []int{}
	for axis, size := range x.shape[2:] {
		extra = append(extra, g.rand.IntN(w.stride[axis]))
		shape = append(shape, (size-1)*w.stride[axis]+w.span(axis)+extra[axis]-w.before[axis]-w.after[axis])
	}
	if slices.Min(shape) < 1 {
		return value{}
	}
	weights, bias, inputs := g.filters(x, shape[1], append([]int{x.shape[1], width}, w.size...))
	attributes := w.attributes()
	attributes["group"], attributes["output_padding"] = graph.Int(groups), List(extra...)
	y := tabulate(g.Op("ConvTranspose", attributes, inputs...), shape, func(i []int) float64 { return bias.at(i[1]) })
	for i := range tensor.Indices(x.shape...) {
		w.taps(i, shape, func(tap, pixel []int) {
			for c := range width {
				pixel[1] = i[1]/(x.shape[1]/groups)*width + c
				y.data[y.address(pixel)] += x.at(i...) * weights.at(append([]int{i[1], c}, tap...)...)
			}
		})
	}
	return y
}

func (g *generator) pool(x value) value {
	w, ok := g.window(x)
	if !ok {
		return value{}
	}
	w.dilation = slices.Repeat([]int{1}, len(w.size))
	if g.oneIn(2) {
		w.stride, w.before, w.after = w.size, make([]int, len(w.size)), make([]int, len(w.size))
	}
	if g.oneIn(10) {
		last := len(w.size) - 1
		w.size, w.stride = with(w.size, last, 40), with(w.stride, last, g.between(1, 9))
		w.before[last], w.after[last] = g.between(10, 39), g.between(10, 39)
	}
	shape := w.slide(x, x.shape[1])
	op := pick(g, "MaxPool", "AveragePool")
	attributes := w.attributes()
	countPadding := g.oneIn(2)
	if shape == nil {
		return value{}
	}
	if op == "AveragePool" {
		attributes["count_include_pad"] = flag(countPadding)
	}
	return tabulate(g.Op(op, attributes, x.name), shape, func(i []int) float64 {
		var values []float64
		w.taps(i, x.shape, func(_, pixel []int) { values = append(values, x.at(pixel...)) })
		switch {
		case op == "MaxPool":
			return slices.Max(values)
		case countPadding:
			return total(values) / float64(graph.Count(w.size))
		}
		return mean(values)
	})
}

// RandomVolume returns a graph that slides one 3-D window, which [Random] seldom does.
func RandomVolume(seed uint64) Case {
	g := &generator{Net: NewNet(19, seed)}
	x := g.input(g.between(1, 2), g.between(1, 4), g.between(1, 6), g.between(1, 4), g.between(1, 5))
	for len(g.tensors) == 0 {
		y := pick(g, g.conv, g.convTranspose, g.pool)(x)
		if y.name != "" {
			g.tensors = append(g.tensors, y)
		}
	}
	return g.finish()
}
