package modelpkg_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
	"github.com/rvasm/rvasm/vector/modelpkg"
)

const (
	float = vector.Float32

	// The rows of the open model are wide enough for threads, and its table large enough to be mapped.
	width, mostRows, tableRows = 1 << 15, 8, 9
)

// horner is a loop of steps: for each row in turn, it doubles a state and adds the row.
type horner struct{ elementwise.Map }

func (horner) Traits() op.Traits {
	return op.Traits{Name: "horner", Inputs: []op.Port{{Name: "state"}, {Name: "rows"}},
		Outputs: []op.Port{{Name: "out"}}}
}

func (horner) Plan(p *tile.Planner, c op.Call) {
	state, rows, out := c.In[0], c.In[1], c.Out[0]
	elementwise.Copy(p, out, state)
	row := rows.Drop(0)
	row.Place.Shift = tensor.Shift{By: tensor.Counter, Stride: rows.Strides[0]}
	old := expr.Operand(0, float)
	next := tile.Epilogue{Expr: expr.Add(expr.Add(old, old), expr.Operand(1, float)),
		Operands: []tensor.Tensor{out, row}}
	p.Loop(rows.Shape[0], rows.Length(0), func() { elementwise.Compute(p, "Turn", out, next) })
}

// openModel uses all that a model can have. It looks up n ids in a table whose row i is all i, and gives:
//
//   - next: the state after horner over those rows, and it may be the state's own slice;
//   - kept: the first min(max((2n-2)/3, 2), n) elements of the mask, which must be as long as ids;
//   - ones: as many as the first id says.
//
// Its kernels for Zvfh differ, so that a test can tell which ran: they give twos.
func openModel() *model.Model {
	m := &model.Model{Arena: 4 * mostRows * width, Resident: 4 * tableRows * width}
	for i := range tableRows * width {
		m.Weights, _ = binary.Append(m.Weights, binary.LittleEndian, float32(i/width))
	}
	constant := func(n int64) tensor.Variable { return m.NewVariable(model.Variable{Kind: model.Constant, Value: n}) }
	derive := func(x tensor.Variable, kind model.VariableKind, y tensor.Variable) tensor.Variable {
		return m.NewVariable(model.Variable{Kind: kind, X: x, Y: y})
	}
	n := m.NewVariable(model.Variable{Kind: model.Axis, Min: 1, Max: mostRows})
	masked := m.NewVariable(model.Variable{Kind: model.Axis, Min: 0, Max: mostRows})
	third := derive(derive(derive(n, model.Mul, constant(2)), model.Sub, constant(2)), model.Div, constant(3))
	zero := derive(n, model.Div, constant(0))
	kept := derive(derive(derive(third, model.Add, zero), model.Max, constant(2)), model.Min, n)
	written := m.NewVariable(model.Variable{Kind: model.Written, Max: tableRows})
	fault := m.NewVariable(model.Variable{Kind: model.Fault, Message: `Gather "look": an index is out of range`})
	m.Conditions = []model.Condition{{X: n, Y: masked, Relation: model.Equal, Message: "ids and mask differ in length"}}

	open := func(v tensor.Variable) []tensor.Variable { return []tensor.Variable{v} }
	m.Inputs = []model.Port{
		{Name: "input_ids", Type: vector.Int64, Shape: []int{mostRows}, Open: open(n)},
		{Name: "mask", Type: vector.Bool, Shape: []int{mostRows}, Open: open(masked)},
		{Name: "state", Type: float, Shape: []int{width}},
	}
	m.Outputs = []model.Port{
		{Name: "next", Type: float, Shape: []int{width}, InPlace: []int{2}},
		{Name: "kept", Type: vector.Bool, Shape: []int{mostRows}, Open: open(kept)},
		{Name: "ones", Type: vector.Int8, Shape: []int{tableRows}, Open: open(written)},
		{Name: "nothing", Type: float, Shape: []int{0, 3}},
	}
	m.Kernels = openKernels(n, kept, written, fault, 1)
	m.HalfKernels = openKernels(n, kept, written, fault, 2)
	return m
}

func openKernels(n, kept, written, fault tensor.Variable, one int64) []model.Kernel {
	type tensors = []tensor.Tensor
	type refs = []model.Ref
	in := func(i int) model.Ref { return model.Ref{Space: model.InputSpace, Index: i} }
	out := func(i int) model.Ref { return model.Ref{Space: model.OutputSpace, Index: i} }
	copying := func(t tensor.Tensor) op.Call {
		return op.Call{Op: elementwise.Map{}, Expr: expr.Operand(0, t.Type), Operands: tensors{t}, Out: tensors{t}}
	}
	rows := tensor.Dense(float, mostRows, width).WithLength(0, n)
	state, scalar := tensor.Dense(float, width), tensor.Dense(vector.Int64)
	table := tensor.Dense(float, tableRows, width).Pick(tensor.NewAxis, 1, 0)
	ids := tensor.Dense(vector.Int64, mostRows, 1, 1).WithLength(0, n)
	ones := tensor.Dense(vector.Int8, tableRows).WithLength(0, written)
	first := copying(scalar)
	first.Expr = expr.Min(first.Expr, expr.Const(vector.Int64, tensor.Int(tableRows)))
	kernels := []model.Kernel{
		{
			Call: op.Call{Op: index.Gather{}, In: tensors{table, ids}, Out: tensors{rows, scalar}},
			In:   refs{{Space: model.WeightSpace}, in(0)},
			Out:  refs{{Space: model.ArenaSpace}, model.VariableRef(fault)},
		},
		{
			Call: op.Call{Op: horner{}, In: tensors{state, rows}, Out: tensors{state}},
			In:   refs{in(2), {Space: model.ArenaSpace}},
			Out:  refs{out(0)},
		},
		{Call: copying(tensor.Dense(vector.Bool, mostRows).WithLength(0, kept)), In: refs{in(1)}, Out: refs{out(1)}},
		{Call: first, In: refs{in(0)}, Out: refs{model.VariableRef(written)}},
		{Call: op.Call{Op: elementwise.Map{}, Expr: expr.Const(vector.Int8, tensor.Int(one)), Out: tensors{ones}},
			Out: refs{out(2)}},
	}
	for i := range kernels {
		kernels[i].Same = i
	}
	return kernels
}

// TestOpenModelFromGo runs testdata/open/open_test.go and the generated tests, with the weights in a file.
func TestOpenModelFromGo(t *testing.T) {
	dir := filepath.Join(newModule(t), "net")
	options := modelpkg.Options{For: []string{"x60", "c906"}, Weights: filepath.Join(dir, "net.weights")}
	m, err := options.Build("net", openModel())
	require.NoError(t, err)
	require.NoError(t, m.Write(dir))
	assert.NoFileExists(t, filepath.Join(dir, "weights.bin"))
	assert.Regexp(t, "Under RVV 0.7.1, these kernels run wholly or partly in their Go form:\n  .* of .*int64",
		m.Explain())
	assert.Contains(t, readFile(t, filepath.Join(dir, "model.go")),
		"Run(inputIds []int64, mask []bool, state, next []float32, kept []bool, ones []int8, nothing []float32) error")
	tests := readFile(t, "testdata/open/open_test.go")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "open_test.go"), []byte(tests), 0o666))

	asmtest.Output(t, hostGo(t, dir, "test", "-vet=all", "-cpu=4", "-bench=.", "-benchtime=1x"))
	program := asmtest.BuildTest(t, dir, asmtest.THeadCPU().BuildFlags()...)
	plans := map[asmtest.CPU]string{{VLEN: 128}: "Go", asmtest.RecentCPU(): "V256Half", asmtest.THeadCPU(): "THead"}
	for cpu, plan := range plans {
		t.Run(cpu.String(), func(t *testing.T) {
			assert.Contains(t, cpu.Run(t, program, "-test.v", "-test.cpu=2"), "the plan is "+plan+"\n")
		})
	}
}

func readFile(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

const openFromC = `next 27 27, kept 2, ones 3 of ONE
next 1402 1402, kept 4, ones 1 of ONE
net_run: ids and mask differ in length
net_run: "input_ids".shape[0] must be from 1 to 8
net_run: Gather "look": an index is out of range
ok
net_run: "input_ids" must have the type int64
net_run: "kept".shape[0] must follow from the inputs' shapes, or be 8 if the data decide it
net_run: "mask".strides[0] must be that of row-major order
net_run: Gather "look": an index is out of range
net_run: packed has not been filled by net_pack, on a machine with a VLEN of 128 or more
`

func TestOpenModelFromC(t *testing.T) {
	dir := t.TempDir()
	object, err := modelpkg.Options{}.BuildC("net", openModel())
	require.NoError(t, err)
	require.NoError(t, object.Write(filepath.Join(dir, "net.o")))
	link := func(flags ...string) string {
		program := filepath.Join(t.TempDir(), "main")
		flags = append(flags, "-Wall", "-Werror", "-I", dir, "-o", program, "testdata/open/main.c",
			filepath.Join(dir, "net.o"))
		asmtest.GCC.Run(t, flags...)
		return program
	}
	want := func(one string) string { return strings.ReplaceAll(openFromC, "ONE", one) }

	// Linux says whether there is Zvfh, unless the compiler promises it.
	cpu, program := asmtest.CPU{VLEN: 128}, link()
	asked := "1"
	if cpu.Emulator(t).HasHWProbe() {
		asked = "2"
	}
	assert.Equal(t, want(asked), cpu.Run(t, program))
	assert.Equal(t, want("2"), cpu.Run(t, link("-D__riscv_zvfh")))
	t.Run("hwprobe", func(t *testing.T) { assert.Equal(t, want("2"), asmtest.RecentCPU().Run(t, program)) })

	_, err = modelpkg.Options{For: []string{"c906"}}.BuildC("net", openModel())
	assert.ErrorContains(t, err, "xtheadvector cannot express it")
}
