package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/asmtest"
)

// layers lists every package, from the bottom up, with those of one layer on a line.
// A package may import only from the layers below its own. A ~ stands for vector/internal/.
const layers = `
obj obj/outfile asmtest/qemu riscv/internal/index riscv/internal/workload vector/examples
riscv obj/goobj obj/jit riscv/gnu/internal/dwarf riscv/gnu/internal/source riscv/internal/gentable
obj/elf riscv/cpu riscv/plan9 riscv/vet
riscv/gnu riscv/goasm
riscv/source riscv/dis riscv/internal/elftest
riscv/port

~ir ~target
~bounds ~rvv ~togo
vector
vector/vmath ~gotext ~randprog ~tensor
vector/gopkg ~expr
vector/examples/gen ~tile
~op
~algo/elementwise ~exec/model
~algo/gemm ~algo/rows ~algo/index ~symbolic
~algo/conv ~algo/recurrent ~algo/attention

vector/graph ~exec
vector/onnx ~exec/runner ~exec/cobject
~exec/gosource ~exec/inprocess
vector/kernel vector/modelpkg
~trial
vector/cost vector/modelrun
cmd/rvasm

asmtest ~modeltest
~exec/exectest/remote ~bench ~trainlenet
~exec/exectest
~optest
`

func TestImportDirection(t *testing.T) {
	const module = "github.com/rvasm/rvasm/"
	layerOf := map[string]int{}
	for layer, line := range strings.Split(strings.ReplaceAll(layers, "~", "vector/internal/"), "\n") {
		for pkg := range strings.FieldsSeq(line) {
			layerOf[module+pkg] = layer
		}
	}
	listing := asmtest.Go.Run(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		pkg := paths[0]
		if !assert.NotZero(t, layerOf[pkg], "%s needs a layer", pkg) {
			continue
		}
		for _, path := range paths[1:] {
			if strings.HasPrefix(path, module) {
				assert.Less(t, layerOf[path], layerOf[pkg], "%s imports %s", pkg, path)
			}
		}
	}
}
