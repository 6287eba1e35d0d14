package gnu_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

// These are the forms that llvm-mc lacks, each beside a plain way to write it.
func TestEquivalentSources(t *testing.T) {
	for _, c := range [][2]string{
		{"vsetvli t0, a0, e8", "vsetvli t0, a0, e8, m1, tu, mu"},
		{"vsetvli t0, a0, e16, ta", "vsetvli t0, a0, e16, m1, ta, mu"},
		{"1: addi a0, a0, 2f - 1b\n2:", ".option norvc\naddi a0, a0, 4"},
		{"lw a0, FIELD(a1)\n.equ FIELD, 8", ".option norvc\nlw a0, 8(a1)"},
		{"lui a0, %hi(BIG)\naddi a0, a0, %lo(BIG)\nBIG = 0x12fff", ".option norvc\nlui a0, 0x13\naddi a0, a0, -1"},
		{"li a2, len\n.data\nmsg: .ascii \"hello\"\nlen = . - msg", ".option norvc\nli a2, 5"},
		{"1: nop\nadd a0, a1, a2\n2: .if 2b - 1b == 6\nret\n.endif", "nop\nadd a0, a1, a2\nret"},
		{"1: beqz a0, 2f\n2: .skip 8 - (2b - 1b), 1", "c.beqz a0, 2\n.skip 6, 1"},
		{"1: j 2f\n.p2align 3\n2: .org 1b + 16\n. = . + 2", "c.j 8\n.p2align 3\n.zero 10"},
		{".macro M a b\n.if \\a == \\b\nnop\n.else\nret\n.endif\n.endm\nm a0 a0\nM a0 a1", "nop\nret"},
		{".macro outer n\n.macro inner x\nli a0, \\x\\()\\n\n.endm\n.endm\nouter 2\ninner 1", "li a0, 12"},
		{".macro m\n.rept 9\nnop\n.exitm\n.endr\n.endm\nm", "nop"},
		{".macro m a b\n.byte \\a, \\b\n.endm\nm 1 + 2 3\nm b=4, a=5", ".byte 3, 3, 5, 4"},
		{".macro m\n.byte \\+\n.endm\nm\nm", ".byte 0, 1"},
		{".irp x\n.byte 1\\x\n.endr", ".byte 1"},
		{".rept 2\n1: .rept 2\nnop\n2: .endr\n.endr", "nop;nop;nop;nop"},
		{".ifc 'a, b', 'a, b'\nnop\n.endif", "nop"},
		{".altmacro\n.macro m r, s\nli a&r, s\n.endm\nm %1+1, <1 + 2>", "li a2, 3"},
		{".byte 'a, ';', '#', 2 > 1, [1 + 1] * 2, 5 ! -2", ".byte 97, 59, 35, -1, 4, 5"},
		{".float16 1.0, 65504, 6e-8, -2\n.bfloat16 1.0, 3.14", ".half 0x3c00, 0x7bff, 1, 0xc000, 0x3f80, 0x4049"},
		{".float 0f1.5\n.octa -1", ".word 0x3fc00000\n.quad -1, -1"},
		{".base64 \"aGk=\"", ".ascii \"hi\""},
		{".file 1 \"a.c\"\n.loc 1 1 view .LVU0\n.loc 1 2 view .LVU1\nnop\n.loc 1 3 view .LVU2\n" +
			".byte .LVU0, .LVU1, .LVU2", "nop\n.byte 0, 1, 0"},
		{".text 2\nret\n.text 1\nnop\n.text\nebreak", "ebreak\nnop\nret"},
		{".rept 2000\nj 1f\n1: .org 8 * (\\+ + 1)\n.endr", ".rept 2000\nc.j 2\n.zero 6\n.endr"},
		{"y = 1\n.eqv x, y + 1\n.equiv z, y + 1\ny = 5\n.byte x * 2, z", ".byte 12, 2"},
		{".section .a, \"aw\", @nobits\n.section .a, \"aw\"\n.text\nnop", "nop"},
		{".attribute arch, \"rv64i2p0\"\nfence.i", "fence.i"},
		{"csrr a0, sptbr\ncsrr a0, mbadaddr", "csrr a0, satp\ncsrr a0, mtval"},
		{".option arch, +zbkb, +zcb\nzext.h s1, s1\npackw s1, s1, zero", ".word 0x0804c4bb, 0x0804c4bb"},
		{".struct 0\na: .struct a + 8\nb: .space 3\n.balign 4\nc: .word 0\n.org 32\nd = .\n" +
			".text\nld a0, b(a1)\n.byte a, c, d", "ld a0, 8(a1)\n.byte 0, 12, 32"},
		{".altmacro\n.macro m\nLOCAL a, b\na: j b\nb: j a\n.endm\nm\nm", "c.j 2\nc.j -2\nc.j 2\nc.j -2"},
		{".altmacro\n.macro o\n.macro m\nlocal a\na: j a\n.endm\n.endm\no\nm\nm", "c.j 0\nc.j 0"},
		{".altmacro\n.macro m s\n.ascii \"\\s\"\n.endm\nm <a!>b<c>!!>", `.ascii "a>b<c>!"`},
		{".macro m s\n.ascii \"\\s\"\n.endm\nm \"a\\\"b\"", `.ascii "a\"b"`},
		{".ds.b 1\n.ds 1\n.dcb.l 2, -2\n.dc 7\n.dc.s 1\n.string16 \"ab\"",
			".zero 3\n.word -2, -2\n.half 7, 0, 0x3f80, 97, 98, 0"},
		{".nop\n.nop 3\n.align\n.option norvc\n.nop 4", "nop;nop;nop\n.word 0x13"},
		{".option no-csr-check\nfrsr a0\nfssr a0", "frcsr a0\nfscsr a0"},
		{".attribute arch, \"rv64i2p1_c2p0_xsmtvdot1p0\"\n.option arch, +xtheadba\nnop", "nop"},
		{".cfi_startproc\n.cfi_label .Ldummy\n.cfi_undefined ra\nnop\n.cfi_endproc", "nop"},
		{"nop\n.end\nnonsense", "nop"},
		{"nop /* a */ ; /* b */ li /* c */ a0, 1 // d", "nop\nli a0, 1"},
	} {
		got, err := elftest.Try(elftest.Options(t, gcv), c[0])
		if assert.NoError(t, err, c[0]) {
			want := elftest.Assemble(t, gcv, c[1])
			assert.Equal(t, elftest.Section(t, want, ".text"), elftest.Section(t, got, ".text"), c[0])
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	source := string(elftest.Load(t, "testdata/llvm/macros.s")) + string(elftest.Load(t, "testdata/llvm/pseudo.s"))
	want := elftest.Assemble(t, gcv, source)
	for name, variant := range map[string]string{
		"CRLF":            strings.ReplaceAll(source, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(source, "\n", "\r"),
		"byte-order mark": "\ufeff" + source,
		"accents":         "# café \xe9\n" + source + "/* ünïcode */",
		"no last newline": strings.TrimSpace(source),
		"spaces":          strings.ReplaceAll(source, "\t", "  "),
		"capitals":        regexp.MustCompile(`(?m)^\t[.a-z0-9]+\s`).ReplaceAllStringFunc(source, strings.ToUpper),
	} {
		assert.True(t, bytes.Equal(want, elftest.Assemble(t, gcv, variant)), name)
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"nop\nfrob a0":                      `t.s:2: unknown instruction "frob"`,
		".frob":                             `t.s:1: unknown directive ".frob"`,
		"add a0, a1":                        "add has too few operands",
		"add a0, a1, a2, a3":                "add has too many operands",
		"add a0 a1 a2":                      `expected ",", found "a1"`,
		"mul a0, a1, 3":                     `expected an integer register, found "3"`,
		"addi a0, a1, a2":                   `expected a constant, found "a2"`,
		"addi a0, a1, 2048":                 "t.s:1: addi:",
		"addi a0, a1, missing":              `"missing" is not defined`,
		"addi a0, a1, %hi(x)":               "addi cannot take %hi",
		"addi a0, a1, %pcrel_lo(1f)\n1:nop": "no auipc",
		"lw a0, a1":                         "expected an address",
		"sw a0, x":                          "needs a scratch register",
		"sw a0, x, a0":                      "a0 cannot hold the address",
		"lui a0, -1":                        "not between 0 and 0xfffff",
		"clz a0, a0":                        "clz needs the extension zbb",
		".option norvc\nc.nop":              "needs the extension c",
		"vlw.v v1, (a0)":                    "needs -march=rv64gc_xtheadvector",
		"th.vadd.vv v1, v2, v3":             "needs -march=rv64gc_xtheadvector",
		"vsetvli a0, a1, e8, m1, d1":        "needs -march=rv64gc_xtheadvector",
		"vsetvli a0, a1, e7":                "expected an element width",
		"vlseg4e8.v v30, (sp)":              "t.s:1: vlseg4e8.v:",
		"csrr a0, frob":                     `unknown CSR "frob"`,
		"j 1f":                              "label 1 is not defined",
		"j 1b":                              "no label 1 comes before 1b",
		"\nj .Lgone":                        `t.s:2: ".Lgone" is not defined`,
		"j 1f\n.skip 1 << 20\n1:":           "cannot reach",
		"a:\na:":                            `t.s:2: "a" is already defined at t.s:1`,
		".equiv a, 1\na = 2":                "already defined",
		"a = b\nb = a\n.word a":             "in terms of itself",
		".eqv a, a\n.word a":                "in terms of itself",
		".option arch, +zfa\nfli.s fa0, 1":  "a number with a point",
		"c.nop 0":                           "cannot be zero",
		"csrr a0, pmpcfg1":                  "unknown CSR",
		".word 1 / 0":                       "division by zero",
		"1: 2: .word 1 % (2b - 1b)":         "division by zero",
		".word 1 << 64":                     "shift count 64",
		".byte 256":                         "does not fit in 8 bits",
		".half -32769":                      "does not fit in 16 bits",
		"1: .skip 256\n.byte . - 1b":        "t.s:2: 256 (0x100) does not fit",
		".half x":                           "does not fit in 16 bits",
		".quad 0x10000000000000000":         "does not fit in 64 bits",
		".float 1e39":                       "does not fit",
		".float16 65520":                    "does not fit",
		".word 08":                          "not a number",
		".word x * 2":                       "cannot work out",
		`.ascii "open`:                      "string is not closed",
		"/* open":                           "comment is not closed",
		".balign 3":                         "not a power of two",
		"nop\n.org 1":                       "cannot move backwards",
		"1: .skip 2f - 1b + 1\n2:":          "does not settle",
		".bss\n.byte 1":                     "can only take zeros",
		".bss\nnop":                         "can only take zeros",
		".data\n.section .data, \"ax\"":     "other flags",
		".struct 0\nnop":                    "can only take zeros",
		".struct 0\n.cfi_startproc":         "has no contents",
		".option arch, +xtheadvectr":        "unsupported extension",
		".popsection":                       "no .pushsection",
		".option pop":                       "no .option push",
		".option arch, +frob":               `unsupported extension "frob"`,
		".if 1":                             "t.s:1: .if is not closed",
		".endif":                            ".endif has no .if",
		".if 0\n.else\n.else\n.endif":       "comes after .else",
		".if x\n.endif":                     `"x" is not defined at this point`,
		".macro m":                          ".macro is not closed",
		".rept 2":                           ".rept is not closed",
		".macro m a:req\n.endm\nm":          "needs a value for a",
		".macro m\n.endm\nm 1":              "too many arguments",
		".macro m\n.endm\n.macro M\n.endm":  "already defined",
		".macro m n\nslli a0, a0, \\n\n.endm\nm 1\nm 64": "(in macro m, called at t.s:5)",
		".error \"mine\"":                 "t.s:1: mine",
		"# 40 \"x.S\" 1\nfrob":            "x.S:40:",
		".include \"absent.s\"":           "cannot find",
		".cfi_startproc":                  "not closed with .cfi_endproc",
		".cfi_offset ra, 8":               "no .cfi_startproc",
		".loc 1 1":                        "no .file has the number 1",
		".insn 0x13, 0x13":                "low bits",
		".insn i OP_IMM, 0, a0, a0, 5000": ".insn:",
	} {
		_, err := elftest.Try(elftest.Options(t, gcv), source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestOneRunReportsEachError(t *testing.T) {
	_, err := elftest.Try(elftest.Options(t, gcv), "addi a0, a0, 5000\nfrob\n.byte 300\n.half x")
	var list obj.Diagnostics
	require.ErrorAs(t, err, &list)
	var lines []int
	for _, d := range list {
		lines = append(lines, d.Line)
	}
	assert.Equal(t, []int{1, 2, 3}, lines)
}

func TestLimits(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{"self.s": `.include "self.s"`})
	for source, want := range map[string]string{
		".macro m\nm\n.endm\nm":                    "nested more than 1000 deep",
		`.include "self.s"`:                        "nested more than 1000 deep",
		".macro m a\nm \\a\\a\n.endm\nm x":         "limit of 128 MiB",
		".rept 1 << 40\n.endr":                     "limit of 128 MiB",
		".word " + strings.Repeat("(", 5000):       "nested more than 1000 deep",
		".word " + strings.Repeat("-", 5000) + "1": "nested more than 1000 deep",
		".word x" + strings.Repeat("*x", 30000):    "chain of more than",
		".zero 1 << 40":                            "padding take more than the limit of 128 MiB",
		".fill 1 << 62, 8":                         "padding take more than the limit of 128 MiB",
		".byte 0\n.p2align 30":                     "padding take more than the limit of 128 MiB",
		".skip n\nn = 1 << 50":                     "padding take more than the limit of 128 MiB",
		".bss\n.zero 1 << 60":                      "limit of 64 TiB",
		strings.Repeat("frob\n", 20000):            "too many errors",
	} {
		opts := elftest.Options(t, gcv)
		opts.IncludeDirs = []string{dir}
		_, err := elftest.Try(opts, source)
		require.Error(t, err, "%.50s", source)
		assert.True(t, strings.Contains(err.Error(), want), "%.50s: %.200v", source, err)
	}
}

func TestIncludedFiles(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"inc/a.s": ".include \"b.s\"\nli a0, N", "inc/b.s": "N = M + 1", "blob": "abcdef",
	})
	opts := elftest.Options(t, gcv)
	opts.IncludeDirs, opts.Defines = []string{dir}, []string{"M=4"}
	object, err := elftest.Try(opts, fmt.Sprintf(".include %q\n.incbin \"blob\", 1, 2", filepath.Join(dir, "inc/a.s")))
	require.NoError(t, err)
	assert.Equal(t, []byte{0x15, 0x45, 'b', 'c'}, elftest.Section(t, object, ".text"))
}

func TestSymbolsOfTheObject(t *testing.T) {
	object := elftest.Assemble(t, "rv64imac", `
		.weakref maybe, target
		call maybe
		.globl f
		f: .symver f, f@@V2
		.symver old, old@V1
		call old
		.Lquiet: .type u, @gnu_unique_object
		u:
		.bss
		.zero 5 << 30
		.lcomm late, 8`)
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	symbols, err := f.Symbols()
	require.NoError(t, err)
	got := map[string]string{}
	for _, s := range symbols {
		if s.Name != "" && s.Name[0] != '$' {
			got[s.Name] = fmt.Sprint(elf.ST_BIND(s.Info), " ", s.Value)
		}
	}
	assert.Equal(t, map[string]string{
		"target": "STB_WEAK 0", "f": "STB_GLOBAL 8", "f@@V2": "STB_GLOBAL 8",
		"old@V1": "STB_GLOBAL 0", "u": "STB_LOOS 16", "late": "STB_LOCAL 5368709120",
	}, got)
	assert.Equal(t, byte(1), object[48], "the flags are those of lp64 with compression")
}

// Compilers make such aliases so that no other object can stand in for the function.
func TestLocalAliasOfAGlobalSymbolStaysLocal(t *testing.T) {
	const head = ".weak f\n.type f, @function\nf: "
	const uses = "nop\n.size f, 2\ncall .Lf\nj .Lf\nlla a0, .Lf\n.data\n.quad .Lf + 1\n.word .Lf - ."
	elftest.Equal(t, elftest.Assemble(t, gcv, head+".Lf: "+uses), elftest.Assemble(t, gcv, head+uses+"\n.set .Lf, f"))
}

func TestAliasHasItsOwnEntryInTheGOT(t *testing.T) {
	object := elftest.Assemble(t, gcv, "lga a0, second\n.data\nfirst: .word 1, 2\n.set second, first + 4")
	assert.Equal(t, make([]byte, 8), elftest.Section(t, object, ".rela.text")[16:24], "the addend")
}

func TestProgListsOfAProgram(t *testing.T) {
	var ctxt obj.Link
	file := gnu.File{Name: "t.s", Text: "f: .option arch, +v\n1: bnez a0, 1b\ncall g"}
	prog := gnu.Parse(&ctxt, elftest.Options(t, "rv64g"), file)
	require.NoError(t, ctxt.Err())
	label := prog.Lookup("f").Label()
	branch := label.Link
	assert.Equal(t, riscv.ABNEZ, branch.As)
	assert.Same(t, label, branch.Target)
	assert.EqualValues(t, 2, branch.Pos.Line)
	assert.Same(t, &prog.Lookup("g").LSym, branch.Link.From.Sym)
	assert.NotZero(t, branch.Link.Link.Mark&obj.Continued)
	assert.True(t, prog.ISA.Has(riscv.ExtV))
}

func FuzzAssemble(f *testing.F) {
	paths, _ := filepath.Glob("testdata/llvm/*.s")
	for _, path := range paths {
		source := string(elftest.Load(f, path))
		f.Add(source)
		for lines := strings.SplitAfter(source, "\n"); len(lines) > 0; lines = lines[min(6, len(lines)):] {
			f.Add(strings.Join(lines[:min(6, len(lines))], ""))
		}
	}
	f.Add(".file 0 \"d\" \"a.c\" md5 0x1\n.file 1 \"a.c\"\n.loc 1 2 3 is_stmt 0 view .LVU1\nnop\n" +
		".symver a, a@@@V\n.weakref b, c\n.attribute 5, \"rv64i_zcmp\"\ncm.push {ra, s0-s2}, -32")
	opts := elftest.Options(f, gcv)
	f.Fuzz(func(t *testing.T, source string) {
		if strings.Contains(strings.ToLower(source), ".inc") {
			t.Skip("it would read files of this machine")
		}
		opts.DebugLines = len(source)%4 == 0
		object, err := elftest.Try(opts, source)
		fromProgs, _ := elftest.Bytes(gnu.Parse(new(obj.Link), opts, gnu.File{Name: "t.s", Text: source}).Assemble())
		require.True(t, bytes.Equal(object, fromProgs), "Assemble and Parse disagree")
		if err != nil {
			var list obj.Diagnostics
			require.ErrorAs(t, err, &list)
			require.NotEmpty(t, list[0].File, list[0].Msg)
			return
		}
		_, err = elf.NewFile(bytes.NewReader(object))
		require.NoError(t, err)
	})
}
