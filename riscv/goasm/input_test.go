package goasm_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
)

func plainConfig(t testing.TB) *goasm.Config {
	return &goasm.Config{
		Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64), Package: "p",
		IncludeDirs: []string{filepath.Join("testdata", "include")}, Defines: []string{"ON", "SEVEN=7"},
	}
}

func objectOf(c *goasm.Config, text string) ([]byte, error) {
	object, err := goasm.Assemble(c, goasm.Source{Name: "in.s", Text: text})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = object.Write(&out)
	return out.Bytes(), err
}

func testdata(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(text)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	c, clean := plainConfig(t), testdata(t, "language.s")
	want, err := objectOf(c, clean)
	require.NoError(t, err)
	variants := map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark": "\ufeff" + clean,
		"no last newline": strings.TrimSpace(clean),
		"accents":         strings.ReplaceAll(clean, "a comment", "déjà vu, d\xe9j\xe0 vu"),
		"trailing space":  strings.ReplaceAll(clean, "\n", " \t\n"),
		"long comment":    strings.ReplaceAll(clean, "a comment\n", strings.Repeat("*", 200_000)+"\n"),
	}
	// The first window of the text ends at every place in turn.
	for n := 8192 - len(clean); n < 8192; n += 7 {
		variants[fmt.Sprint("shifted by ", n)] = strings.Repeat(" ", n) + clean
	}
	for name, text := range variants {
		got, err := objectOf(c, text)
		require.NoError(t, err, name)
		assert.True(t, bytes.Equal(want, got), name)
	}
}

func TestLimitsAndFatalErrors(t *testing.T) {
	doubling := func(levels int, seed, between string) string {
		text := "#define M0 " + seed + "\n"
		for i := range levels {
			text += fmt.Sprintf("#define M%d M%d%sM%[2]d\n", i+1, i, between)
		}
		return text + fmt.Sprintf("TEXT f(SB), $0\nM%d\n", levels)
	}
	files := map[string]string{"self.h": `#include "self.h"`, "h20.h": ""}
	for i := range 20 {
		files[fmt.Sprintf("h%d.h", i)] = strings.Repeat(fmt.Sprintf("#include \"h%d.h\"\n", i+1), 2)
	}
	c := plainConfig(t)
	c.IncludeDirs = []string{asmtest.WriteFiles(t, files)}
	cases := map[string]string{
		"#define A B\n#define B A\nA":                     "in.s:3: macro A is recursive",
		"#define F(x) F(x x)\nF(1)":                       "in.s:2: macro F makes a line of more than",
		doubling(60, "1", "+"):                            "makes a line of more than",
		doubling(17, "PCALIGN $2048; CNOP", ";"):          "f is too large",
		`#include "self.h"`:                               "nests more than 100 deep",
		`#include "h0.h"`:                                 "more than 10000 #includes",
		`#include "none.h"`:                               `in.s:1: #include: cannot find "none.h"`,
		`#include "."`:                                    "is a directory",
		"DATA x(SB)/8, $" + strings.Repeat("(", 1e5):      "expression nests more than 1000 deep",
		"DATA x(SB)/8, $1" + strings.Repeat(">>1", 1e5):   "expression nests more than 1000 deep",
		strings.Repeat(";", 3<<20):                        "line has more than",
		strings.Repeat("?\n", 1e5):                        "too many errors",
		"\n#ifdef A\n":                                    "in.s:2: #ifdef or #ifndef has no #endif",
		"// old\rTEXT f(SB), $0\r":                        "carriage return alone",
		"#endif":                                          "#endif has no #ifdef",
		"#if 1":                                           "unknown directive #if",
		"#define A\n#define A":                            "in.s:2: redefinition of macro A",
		"#undef A":                                        "not defined",
		"#define F(a, a)":                                 "unexpected a in the parameters",
		"#define F(a)\nF(1, 2)":                           "macro F takes 1 arguments, not 2",
		"#define F(a)\nF(1":                               "no closing parenthesis",
		"\n/* open\n\n":                                   "in.s:2: comment not terminated",
		"TEXT f(SB), $0\n//go:build ignore\n":             "misplaced //go:build",
		"\xff\xfeT\x00E\x00X\x00T\x00":                    "unexpected character",
		"#line 5 \"other.s\"\nTEXT f(SB), $0\n\tADD X5\n": "other.s:6: ADD takes",
	}
	if asmtest.Long() {
		cases[doubling(20, "MIN X5, X6, X7", "\\\n")] = "f is too large"
		cases[doubling(60, "", " ")] = "macros have made more than"
		cases[doubling(60, "RET", "\\\n")] = "more than 2097152 instructions"
	}
	for text, want := range cases {
		_, err := objectOf(c, text)
		assert.ErrorContains(t, err, want)
	}
}

func TestPassRunsBetweenPreprocessAndSpan(t *testing.T) {
	c := plainConfig(t)
	c.Pass = func(ctxt *obj.Link, s *obj.LSym) {
		for p := s.Func.Text; p != nil; p = p.Link {
			if p.As == riscv.ALD && p.To.Reg == riscv.REG_X5 {
				require.NoError(t, riscv.Fill(ctxt.Appendp(p), riscv.AMV, riscv.REG_TMP, riscv.REG_X5))
			}
		}
	}
	got, err := objectOf(c, "TEXT f(SB), $8\nMOV x+0(FP), X5\nRET")
	require.NoError(t, err)
	want, err := objectOf(plainConfig(t), "TEXT f(SB), $8\nMOV x+0(FP), X5; MOV X5, X31\nRET")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

// FuzzAssemble checks that any text gives errors or a sound object, and that
// what assembles gives the same code after it has been printed.
func FuzzAssemble(f *testing.F) {
	for _, name := range []string{"language.s", "differences.s", "errors.s"} {
		f.Add(testdata(f, name))
		for line := range strings.Lines(testdata(f, name)) {
			f.Add("TEXT f(SB), $0\n" + line)
		}
	}
	f.Add(randomFunctions(1, 3))
	c := plainConfig(f)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "include") && strings.Count(text, "include") != strings.Count(text, `.h"`) {
			return // the fuzzer is not to name the machine's files
		}
		if _, err := goasm.SymABIs(c, goasm.Source{Name: "in.s", Text: text}); err != nil {
			return
		}
		data, err := objectOf(c, text)
		if err != nil {
			return
		}
		first, err := goobj.Read(data)
		require.NoError(t, err)

		var ctxt obj.Link
		plan9.Parse(&ctxt, "in.s", text, plan9.Options{Package: c.Package, Defines: c.Defines, LabelNames: true})
		printed, err := plan9.Printer{Package: c.Package}.File(&ctxt)
		if err != nil {
			return
		}
		_, _ = plan9.Printer{Stock: 26}.File(&ctxt) // it may refuse, and must not panic
		data, err = objectOf(c, string(printed))
		require.NoError(t, err, "%s", printed)
		second, err := goobj.Read(data)
		require.NoError(t, err)
		for i, s := range first.Symbols {
			if s.Type == obj.STEXT {
				require.Equal(t, s.P, second.Symbols[i].P, "%s", printed)
			}
		}
	})
}
