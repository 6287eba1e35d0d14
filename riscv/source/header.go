package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// goHeader returns the go_asm.h that the compiler would write for the Go files beside
// f: their constants, and the sizes and field offsets of their structs.
func (f File) goHeader(opts Options) (string, error) {
	dir, err := filepath.Abs(filepath.Dir(f.Name))
	if err != nil {
		return "", err
	}
	l := loader{Context: build.Default, fset: token.NewFileSet(), packages: map[string]*types.Package{}}
	l.GOOS, l.GOARCH, l.CgoEnabled, l.Dir = f.system(), "riscv64", false, dir
	if opts.Toolchain != nil {
		l.GOROOT = opts.Toolchain.Root
	}
	pkg, err := l.ImportFrom(".", dir, 0)
	if _, ok := errors.AsType[*build.NoGoError](err); ok {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("cannot make go_asm.h from the package's Go files: %w", err)
	}
	var header strings.Builder
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			kind := object.Val().Kind()
			if kind != constant.Float && kind != constant.Complex {
				fmt.Fprintf(&header, "#define const_%s %s\n", name, object.Val().ExactString())
			}
		case *types.TypeName:
			writeLayout(&header, object)
		}
	}
	return header.String(), nil
}

// systems are those on which Go runs on riscv64.
var systems = []string{"linux", "freebsd", "openbsd"}

// system returns the GOOS that the file is for.
func (f File) system() string {
	for _, goos := range systems {
		if strings.HasSuffix(f.Name, "_"+goos+"_riscv64.s") {
			return goos
		}
	}
	return "linux"
}

func sizes() types.Sizes { return types.SizesFor("gc", "riscv64") }

func writeLayout(header *strings.Builder, name *types.TypeName) {
	s, ok := name.Type().Underlying().(*types.Struct)
	named, hasParams := name.Type().(interface{ TypeParams() *types.TypeParamList })
	if !ok || hasParams && named.TypeParams().Len() > 0 {
		return
	}
	fmt.Fprintf(header, "#define %s__size %d\n", name.Name(), sizes().Sizeof(s))
	for i, offset := range sizes().Offsetsof(slices.Collect(s.Fields())) {
		field := s.Field(i).Name()
		if field != "_" {
			fmt.Fprintf(header, "#define %s_%s %d\n", name.Name(), field, offset)
		}
	}
}

// A loader type-checks the declarations of packages from their source, so nothing is compiled.
type loader struct {
	build.Context
	fset     *token.FileSet
	packages map[string]*types.Package // by folder; nil while it is being checked
}

func (l *loader) Import(path string) (*types.Package, error) { return l.ImportFrom(path, l.Dir, 0) }

func (l *loader) ImportFrom(path, from string, _ types.ImportMode) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	found, err := l.Context.Import(path, from, build.FindOnly)
	if err != nil {
		return nil, err
	}
	pkg, seen := l.packages[found.Dir]
	if !seen {
		l.packages[found.Dir] = nil
		if pkg, err = l.check(path, found.Dir); err != nil {
			return nil, err
		}
		l.packages[found.Dir] = pkg
	} else if pkg == nil {
		return nil, fmt.Errorf("%s imports itself or has errors", path)
	}
	return pkg, nil
}

func (l *loader) check(path, dir string) (*types.Package, error) {
	found, err := l.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	files := make([]*ast.File, len(found.GoFiles))
	for i, name := range found.GoFiles {
		files[i], err = parser.ParseFile(l.fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
	}
	config := types.Config{Importer: l, Sizes: sizes(), IgnoreFuncBodies: true}
	return config.Check(path, l.fset, files, nil)
}
