package source

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// Find returns the files of assembly that a pattern names. A file names itself. A folder
// names those in it that the go command may build for riscv64 with the given
// tags, and "DIR/..." adds the folders below it that the go command does not ignore.
func Find(pattern string, tags []string) ([]string, error) {
	root, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	if pattern == "..." {
		root, recursive = ".", true
	}
	// With the separator, a link to a folder is followed.
	root = filepath.FromSlash(root + "/")
	if _, err := os.Stat(root); err != nil && !recursive {
		return []string{pattern}, nil
	}
	var found []string
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (!recursive || isIgnoredFolder(entry.Name())):
			return fs.SkipDir
		case isAssembly(path) && mayBuild(path, tags):
			found = append(found, path)
		}
		return nil
	})
	return found, err
}

func isIgnoredFolder(name string) bool {
	return name == "testdata" || name == "vendor" || name[0] == '.' || name[0] == '_'
}

func isAssembly(path string) bool {
	if filepath.Ext(path) != ".s" && !(File{Name: path}).IsForCPP() {
		return false
	}
	info, err := os.Stat(path)
	return err != nil || info.Mode().IsRegular() // reading a broken link gives the error
}

// mayBuild reports whether a file's name and build constraint admit riscv64 on
// some system, under some GORISCV64, with cgo or without.
func mayBuild(path string, tags []string) bool {
	ctx := build.Context{GOARCH: "riscv64", Compiler: "gc", BuildTags: tags, ReleaseTags: build.Default.ReleaseTags}
	for _, profile := range []riscv.Profile{riscv.RVA20U64, riscv.RVA22U64, riscv.RVA23U64} {
		ctx.ToolTags = slices.Concat(ctx.ToolTags, []string{"riscv64." + profile.String()})
		for _, ctx.GOOS = range systems {
			for _, ctx.CgoEnabled = range []bool{false, true} {
				// A file whose header is at fault is kept, so that its faults are reported.
				if ok, err := ctx.MatchFile(filepath.Split(path)); ok || err != nil {
					return true
				}
			}
		}
	}
	return false
}
