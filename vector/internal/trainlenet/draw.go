package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
)

// side is an image's width and height.
const side = 28

// strokes holds each digit as the points that a pen joins: x from 0 to 6, then y from 0 to 9.
var strokes = [10]string{
	"20 40 62 67 49 29 07 02 20",
	"12 30 39",
	"02 20 40 62 63 09 69",
	"01 20 40 62 44 24 44 66 67 49 29 08",
	"59 50 06 66",
	"60 00 04 44 66 67 49 29 08",
	"50 20 03 07 29 49 67 66 44 24 06",
	"00 60 29",
	"24 02 20 40 62 44 24 06 07 29 49 67 66 44",
	"63 45 25 03 02 20 40 62 66 49 19",
}

// draw returns the digit in an unsteady hand, at a random size, slant and place.
func draw(random *rand.Rand, digit int) []float32 {
	within := func(spread float64) float64 { return spread * (2*random.Float64() - 1) }
	width, height, slant, pen := 1.9+within(0.5), 2+within(0.3), within(0.25), 1.6+within(0.5)
	centre, turn := complex(side/2+within(2), side/2+within(2)), cmplx.Rect(1, within(0.2))
	var points []complex128
	for p := range strings.FieldsSeq(strokes[digit]) {
		x, y := (float64(p[0]-'0')-3+within(0.5))*width, (float64(p[1]-'0')-4.5+within(0.5))*height
		points = append(points, centre+turn*complex(x+slant*y, y))
	}
	image := make([]float32, side*side)
	for i := range image {
		pixel := complex(float64(i%side)+0.5, float64(i/side)+0.5)
		for j, to := range points[1:] {
			image[i] = max(image[i], float32(min(pen-distance(pixel, points[j], to), 1)))
		}
	}
	return image
}

// distance returns how far p is from the segment between a and b.
func distance(p, a, b complex128) float64 {
	along := math.Min(math.Max(real((p-a)/(b-a)), 0), 1)
	return cmplx.Abs(p - a - complex(along, 0)*(b-a))
}
