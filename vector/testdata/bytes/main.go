// This program compares the functions that a test generates beside it with plain
// loops. It prints its backend, and then whatever differs.
package main

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
)

func expect(what string, got, want any) {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		fmt.Println(what, "gives", got, "and not", want)
	}
}

func random[T uint8 | int16 | uint16 | uint32](n int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(rng.Uint32())
	}
	return x
}

var rng = rand.New(rand.NewPCG(1, 2))

func nothing() {}

func averageLoop(x, y []uint8) {
	for i := range x {
		x[i] = uint8((int(x[i]) + int(y[i]>>1|y[i]&1) + 1) / 2)
	}
}

func checkBitmaps(n int) {
	x, bitmap := random[int16](n), random[uint8]((n+7)/8)
	want, flags := make([]byte, len(bitmap)), make([]bool, n)
	for i := range x {
		if x[i] < 0 {
			want[i/8] |= 1 << (i % 8)
		}
	}
	negatives(bitmap, x)
	expect("negatives", bitmap, want)
	unpack(flags, bitmap)
	for i := range x {
		expect("unpack", flags[i], x[i] < 0)
	}
}

func checkWords(n int) {
	x := random[uint8](n + 1)[1:]
	want := slices.Clone(x)
	for i := 0; i+8 <= n; i += 8 {
		binary.BigEndian.PutUint64(want[i:], binary.LittleEndian.Uint64(want[i:]))
	}
	swapWords(x)
	expect("swapWords", x, want)

	key := &[4]byte{1, 20, 30, 200}
	for i := range want {
		want[i] ^= key[i%4]
	}
	mask(x, key)
	expect("mask", x, want)

	words := random[uint32](n)
	rotated := slices.Clone(words)
	rotate(rotated)
	for i, word := range words {
		expect("rotate", rotated[i], bits.RotateLeft32(word, 7))
	}
}

// checkTranslation takes offsets that fill their type.
func checkTranslation[T uint8 | uint16](translate func(x, table []T), n, shift, entries int) {
	x, table := random[T](n), random[T](entries)
	want := make([]T, n)
	for i := range x {
		want[i] = table[x[i]>>shift]
	}
	translate(x, table)
	expect("translate", x, want)
}

func main() {
	runtime.LockOSThread() // vxrm belongs to the thread
	fmt.Println(Backend())
	for _, n := range []int{0, 1, 7, 8, 9, 36, 70, 135, 300, 1100} {
		checkBitmaps(n)
		checkWords(n)
		checkTranslation(translate_uint8, n, 0, 1<<8)
		checkTranslation(translate_uint16, n, 1, 1<<15)

		x, y := random[uint8](n), random[uint8](n)
		want := slices.Clone(x)
		averageLoop(want, y)
		roundDown()
		average(x, y)
		expect("average", x, want)
	}
	expect("secondByte", secondByte([]uint32{0x04030201}), 2)

	x := []uint16{4, 0, 3}
	squares(x)
	expect("squares", x, []uint16{16, 0, 9})
	defer func() { expect("squares", recover(), "main.squares: index out of range for a table of 5") }()
	squares(x)
}
