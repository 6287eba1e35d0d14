package graph

import (
	"math"
	"slices"
)

// A stretch is how one axis is resized.
type stretch struct {
	axis, in, out int
	scale         float64
}

// A sampling says where outputs fall in the input and how they are read there.
type sampling struct {
	linear      bool
	coordinates string // coordinate_transformation_mode
	rounding    string // nearest_mode
}

// upsample also lowers the Resize of opset 10.
func (n *call) upsample() view {
	x, scales := n.float(0), []float32(attribute(n, "scales", Floats(nil)))
	if n.has(1) {
		scales = n.contents(1).Floats
	}
	s := sampling{linear: n.choice("mode", "nearest", "linear", "bilinear") != "nearest", coordinates: "asymmetric", rounding: "by direction"}
	return n.sample(x, s, scaled(x, upTo(x.rank()), scales))
}

func (n *call) resize() view {
	if !n.since(11) {
		return n.upsample()
	}
	// These matter only to the modes that are refused.
	n.allow("cubic_coeff_a", "exclude_outside", "extrapolation_value")
	s := sampling{
		linear: n.choice("mode", "nearest", "linear") == "linear",
		coordinates: n.choice("coordinate_transformation_mode",
			"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric", "tf_half_pixel_for_nn"),
		rounding: n.choice("nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
	}
	if n.flag("antialias") {
		refuse("antialias is not supported")
	}
	n.choice("keep_aspect_ratio_policy", "stretch")
	x := n.float(0)
	axes := axesOrAll(n.ints("axes", nil), x.rank())
	if !n.has(3) || n.input(3).count() == 0 {
		return n.sample(x, s, scaled(x, axes, n.contents(2).Floats))
	}
	sizes := n.integers(3)
	if len(sizes) != len(axes) {
		refuse("it has %d sizes for %d axes", len(sizes), len(axes))
	}
	var stretches []stretch
	for i, axis := range axes {
		stretches = append(stretches, stretch{axis, x.shape[axis], sizes[i], float64(sizes[i]) / float64(x.shape[axis])})
	}
	return n.sample(x, s, stretches)
}

func scaled(x view, axes []int, scales []float32) (stretches []stretch) {
	if len(scales) != len(axes) {
		refuse("it has %d float32 scales for %d axes", len(scales), len(axes))
	}
	for i, axis := range axes {
		// The product is in float32, as in the frameworks: 10 times 0.7 is 7.
		size := float32(x.shape[axis]) * scales[i]
		if !(size >= 1 && size <= maxResampled) {
			refuse("scale %v makes axis %d of shape %v empty or longer than the limit of %d", scales[i], axis, x.shape, maxResampled)
		}
		stretches = append(stretches, stretch{axis, x.shape[axis], int(size), float64(scales[i])})
	}
	return stretches
}

// sample resizes one axis at a time. Axes whose elements only repeat take one copy together at the end.
func (c *compiler) sample(x view, s sampling, stretches []stretch) view {
	shape, repeats := slices.Clone(x.shape), ones(x.rank())
	// Inner axes go first, while the tensor is small: the outer ones then move whole rows.
	slices.SortStableFunc(stretches, func(a, b stretch) int { return abs(x.strides[a.axis]) - abs(x.strides[b.axis]) })
	for _, st := range stretches {
		if st.out < 1 || st.out > maxResampled {
			refuse("size %d is not from 1 to %d", st.out, maxResampled)
		}
		if st.scale == 1 {
			continue
		}
		shape[st.axis] = st.out
		c.spend(4 * st.out)
		indices, weights := s.positions(st)
		switch times := st.out / st.in; {
		case slices.Max(weights) > 0:
			x = c.resample(x, st.axis, st.out, 2, linearTable(indices, weights))
		case times*st.in == st.out && repeatsEach(indices, times):
			repeats[st.axis] = times
		default:
			x = c.take(x, st.axis, indices)
		}
	}
	for axis, times := range slices.Backward(repeats) {
		x = x.repeat(axis+1, times)
	}
	return c.reshape(x, shape)
}

func repeatsEach(indices []int, times int) bool {
	for i, index := range indices {
		if index != i/times {
			return false
		}
	}
	return true
}

func linearTable(indices []int, weights []float32) []float32 {
	n := len(indices)
	table := make([]float32, 2*n, 3*n)
	for i, index := range indices {
		table[i], table[n+i] = float32(index), float32(index+int(truth(weights[i] > 0)))
	}
	return append(table, weights...)
}

// positions returns, for each output, an input and the weight of the input after it.
func (s sampling) positions(st stretch) (indices []int, weights []float32) {
	indices, weights = make([]int, st.out), make([]float32, st.out)
	for i := range indices {
		at := min(max(s.source(st, float64(i)), 0), float64(st.in-1))
		// A position that is whole or half but for rounding must not fall on the wrong side.
		if near := math.Round(2*at) / 2; math.Abs(at-near) < 1e-6 {
			at = near
		}
		if s.linear {
			indices[i], weights[i] = int(at), float32(at-math.Floor(at))
		} else {
			indices[i] = int(s.round(at, st.scale))
		}
	}
	return indices, weights
}

// source returns where in the input the given output lies.
func (s sampling) source(st stretch, i float64) float64 {
	in, out := float64(st.in), float64(st.out)
	centred := (i+0.5)/st.scale - 0.5
	switch s.coordinates {
	case "asymmetric":
		return i / st.scale
	case "tf_half_pixel_for_nn":
		return centred + 0.5
	case "half_pixel_symmetric":
		return centred + (in-out/st.scale)/2
	case "align_corners":
		return i * (in - 1) / max(out-1, 1)
	case "pytorch_half_pixel":
		return centred * truth(st.out > 1)
	}
	return centred
}

func (s sampling) round(at, scale float64) float64 {
	switch {
	case s.rounding == "round_prefer_floor":
		return math.Ceil(at - 0.5)
	case s.rounding == "round_prefer_ceil":
		return math.Floor(at + 0.5)
	case s.rounding == "ceil", s.rounding == "by direction" && scale < 1:
		return math.Ceil(at)
	}
	return math.Floor(at)
}
