package gnu_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/dis"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

// mapping lists an object's mapping symbols, with only the rarer extensions of each.
func mapping(t *testing.T, object []byte) (list []string) {
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	symbols, err := f.Symbols()
	require.NoError(t, err)
	for _, s := range symbols {
		if !strings.HasPrefix(s.Name, "$") {
			continue
		}
		text := fmt.Sprintf("%s+%d %s", f.Sections[s.Section].Name, s.Value, s.Name[:min(len(s.Name), len("$xrv64"))])
		for _, name := range []string{"c", "v", "zbb", "xtheadvector"} {
			if strings.Contains(s.Name, "_"+name+"1p") || strings.Contains(s.Name, "_"+name+"2p") {
				text += " " + name
			}
		}
		list = append(list, text)
	}
	return list
}

func TestMappingSymbolsFollowTheISA(t *testing.T) {
	object := elftest.Assemble(t, "rv64gc", `nop
		.option push; .option arch, +v; vadd.vv v1, v2, v3; .word 5; vadd.vv v4, v5, v6; .option pop
		.option arch, +zbb; .option arch, -zbb; nop
		.section .text.b, "ax"; .option norvc; nop`)
	assert.Equal(t, []string{
		".text+0 $xrv64 c", ".text+2 $xrv64 c v", ".text+6 $d", ".text+10 $xrv64 c v", ".text+14 $xrv64 c",
		".text.b+0 $xrv64",
	}, mapping(t, object))
	listing := asmtest.Binutil("objdump").Run(t, "-d", elftest.Save(t, "a.o", object))
	assert.Contains(t, listing, "vadd.vv\tv1,v2,v3")
	assert.Contains(t, listing, "vadd.vv\tv4,v5,v6")
}

// dialects returns a function of RVV 1.0 and one of RVV 0.7.1, whose loads have the same encoding.
func dialects(t *testing.T, ctxt *obj.Link) []*obj.LSym {
	function := func(name string, load obj.As) *obj.LSym {
		progs := []*obj.Prog{{}, {As: obj.AINT, Aux: 4}, {}}
		require.NoError(t, riscv.Fill(progs[0], load, riscv.REG_V8, riscv.Mem(riscv.REG_A0, 0)))
		require.NoError(t, riscv.Fill(progs[2], riscv.ACLZ, riscv.REG_A0, riscv.REG_A0))
		progs[0].Link, progs[1].Link = progs[1], progs[2]
		s := ctxt.Lookup(name)
		s.Type, s.Func = obj.STEXT, &obj.FuncInfo{Text: progs[0]}
		return s
	}
	return []*obj.LSym{function("new", riscv.AVLE32V), function("old", riscv.ATHVLWUV)}
}

func TestObjectsFromProgsNameTheirExtensions(t *testing.T) {
	var ctxt obj.Link
	var source strings.Builder
	require.NoError(t, gnu.Print(&source, dialects(t, &ctxt)...))
	direct, err := elftest.Bytes(gnu.Object(&ctxt, dialects(t, &ctxt)...))
	require.NoError(t, err)
	printed := elftest.Assemble(t, "rv64gc", source.String())
	elftest.Equal(t, printed, direct, ".riscv.attributes")
	for _, object := range [][]byte{direct, printed} {
		assert.Equal(t, []string{
			".text.new+0 $xrv64 c v zbb", ".text.new+4 $d", ".text.new+8 $xrv64 c v zbb",
			".text.old+0 $xrv64 c zbb xtheadvector", ".text.old+4 $d", ".text.old+8 $xrv64 c zbb xtheadvector",
		}, mapping(t, object))

		file, err := dis.Read(object)
		require.NoError(t, err)
		var listing strings.Builder
		require.NoError(t, file.Print(&listing, dis.Options{Syntax: riscv.GNUSyntax}))
		assert.Regexp(t, `(?s)\tvle32.v\tv8.*\tth.vlwu.v\tv8`, listing.String())
		elftest.Equal(t, object, elftest.Assemble(t, "rv64gc", listing.String()))
	}
	assert.Contains(t, string(elftest.Section(t, direct, ".riscv.attributes")), "_v1p0_")
}

func TestObjdumpDecodesAFunctionWithOrWithoutItsProgs(t *testing.T) {
	var ctxt obj.Link
	fn := dialects(t, &ctxt)[0]
	for range 2 {
		object, err := elftest.Bytes(gnu.Object(&ctxt, fn))
		require.NoError(t, err)
		assert.Regexp(t, `(?s)vle32.v.*clz`, asmtest.Binutil("objdump").Run(t, "-d", elftest.Save(t, "a.o", object)))
		fn.Func.Text = nil
	}
}

func weights(size int) *obj.LSym {
	s := &obj.LSym{Name: "weights", Type: obj.SRODATA, P: make([]byte, size), Size: int64(size) + 100}
	rand.NewChaCha8([32]byte{1}).Read(s.P)
	clear(s.P[1001:3000])
	return s
}

func TestLargeDataSurvivesPrinting(t *testing.T) {
	s := weights(20_003)
	clear(s.P[9004:9012])
	s.R = []obj.Reloc{{Off: 9004, Siz: 8, Type: obj.R_ADDR, Sym: s}, {Off: 20_016, Siz: 8, Type: obj.R_ADDR, Sym: s}}
	var source strings.Builder
	require.NoError(t, gnu.Print(&source, s))
	assert.Less(t, source.Len(), 3*len(s.P))
	elftest.Equal(t, direct(t, []*obj.LSym{s}), elftest.Assemble(t, gcv, source.String()), ".riscv.attributes")
	sameAsLLVM(t, source.String())
}

func TestLargeDataIsWrittenWithoutACopy(t *testing.T) {
	s := weights(32 << 20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	require.NoError(t, gnu.Print(io.Discard, s))
	file, err := gnu.Object(new(obj.Link), s)
	require.NoError(t, err)
	require.NoError(t, file.Write(io.Discard))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func BenchmarkPrintData(b *testing.B) {
	s := weights(32 << 20)
	b.SetBytes(int64(len(s.P)))
	for b.Loop() {
		require.NoError(b, gnu.Print(io.Discard, s))
	}
}
