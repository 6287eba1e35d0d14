package port_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/riscv/source"
)

// FuzzVetAndPort checks that neither panics, and that port writes Go syntax.
func FuzzVetAndPort(f *testing.F) {
	f.Add(strings.ReplaceAll(read(f, "testdata/hand.s").Text, "popcount", "f"))
	f.Add("f: addi sp, sp, -16\n1: lla s11, 2f\nc.lw a0, (a0)\nvle8.v v1, (sp)\njal t0, 3f\n" +
		"beqz a0, 1b\ntail f\n2: .word 1\n3: jr t0\n")
	f.Add("f: lui a0, %hi(x)\nlw a0, %lo(x)(a0)\nbeq a0, a1, .+8\n.insn 0x13\nret\n.data\nx: .dword x\n")
	f.Add("TEXT ·f(SB), 4, $8-0 // c\nl: VRORVI $45, V6, V9\n\tVMSGEVX X5, V1, V2\n" +
		"\tBNEZ X5, l\n\tRET\nGLOBL x<>(SB), 8, $8\n")
	f.Add("f: lla a1, 1f\nlw a0, (a1)\nadd a0, a0, a1\njr a0\n2: lla a2, 3f\njalr t0, a2\nret\n3: jr t0\n" +
		".section .rodata\n1: .word 2b-1b, 2b-.\n")
	f.Add("TEXT ·f(SB), 4, $0-0\nTEXT ·h(SB), 4, $0-32\nMOV x_len+8(FP), X5\nMOVW X5, ret+24(FP)\nRET\n")
	f.Add("f: li t0, 9; th.vsetvl a0, a0, t0; th.vle.v v2, (sp); sd gp, -8(sp); li gp, 1; ld gp, -8(sp); ret")
	f.Add(".globl f; .weak x; .comm y, 8; f: csrr t0, vlenb; vsetvl x0, a0, t0; .word 0xa22120f7; call h; x: h: ret")
	f.Add("TEXT ·f(SB), 4, $0-0; MOV $t<>(SB), X5; CALL (X5); CALL h<>(SB); RET; TEXT h<>(SB), 4, $0; JMP ·f(SB)\n" +
		"DATA t<>(SB)/8, $h<>(SB); GLOBL t<>(SB), 8, $8\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ToLower(text), "inc") {
			t.Skip("it may read files")
		}
		file := source.File{Name: "a.s", Text: text}
		file.Vet(source.Options{})
		if files, err := portFile(t, "p", file, source.Options{}, "f=F()"); err == nil {
			assert.True(t, source.File{Text: string(files[0].Data)}.IsGo())
		}
	})
}
