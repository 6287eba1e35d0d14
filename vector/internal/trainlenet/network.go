package main

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A layer is a square convolution without padding, a relu unless it is linear, and a max-pool.
type layer struct {
	side, in, out, size, pool int
	linear                    bool
	weights, bias             []float32
	taps                      []int // where each weight of a filter reads, from the window's corner

	// The last forward pass:
	input, output []float32
	corners       []int // of the window that won each output
}

func newLayer(random *rand.Rand, side, in, out, size, pool int) *layer {
	l := &layer{side: side, in: in, out: out, size: size, pool: pool, bias: make([]float32, out)}
	for i := range in * size * size {
		l.taps = append(l.taps, (i/(size*size)*side+i/size%size)*side+i%size)
	}
	for range out * len(l.taps) {
		l.weights = append(l.weights, float32(random.NormFloat64()*math.Sqrt(2/float64(len(l.taps)))))
	}
	return l
}

func (l *layer) filter(channel int) []float32 { return l.weights[channel*len(l.taps):][:len(l.taps)] }

func (l *layer) forward(input []float32) []float32 {
	l.input, l.output, l.corners = input, l.output[:0], l.corners[:0]
	pooled := (l.side - l.size + 1) / l.pool
	for i := range l.out * pooled * pooled {
		channel, y, x := i/(pooled*pooled), i/pooled%pooled*l.pool, i%pooled*l.pool
		best, winner := float32(math.Inf(-1)), 0
		for p := range l.pool * l.pool {
			corner, sum := (y+p/l.pool)*l.side+x+p%l.pool, l.bias[channel]
			for k, w := range l.filter(channel) {
				sum += w * input[corner+l.taps[k]]
			}
			if sum > best {
				best, winner = sum, corner
			}
		}
		if !l.linear {
			best = max(best, 0)
		}
		l.output, l.corners = append(l.output, best), append(l.corners, winner)
	}
	return l.output
}

// backward takes one step down the gradient of the output, and returns that of the input.
func (l *layer) backward(gradient []float32, rate float32) []float32 {
	back := make([]float32, len(l.input))
	for i, g := range gradient {
		if !l.linear && l.output[i] == 0 {
			continue
		}
		channel := i * l.out / len(gradient)
		l.bias[channel] -= rate * g
		filter := l.filter(channel)
		for k, tap := range l.taps {
			back[l.corners[i]+tap] += g * filter[k]
			filter[k] -= rate * g * l.input[l.corners[i]+tap]
		}
	}
	return back
}

type network []*layer

func (n network) forward(x []float32) []float32 {
	for _, l := range n {
		x = l.forward(x)
	}
	return x
}

// learn takes one step against the cross-entropy of the softmax.
func (n network) learn(image []float32, digit int, rate float32) {
	gradient := slices.Clone(n.forward(image))
	top, sum := slices.Max(gradient), float32(0)
	for i, score := range gradient {
		gradient[i] = float32(math.Exp(float64(score - top)))
		sum += gradient[i]
	}
	for i := range gradient {
		gradient[i] /= sum
	}
	gradient[digit]--
	for _, l := range slices.Backward(n) {
		gradient = l.backward(gradient, rate)
	}
}
