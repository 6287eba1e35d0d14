package asmtest

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// GoToolchain returns a toolchain that targets linux/riscv64 with the given
// profile. The version is a value of GOTOOLCHAIN, such as go1.27.3, which the
// go command downloads if need be, or "" for the go command on PATH.
func GoToolchain(t testing.TB, version string, profile riscv.Profile) *goasm.Toolchain {
	t.Helper()
	cmd := Go.Command(t, "env", "GOROOT")
	if version != "" {
		cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN="+version)
	}
	root, err := cmd.Output()
	if err != nil {
		Missing(t, fmt.Sprintf("the Go toolchain %s (%v)", version, err))
	}
	toolchain, err := goasm.OpenToolchain(strings.TrimSpace(string(root)), func(key string) string {
		return map[string]string{"GORISCV64": profile.String()}[key]
	})
	if err != nil {
		t.Fatal(err)
	}
	return toolchain
}

// GoToolAsm returns the command that runs the toolchain's own assembler with the settings of c.
func GoToolAsm(t testing.TB, c *goasm.Config, args ...string) *exec.Cmd {
	root := c.Toolchain.Root
	flags := []string{"-trimpath", c.TrimPath, "-d=maymorestack=" + c.MayMoreStack}
	add := func(on bool, words ...string) {
		if on {
			flags = append(flags, words...)
		}
	}
	for _, dir := range slices.Concat(c.IncludeDirs, []string{filepath.Join(root, "pkg", "include")}) {
		add(true, "-I", dir)
	}
	for _, definition := range c.Defines {
		add(true, "-D", definition)
	}
	add(c.Package != "", "-p", c.Package)
	add(c.Shared, "-shared")
	add(c.Dynlink, "-dynlink")
	add(c.LinkShared, "-linkshared")
	add(c.Std, "-std")
	add(c.NoCompress, "-d=compressinstructions=0")
	tool := filepath.Join(root, "pkg", "tool", runtime.GOOS+"_"+runtime.GOARCH, "asm")
	cmd := exec.CommandContext(t.Context(), tool, append(flags, args...)...)
	cmd.Env = append(cmd.Environ(), "GOOS=linux", "GOARCH=riscv64", "GORISCV64="+c.Toolchain.Profile.String(),
		"GOEXPERIMENT=", "GOROOT="+root)
	return cmd
}

func stockObject(t testing.TB, c *goasm.Config, path string) *goobj.File {
	t.Helper()
	out := filepath.Join(t.TempDir(), "stock.o")
	Output(t, GoToolAsm(t, c, "-o", out, path))
	data, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return readObject(t, data)
}

func readObject(t testing.TB, data []byte) *goobj.File {
	t.Helper()
	f, err := goobj.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// CompareFile assembles a file of Go syntax with rvasm and with go tool asm. It
// fails the test with a diff unless the two objects have the same header,
// symbols, code, data, relocations and tables for the runtime.
func CompareFile(t testing.TB, c *goasm.Config, path string) {
	t.Helper()
	sources, err := goasm.Files(path)
	if err != nil {
		t.Fatal(err)
	}
	object, err := goasm.Assemble(c, sources...)
	var ours bytes.Buffer
	if err == nil {
		err = object.Write(&ours)
	}
	if err != nil {
		t.Fatalf("rvasm refuses %s:\n%v", path, err)
	}
	reportDiff(t, path, describeObject(stockObject(t, c, path)), describeObject(readObject(t, ours.Bytes())))
}

// CompareSource is like [CompareFile] for the text of a file.
func CompareSource(t testing.TB, c *goasm.Config, source string) {
	t.Helper()
	CompareFile(t, c, filepath.Join(WriteFiles(t, map[string]string{"source.s": source}), "source.s"))
}

// CompareProgs prints ctxt's functions, which are yet to be preprocessed, and its
// variables for the stock Go on PATH. It fails the test with a diff unless go tool asm
// makes the same code and relocations of that text as rvasm makes of the Progs.
// pkg is the import path in the symbols' names, if any. ctxt stays as it is.
func CompareProgs(t testing.TB, ctxt *obj.Link, pkg string) {
	t.Helper()
	c := &goasm.Config{Toolchain: GoToolchain(t, "", riscv.RVA20U64), Package: cmp.Or(pkg, "p")}
	release := c.Toolchain.Target.Minor()
	text, err := plan9.Printer{Package: c.Package, Stock: release}.File(ctxt)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(WriteFiles(t, map[string]string{"printed.s": string(text)}), "printed.s")
	local := func(name string) string {
		name = strings.ReplaceAll(name, "·", ".")
		return strings.TrimPrefix(name, obj.PackagePrefix(c.Package))
	}
	var stock, ours []string
	for _, s := range stockObject(t, c, path).Symbols {
		if s.Type == obj.STEXT {
			stock = append(stock, describeContents(s.LSym, local))
		}
	}
	var scratch obj.Link
	for _, s := range ctxt.Text {
		s = cloneFunc(s)
		riscv.Assemble(&scratch, s, riscv.GoOptions{Release: release})
		ours = append(ours, describeContents(s, local))
	}
	for _, d := range scratch.Diagnostics() {
		t.Errorf("line %d: %s", d.Line, d.Msg)
	}
	slices.Sort(stock)
	slices.Sort(ours)
	reportDiff(t, "the printed text", strings.Join(stock, ""), strings.Join(ours, ""))
}

func cloneFunc(s *obj.LSym) *obj.LSym {
	copies := map[*obj.Prog]*obj.Prog{}
	for p := s.Func.Text; p != nil; p = p.Link {
		copies[p] = new(*p)
	}
	for _, p := range copies {
		p.Link, p.Target = copies[p.Link], copies[p.Target]
	}
	return &obj.LSym{Name: s.Name, Attribute: s.Attribute, ABI: s.ABI, Func: &obj.FuncInfo{Text: copies[s.Func.Text]}}
}

func reportDiff(t testing.TB, what, stock, ours string) {
	t.Helper()
	const most = 4000
	d := diff.Diff("go tool asm", []byte(stock), "rvasm", []byte(ours))
	if d != nil {
		t.Errorf("the assemblers differ on %s:\n%s", what, d[:min(len(d), most)])
	}
}

func describeObject(f *goobj.File) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%q\n", f.Header, f.Sources)
	for _, s := range f.Symbols {
		b.WriteString(describeContents(s.LSym, func(name string) string { return name }))
		fmt.Fprintf(&b, "\tkind=%d fips=%t abi=%d flags=%#x size=%d align=%d\n",
			s.Type, s.FIPS, s.ABI, s.Attribute, s.Size, s.Align)
		t := s.Tables
		if t != nil {
			fmt.Fprintf(&b, "\tinfo %x\n\tfuncdata %q\n", t.Info, t.Funcdata)
			for i, table := range append([][]byte{t.SP, t.File, t.Line, t.Inline}, t.PCData...) {
				name := [...]string{"pcsp", "pcfile", "pcline", "pcinline", fmt.Sprint("pcdata", i-4)}[min(i, 4)]
				fmt.Fprintf(&b, "\t%s of %d bytes\n", name, len(table))
				for line := range slices.Chunk(table, 32) {
					fmt.Fprintf(&b, "\t%s %x\n", name, line)
				}
			}
		}
	}
	return b.String()
}

// describeContents lists a symbol's bytes, for code one instruction to a line, and its relocations.
func describeContents(s *obj.LSym, name func(string) string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n", name(s.Name))
	for rest, size := s.P, 16; len(rest) > 0; rest = rest[min(size, len(rest)):] {
		if s.Func != nil {
			size = 2
			if rest[0]&3 == 3 {
				size = 4
			}
		}
		fmt.Fprintf(&b, "\t%x\n", rest[:min(size, len(rest))])
	}
	for _, r := range s.R {
		fmt.Fprintf(&b, "\trel %d+%d %v %s%+d abi=%d static=%t\n",
			r.Off, r.Siz, r.Type, name(r.Sym.Name), r.Add, r.Sym.ABI, r.Sym.Has(obj.AttrStatic))
	}
	return b.String()
}
