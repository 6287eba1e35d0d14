package gnu_test

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

var programs = []struct{ file, output string }{
	{"kernels.c", "1999 5568620 81985529216489159 15 9 2.75\n"},
	{"unwind.cc", "failure 24 20 21 1.5\n"},
}

// A build is how a program is compiled and linked.
type build struct{ compile, link string }

func builds() []build {
	if !asmtest.Long() {
		return []build{
			{"-O0 -g -fno-pic", "-static"}, {"-O2 -g -fPIC", "-shared"}, {"-O3 -g -fPIE -ffunction-sections", "-pie"},
		}
	}
	var all []build
	for _, level := range []string{"-O0", "-O1", "-O2", "-O3", "-Os"} {
		for _, debug := range []string{"", " -g", " -gdwarf-4"} {
			models := []build{{" -fno-pic", "-static"}, {" -fPIC", "-shared"}, {" -fPIE -ffunction-sections", "-pie"}}
			for _, b := range models {
				all = append(all, build{level + debug + b.compile, b.link})
			}
		}
	}
	return all
}

func TestCompilerOutputLinksAndRuns(t *testing.T) {
	for _, program := range programs {
		for _, b := range builds() {
			for _, compiler := range []string{"gcc", "clang"} {
				t.Run(fmt.Sprintf("%s %s %s", compiler, b.compile, program.file), func(t *testing.T) {
					path := filepath.Join("testdata/programs", program.file)
					source := compile(t, compiler, b, path)
					object := elftest.Save(t, "main.o", elftest.Assemble(t, "rv64gc", source))
					for _, linker := range []string{"bfd", "lld"} {
						binary, holder := link(t, linker, b, object)
						assert.Equal(t, program.output, asmtest.CPU{VLEN: 256}.Run(t, binary), linker)
						if strings.Contains(b.compile, "-g") {
							checkLine(t, holder, path)
						}
					}
				})
			}
		}
	}
}

func compile(t *testing.T, compiler string, b build, path string) string {
	args := append(strings.Fields(b.compile), "-S", "-o", "-", path)
	if compiler == "gcc" {
		source := asmtest.GCC.Run(t, args...)
		// llvm-mc refuses gcc's file table, and in C++ it looks through weak aliases where GNU as and we do not.
		if !strings.Contains(b.compile, "-g") && strings.HasSuffix(path, ".c") {
			sameAsLLVM(t, source)
		}
		return source
	}
	source := asmtest.Clang.Run(t, append(args, "--target=riscv64-linux-gnu", "-march=rv64gcv", "-mno-relax")...)
	if strings.Contains(b.compile, "-O3") && strings.HasSuffix(path, ".c") {
		assert.Contains(t, source, "vfm", "the loops are not vectorised")
	}
	sameAsLLVM(t, source)
	return source
}

// link returns a program, and the file that holds the object's code.
func link(t *testing.T, linker string, b build, object string) (binary, holder string) {
	dir := t.TempDir()
	args := []string{"-fuse-ld=" + linker, "-Wl,--fatal-warnings", "-Wl,--gc-sections", "-pthread"}
	run := func(more ...string) { asmtest.GXX.Run(t, slices.Concat(more, args)...) }
	if linker == "lld" {
		args = append(args, "--target=riscv64-linux-gnu", "--driver-mode=g++", "--ld-path="+asmtest.LLD.Path(t))
		run = func(more ...string) { asmtest.Clang.Run(t, slices.Concat(more, args)...) }
	}
	binary = filepath.Join(dir, "main")
	if b.link != "-shared" {
		run(b.link, "-o", binary, object)
		return binary, binary
	}
	holder = filepath.Join(dir, "libmain.so")
	run(b.link, "-o", holder, object)
	run("-o", binary, holder)
	return binary, holder
}

// checkLine checks that addr2line finds the function "located" on the line that mentions addr2line.
func checkLine(t *testing.T, binary, source string) {
	f, err := elf.Open(binary)
	require.NoError(t, err)
	defer f.Close()
	symbols, err := f.Symbols()
	require.NoError(t, err)
	address := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "located" })].Value
	before, _, _ := strings.Cut(string(elftest.Load(t, source)), "addr2line")
	place := asmtest.Binutil("addr2line").Run(t, "-e", binary, fmt.Sprintf("%#x", address))
	assert.Contains(t, place, fmt.Sprintf("%s:%d", filepath.Base(source), 1+strings.Count(before, "\n")))
}

func TestLineTableOfTheSourceItself(t *testing.T) {
	const source = ".globl _start\n_start: nop\n.section .text.b, \"ax\"\nnop\n\nlocated: ret # addr2line\n"
	for version := 2; version <= 5; version++ {
		opts := elftest.Options(t, "rv64gc")
		opts.DebugLines, opts.DWARFVersion = true, version
		object, err := elftest.Try(opts, source)
		require.NoError(t, err)
		binary := filepath.Join(t.TempDir(), "main")
		asmtest.Binutil("ld").Run(t, "-o", binary, elftest.Save(t, "t.o", object))
		checkLine(t, binary, elftest.Save(t, "t.s", []byte(source)))
	}
}
