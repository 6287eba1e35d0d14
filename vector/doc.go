// Package vector builds functions from typed scalar and vector operations, and
// lowers each to RISC-V vector code and to plain Go.
//
//	p := vector.NewPackage("blas")
//	f := p.Func("Saxpy(a float32, x, y []float32)")
//	a, x, y := f.Scalar("a"), f.Slice("x"), f.Slice("y")
//	f.Strip(x.Len(), func(s vector.Strip) {
//		s.Store(y, s.MulAdd(a, s.Load(x), s.Load(y)))
//	})
//
// The builder chooses LMUL, allocates registers, places vsetvli, turns index
// arithmetic into pointer steps, pipelines loops and schedules instructions.
// Scalars spill to the frame if they must; vectors never do.
//
// No call reads or writes outside a slice parameter; see [Slice]. Package gopkg
// writes functions as a Go package, and [JIT] runs one in this process.
//
// A misuse, such as mixing types or using a value outside its loop, is an error
// at the line of the call. [Func.Err] has it, and lowering returns it.
package vector
