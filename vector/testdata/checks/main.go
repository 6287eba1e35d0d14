// This program calls functions that a test generates beside it, and prints each
// call that panics or stores otherwise than the plain loop of the same name.
package main

import (
	"fmt"
	"math"
	"slices"
)

// until calls visit for 0 to n-1. Far sooner than the limit, any store has left its slice.
func until(n int, visit func(int)) {
	for i := range min(n, 1000) {
		visit(i)
	}
}

var cases = []struct {
	name        string
	built, loop func(x []int32, a, b int)
}{
	{"fill", fill, func(x []int32, a, b int) { until(a, func(i int) { x[b+i] = 1 }) }},
	{"triples", triples, func(x []int32, a, b int) {
		until(a, func(i int) { x[b+3*i], x[b+3*i+1], x[b+3*i+2] = 1, 1, 1 })
	}},
	{"backward", backward, func(x []int32, a, b int) { until(a, func(i int) { x[b-2*i] = 1 }) }},
	{"strided", strided, func(x []int32, a, b int) { until(a, func(i int) { x[i*b] = 1 }) }},
	{"masked", masked, func(x []int32, a, b int) { until(max(min(a, b), 2)-2, func(i int) { x[i] = 1 }) }},
	{"scatter", scatter, func(x []int32, a, b int) { until(a, func(i int) { x[b-i] = 1 }) }},
	{"scatterBytes", scatterBytes, func(x []int32, a, b int) { until(a, func(i int) { x[b+i+3] = 1 }) }},
	{"rows", rows, func(x []int32, a, b int) { until(a, func(i int) { until(b, func(j int) { x[8*i+j] = 1 }) }) }},
	{"quads", quads, func(x []int32, a, b int) {
		for i := a; i < b; i++ {
			until(4, func(j int) { x[4*i+j] = 1 })
		}
	}},
	{"stops", stops, func(x []int32, a, b int) {
		if 0 <= b && b < a {
			a = b + 1
		}
		until(a, func(i int) { x[i] = 1 })
	}},
	{"selected", selected, func(x []int32, a, b int) { until(min(a, 8), func(i int) { x[b+i] = 1 }) }},
}

// run returns the memory around and in a slice of n elements after the call, and its panic.
func run(fn func([]int32, int, int), n, a, b int) (memory []int32, failure any) {
	const margin = 64
	memory = make([]int32, margin+n+margin)
	x := memory[margin:][:n]
	defer func() {
		failure = recover()
		if failure != nil {
			clear(x)
		}
	}()
	fn(x, a, b)
	return memory, nil
}

func main() {
	fmt.Println(Backend())
	numbers := []int{math.MinInt64, -1 << 62, -4, -3, -1, 0, 1, 2, 3, 5, 6, 8, 9, 10, 13, 39, 40, 41, 1<<61 + 1,
		1<<62 + 1, math.MaxInt64}
	for _, c := range cases {
		for _, a := range numbers {
			for _, b := range numbers {
				endless := a > 1000 && (c.name == "masked" && b < 1000 ||
					c.name == "rows" && b <= 0 || c.name == "strided" && b == 0)
				if endless || c.name == "strided" && b == math.MinInt64 {
					continue
				}
				for _, n := range []int{0, 9, 40} {
					want, stray := run(c.loop, n, a, b)
					got, failure := run(c.built, n, a, b)
					if stray != nil {
						stray = fmt.Sprintf("main.%s: index out of range for x with length %d", c.name, n)
					}
					if failure != stray || !slices.Equal(got, want) {
						fmt.Println(c.name, n, a, b, failure, got)
					}
				}
			}
		}
	}
}
