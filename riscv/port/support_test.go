package port_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/port"
	"github.com/rvasm/rvasm/riscv/source"
)

func portInto(t *testing.T, dir string, file source.File, opts source.Options, specs ...string) {
	files, err := port.Package(filepath.Base(dir), dir, []source.File{file}, opts, parseFuncs(t, specs...)...)
	require.NoError(t, err)
	require.NoError(t, outfile.WriteDir(dir, files))
}

// Each function runs where the package says that it can, so a wrong yes is a trap.
func TestPackageKnowsItsMachine(t *testing.T) {
	main, err := os.ReadFile("testdata/support/main.go")
	require.NoError(t, err)
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": string(main)})
	mixed := filepath.Join(dir, "mixed")
	portInto(t, mixed, source.File{Name: "a.s", Text: `
plain:	max a0, a0, a1 # Go expands it
	ret
count:	cpop a0, a0
	ret
half:	vsetivli zero, 4, e16, m1, ta, ma
	vfadd.vv v1, v2, v3
	ret
aes:	vsetivli zero, 4, e32, m1, ta, ma
	.word 0xa22120f7 # vaesem.vv v1, v2
	ret
`}, march(t, "rv64gcv_zbb_zvfh_zvkned"), "plain=Plain()", "count=Count()", "half=Half()", "aes=AES()")
	portInto(t, mixed, source.File{Name: "b.s", Text: "f: vsetivli zero, 16, e32, m1, ta, ma\nret\n"},
		march(t, "rv64gcv_zvl512b"), "f=Long()")
	portInto(t, mixed, source.File{Name: "c.s", Text: `TEXT ·Caller(SB), 0, $0-0; CALL helper<>(SB); RET
TEXT helper<>(SB), 4, $0-0; VSETIVLI $4, E32, M1, TA, MA, X0; RET
`}, source.Options{})
	portInto(t, filepath.Join(dir, "thead"), read(t, "testdata/thead.s"), march(t, "rv64gc_xtheadvector"),
		"weigh=Weigh(x *float32, w *int8, n int) float32")

	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet", "./..."))
	onHost := asmtest.Go.Command(t, "run", ".")
	onHost.Dir = dir
	if !strings.Contains(asmtest.Go.Run(t, "env", "GOARCH"), "riscv64") {
		assert.Equal(t, "stub", asmtest.Output(t, onHost))
	}
	program, tagged := asmtest.Build(t, dir), asmtest.Build(t, dir, asmtest.THeadCPU().BuildFlags()...)
	for cpu, want := range map[asmtest.CPU]string{
		asmtest.RecentCPU():               "Plain Count Half AES Caller ",
		{VLEN: 512, Kind: asmtest.Recent}: "Plain Count Half AES Long Caller mixed ",
		asmtest.THeadCPU():                "Plain Weigh 1406 ",
	} {
		t.Run(cpu.String(), func(t *testing.T) {
			assert.Equal(t, want, cpu.Run(t, tagged))
		})
	}
	withoutVectors := asmtest.CPU{}.Run(t, program)
	assert.Contains(t, []string{"Plain ", "Plain Count "}, withoutVectors, "the second where QEMU has hwprobe")

	// Vet must tell from the comments that the WORDs are RVV 0.7.1.
	paths, err := source.Find(dir+"/...", nil)
	require.NoError(t, err)
	require.Len(t, paths, 6)
	for _, path := range paths {
		opts := source.Options{Toolchain: asmtest.GoToolchain(t, "", riscv.RVA20U64)}
		assert.Empty(t, read(t, path).Vet(opts), path)
	}
}

func TestPackageBuildsEverywhere(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{
		"go.mod": "module m\ngo 1.26\n",
		"p/use.go": "package p\nvar _, _, _, _ = Own, Other, Tagged, Linux\nvar Supported = OtherSupported()\n" +
			"func OwnSupported() int { return 0 }\n",
		"p/own.go": "//go:build !riscv64\n\npackage p\nfunc Own() {}\n",
	})
	pkg := filepath.Join(dir, "p")
	const code = "f: csrr a0, vlenb\nret\n"
	for range 2 {
		portInto(t, pkg, source.File{Name: "a.s", Text: code}, source.Options{}, "f=Own()", "f=Other(*unsafe.Pointer)")
		portInto(t, pkg, source.File{Name: "b.s", Text: "//go:build !purego\n" + code}, source.Options{}, "f=Tagged()")
		portInto(t, pkg, source.File{Name: "c_linux.s", Text: code}, source.Options{}, "f=Linux()")
	}
	targets := []string{"linux riscv64 none", "linux riscv64 purego", "freebsd riscv64 none", "windows 386 none"}
	for _, target := range targets {
		parts := strings.Fields(target)
		cmd := asmtest.GoCommand(t, dir, "build", "-tags="+parts[2], "./p")
		cmd.Env = append(cmd.Env, "GOOS="+parts[0], "GOARCH="+parts[1])
		asmtest.Output(t, cmd)
	}
}

func TestWhatLinuxCannotAnnounceIsNotSupported(t *testing.T) {
	file := source.File{Name: "a.s", Text: "f: fadd.q f0, f0, f0\nret\n"}
	files, err := portFile(t, "p", file, march(t, "rv64gcq"), "f=F()")
	require.NoError(t, err)
	assert.Contains(t, textOf(files, "a_port_riscv64.go"), "func FSupported() bool { return false }")
}
