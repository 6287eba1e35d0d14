package dis_test

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/dis"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

func listing(t testing.TB, data []byte, march string, opts dis.Options) string {
	f, err := dis.Read(data)
	require.NoError(t, err)
	if march != "" {
		f.ISA = elftest.Options(t, march).ISA
	}
	var out strings.Builder
	require.NoError(t, f.Print(&out, opts))
	return out.String()
}

var gnuSyntax, goSyntax = dis.Options{Syntax: riscv.GNUSyntax}, dis.Options{Syntax: riscv.GoSyntax}

func assembleGo(t testing.TB, source string) *goasm.Object {
	c := &goasm.Config{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64), Package: "p"}
	o, err := goasm.Assemble(c, goasm.Source{Name: "t.s", Text: source})
	require.NoError(t, err)
	return o
}

// checkCode checks that both syntaxes give code again.
func checkCode(t *testing.T, input []byte, march string, code []byte) {
	t.Helper()
	again := elftest.Section(t, elftest.Assemble(t, "rv64gc", listing(t, input, march, gnuSyntax)), ".text")
	assert.True(t, bytes.Equal(code, again), "GNU syntax gives other bytes")
	again = nil
	for _, s := range assembleGo(t, listing(t, input, march, goSyntax)).Link.Text {
		again = append(again, s.P...)
	}
	padded := append(slices.Clip(code), make([]byte, len(code)%2)...)
	assert.True(t, bytes.Equal(padded, again), "Go syntax gives other bytes")
}

var colliding = []string{"rv64gcv", "rv64g_zcmp_zcmt", "rv64gc_xtheadvector"}

func TestEveryRowAssemblesAgain(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i, march := range colliding {
		isa := elftest.Options(t, march).ISA
		if i == 0 {
			isa = riscv.AllExtensions()
		}
		var code []byte
		for as, inst := range riscv.Insts() {
			for n := 0; n < 10 && inst.Size > 0 && isa.Supports(inst); n++ {
				bits, _ := riscv.Encode(asmtest.RandomProg(rng, as, riscv.GNUSyntax), riscv.GNUSyntax)
				whole := []byte{byte(bits), byte(bits >> 8), byte(bits >> 16), byte(bits >> 24)}
				code = append(code, whole[:inst.Size]...)
			}
		}
		text := []byte(hex.EncodeToString(code))
		assert.NotContains(t, listing(t, text, march, gnuSyntax), "byte", "an instruction was not decoded")
		checkCode(t, text, march, code)
	}
}

func TestRandomBytesAssembleAgain(t *testing.T) {
	code := make([]byte, 100_001)
	rand.NewChaCha8([32]byte{}).Read(code)
	for _, march := range colliding {
		checkCode(t, []byte(hex.EncodeToString(code)), march, code)
	}
}

func TestObjectsAssembleAgain(t *testing.T) {
	objects := map[string][]byte{}
	sources, _ := filepath.Glob("../gnu/testdata/llvm/*.s")
	for _, path := range sources {
		objects[path] = elftest.Assemble(t, "rv64gcv", string(elftest.Load(t, path)))
	}
	programs, _ := filepath.Glob("../gnu/testdata/programs/*")
	for _, path := range programs {
		out := filepath.Join(t.TempDir(), "t.o")
		asmtest.GCC.Run(t, "-O2", "-g", "-fPIC", "-c", "-o", out, path)
		objects["gcc "+path] = elftest.Load(t, out)
		asmtest.Clang.Run(t, "--target=riscv64-linux-gnu", "-march=rv64gcv", "-O2", "-g", "-fno-pic",
			"-c", "-o", out, path)
		objects["clang "+path] = elftest.Load(t, out)
	}
	require.Greater(t, len(objects), 5)
	for name, object := range objects {
		t.Run(name, func(t *testing.T) {
			elftest.Equal(t, object, elftest.Assemble(t, "rv64gc", listing(t, object, "", gnuSyntax)), ".llvm_addrsig")
			assembleGo(t, listing(t, object, "", goSyntax))
		})
	}
}

func TestGoProgram(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"go.mod": "module m\ngo 1.26\n", "main.go": "package main\nfunc main() { println(1) }",
	})
	program := elftest.Load(t, asmtest.Build(t, dir))
	checkCode(t, program, "", elftest.Section(t, program, ".text"))

	stripped := elftest.Load(t, asmtest.Build(t, dir, "-ldflags=-s"))
	text := listing(t, stripped, "", dis.Options{Keep: func(name string) bool { return name == "main.main" }})
	assert.Equal(t, 1, strings.Count(text, "TEXT"))
	assert.Contains(t, text, "TEXT\tmain·main(SB)")
	assert.Contains(t, text, " runtime.printint\n")
}

const goSource = `#include "textflag.h"
TEXT ·f(SB), 0, $16-8
loop:
	MOV	$·table+8(SB), X5
	MOVW	·table(SB), X6
	MOVD	·table(SB), F1
	MOVB	X6, other·v(SB)
	CALL	other·g(SB)
	BNEZ	X6, loop
	RET
DATA ·table+0(SB)/8, $·f(SB)
DATA ·table+8(SB)/4, $7
GLOBL ·table(SB), RODATA, $12
`

func goObject(t testing.TB) (*goasm.Object, []byte) {
	o := assembleGo(t, goSource)
	var object bytes.Buffer
	require.NoError(t, o.Write(&object))
	return o, object.Bytes()
}

func TestGoObjectKeepsItsRelocations(t *testing.T) {
	o, object := goObject(t)
	again := assembleGo(t, listing(t, object, "", goSyntax))
	for _, name := range []string{"p.f", "p.table"} {
		want, got := o.Link.Lookup(name), again.Link.Lookup(name)
		assert.Equal(t, want.P, got.P)
		require.Len(t, got.R, len(want.R))
		for i, r := range want.R {
			assert.Equal(t, r.Sym.Name, got.R[i].Sym.Name)
			r.Sym = got.R[i].Sym
			assert.Equal(t, r, got.R[i])
		}
	}
	text := listing(t, object, "", gnuSyntax)
	assert.Contains(t, text, "%pcrel_hi(p.table+8)")
	assert.Equal(t, o.Link.Lookup("p.f").P, elftest.Section(t, elftest.Assemble(t, "rv64gc", text), ".text.p.f"))
}

func TestCompiledPackageAssemblesAgain(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"go.mod": "module m\ngo 1.26\n",
		"m.go": "package m\nvar Zero [64]int\nvar Any any = struct{ A string }{\"a\"}\n" +
			"func F()\nfunc G() { Zero[1]++; println(\"g\"); F() }",
		"m_riscv64.s": "TEXT ·F(SB), $0\n\tMOV ·Zero+8(SB), X5\n\tRET\n",
	})
	path := asmtest.Output(t, asmtest.GoCommand(t, dir, "list", "-export", "-f", "{{.Export}}"))
	archive := elftest.Load(t, strings.TrimSpace(string(path)))
	text := listing(t, archive, "", goSyntax)
	assert.Contains(t, text, "m·Zero+8(SB), X5")
	assert.Contains(t, text, "runtime·printlock(SB)")
	assert.Equal(t,
		assembleGo(t, text).Link.Lookup("m.G").P,
		elftest.Section(t, elftest.Assemble(t, "rv64gc", listing(t, archive, "", gnuSyntax)), ".text.m.G"))
}

func TestHex(t *testing.T) {
	want := []byte{0x13, 0x05, 0x15, 0x00, 0x82, 0x80}
	for _, text := range []string{
		"00150513 8082", "\ufeff0x00150513 # addi\r\n0X8082 // ret",
		"13 05 15 00 82 80", "[0x13,0x05,0x15,0x00] [0x82,0x80]", "130515008280",
	} {
		checkCode(t, []byte(text), "", want)
	}
	_, err := dis.Read([]byte("8082\n150513g"))
	var syntax *dis.SyntaxError
	require.ErrorAs(t, err, &syntax)
	assert.Equal(t, 2, syntax.Line)
}

func TestNamesStayText(t *testing.T) {
	object := elftest.Assemble(t, "rv64gc", `.globl "a\n.byte 1 */ #"; "a\n.byte 1 */ #": j "RET\nRET"; "ra": ret`)
	checkCode(t, object, "", elftest.Section(t, object, ".text"))
}

func TestOtherMachinesAreRefused(t *testing.T) {
	object := elftest.Assemble(t, "rv64gc", "nop")
	object[18] = byte(elf.EM_X86_64)
	_, err := dis.Read(object)
	assert.ErrorContains(t, err, "EM_X86_64, not 64-bit RISC-V")
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("00150513 8082"))
	f.Add(elftest.Assemble(f, "rv64gc", "f: call g; lla a0, d; beqz a0, f; .word 1; .data; d: .quad f; .comm c, 8"))
	f.Add(elftest.Assemble(f, "rv64gc", `.section .text.a, "axG", @progbits, a, comdat; a: ret;`+
		` .section b, "ao", @progbits, a; .bss; .zero 8`))
	_, object := goObject(f)
	f.Add(object)
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := dis.Read(data)
		if err != nil {
			return
		}
		assert.NoError(t, file.Print(io.Discard, gnuSyntax))
		if err := file.Print(io.Discard, goSyntax); err != nil {
			assert.ErrorAs(t, err, new(obj.Diagnostics))
		}
	})
}
