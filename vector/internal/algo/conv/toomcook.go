package conv

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// A toomCook computes m outputs of a filter of r taps with m+r-1 products, by
// evaluating at 0, at pairs of points ±p, and at infinity: Winograd's F(m, r).
// With one tap it does nothing.
type toomCook struct {
	m, r int

	// whole makes all coefficients integers. The outputs then come [toomCook.scale] times too large.
	whole bool
}

// size returns the number of products, and of inputs.
func (t toomCook) size() int { return t.m + t.r - 1 }

// maxToomCook is the greatest size. Beyond it the error grows tenfold with each pair of points.
const maxToomCook = 6

// toomCooks returns the algorithms for a window.
func toomCooks(w Window, whole bool) []toomCook {
	ofSize := func(size int) toomCook { return toomCook{size + 1 - w.Size, w.Size, whole} }
	switch {
	case w.Stride != 1 || w.Dilation != 1 && w.Size > 1 || w.Size >= maxToomCook:
		return nil
	case w.Size == 1:
		return []toomCook{ofSize(1)}
	case w.Size <= 3:
		return []toomCook{ofSize(maxToomCook), ofSize(maxToomCook - 2)}
	}
	return []toomCook{ofSize(maxToomCook)}
}

// pairs returns the positive points. Reciprocal ones near 1 keep the error low.
func (t toomCook) pairs() []float64 {
	if t.size() == maxToomCook && !t.whole {
		return []float64{1 / math.Sqrt2, math.Sqrt2}
	}
	return []float64{1, 2}[:(t.size()-1)/2]
}

// scale returns the common denominator of the filter's coefficients, by which whole ones are multiplied.
func (t toomCook) scale() int {
	if !t.whole {
		return 1
	}
	return [...]int{1: 1, 4: 2, 6: 24}[t.size()]
}

// infinityShare returns the part of the scale that the product at infinity gets only
// in the output transform. Its factor would otherwise be the first to outgrow 16 bits.
func (t toomCook) infinityShare() float64 { return float64(max(t.scale()/6, 1)) }

// filterGain returns the most by which the transform of a filter can exceed its largest weight.
func (t toomCook) filterGain() float64 {
	gain := 0.0
	for i := range t.size() {
		sum := 0.0
		for _, c := range t.filterRow(i) {
			sum += math.Abs(c)
		}
		gain = max(gain, sum)
	}
	return gain
}

// vanishing returns the coefficients of the product of x² - p², over the pairs but the one numbered except.
func (t toomCook) vanishing(except int) []float64 {
	poly := []float64{1}
	for i, p := range t.pairs() {
		if i != except {
			next := append([]float64{0, 0}, poly...)
			for k, c := range poly {
				next[k] -= p * p * c
			}
			poly = next
		}
	}
	return poly
}

// combine returns the sum of coefficients[i] * values[i], with nil for zero.
func combine(v vector.Strip, coefficients []float64, values []vector.Value) (sum vector.Value) {
	// Terms without a factor come first, so that the others have something to add to.
	for _, plain := range [...]bool{true, false} {
		for i, c := range coefficients {
			x := values[i]
			switch {
			case x == nil || c == 0 || (float32(c) == 1) != plain:
			case plain && sum == nil:
				sum = x
			case plain:
				sum = v.Add(sum, x)
			case sum == nil:
				sum = v.Mul(x, vector.Const(c))
			case c == -1:
				sum = v.Sub(sum, x)
			default:
				sum = v.MulAdd(x, vector.Const(c), sum)
			}
		}
	}
	return sum
}

// A transform takes its inputs from a source and gives its results to a sink, each by its number.
type (
	source func(i int) vector.Value
	sink   func(i int, x vector.Value)
)

// transformInput puts the size products' factors, given the inputs; nil stands for
// zero in both. It takes the even inputs first, so that few are in registers at once.
func (t toomCook) transformInput(v vector.Strip, input source, put sink) {
	if t.size() == 1 {
		put(0, input(0))
		return
	}
	pairs := t.pairs()
	var halves [2][]vector.Value // for each pair, the part from the even inputs and that from the odd
	for parity := range halves {
		d := make([]vector.Value, t.size())
		for i := parity; i < t.size(); i += 2 {
			d[i] = input(i)
		}
		put(parity*(t.size()-1), combine(v, t.vanishing(-1), d[parity:]))
		for i := range pairs {
			halves[parity] = append(halves[parity], combine(v, t.vanishing(i), d[2-parity:]))
		}
	}
	for i, p := range pairs {
		parts := []vector.Value{halves[0][i], combine(v, []float64{p}, halves[1][i:])}
		put(1+2*i, combine(v, []float64{1, 1}, parts))
		put(2+2*i, combine(v, []float64{1, -1}, parts))
	}
}

// transformOutput puts the first n outputs, given the products.
func (t toomCook) transformOutput(v vector.Strip, n int, product source, put sink) {
	if t.size() == 1 {
		put(0, product(0))
		return
	}
	var halves [2][]vector.Value // for each pair, the sum and the difference
	for i := range t.pairs() {
		plus, minus := product(1+2*i), product(2+2*i)
		halves[0] = append(halves[0], v.Add(plus, minus))
		halves[1] = append(halves[1], v.Sub(plus, minus))
	}
	for i := range n {
		var powers []float64
		for _, p := range t.pairs() {
			powers = append(powers, math.Pow(p, float64(i)))
		}
		terms := halves[i%2][:len(powers):len(powers)]
		if i == 0 {
			powers = append(powers, 1)
			terms = append(terms, product(0))
		} else if i == t.m-1 {
			powers = append(powers, t.infinityShare())
			terms = append(terms, product(t.size()-1))
		}
		put(i, combine(v, powers, terms))
	}
}

// filterRow returns the multiples of the taps that make the other factor of product i.
func (t toomCook) filterRow(i int) []float64 {
	row := make([]float64, t.r)
	switch i {
	case t.size() - 1:
		row[t.r-1] = 1 / t.infinityShare()
	case 0:
		row[0] = 1 / t.vanishing(-1)[0]
	default:
		pair := (i - 1) / 2
		p := t.pairs()[pair] * float64(1-2*((i-1)%2))
		others := 0.0
		for k, c := range t.vanishing(pair) {
			others += c * math.Pow(p, float64(k))
		}
		for k := range row {
			row[k] = math.Pow(p, float64(k)) / (2 * p * p * others)
		}
	}
	for k := range row {
		if t.whole {
			row[k] = math.Round(row[k] * float64(t.scale()))
		}
	}
	return row
}
