// This program calls the functions that a test generates beside it on slices that
// overlap in every way. It prints its backend, and each call that panics wrongly or fails to.
package main

import (
	"fmt"
	"slices"
	"strings"
)

// An access gives the elements of memory that it takes for the element i of the loop.
type access func(i int) []int

func one(start, step int) access { return func(i int) []int { return []int{start + i*step} } }

func two(start int) access { return func(i int) []int { return []int{start + 2*i, start + 2*i + 1} } }

// meets reports whether the later access of some element takes what the earlier one of a later element does.
func meets(earlier, later access, n int) bool {
	for j := range n {
		for i := range j {
			if slices.ContainsFunc(later(i), func(at int) bool { return slices.Contains(earlier(j), at) }) {
				return true
			}
		}
	}
	return false
}

func panicOf(call func()) (message string) {
	defer func() { message, _ = recover().(string) }()
	call()
	return ""
}

func main() {
	fmt.Println(Backend())
	const src = 30
	memory := make([]int32, 100)
	for dst := range 2 * src {
		for n := range 7 {
			k := 1 + (dst+n)%5
			for name, c := range map[string]struct {
				call           func(dst, src []int32, n, k int)
				earlier, later access
			}{
				"move":       {move, one(src, 1), one(dst, 1)},
				"within":     {within, one(dst+3, 1), one(dst+k, 1)},
				"storeFirst": {storeFirst, one(dst, 1), one(src, 1)},
				"twoOutputs": {twoOutputs, one(src, 1), one(dst, 1)},
				"columns":    {columns, one(src, k), one(dst, k)},
				"backward":   {backward, one(src+20, -2), one(dst+20, -2)},
				"spread":     {spread, one(src, 1), two(dst)},
				"halve":      {halve, two(src), one(dst, 1)},
				"split":      {split, two(src), two(dst)},
				"scalar":     {scalar, one(src, 0), one(dst, 1)},
				"gather":     {gather, func(int) []int { return []int{src, src + 1, src + 2, src + 3} }, one(dst, 1)},
				"filter":     {filter, one(src, 1), one(dst, 1)},
			} {
				message := panicOf(func() { c.call(memory[dst:], memory[src:], n, k) })
				if strings.Contains(message, "overlaps") != meets(c.earlier, c.later, n) {
					fmt.Printf("%s of %d, %d elements past the input: %q\n", name, n, dst-src, message)
				}
			}
		}
	}
}
