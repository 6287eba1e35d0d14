package port

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A declaration is that of a function without a body.
type declaration struct {
	signature string
	noEscape  bool
}

// declarations returns by name the functions without a body that the Go files in dir, but for
// those named in skip, declare on riscv64.
func declarations(dir string, skip []string) map[string]declaration {
	target := build.Default
	target.GOOS, target.GOARCH = "linux", "riscv64"
	found := map[string]declaration{}
	for name, file := range goFiles(dir, skip) {
		if ok, _ := target.MatchFile(dir, name); !ok || strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Body == nil && f.Recv == nil {
				signature := strings.TrimPrefix(types.ExprString(f.Type), "func")
				found[f.Name.Name] = declaration{signature, hasNoEscape(f)}
			}
		}
	}
	return found
}

// declaredNames returns what the Go files of package pkg in dir, but for those named in skip, declare in any build.
func declaredNames(pkg, dir string, skip []string) map[string]bool {
	names := map[string]bool{}
	for _, file := range goFiles(dir, skip) {
		if file.Name.Name != pkg {
			continue
		}
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if n.Recv == nil {
					names[n.Name.Name] = true
				}
			case *ast.TypeSpec:
				names[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, name := range n.Names {
					names[name.Name] = true
				}
			}
			return false
		})
	}
	return names
}

func hasNoEscape(f *ast.FuncDecl) bool {
	isNoEscape := func(c *ast.Comment) bool { return c.Text == "//go:noescape" }
	return f.Doc != nil && slices.ContainsFunc(f.Doc.List, isNoEscape)
}

// goFiles yields the Go files in dir, but for those named in skip. Faults in them are the compiler's to report.
func goFiles(dir string, skip []string) iter.Seq2[string, *ast.File] {
	return func(yield func(string, *ast.File) bool) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name, path := entry.Name(), filepath.Join(dir, entry.Name())
			if slices.Contains(skip, name) || filepath.Ext(name) != ".go" || name[0] == '_' || name[0] == '.' {
				continue
			}
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue // reading a pipe could wait for ever
			}
			file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
			if file != nil && !yield(name, file) {
				return
			}
		}
	}
}
