// This program marks one call of each example for each length, and prints a hash of its result.
package main

import (
	"bytes"
	"fmt"
	"unsafe"
)

//go:noinline
func mark() {}

func report(out []byte, hash uint32) {
	for _, b := range out {
		hash = hash*31 + uint32(b)
	}
	fmt.Println(hash)
}

func main() {
	const most = 65536
	in, out := make([]byte, 2*most), make([]byte, 2*most)
	for i := range in {
		in[i] = byte(i * i >> 5)
	}
	signed := unsafe.Slice((*int8)(unsafe.Pointer(&in[0])), len(in))
	text := bytes.Repeat([]byte("été € 😀ok"), most/16)
	key, nonce := (*[32]byte)(in[100:]), (*[12]byte)(in[200:])
	ChaCha20(out, in[:1], key, nonce, 1) // the stack grows now
	for _, n := range []int{4096, most} {
		src, text, x, y, pixels := in[:n], text[:n], signed[:n], signed[n:], out[:n/3]
		mark()
		size := Base64Encode(out, src)
		mark()
		report(out[:size], 0)
		mark()
		size = HexEncode(out, src)
		mark()
		report(out[:size], 0)
		mark()
		valid := ValidUTF8(text)
		mark()
		report(nil, map[bool]uint32{true: 1}[valid])
		mark()
		sum := Dot(x, y)
		mark()
		report(nil, uint32(sum))
		mark()
		Grey(pixels, src)
		mark()
		report(pixels, 0)
		mark()
		ChaCha20(out, src, key, nonce, 1)
		mark()
		report(out[:n], 0)
	}
}
