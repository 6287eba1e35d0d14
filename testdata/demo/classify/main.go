//go:build demo

// Classify reads the digits 0 to 9 in digits.txt with the package that the demo generates.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/lenet"
)

//go:embed digits.txt
var picture string

const (
	columns = 8 // of text for each digit
	side    = 28
)

// image returns one digit of the picture at twice its size, in the middle of the frame.
func image(digit int) []float32 {
	pixels := make([]float32, side*side)
	for y, line := range strings.Split(picture, "\n") {
		for x, c := range line {
			if c == '#' && x/columns == digit {
				at := (4+2*y)*side + 7 + 2*(x%columns)
				pixels[at], pixels[at+1], pixels[at+side], pixels[at+side+1] = 1, 1, 1, 1
			}
		}
	}
	return pixels
}

func main() {
	m := lenet.New()
	probabilities, right := make([]float32, 10), 0
	fmt.Print(picture)
	for digit := range 10 {
		if err := m.Run(image(digit), probabilities); err != nil {
			log.Fatal(err)
		}
		best := slices.Index(probabilities, slices.Max(probabilities))
		fmt.Printf("%d: %-5s", best, fmt.Sprintf("%.0f%%", 100*probabilities[best]))
		if best == digit {
			right++
		}
	}
	fmt.Printf("\n%d of 10 right on %s/%s, backend %q\n", right, runtime.GOOS, runtime.GOARCH, lenet.Backend())
}
