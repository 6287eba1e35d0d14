package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// maxResampled is the longest result of a resize: float32, in which its size is computed, holds each up to that.
const maxResampled = 1 << 24

// A stretch is how one axis is resized.
type stretch struct {
	axis, in, out int
	scale         float64
}

// A sampling says where outputs fall in the input and how they are read there.
type sampling struct {
	taps        int     // 1 for nearest, 2 for linear and 4 for cubic
	cubic       float64 // cubic_coeff_a
	inside      bool    // exclude_outside
	coordinates string  // coordinate_transformation_mode
	rounding    string  // nearest_mode
}

// upsample also lowers the Resize of opset 10.
func (n *call) upsample() view {
	x, scales := n.float(0), []float32(attribute(n, "scales", Floats(nil)))
	if n.has(1) {
		scales = n.floats(1)
	} else if !n.since(7) && scales == nil {
		scales = []float32{1, 1, float32(n.real("height_scale", 0)), float32(n.real("width_scale", 0))}
	}
	s := sampling{taps: 1, coordinates: "asymmetric", rounding: "by direction"}
	if n.choice("mode", "nearest", "linear", "bilinear") != "nearest" {
		s.taps = 2
	}
	return n.sample(x, s, scaled(x, upTo(x.rank()), scales))
}

func (n *call) resize() view {
	if !n.since(11) {
		return n.upsample()
	}
	n.allow("extrapolation_value") // of tf_crop_and_resize, which is refused
	mode := n.choice("mode", "nearest", "linear", "cubic")
	s := sampling{
		taps:   map[string]int{"nearest": 1, "linear": 2, "cubic": 4}[mode],
		cubic:  n.real("cubic_coeff_a", -0.75),
		inside: n.flag("exclude_outside"),
		coordinates: n.choice("coordinate_transformation_mode",
			"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel",
			"align_corners", "asymmetric", "tf_half_pixel_for_nn"),
		rounding: n.choice("nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil"),
	}
	if n.flag("antialias") {
		refuse("antialias is not supported")
	}
	n.choice("keep_aspect_ratio_policy", "stretch")
	x := n.float(0)
	axes := axesOrAll(n.ints("axes", nil), x.rank())
	if !n.has(3) || n.input(3).count() == 0 {
		return n.sample(x, s, scaled(x, axes, n.floats(2)))
	}
	sizes := each(n.formulas(3), n.dimOf)
	if len(sizes) != len(axes) {
		refuse("it has %d sizes for %d axes", len(sizes), len(axes))
	}
	var stretches []stretch
	for i, axis := range axes {
		if sizes[i].isOpen() && sizes[i].same(x.dim(axis)) {
			continue
		}
		needFixed(x, resized, axis)
		if sizes[i].isOpen() {
			refuse("the size %v for axis %d must be fixed", sizes[i], axis)
		}
		scale := float64(sizes[i].most) / float64(x.shape[axis])
		stretches = append(stretches, stretch{axis, x.shape[axis], sizes[i].most, scale})
	}
	return n.sample(x, s, stretches)
}

// resized is a reason for [needFixed].
const resized = "that is resized"

func scaled(x view, axes []int, scales []float32) (stretches []stretch) {
	if len(scales) != len(axes) {
		refuse("it has %d float32 scales for %d axes", len(scales), len(axes))
	}
	for i, axis := range axes {
		// The product is in float32, as in the frameworks: 10 times 0.7 is 7.
		size := float32(x.shape[axis]) * scales[i]
		if !(size >= 1 && size <= maxResampled) {
			refuse("scale %v makes axis %d of shape %v empty or longer than the limit of %d",
				scales[i], axis, x.shape, maxResampled)
		}
		stretches = append(stretches, stretch{axis, x.shape[axis], int(size), float64(scales[i])})
	}
	return stretches
}

// sample resizes one axis at a time. Axes whose elements only repeat take one copy together at the end.
func (c *compiler) sample(x view, s sampling, stretches []stretch) view {
	dims, repeats := x.dims(), ones(x.rank())
	// Inner axes go first, while the tensor is small: the outer ones then move whole rows.
	slices.SortStableFunc(stretches, func(a, b stretch) int {
		return tensor.Abs(x.strides[a.axis]) - tensor.Abs(x.strides[b.axis])
	})
	for _, st := range stretches {
		if st.out < 1 || st.out > maxResampled {
			refuse("size %d is not from 1 to %d", st.out, maxResampled)
		}
		if st.scale == 1 {
			continue
		}
		needFixed(x, resized, st.axis)
		dims[st.axis] = fixed(st.out)
		c.spend(4 * s.taps * st.out)
		indices, fractions := s.positions(st)
		switch times := st.out / st.in; {
		case slices.Max(fractions) > 0:
			taps, weights := s.tables(st, indices, fractions)
			x = c.resample(x, st.axis, taps, weights)
		case times*st.in == st.out && repeatsEach(indices, times):
			repeats[st.axis] = times
		default:
			x = c.take(x, st.axis, indices)
		}
	}
	for axis, times := range slices.Backward(repeats) {
		x = x.repeat(axis+1, times)
	}
	return c.reshapeTo(x, dims)
}

func repeatsEach(indices []int, times int) bool {
	for i, index := range indices {
		if index != i/times {
			return false
		}
	}
	return true
}

// tables returns those for [compiler.resample] that interpolate at the given positions.
func (s sampling) tables(st stretch, indices []int, fractions []float64) (taps [][]int, shares [][]float32) {
	taps = make([][]int, s.taps)
	shares = make([][]float32, s.taps)
	weights := make([]float64, s.taps)
	for i, index := range indices {
		total := 0.0
		for k := range weights {
			step := k + 1 - s.taps/2
			at := index + step
			weights[k] = s.weight(math.Abs(float64(step) - fractions[i]))
			if s.inside && (at < 0 || at >= st.in) {
				weights[k] = 0
			}
			if weights[k] == 0 {
				at = index // an infinity next door must not turn into a NaN
			}
			taps[k] = append(taps[k], min(max(at, 0), st.in-1))
			total += weights[k]
		}
		for k, w := range weights {
			shares[k] = append(shares[k], float32(w/total))
		}
	}
	return taps, shares[1:]
}

// weight returns that of an input at distance d from the position of an output.
func (s sampling) weight(d float64) float64 {
	switch a := s.cubic; {
	case s.taps == 2:
		return 1 - d
	case d <= 1:
		return ((a+2)*d-a-3)*d*d + 1
	default:
		return (((d-5)*d+8)*d - 4) * a
	}
}

// positions returns, for each output, an input and how far past it the output lies.
func (s sampling) positions(st stretch) (indices []int, fractions []float64) {
	indices, fractions = make([]int, st.out), make([]float64, st.out)
	for i := range indices {
		at := s.source(st, float64(i))
		if s.taps < 4 {
			at = min(max(at, 0), float64(st.in-1))
		}
		// A position that is whole or half but for rounding must not fall on the wrong side.
		// That includes the rounding of a float32 scale, as long as float32 still has many fractions.
		near := math.Round(2*at) / 2
		if math.Abs(at-near) < 1e-6 || near < 1<<16 && float32(at) == float32(near) {
			at = near
		}
		if s.taps == 1 {
			at = s.round(at, st.scale)
		}
		indices[i], fractions[i] = int(math.Floor(at)), at-math.Floor(at)
	}
	return indices, fractions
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
		return centred * min(out-1, 1)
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
