package modelpkg_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

func build(t testing.TB, name string, g *graph.Graph) *modelpkg.Model {
	t.Helper()
	p, err := graph.Compile(g, graph.Options{})
	require.NoError(t, err)
	m, err := modelpkg.Build(name, p, nil)
	require.NoError(t, err, name)
	return m
}

func generate(t testing.TB, module, name string, g *graph.Graph) {
	t.Helper()
	files, err := build(t, name, g).Files()
	require.NoError(t, err)
	require.NoError(t, outfile.WriteDir(filepath.Join(module, name), files))
}

func newModule(t testing.TB) string {
	return asmtest.WriteFiles(t, map[string]string{"go.mod": "module check\n\ngo 1.26\n"})
}

func hostGo(t testing.TB, dir string, args ...string) *exec.Cmd {
	cmd := asmtest.Go.Command(t, args...)
	cmd.Dir = dir
	return cmd
}

// runner runs each model on its arguments from a JSON file, and prints them again with the backend.
const runner = `package main

import ("encoding/json"; "os"; %s)

func main() {
	var args [][][]float32
	data, _ := os.ReadFile(os.Args[1])
	json.Unmarshal(data, &args)
	var a [][]float32
	%s
	if err := json.NewEncoder(os.Stdout).Encode(struct{ Backend string; Args any }{m0.Backend(), args}); err != nil {
		panic(err)
	}
}
`

func TestRandomModels(t *testing.T) {
	batches := 1
	if asmtest.Long() {
		batches = 40
	}
	for batch := range batches {
		t.Run(fmt.Sprint(batch), func(t *testing.T) {
			var cases []modeltest.Case
			for i := range 8 {
				cases = append(cases, modeltest.Random(uint64(8*batch+i), 12))
			}
			runCases(t, cases)
		})
	}
}

func runCases(t *testing.T, cases []modeltest.Case) {
	dir := newModule(t)
	var imports, calls strings.Builder
	var args [][][]float32
	for i, c := range cases {
		generate(t, dir, fmt.Sprint("m", i), c.Graph)
		list, params := c.Inputs, ""
		for _, want := range c.Want {
			list = append(list, make([]float32, len(want)))
		}
		for j := range list {
			params += fmt.Sprintf("a[%d], ", j)
		}
		args = append(args, list)
		fmt.Fprintf(&imports, "\"check/m%d\"; ", i)
		fmt.Fprintf(&calls, "a = args[%d]; m%[1]d.New().Run(%s)\n", i, params)
	}
	data, err := json.Marshal(args)
	require.NoError(t, err)
	inputs := filepath.Join(dir, "inputs.json")
	require.NoError(t, os.WriteFile(inputs, data, 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, runner, &imports, &calls), 0o666))

	check := func(t *testing.T, output string) (backend string) {
		var got struct {
			Backend string
			Args    [][][]float32
		}
		require.NoError(t, json.Unmarshal([]byte(output), &got))
		for i, c := range cases {
			assert.Equal(t, c.Inputs, got.Args[i][:len(c.Inputs)], "case %d", i)
			assert.NoError(t, c.Check(got.Args[i][len(c.Inputs):]), "case %d", i)
		}
		return got.Backend
	}
	t.Run("purego", func(t *testing.T) {
		assert.Equal(t, "go", check(t, asmtest.Output(t, hostGo(t, dir, "run", "-tags", "purego", ".", inputs))))
	})
	program := asmtest.Build(t, dir)
	for _, cpu := range asmtest.CPUs()[1:] {
		t.Run(cpu.String(), func(t *testing.T) { assert.Equal(t, "rvv", check(t, cpu.Run(t, program, inputs))) })
	}
}

// hostileName would end a comment or a string, and start a directive, if it were not quoted.
const hostileName = "a\"`*/\n//go:generate x\r\u2028\xff%s{{.}}\\"

// twoHeads is a network with two inputs and outputs that is large enough for threads.
func twoHeads() *graph.Graph {
	n := modeltest.NewNet(17, 1)
	x := n.Op("Relu", nil, n.Conv(n.Input(hostileName, 1, 8, 48, 48), 8, 16, 3, 1, 1))
	n.Nodes[0].Name = hostileName
	x = n.Op("Add", nil, n.Conv(x, 16, 16, 1, 1, 1), n.Input("func", 16, 1, 1))
	return n.Done(x, n.Op("Softmax", modeltest.With{"axis": graph.Int(1)}, n.Op("GlobalAveragePool", nil, x)))
}

// TestAPI runs testdata/api and the generated tests inside a generated package.
func TestAPI(t *testing.T) {
	module := newModule(t)
	generate(t, module, "net", twoHeads())
	dir := filepath.Join(module, "net")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/api")))

	t.Run("host", func(t *testing.T) { asmtest.Output(t, hostGo(t, dir, "test", "-vet=all", "-cpu=4")) })
	t.Run("race", func(t *testing.T) {
		cgo := strings.TrimSpace(asmtest.Output(t, hostGo(t, dir, "env", "CGO_ENABLED")))
		if cgo != "1" || runtime.GOARCH == "riscv64" {
			t.Skip("the race detector needs a C compiler")
		}
		asmtest.Output(t, hostGo(t, dir, "test", "-race", "-cpu=4", "-run=Threads|Concurrent"))
	})
	t.Run("rvv", func(t *testing.T) {
		asmtest.Output(t, asmtest.GoCommand(t, dir, "vet"))
		output := asmtest.CPU{VLEN: 512}.Run(t, asmtest.BuildTest(t, dir), "-test.v", "-test.cpu=4")
		assert.Equal(t, 3, strings.Count(output, "--- PASS: TestBackendsAgree/V"), output)
	})
	weights, err := os.ReadFile(filepath.Join(dir, "weights.bin"))
	require.NoError(t, err)
	damaged := slices.Clone(weights)
	damaged[len(damaged)/2] ^= 1
	for name, data := range map[string][]byte{"foreign": []byte("version https://git-lfs"), "damaged": damaged} {
		t.Run(name+" weights", func(t *testing.T) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, "weights.bin"), data, 0o666))
			output, err := hostGo(t, dir, "test", "-vet=off").CombinedOutput()
			assert.Error(t, err)
			assert.Contains(t, string(output), "weights.bin is not the file that was generated with this code")
		})
	}
}

func TestOutputIsDeterministicAndNamesStayText(t *testing.T) {
	m := build(t, "net", twoHeads())
	files, err := m.Files()
	require.NoError(t, err)
	again, err := build(t, "net", twoHeads()).Files()
	require.NoError(t, err)
	assert.Equal(t, files, again)

	texts := []string{m.Explain(), m.Graphviz()}
	for _, f := range files {
		texts = append(texts, string(f.Data))
	}
	for _, text := range texts {
		assert.NotContains(t, text, "\n//go:generate")
	}
	assert.Contains(t, m.Graphviz(), `label="\"a\\\"`)
}
