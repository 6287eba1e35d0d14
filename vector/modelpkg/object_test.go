package modelpkg_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

// cMain runs a model on standard input. With the argument "save" it also writes what
// it has packed to the file of the next, and with "load" it reads that in place of packing.
const cMain = `#include <stdio.h>
#include <stdlib.h>
#include "net.h"

int main(int argc, char **argv) {
	static float x[%d], y[%d];
	void *packed = aligned_alloc(64, NET_PACKED_SIZE), *scratch = aligned_alloc(64, NET_SCRATCH_SIZE);
	if (argc == 1 || argv[1][0] == 's')
		net_pack(packed);
	if (argc > 1 && (argv[1][0] == 's' ? fwrite(packed, NET_PACKED_SIZE, 1, fopen(argv[2], "wb"))
	                                   : fread(packed, NET_PACKED_SIZE, 1, fopen(argv[2], "rb"))) != 1)
		return 1;
	if (fread(x, sizeof x, 1, stdin) != 1)
		return 1;
	int failure = net_run(packed, scratch, x, y);
	return failure ? puts(net_error(failure)) < 0 : fwrite(y, sizeof y, 1, stdout) != 1;
}
`

// A cModel is a product with packed weights and a resident operand, written for C, with the result that it must give.
type cModel struct {
	dir     string
	program *graph.Program
	x, want []float32
}

func newCModel(t *testing.T) *cModel {
	const rows, inner, columns = 9, 20, 70
	n := modeltest.NewNet(17, 1)
	weights, gains := n.Uniform(inner*columns, -1, 1), n.Uniform(rows*columns, -1, 1)
	y := n.Op("MatMul", nil, n.Input(hostileName, rows, inner), n.Floats([]int{inner, columns}, weights...))
	y = n.Op("Mul", nil, n.Op("Abs", nil, y), n.Floats([]int{rows, columns}, gains...))
	program, err := graph.Compile(n.Done(y), graph.Options{})
	require.NoError(t, err)

	c := &cModel{program: program, x: n.Uniform(rows*inner, -1, 1), want: make([]float32, rows*columns)}
	for i := range c.want {
		sum := float32(0)
		for k := range inner {
			sum += c.x[i/columns*inner+k] * weights[k*columns+i%columns]
		}
		c.want[i] = max(sum, -sum) * gains[i]
	}
	c.dir = asmtest.WriteFiles(t, map[string]string{"main.c": fmt.Sprintf(cMain, len(c.x), len(c.want))})
	return c
}

func (c *cModel) in(name string) string { return filepath.Join(c.dir, name) }

func (c *cModel) write(t *testing.T, name string, machines ...string) string {
	object, err := modelpkg.Options{For: machines}.BuildC("net", c.program)
	require.NoError(t, err)
	require.NoError(t, object.Write(c.in(name)))
	return c.in(name)
}

func (c *cModel) link(t *testing.T, flags ...string) string {
	asmtest.GCC.Run(t, append([]string{"-Wall", "-Werror", "-Wl,--fatal-warnings", "-o", c.in("main"), c.in("main.c")},
		flags...)...)
	return c.in("main")
}

func (c *cModel) output(t *testing.T, cpu asmtest.CPU, args ...string) string {
	input, _ := binary.Append(nil, binary.LittleEndian, c.x)
	cmd := cpu.Command(t, c.in("main"), args...)
	cmd.Stdin = bytes.NewReader(input)
	return asmtest.Output(t, cmd)
}

func (c *cModel) check(t *testing.T, cpu asmtest.CPU, args ...string) {
	t.Helper()
	output := c.output(t, cpu, args...)
	got := make([]float32, len(c.want))
	_, err := binary.Decode([]byte(output), binary.LittleEndian, got)
	require.NoError(t, err, output)
	assert.InDeltaSlice(t, c.want, got, 1e-5)
}

func TestObjectLinksInEveryWay(t *testing.T) {
	c := newCModel(t)
	object := c.write(t, "net.o")
	require.NoError(t, os.Mkdir(c.in("lld"), 0o777))
	require.NoError(t, os.Symlink(asmtest.LLD.Path(t), c.in("lld/ld.lld")))
	for name, linker := range map[string][]string{"ld": nil, "lld": {"-fuse-ld=lld", "-B", c.in("lld")}} {
		t.Run(name, func(t *testing.T) {
			shared := []string{"-shared", "-nostdlib", "-Wl,--no-undefined,-z,text,--fatal-warnings", "-o",
				c.in("net.so"), object}
			asmtest.GCC.Run(t, append(shared, linker...)...)
			for _, flags := range [][]string{{"-static", object}, {"-fpie", "-pie", object}, {c.in("net.so")}} {
				c.link(t, append(flags, linker...)...)
				c.check(t, asmtest.CPU{VLEN: 256})
			}
		})
	}
	c.link(t, c.write(t, "net.s"))
	c.check(t, asmtest.CPU{VLEN: 128})
	asmtest.GXX.Run(t, "-fsyntax-only", "-Wall", "-Werror", "-xc++", c.in("net.h"))
}

// Some chips have cores of two vector lengths, and each variant has a layout of its own.
func TestObjectRunsWithTheLayoutThatWasPacked(t *testing.T) {
	c := newCModel(t)
	c.link(t, "-static", c.write(t, "net.o"))
	short, long := asmtest.CPU{VLEN: 256}, asmtest.CPU{VLEN: 1024}
	c.check(t, short, "save", c.in("packed"))
	c.check(t, long, "load", c.in("packed"))
	c.check(t, long, "save", c.in("packed"))
	assert.Contains(t, c.output(t, short, "load", c.in("packed")), "packed was filled for a VLEN of 512 or more")

	c.link(t, "-static", c.write(t, "net.o", "x280"))
	assert.Contains(t, c.output(t, short), "on a machine with a VLEN of 512 or more")
}

func TestObjectForTHead(t *testing.T) {
	c := newCModel(t)
	_, err := modelpkg.Options{For: []string{"c906", "x60"}}.BuildC("net", c.program)
	assert.ErrorContains(t, err, "one dialect")
	assert.True(t, strings.Contains(readFile(t, c.write(t, "net.s", "c906")), "xtheadvector"))
	c.link(t, "-static", c.write(t, "net.o", "c906"))
	c.check(t, asmtest.THeadCPU())
}
