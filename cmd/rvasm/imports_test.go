package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/asmtest"
)

// layers lists the packages from the bottom up. One may import only those of
// the layers below its own, and its internal packages count as itself.
var layers = [][]string{
	{"obj", "asmtest/qemu"},
	{"obj/goobj", "obj/jit", "obj/outfile", "riscv"},
	{"obj/elf"},
	{"riscv/plan9", "riscv/gnu", "riscv/vet", "riscv/cpu"},
	{"riscv/goasm"},
	{"riscv/source"},
	{"riscv/dis", "riscv/port", "vector"},
	{"vector/gopkg", "vector/vmath"},
	{"vector/kernel"},
	{"vector/graph"},
	{"vector/onnx"},
	{"asmtest"},
	{"cmd/rvasm"},
}

// layerOf returns the layer of the longest listed path that pkg is or lies under, and that path.
func layerOf(pkg string) (layer int, owner string) {
	for owner = pkg; ; {
		if layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, owner) }); layer >= 0 {
			return layer, owner
		}
		slash := strings.LastIndex(owner, "/")
		if slash < 0 {
			return -1, ""
		}
		owner = owner[:slash]
	}
}

func TestImportDirection(t *testing.T) {
	const module = "github.com/rvasm/rvasm/"
	listing := asmtest.Go.Run(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	var imported []string
	for line := range strings.Lines(listing) {
		imported = append(imported, strings.Fields(line)[1:]...)
	}
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		pkg := strings.TrimPrefix(paths[0], module)
		layer, owner := layerOf(pkg)
		assert.NotEmpty(t, owner, "%s is in no layer", pkg)
		if pkg != owner && !strings.HasPrefix(pkg, "obj/") && !strings.HasPrefix(pkg, "riscv/") {
			continue // a helper of a higher layer; Go's rules against cycles and for internal packages confine it
		}
		if strings.Contains(pkg, "/internal/") && !slices.Contains(imported, paths[0]) {
			continue // only tests use it
		}
		for _, path := range paths[1:] {
			if path, ours := strings.CutPrefix(path, module); ours {
				below, other := layerOf(path)
				assert.True(t, below < layer || other == owner, "%s imports %s", pkg, path)
			}
		}
	}
}
