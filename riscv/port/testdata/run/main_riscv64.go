// This program checks the ported packages while the garbage collector and the profiler run.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math/bits"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"

	"m/gcc"
	"m/hand"
	"m/linked"
	"m/o0"
	"m/o2"
	"m/syntax"
)

func main() {
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		log.Fatal(err)
	}
	go func() {
		for {
			runtime.GC()
		}
	}()
	for round, start := 0, time.Now(); round < 20 || time.Since(start) < 500*time.Millisecond; round++ {
		var fresh sync.WaitGroup // a new goroutine has a small stack
		fresh.Go(func() { checkHand(round) })
		fresh.Go(func() { checkCompiled(o0.Dot, o0.Spill, o0.Histogram, o0.Many) })
		fresh.Go(func() { checkCompiled(o2.Dot, o2.Spill, o2.Histogram, o2.Many) })
		fresh.Wait()
	}
	pprof.StopCPUProfile()
	expect("Crowded", o0.Crowded(1, 100), crowded(1, 100))
	expect("Crowded", o2.Crowded(1, 100), crowded(1, 100))
	expect("Crowded", gcc.Crowded(1, 100), crowded(1, 100))
	expect("Lookup", linked.Lookup(2), 110*5+1)
	expect("Lookup", linked.Lookup(3), 110*7+2)
	expect("Busy", linked.Busy(7), 30*7+406)
	expect("AtLeast", syntax.AtLeast(&[16]int8{5, 6, 7, -8}, 6), 2)
	expect("AddDown", syntax.AddDown(1, 0x1.8p-24), 1)
	fmt.Print("ok")
}

func expect[T comparable](name string, got, want T) {
	if got != want {
		log.Fatalf("%s: got %v, want %v", name, got, want)
	}
}

func checkHand(round int) {
	var onStack [1000]byte
	want := 0
	for i := range onStack {
		onStack[i] = byte(i * round)
		want += bits.OnesCount8(onStack[i])
	}
	expect("Popcount", hand.Popcount(&onStack[0], len(onStack)), want)
	expect("Fourth", hand.Fourth(3), 6561)
	expect("Count", hand.Count(), round+1)

	// The fault is in a helper, with both frames of the original in use.
	defer func() {
		_, isRuntimeError := recover().(runtime.Error)
		runtime.GC()
		stack := make([]byte, 4096)
		stack = stack[:runtime.Stack(stack, false)]
		hasFrames := bytes.Contains(stack, []byte("hand.Popcount")) && bytes.Contains(stack, []byte("main.checkHand("))
		expect("traceback", isRuntimeError && hasFrames, true)
	}()
	hand.Popcount(nil, 1)
}

type many = func(int8, uint8, int16, uint16, int32, uint32, bool,
	float32, float32, float32, float32, float32, float32, float32, float64, float32, int64, float64, int8) float64

func checkCompiled(
	dot func(x, y *float32, n int) float32, spill func(*int32, int), histogram func(*byte, int) int64, many many,
) {
	const n = 301
	x, ints, text := make([]float32, n), make([]int32, n), make([]byte, n)
	var squares float32
	var weighted int64
	for i := range n {
		x[i], ints[i], text[i] = float32(i%7), int32(i), byte(i)
		squares += x[i] * x[i]
		weighted += int64(text[i]) * [...]int64{3, 1, 4, 1, 5}[i%5]
	}
	expect("Dot", dot(&x[0], &x[0], n), squares*0.3)
	expect("Histogram", histogram(&text[0], n), weighted)
	spill(&ints[0], n)
	for a := range int32(n) {
		expect("Spill", ints[a], 4*a*a+a*a*a+2*(a*a^a*a*a))
	}
	expect("Many", many(-1, 200, -3, 40000, -5, 1<<31, true, 1, 2, 3, 4, 5, 6, 7, 8, 9, -10, 11, -12),
		-1+400-9+160000-25+1+7+28+64+81-100+121-144)
}

func crowded(x, n uint64) uint64 {
	var v [30]uint64
	for i := range v {
		v[i] = x + uint64(i)
	}
	for k := range n {
		for i := range v {
			v[i] += x >> 3
			x = x ^ v[i] + min(v[i], k)
		}
		i := x % 7
		if i < 6 {
			factor := [...]uint64{2, v[5], 2}[k%3]
			v[i] = [...]uint64{v[0] + v[7], v[1] ^ v[8], v[2] - v[9], v[3] * 3, v[4] >> 1, v[5] * factor}[i]
		}
	}
	return x
}
