// This program prints where functions of raw instructions, which a test generates beside it,
// differ from their fallbacks.
package main

import (
	"fmt"
	"math/bits"
	"slices"
	"syscall"
	"unsafe"
)

var fallbacks []string // those that ran

func bytewise(name string, x, y []uint8, op func(a, b int) int) {
	fallbacks = append(fallbacks, name)
	for i := range x {
		x[i] = uint8(min(op(int(x[i]), int(y[i])), 255))
	}
}

func saturateLoop(x, y []uint8) {
	bytewise("saturate", x, y, func(a, b int) int {
		if a == 3 {
			return 0
		}
		return a + b
	})
}

func blendLoop(x, y []uint8) {
	bytewise("blend", x, y, func(a, b int) int { return (a + (a+b)/2*b + 64) >> 7 })
}

func andNotLoop(x, y []uint8) { bytewise("andNot", x, y, func(a, b int) int { return a &^ b }) }

var table [40]uint8

func pairsLoop(*uint8) int {
	old := table
	for i := range 5 {
		table[2*i], table[2*i+1] = old[7*i+2], old[7*i+1]
	}
	return bits.OnesCount8(old[2])
}

func lengthLoop(text *uint8) (n int) {
	for *(*uint8)(unsafe.Add(unsafe.Pointer(text), n)) != 0 {
		n++
	}
	return n
}

// checkLength takes texts that end just before a page that cannot be read.
func checkLength() {
	size := syscall.Getpagesize()
	pages, err := syscall.Mmap(-1, 0, 2*size, syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Mprotect(pages[size:], syscall.PROT_NONE) != nil {
		panic("no guard page")
	}
	for n := range 1500 {
		got := length(&pages[size-1-n])
		if got != n {
			fmt.Println("length gives", got, "for", n)
		}
		pages[size-2-n] = 1
	}
}

func checkStrings() {
	n := countEqual("banana", "bandana", 10)
	if n != 13 {
		fmt.Println("countEqual gives", n)
	}
	defer func() {
		r := recover()
		if r != "main.countEqual: index out of range for b with length 3" {
			fmt.Println("a short string gives", r)
		}
	}()
	countEqual("banana", "ban", 0)
}

func data(step int) []uint8 {
	x := make([]uint8, 1500)
	for i := range x {
		x[i] = uint8(i * step)
	}
	return x
}

func main() {
	const zvkb = 1<<17 | 1<<19 // hwprobe's bits for Zvbb and Zvkb
	fmt.Println(Backend())
	checkLength()
	checkStrings()
	for i, pair := range [][2]func(x, y []uint8){{saturate, saturateLoop}, {blend, blendLoop}, {andNot, andNotLoop}} {
		got, want := data(1), data(1)
		fallbacks = nil
		pair[0](got, data(7))
		ran, should := len(fallbacks) > 0, Backend() != "rvv" || i == 2 && machineExtensions&zvkb == 0
		if ran != should {
			fmt.Println("function", i, "ran the fallbacks", fallbacks)
		}
		if pair[1](want, data(7)); !slices.Equal(got, want) {
			fmt.Println("function", i, "gives", got)
		}
	}
	copy(table[:], data(11))
	n, got := pairs(&table[0]), table
	copy(table[:], data(11))
	if n != pairsLoop(nil) || got != table {
		fmt.Println("pairs gives", n, got)
	}
}
