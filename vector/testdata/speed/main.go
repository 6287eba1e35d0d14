// This program marks one call of each of the tutorial's functions for each length.
package main

//go:noinline
func mark() {}

func main() {
	for _, n := range []int{4096, 65536} {
		floats, ints, bytes := make([]float32, 2*n), make([]int8, 2*n), make([]byte, n)
		mark()
		Saxpy(2, floats[:n], floats[n:])
		mark()
		mark()
		Dot(ints[:n], ints[n:])
		mark()
		mark()
		Index(bytes, 1)
		mark()
	}
}
