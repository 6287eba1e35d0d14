package goobj_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
)

func TestTargets(t *testing.T) {
	for _, version := range []string{"go1.26", "go1.26.8", "go1.27rc1", "go1.26.1 (Vendor 1.26.1-2)"} {
		_, err := goobj.NewTarget(version, "linux", "rva20u64", "")
		assert.NoError(t, err, version)
	}
	for _, version := range []string{"", "go1.25.4", "go1.260", "go1.2", "go1.27-devel_1234", "devel go1.27-1234"} {
		_, err := goobj.NewTarget(version, "linux", "rva20u64", "")
		assert.ErrorContains(t, err, "unsupported Go version", version)
	}
	_, err := goobj.NewTarget("go1.26.8", "linux", "rva20u64", "mapsplitgroup")
	assert.EqualError(t, err, "unknown GOEXPERIMENT mapsplitgroup for Go 1.26")
}

// TestExperimentsMatchGoToolAsm turns each experiment that the toolchain's sources name on and off.
func TestExperimentsMatchGoToolAsm(t *testing.T) {
	for _, release := range []string{"", "go1.27.3"} {
		c := &goasm.Config{Toolchain: asmtest.GoToolchain(t, release, riscv.RVA20U64)}
		flags, err := os.ReadFile(filepath.Join(c.Toolchain.Root, "src", "internal", "goexperiment", "flags.go"))
		require.NoError(t, err)
		var names []string
		for _, m := range regexp.MustCompile(`(?m)^\t(\w+) +bool`).FindAllSubmatch(flags, -1) {
			names = append(names, strings.ToLower(string(m[1])))
		}
		dir := asmtest.WriteFiles(t, map[string]string{"empty.s": ""})
		allOn := strings.Join(names, ",")
		allOff := "no" + strings.Join(names, ",no")
		for _, setting := range []string{allOn, allOff, "none,simd", "noregabi"} {
			cmd := asmtest.GoToolAsm(t, c, "empty.s")
			cmd.Dir, cmd.Env = dir, append(cmd.Env, "GOEXPERIMENT="+setting)
			asmtest.Output(t, cmd)
			stock, err := os.ReadFile(filepath.Join(dir, "empty.o"))
			require.NoError(t, err)
			target, err := goobj.NewTarget(c.Toolchain.Target.Version(), "linux", "rva20u64", setting)
			require.NoError(t, err)
			assert.Contains(t, string(stock), " X:"+strings.Join(target.Experiments(), ",")+"\n")
		}
	}
}

func TestBuiltinListsMatchTheReleases(t *testing.T) {
	for file, release := range map[string]string{"go1.26.txt": "", "go1.27.txt": "go1.27.3"} {
		root := asmtest.GoToolchain(t, release, riscv.RVA20U64).Root
		source, err := os.ReadFile(filepath.Join(root, "src", "cmd", "internal", "goobj", "builtinlist.go"))
		require.NoError(t, err)
		var want []byte
		for _, m := range regexp.MustCompile(`\{"(.+)", \d\}`).FindAllSubmatch(source, -1) {
			want = fmt.Appendf(want, "%s\n", m[1])
		}
		got, err := os.ReadFile(filepath.Join("builtins", file))
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got))
	}
}

func sampleObject(t testing.TB, reloc obj.RelocType) ([]byte, error) {
	target, err := goobj.NewTarget("go1.26.8", "linux", "rva20u64", "")
	require.NoError(t, err)
	ctxt := new(obj.Link)
	w := goobj.NewWriter(ctxt, goobj.Config{Target: target, Package: "p"})
	f, v := ctxt.Lookup("p.f"), ctxt.LookupStatic("v")
	text := riscv.NewText(ctxt, f, 0, 16, 8)
	text.Pos = obj.Pos{File: ctxt.File("f.s"), Line: 3}
	ctxt.Appendp(text).As = obj.ARET
	riscv.Assemble(ctxt, f, riscv.GoOptions{})
	w.AddFunc(f)
	v.Type, v.Size, v.P, v.R = obj.SDATA, 16, make([]byte, 8), []obj.Reloc{{Siz: 8, Type: reloc, Sym: f, Add: 2}}
	v.Set(obj.AttrOnList, true)
	ctxt.Data = append(ctxt.Data, v)
	var out bytes.Buffer
	err = w.Write(&out)
	return out.Bytes(), err
}

func archiveOf(object []byte) []byte {
	return fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\nx\n%-48s%-10d`\n%s", "__.PKGDEF", 1, "f.o", len(object), object)
}

func TestReadWhatWeWrite(t *testing.T) {
	data, err := sampleObject(t, obj.R_ADDR)
	require.NoError(t, err)
	files, err := goobj.ReadAll(archiveOf(data))
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, []string{"f.s"}, files[0].Sources)
	v, f := files[0].Symbols[0], files[0].Symbols[1]
	assert.Equal(t, &obj.FuncInfo{Args: 8, Locals: 24}, f.Func)
	assert.Equal(t, "runtime.morestack_noctxt", f.R[0].Sym.Name)
	assert.Equal(t, []obj.Reloc{{Siz: 8, Type: obj.R_ADDR, Sym: f.LSym, Add: 2}}, v.R)

	for n := range len(data) {
		_, err := goobj.Read(data[:n])
		assert.Error(t, err, "cut to %d bytes", n)
	}
}

func TestELFRelocationIsRefused(t *testing.T) {
	data, err := sampleObject(t, obj.R_RISCV_HI20)
	assert.ErrorContains(t, err, "cannot hold the relocation R_RISCV_HI20")
	assert.Empty(t, data)
}

func FuzzRead(f *testing.F) {
	data, err := sampleObject(f, obj.R_ADDR)
	require.NoError(f, err)
	f.Add(data)
	f.Add(archiveOf(data))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := goobj.ReadAll(data)
		for _, file := range files {
			for _, s := range file.Symbols {
				for _, r := range s.R {
					require.NotNil(t, r.Sym)
				}
			}
		}
	})
}
