package main

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
)

// TestMain puts this test binary on PATH as rvasm. Every build here has
// -trimpath, so that they share the cache with each other and with a fork's.
const toolexecFlag = "-toolexec=rvasm toolexec"

func goIn(t *testing.T, root, dir string, args ...string) *exec.Cmd {
	cmd := asmtest.GoCommand(t, dir, args...)
	cmd.Path = filepath.Join(root, "bin", "go")
	cmd.Env = append(cmd.Env, "GOROOT=", "GOTOOLCHAIN=local", "GOFLAGS=-trimpath -buildvcs=false")
	return cmd
}

func buildIn(t *testing.T, root, dir string, flags ...string) string {
	program := filepath.Join(t.TempDir(), "program")
	asmtest.Output(t, goIn(t, root, dir, append([]string{"build", "-o", program, "-ldflags=-buildid="}, flags...)...))
	return program
}

func eachRelease(t *testing.T, test func(t *testing.T, root string)) {
	for _, release := range []string{"", "go1.27.3"} {
		t.Run(release, func(t *testing.T) { test(t, asmtest.GoToolchain(t, release, riscv.RVA20U64).Root) })
	}
}

func TestToolexecBuildsTheStockProgram(t *testing.T) {
	eachRelease(t, func(t *testing.T, root string) {
		ours := buildIn(t, root, "testdata/frames", toolexecFlag)
		assertSameProgram(t, buildIn(t, root, "testdata/frames"), ours)

		out, err := asmtest.CPU{}.Command(t, ours).CombinedOutput()
		require.Error(t, err)
		assert.Contains(t, string(out), "moved 301\ncollected early false\nkept 62\nfloor 2\npanic: bottom")
		assert.Regexp(t, `(?s)main\.medium\(0x0, 0x\w+\)\n\t\S+frames_riscv64\.s:22 .*`+
			`main\.large\(0x1, 0x\w+\)\n\t\S+:25 .*main\.small\(0x2, .*main\.main\(\)`, string(out))
	})
}

func assertSameProgram(t *testing.T, stockPath, oursPath string) {
	open := func(path string) *elf.File {
		f, err := elf.Open(path)
		require.NoError(t, err)
		t.Cleanup(func() { f.Close() })
		return f
	}
	stock, ours := open(stockPath), open(oursPath)
	require.NotNil(t, ours.Section(".gopclntab"))
	for _, s := range stock.Sections {
		// Our line programs say the same in other bytes, which moves the offsets in .debug_info.
		if s.Type == elf.SHT_PROGBITS && s.Name != ".debug_line" && s.Name != ".debug_info" {
			same := string(asmtest.Section(t, stockPath, s.Name)) == string(asmtest.Section(t, oursPath, s.Name))
			assert.True(t, same, "%s differs", s.Name)
		}
	}
	assert.True(t, describeDWARF(t, stock) == describeDWARF(t, ours), "DWARF differs")
}

// describeDWARF lists the functions and the rows of the line tables.
func describeDWARF(t *testing.T, f *elf.File) string {
	data, err := f.DWARF()
	require.NoError(t, err)
	var b strings.Builder
	for entries := data.Reader(); ; {
		entry, err := entries.Next()
		require.NoError(t, err)
		if entry == nil {
			return b.String()
		}
		if entry.Tag == dwarf.TagSubprogram {
			fmt.Fprintln(&b, entry.Field)
		}
		if entry.Tag != dwarf.TagCompileUnit {
			continue
		}
		lines, err := data.LineReader(entry)
		require.NoError(t, err)
		for row := new(dwarf.LineEntry); lines != nil; {
			if err := lines.Next(row); err != nil {
				require.Equal(t, io.EOF, err)
				break
			}
			fmt.Fprintln(&b, row.Address, row.File.Name, row.Line, row.PrologueEnd, row.EndSequence)
		}
	}
}

// maskModule prints a mask that it makes with VMSGEVX, which stock Go lacks.
func maskModule(t *testing.T) string {
	return asmtest.WriteFiles(t, map[string]string{
		"go.mod":     "module example.com/mask\ngo 1.26\n",
		"main.go":    "package main\nimport \"example.com/mask/lib\"\nfunc main() { println(lib.AtLeast(5)) }\n",
		"lib/lib.go": "package lib\nfunc AtLeast(n int) int\n",
		"lib/lib_amd64.s": `TEXT ·AtLeast(SB), $0-16
	MOVQ $0, ret+8(FP)
	RET
`,
		"lib/lib_riscv64.s": `TEXT ·AtLeast(SB), $0-16
	MOV      n+0(FP), X10
	VSETIVLI $8, E8, M1, TA, MA, X0
	VIDV     V1
	VMSGEVX  X10, V1, V2
	VMVXS    V2, X10
	MOVBU    X10, X10
	MOV      X10, ret+8(FP)
	RET
`,
	})
}

func TestToolexecLeavesPlainBuildsAlone(t *testing.T) {
	root, dir := asmtest.GoToolchain(t, "", riscv.RVA20U64).Root, maskModule(t)
	asmtest.Output(t, goIn(t, root, dir, "build", toolexecFlag, "./lib"))
	out, err := goIn(t, root, dir, "build", "./lib").CombinedOutput()
	require.Error(t, err, "the plain build took our object from the cache")
	assert.Contains(t, string(out), "VMSGEVX")

	amd64 := goIn(t, root, dir, "build", toolexecFlag, "./lib")
	amd64.Env = append(amd64.Env, "GOARCH=amd64")
	asmtest.Output(t, amd64)
}

func TestFork(t *testing.T) {
	original := asmtest.GoToolchain(t, "", riscv.RVA20U64).Root
	fork, dir := filepath.Join(t.TempDir(), "go"), maskModule(t)
	asmtest.Output(t, exec.Command("rvasm", "fork", fork))

	out, err := asmtest.CPU{VLEN: 128}.Command(t, buildIn(t, fork, dir)).CombinedOutput()
	require.NoError(t, err)
	assert.Equal(t, "224\n", string(out))

	amd64 := goIn(t, fork, dir, "build", "./lib")
	amd64.Env = append(amd64.Env, "GOARCH=amd64")
	asmtest.Output(t, amd64)
	assert.Error(t, goIn(t, original, dir, "build", "./lib").Run(), "the original has changed")
}

// TestFarBranches runs a branch and a jump at and past each limit of range, in
// both directions, and calls across megabytes, for which the linker adds trampolines.
func TestFarBranches(t *testing.T) {
	var asm, decls, calls, want strings.Builder
	asm.WriteString("#define W4 WORD $0; WORD $0; WORD $0; WORD $0\n#define W64 " + strings.Repeat("W4; ", 16) + "\n")
	pad := func(bytes int) string {
		return strings.Repeat("\tW64\n", bytes/256) + strings.Repeat("\tWORD $0\n", bytes%256/4) +
			strings.Repeat("\tCEBREAK\n", bytes%4/2)
	}
	const returnSize = 8 // of the epilogue
	n := 0
	add := func(body string) {
		n++
		fmt.Fprintf(&asm, "TEXT ·f%d(SB), $8-8\n\tMOV $%[1]d, X10\n\tMOV X10, ret+0(FP)\n%s", n, body)
		fmt.Fprintf(&decls, "func f%d() int\n", n)
		fmt.Fprintf(&calls, "println(f%d())\n", n)
		fmt.Fprintln(&want, n)
	}
	for _, limit := range []int{1 << 12, 1 << 20} {
		for _, branch := range []string{"BEQ X0, X0,", "JMP"} {
			for _, past := range []int{0, 2} {
				add(fmt.Sprintf("\t%s there\n%sthere:\n\tCALL ·first(SB)\n\tRET\n", branch, pad(limit-6+past)))
				add(fmt.Sprintf("\tJMP over\nthere:\n\tRET\n%sover:\n\t%s there\n\tUNDEF\n",
					pad(limit-returnSize+past), branch))
			}
		}
	}
	add("\tCALL ·first(SB)\n\tRET\n")
	dir := asmtest.WriteFiles(t, map[string]string{
		"go.mod":        "module far\ngo 1.26\n",
		"main.go":       "package main\nfunc first()\n" + decls.String() + "func main() {\n" + calls.String() + "}\n",
		"far_riscv64.s": "TEXT ·first(SB), $0-0\n\tRET\n" + asm.String(),
	})
	program := buildIn(t, asmtest.GoToolchain(t, "", riscv.RVA20U64).Root, dir, toolexecFlag)
	out, err := asmtest.CPU{}.Command(t, program).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, want.String(), string(out))
	binary, err := os.ReadFile(program)
	require.NoError(t, err)
	assert.True(t, strings.Contains(string(binary), "main.first-tramp"), "no trampoline was needed")
}

func TestStandardLibraryUnderToolexec(t *testing.T) {
	if !asmtest.Long() {
		t.Skip("takes minutes; set RVASM_LONG=1")
	}
	eachRelease(t, func(t *testing.T, root string) {
		cmd := goIn(t, root, t.TempDir(), "test", "-short", toolexecFlag, "-exec", asmtest.QEMU.Path(t),
			"bytes", "strings", "math", "crypto/sha256", "sync/atomic", "reflect")
		cmd.Env = append(cmd.Env, "GOFLAGS=", "QEMU_CPU="+asmtest.CPU{VLEN: 256}.Model())
		asmtest.Output(t, cmd)
	})
}
