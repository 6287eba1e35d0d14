package vector_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/vector"
)

func printAssembly(f *vector.Func) {
	ctxt := new(obj.Link)
	sym := ctxt.Lookup("." + f.Name())
	if err := f.Progs(ctxt, sym); err != nil {
		log.Fatal(err)
	}
	os.Stdout.Write(plan9.Printer{}.Append(nil, ctxt, sym))
}

// A function has a form in plain Go, in which a strip is one element.
func Example() {
	f := vector.NewPackage("blas").Func("Scale(a float32, x []float32)")
	a, x := f.Scalar("a"), f.Slice("x")
	f.Strip(x.Len(), func(s vector.Strip) {
		s.Store(x, s.Mul(a, s.Load(x)))
	})
	decl, _, err := f.Go("scale")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(decl)
	// Output:
	// func scale(a_ float32, x_ []float32) {
	// 	for v2 := 0; v2 < len(x_); v2++ {
	// 		v4 := x_[v2]
	// 		v5 := float32(a_ * v4)
	// 		x_[v2] = v5
	// 	}
	// }
}

// Pixels of three channels become gray, in 16 bits.
func ExampleStrip_LoadSegments() {
	f := vector.NewPackage("image").Func("Gray(gray, rgb []byte)")
	gray, rgb := f.Slice("gray"), f.Slice("rgb")
	f.Strip(gray.Len(), func(s vector.Strip) {
		c := s.LoadSegments(rgb, 3)
		sum := s.MulWide(c[0], vector.Const(77))
		sum = s.Add(sum, s.MulWide(c[1], vector.Const(150)))
		sum = s.Add(sum, s.MulWide(c[2], vector.Const(29)))
		s.Store(gray, s.Convert(vector.Uint8, s.Shr(sum, vector.Const(8))))
	})
	info, err := f.Info()
	fmt.Println("needs a check of rgb:", info.Checked, err)
	// Output: needs a check of rgb: true <nil>
}

func ExampleStrip_Raw() {
	f := vector.NewPackage("p").Func("Dim(x *uint8, by uint8)")
	f.Fallback("dimLoop")
	s, x := f.Lanes(16), f.Slice("x")
	s.Store(x, s.Raw(riscv.AVMULHUVX, vector.Uint8, s.Load(x), f.Scalar("by")))
	printAssembly(f)
	// Output:
	// TEXT ·Dim(SB), NOSPLIT, $0-9
	// 	MOVBU	by+8(FP), X10
	// 	MOV	x+0(FP), X11
	// 	VSETIVLI	$16, E8, M1, TA, MA, X0
	// 	VLE8V	(X11), V8
	// 	VMULHUVX	X10, V8, V9
	// 	VSE8V	V9, (X11)
	// 	RET
}

func ExampleFunc_Err() {
	f := vector.NewPackage("p").Func("Add(x []float32, y []int32)")
	x, y := f.Slice("x"), f.Slice("y")
	f.Strip(x.Len(), func(s vector.Strip) {
		s.Store(x, s.Add(s.Load(x), s.Load(y)))
	})
	_, problem, _ := strings.Cut(f.Err().Error(), " ") // after file:line
	fmt.Println(problem)
	// Output: mismatched types float32 and int32; use Convert
}

func ExampleJIT() {
	f := vector.NewPackage("text").Func("Count(x []byte, c byte) int")
	x, c, n := f.Slice("x"), f.Scalar("c"), f.Var(f.Int(0))
	f.Strip(x.Len(), func(s vector.Strip) {
		f.Set(n, s.Count(s.Eq(s.Load(x), c)).Add(n))
	})
	f.Return(n)

	count := func(x []byte, c byte) int { return strings.Count(string(x), string(c)) }
	compiled, err := vector.JIT[func([]byte, byte) int](f)
	if err == nil {
		defer compiled.Close()
		count = compiled.Call
	} else if !errors.Is(err, errors.ErrUnsupported) {
		log.Fatal(err)
	}
	fmt.Println(count([]byte("abracadabra"), 'a'))
	// Output: 5
}
