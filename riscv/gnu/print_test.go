package gnu_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

// greeter returns a C function that prints a string n times, and the data through which it finds that.
func greeter(t *testing.T, textName string) []*obj.LSym {
	var ctxt obj.Link
	text := &obj.LSym{
		Name: textName, Type: obj.SRODATA, P: []byte("hello \"you\""), Size: 16, Attribute: obj.AttrStatic,
	}
	pointer := &obj.LSym{
		Name: "pointer", Type: obj.SRODATA, Size: 8, Attribute: obj.AttrStatic,
		R: []obj.Reloc{{Sym: text, Siz: 8, Type: obj.R_ADDR}},
	}
	first := &obj.Prog{As: obj.ANOP}
	last := first
	add := func(as obj.As, args ...obj.Arg) *obj.Prog {
		last = ctxt.Appendp(last)
		require.NoError(t, riscv.Fill(last, as, args...))
		return last
	}
	upper := func(rd obj.Reg, s *obj.LSym, reloc obj.RelocType) *obj.Prog {
		return add(riscv.AAUIPC, rd, obj.Addr{Type: obj.TYPE_CONST, Sym: s, Reloc: reloc})
	}
	add(riscv.AADDI, riscv.REG_SP, riscv.REG_SP, riscv.Imm(-16))
	add(riscv.ASD, riscv.REG_RA, riscv.Mem(riscv.REG_SP, 8))
	add(riscv.ASD, riscv.REG_S0, riscv.Mem(riscv.REG_SP, 0))
	add(riscv.AMV, riscv.REG_S0, riscv.REG_A0)
	add(obj.APCALIGN, riscv.Imm(16))
	loop := upper(riscv.REG_A0, pointer, obj.R_RISCV_PCREL_ITYPE)
	add(riscv.ALD, riscv.REG_A0, riscv.Mem(riscv.REG_A0, 0))
	upper(riscv.REG_RA, ctxt.Lookup("puts"), obj.R_RISCV_CALL_PLT)
	add(riscv.AJALR, riscv.REG_RA, riscv.Mem(riscv.REG_RA, 0))
	add(riscv.AADDI, riscv.REG_S0, riscv.REG_S0, riscv.Imm(-1))
	add(riscv.ABNEZ, riscv.REG_S0, loop)
	add(riscv.ALD, riscv.REG_RA, riscv.Mem(riscv.REG_SP, 8))
	add(riscv.ALD, riscv.REG_S0, riscv.Mem(riscv.REG_SP, 0))
	add(riscv.AADDI, riscv.REG_SP, riscv.REG_SP, riscv.Imm(16))
	add(riscv.AJALR, riscv.REG_ZERO, riscv.Mem(riscv.REG_RA, 0))
	fn := &obj.LSym{Name: "greet", Type: obj.STEXT, Func: &obj.FuncInfo{Text: first}}
	riscv.Span(&ctxt, fn, riscv.Options{Syntax: riscv.GNUSyntax, Compress: true})
	require.NoError(t, ctxt.Err())
	return []*obj.LSym{fn, text, pointer, {Name: "counter", Type: obj.SBSS, Size: 8}}
}

func direct(t *testing.T, syms []*obj.LSym) []byte {
	file, err := objelf.FromSyms(objelf.FlagRVC|objelf.FlagFloatDouble, syms...)
	require.NoError(t, err)
	var object bytes.Buffer
	require.NoError(t, file.Write(&object))
	return object.Bytes()
}

func TestPrintedSourceAndDirectObjectAgree(t *testing.T) {
	for _, name := range []string{"text", "a0", "x\"\n.byte 1 # ;\\", "1st"} {
		syms := greeter(t, name)
		var source strings.Builder
		require.NoError(t, gnu.Print(&source, syms...))
		elftest.Equal(t, direct(t, syms), elftest.Assemble(t, gcv, source.String()), ".riscv.attributes")
		if name == "text" {
			sameAsLLVM(t, source.String())
		}
	}
}

func TestDirectObjectLinksAndRuns(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{"main.c": "void greet(long); int main() { greet(2); }"})
	binary := filepath.Join(dir, "main")
	object := elftest.Save(t, "greet.o", direct(t, greeter(t, "text")))
	asmtest.GCC.Run(t, "-Wl,--fatal-warnings", "-o", binary, filepath.Join(dir, "main.c"), object)
	assert.Equal(t, "hello \"you\"\nhello \"you\"\n", asmtest.CPU{}.Run(t, binary))
}

func TestPrintRefusesWhatNeedsPreprocessing(t *testing.T) {
	fn := &obj.LSym{Name: "f", Type: obj.STEXT, Func: &obj.FuncInfo{Text: &obj.Prog{As: riscv.AMOV}}}
	assert.ErrorContains(t, gnu.Print(new(strings.Builder), fn), "f: MOV is not a machine instruction")
}
