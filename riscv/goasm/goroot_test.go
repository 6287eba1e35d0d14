package goasm_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
)

// releases are values of GOTOOLCHAIN: the go on PATH, and the newest that rvasm knows.
var releases = []string{"", "go1.27.3"}

var profiles = []riscv.Profile{riscv.RVA20U64, riscv.RVA22U64, riscv.RVA23U64}

func eachToolchain(t *testing.T, test func(*testing.T, *goasm.Toolchain)) {
	for _, release := range releases {
		for _, profile := range profiles {
			t.Run(release+"_"+profile.String(), func(t *testing.T) {
				test(t, asmtest.GoToolchain(t, release, profile))
			})
		}
	}
}

// gorootFiles returns the distribution's riscv64 assembly for every system.
func gorootFiles(t testing.TB, root string) (paths []string) {
	src := filepath.Join(root, "src") + string(filepath.Separator)
	require.NoError(t, filepath.WalkDir(src, func(path string, d fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "_riscv64.s") {
			paths = append(paths, path)
		}
		return err
	}))
	require.Greater(t, len(paths), 20)
	return paths
}

// gorootConfig returns the settings for a file of the distribution. In place of
// the compiler's go_asm.h, it makes one that gives each name in use a value.
func gorootConfig(t testing.TB, toolchain *goasm.Toolchain, path string) *goasm.Config {
	pkg, err := filepath.Rel(filepath.Join(toolchain.Root, "src"), filepath.Dir(path))
	require.NoError(t, err)
	goos := "linux"
	for _, other := range []string{"freebsd", "openbsd"} {
		if strings.Contains(path, other) || other == "freebsd" && strings.Contains(path, "_bsd_") {
			goos = other
		}
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return &goasm.Config{
		Toolchain: toolchain, Package: filepath.ToSlash(pkg), Std: toolchain.Target.Minor() >= 27,
		IncludeDirs: []string{asmtest.WriteFiles(t, map[string]string{
			"go_asm.h": asmtest.StandInHeader(string(text)),
		})},
		Defines: []string{"GOOS_" + goos, "GOARCH_riscv64", "GORISCV64_" + toolchain.Profile.String()},
	}
}

func TestGOROOTMatchesGoToolAsm(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain *goasm.Toolchain) {
		for _, path := range gorootFiles(t, toolchain.Root) {
			c := gorootConfig(t, toolchain, path)
			asmtest.CompareFile(t, c, path)
			switch toolchain.Profile { // one other mode for each
			case riscv.RVA20U64:
				assertSameSymABIs(t, c, path)
				continue
			case riscv.RVA22U64:
				c.Shared, c.NoCompress = true, true
			case riscv.RVA23U64:
				c.Dynlink, c.LinkShared, c.MayMoreStack = true, true, "runtime.mayMoreStackMove"
			}
			asmtest.CompareFile(t, c, path)
		}
	})
}

func assertSameSymABIs(t *testing.T, c *goasm.Config, path string) {
	out := filepath.Join(t.TempDir(), "symabis")
	asmtest.Output(t, asmtest.GoToolAsm(t, c, "-gensymabis", "-o", out, path))
	want, err := os.ReadFile(out)
	require.NoError(t, err)
	sources, err := goasm.Files(path)
	require.NoError(t, err)
	got, err := goasm.SymABIs(c, sources...)
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got), path)
}

func asmTestdata(toolchain *goasm.Toolchain, name string) string {
	return filepath.Join(toolchain.Root, "src", "cmd", "asm", "internal", "asm", "testdata", name)
}

func TestGoGoldenFile(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain *goasm.Toolchain) {
		path := asmTestdata(toolchain, "riscv64.s")
		asmtest.Golden(t, &goasm.Config{Toolchain: toolchain, NoCompress: true}, path)
		asmtest.CompareFile(t, &goasm.Config{Toolchain: toolchain, Package: "p"}, path)
	})
}

func TestGoErrorFiles(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain *goasm.Toolchain) {
		for _, name := range []string{"riscv64error.s", "riscv64validation.s"} {
			config := &goasm.Config{Toolchain: toolchain, NoCompress: true}
			mismatches, err := asmtest.CheckGolden(config, asmTestdata(toolchain, name))
			require.NoError(t, err)
			require.Greater(t, len(mismatches), 100, "Go's wording is not ours")
			for _, m := range mismatches {
				// The instruction has six bits for it.
				widerRotation := strings.HasPrefix(m.Code, "VRORVI") && strings.Contains(m.Code, "$32")
				assert.True(t, m.OnlyWording() || widerRotation,
					"%s:%d: %s: got %s, want %s", name, m.Line, m.Code, m.Got, m.Want)
			}
		}
	})
}
