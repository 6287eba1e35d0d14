// Frames grows the stack, collects garbage and panics with assembly frames on the stack.
package main

import (
	"math"
	"runtime"
	"sync/atomic"
)

// Each calls descend(depth, p) from a frame of another size, and adds *p to the result.
//
//go:noescape
func small(depth int, p *int) int
func medium(depth int, p *int) int
func large(depth int, p *int) int

var bottom func()

func descend(depth int, p *int) int {
	if depth == 0 {
		bottom()
		return 0
	}
	return [...]func(int, *int) int{small, medium, large}[depth%3](depth-1, p)
}

//go:noinline
func onStack(depth int) int {
	one := 1
	return small(depth, &one)
}

var collected atomic.Bool

//go:noinline
func onHeap(depth int) int {
	p := &new([8]int)[0]
	*p = 2
	runtime.AddCleanup(p, func(int) { collected.Store(true) }, 0)
	return medium(depth, p)
}

func main() {
	bottom = runtime.GC
	println("moved", onStack(300))

	bottom = func() {
		for range 3 {
			runtime.GC()
			runtime.Gosched()
		}
		println("collected early", collected.Load())
	}
	println("kept", onHeap(30))
	println("floor", int(math.Floor(float64(runtime.NumGoroutine())/1e9+2.5)))

	bottom = func() { panic("bottom") }
	onStack(2)
}
