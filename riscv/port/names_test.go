package port_test

import (
	"go/build"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/source"
)

func TestFileNameLimitsCodeAndDeclarationsAlike(t *testing.T) {
	for name, systems := range map[string]string{
		"a_freebsd_riscv64.s": "freebsd",
		"a_linux.s":           "linux",
		"linux.s":             "linux freebsd",
		"a_amd64.s":           "linux freebsd",
	} {
		files, err := portFile(t, "p", source.File{Name: name, Text: "f: ret\n"}, source.Options{}, "f=F()")
		require.NoError(t, err)
		dir := t.TempDir()
		require.NoError(t, outfile.WriteDir(dir, files))
		for _, goos := range []string{"linux", "freebsd"} {
			pkg, err := (&build.Context{GOOS: goos, GOARCH: "riscv64", Compiler: "gc"}).ImportDir(dir, 0)
			require.NoError(t, err)
			assert.Equal(t, strings.Contains(systems, goos), len(pkg.SFiles) == 1, "%s on %s", name, goos)
			hasStubs := strings.Contains(strings.Join(pkg.GoFiles, " "), "_port.go")
			assert.Equal(t, len(pkg.SFiles) == 0, hasStubs, "%s on %s", name, goos)
			assert.Len(t, pkg.GoFiles, 2, "%s on %s", name, goos)
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	text := `# +build ignore
"a */ \"x": # go:generate x \
	lla a0, "d; //x"
	beqz a0, RET
g:	beqz a0, NOSPLIT
NOSPLIT: beqz a0, g
RET:	ret
	.data
"d; //x": .word 1
`
	file := source.File{Name: "_a\n*/_test.s", Text: text}
	files, err := portFile(t, "p", file, source.Options{}, "a */ \"x=X5(SP, RODATA int)\n//go:linkname X5 y")
	require.NoError(t, err)
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module p\ngo 1.26\n"})
	require.NoError(t, outfile.WriteDir(dir, files))
	asmtest.Output(t, asmtest.GoCommand(t, dir, "build"))
	for _, f := range files {
		assert.NotRegexp(t, `//go:(generate|linkname)|\+build`, string(f.Data))
	}
}
