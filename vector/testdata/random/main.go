// This program runs the random functions that a test generates beside it, and
// prints a line of results and hashes of memory for each call.
package main

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"syscall"
	"unsafe"
)

type number interface {
	int8 | int16 | int32 | int64 | int | uint8 | uint16 | uint32 | uint64 | uint | float32 | float64
}

type buffer interface {
	reset()
	hash(from int) uint32
}

type data[T number] struct {
	first, now []T
	isFloat16  bool
}

var edges = []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1 << 31, 1 << 63}

var buffers []buffer

func newData[T number](rng *rand.Rand) []T { return newBuffer[T](rng, size).now }

func newFloat16s(rng *rand.Rand) []uint16 {
	d := newBuffer[uint16](rng, size)
	for i := range d.first {
		special := []uint16{0, 0x8000, 0x3c00, 0xbe00, 0x4100, 0x7c00, 0xfc00, 0x7e00, 0xfd01, 1}
		d.first[i] = []uint16{uint16(rng.Uint32()), special[rng.IntN(len(special))]}[rng.IntN(4)/3]
	}
	d.isFloat16 = true
	return d.now
}

func newBools(rng *rand.Rand) []bool {
	d := newBuffer[uint8](rng, size)
	for i := range d.first {
		d.first[i] &= 1
	}
	return unsafe.Slice((*bool)(unsafe.Pointer(&d.now[0])), size)
}

// guarded returns n elements that end at a page which cannot be touched.
// If they fill their pages, they start at one too.
func guarded[T number](n int) []T {
	page, bytes := os.Getpagesize(), n*int(unsafe.Sizeof(T(0)))
	end := page + (bytes+page-1)/page*page
	memory, err := syscall.Mmap(-1, 0, end+page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil || syscall.Mprotect(memory[page:end], syscall.PROT_READ|syscall.PROT_WRITE) != nil {
		panic("no guard pages")
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[end-bytes])), n)
}

func newBuffer[T number](rng *rand.Rand, n int) *data[T] {
	d := &data[T]{first: make([]T, n), now: guarded[T](n)}
	for i := range d.first {
		switch isFloat := T(1)/2 != 0; {
		case rng.IntN(3) == 0:
			d.first[i] = T(rng.IntN(7) - 3)
		case !isFloat:
			d.first[i] = T(rng.Int64() >> rng.IntN(64) * int64(rng.IntN(3)-1))
		case rng.IntN(12) == 0:
			d.first[i] = T(edges[rng.IntN(len(edges))])
		default:
			d.first[i] = T(math.Ldexp(float64(rng.Int64N(1<<50)-1<<49), rng.IntN(70)-52))
		}
	}
	buffers = append(buffers, d)
	return d
}

func (d *data[T]) reset() { copy(d.now, d.first) }

func bytesOf[T number](x []T) string {
	return unsafe.String((*byte)(unsafe.Pointer(&x[0])), len(x)*int(unsafe.Sizeof(x[0])))
}

// hash covers what has changed from an element on. All NaNs are alike.
func (d *data[T]) hash(from int) uint32 {
	const piece = 64
	var h uint64
	for start := 0; start < len(d.now); start += piece {
		if bytesOf(d.now[start:start+piece]) == bytesOf(d.first[start:start+piece]) {
			continue
		}
		for i := max(start, from); i < start+piece; i++ {
			h += (d.bits(d.now[i]) - d.bits(d.first[i])) * (uint64(i)*0x9e3779b97f4a7c16 + 1)
		}
	}
	return uint32(h ^ h>>32)
}

func (d *data[T]) bits(x T) uint64 {
	switch {
	case x != x, d.isFloat16 && uint64(x)&0x7fff > 0x7c00:
		return 1
	case T(1)/2 != 0:
		b := math.Float64bits(float64(x))
		return b ^ b>>32
	}
	return uint64(x)
}

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	fmt.Fprintln(out, Backend())
	rng := rand.New(rand.NewPCG(1, 2))
	i8, i16, i32, i64, is := newData[int8](rng), newData[int16](rng), newData[int32](rng), newData[int64](rng),
		newData[int](rng)
	u8, u16, u32, u64, us := newData[uint8](rng), newData[uint16](rng), newData[uint32](rng), newData[uint64](rng),
		newData[uint](rng)
	f32, f64 := newData[float32](rng), newData[float64](rng)
	f16, bools, raw, array := newFloat16s(rng), newBools(rng), newBuffer[uint8](rng, 8*size+64).now,
		newData[uint32](rng)
	for _, fn := range funcs {
		out.Flush() // should it crash
		for _, c := range [][3]int{
			{maxCount, 3, size}, {0, -1, size}, {1, 33, size}, {17, maxCount, size},
			{20, 9, size - 20}, {maxCount, 2, size/2 + 30}, {9, 12, rng.IntN(size)}, {5, 5, rng.IntN(100)},
		} {
			for _, b := range buffers {
				b.reset()
			}
			n, m, k, end := c[0], c[1], c[0]+c[1]+1, c[2]
			fmt.Fprint(out, fn.name, c, " ")
			// What a failed call stores within the slices depends on the length of the strips.
			from := end
			if succeeds(func() {
				ok, sum, x := fn.call(n, m, n%2 == 0, i8[k], u16[k], u32[k], f32[k], f64[k],
					i8[:end], i16[:end], i32, i64[:end], is[:end],
					u8[:end], u16[:end], u32[:end], u64[:end], us[:end],
					f32[:end], f64, i16[:end], f32[:end], &i32[0], &f64[0],
					f16[:end], bools[:end], f16[k], raw, (*[size]uint32)(array))
				fmt.Fprint(out, ok, sum, x)
			}) {
				from = 0
			} else if end == size {
				panic("a check failed although the slices are long enough")
			}
			for i, b := range buffers {
				whole := i == 2 || i == 11 || i >= 14
				if from == 0 && end > 0 || !whole {
					fmt.Fprintf(out, " %x", b.hash(from))
				}
			}
			fmt.Fprintln(out)
		}
	}
}

// succeeds reports whether call passes its checks. Go's own must never be the ones to fail.
func succeeds(call func()) (ok bool) {
	defer func() {
		r := recover()
		if r != nil {
			_, ours := r.(string)
			if !ours {
				panic(r)
			}
		}
	}()
	call()
	return true
}
