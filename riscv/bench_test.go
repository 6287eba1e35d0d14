package riscv_test

import (
	"fmt"
	"testing"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

// mixedCode returns about n instructions of scalar and vector code with short loops.
func mixedCode(n int) (progs []*obj.Prog) {
	for len(progs) < n {
		top := label()
		progs = append(progs, top,
			prog(AVSETVLI, REG_T0, REG_A2, NewVType(E32, M4, TA|MA)), prog(AVLE32V, REG_V8, Mem(REG_A0, 0)),
			prog(AVFMACCVF, REG_V16, REG_F10, REG_V8), prog(AVWADDVV, REG_V24, REG_V8, REG_V12),
			prog(ALD, REG_A3, Mem(REG_SP, 16)), prog(AFADDD, REG_F1, REG_F2, REG_F3),
			prog(ASLLI, REG_T1, REG_T0, Imm(2)),
			prog(AADD, REG_A0, REG_A0, REG_T1), prog(ASW, REG_A3, Mem(REG_A1, 400)),
			prog(AADDI, REG_A2, REG_A2, Imm(-1)),
			prog(ABNEZ, REG_A2, top))
	}
	return progs
}

func benchmarkSpan(b *testing.B, progs []*obj.Prog) {
	sym, err := span(Options{}, progs...)
	if err != nil {
		b.Fatal(err)
	}
	var ctxt obj.Link
	for b.Loop() {
		Span(&ctxt, sym, Options{Compress: true})
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(progs)), "ns/Prog")
}

func BenchmarkSpan(b *testing.B) {
	for _, n := range []int{50, 150_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkSpan(b, mixedCode(n)) })
	}
}

// BenchmarkChain relaxes branches of which each forces the next.
func BenchmarkChain(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkSpan(b, chain(n, false)) })
	}
}

func BenchmarkDecode(b *testing.B) {
	sym, _ := span(gnuOptions, mixedCode(1000)...)
	isa, code := AllExtensions(), sym.P
	var p obj.Prog
	for b.Loop() {
		Decode(&p, code, isa)
		code = code[p.Size:]
		if len(code) == 0 {
			code = sym.P
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	names := [][]byte{[]byte("ADD"), []byte("MOV"), []byte("VFMACCVF"), []byte("VLE32V")}
	for i := 0; b.Loop(); i++ {
		LookupGo(names[i%len(names)])
	}
}

// BenchmarkFunc writes a list by hand and assembles it.
func BenchmarkFunc(b *testing.B) {
	for _, progs := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(progs), func(b *testing.B) { benchmarkFunc(b, progs) })
	}
}

func benchmarkFunc(b *testing.B, progs int) {
	for b.Loop() {
		var ctxt obj.Link
		f := NewFunc(&ctxt, "f", obj.AttrNoSplit, 0, 0)
		for range progs / 4 {
			top := f.Add(AVLE32V, REG_V8, Mem(REG_A0, 0))
			f.Add(AVFMACCVF, REG_V16, REG_F10, REG_V8)
			f.Add(AADDI, REG_A2, REG_A2, Imm(-1))
			f.Add(ABNEZ, REG_A2, top)
		}
		if err := f.Assemble(GoOptions{}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*progs), "ns/Prog")
}
