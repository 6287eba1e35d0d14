// This program compiles a function with a table, a buffer and a rotation into
// itself. It prints the results, and the panic for slices that overlap.
package main

import (
	"fmt"
	"log"

	"github.com/rvasm/rvasm/vector"
)

func main() {
	f := vector.NewPackage("p").Func("F(dst, src []uint32, key *[4]byte)")
	dst, src := f.Slice("dst"), f.Slice("src")
	primes, kept := vector.Table(f, []uint32{2, 3, 5, 7}), f.Buffer(vector.Uint32, 2000)
	f.Store(kept.Skip(1999), f.Load(f.Slice("key").As(vector.Uint32)))
	f.Strip(src.Len(), func(s vector.Strip) {
		s.Store(dst, s.RotateLeft(s.LoadIndexed(primes, s.Load(src)), f.Load(kept.Skip(1999))))
	})
	compiled, err := vector.JIT[func(dst, src []uint32, key *[4]byte)](f)
	if err != nil {
		log.Fatal(err)
	}
	x, key := []uint32{3, 0, 2}, &[4]byte{31}
	compiled.Call(x, x, key)
	fmt.Printf("%x\n", x)
	defer func() { fmt.Println(recover()) }()
	compiled.Call(x[1:], x[:2], key)
}
