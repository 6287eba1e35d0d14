package modeltest

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Case is a graph with inputs and the outputs that they must give.
type Case struct {
	Graph        *graph.Graph
	Inputs, Want [][]float32
}

// Check compares outputs with the wanted ones. A random graph can cancel to
// nearly zero, so each tensor counts as holding a 1.
func (c Case) Check(outputs [][]float32) error {
	for i, want := range c.Want {
		if err := Compare(append(slices.Clone(outputs[i]), 1), append(slices.Clone(want), 1)); err != nil {
			return fmt.Errorf("output %d: %w", i, err)
		}
	}
	return nil
}

// A value is a tensor of a random graph, computed by the operator's definition
// in float64 as its node is added. Nothing here shares code with the compiler.
type value struct {
	name  string
	shape []int
	data  []float64
}

func (t value) at(index ...int) float64 { return t.data[t.address(index)] }

// address broadcasts as NumPy does.
func (t value) address(index []int) (at int) {
	for axis, size := range t.shape {
		at = at*size + min(index[len(index)-len(t.shape)+axis], size-1)
	}
	return at
}

func (t value) rank() int { return len(t.shape) }

func (t value) floats() []float32 {
	out := make([]float32, len(t.data))
	for i, v := range t.data {
		out[i] = float32(v)
	}
	return out
}

func tabulate(name string, shape []int, f func(i []int) float64) value {
	t := value{name: name, shape: shape}
	for i := range tensor.Indices(shape...) {
		t.data = append(t.data, f(slices.Clone(i)))
	}
	return t
}

type generator struct {
	*Net
	inputs  [][]float32
	tensors []value
}

// maxTensor keeps a random graph quick to run.
const maxTensor = 3000

// isModest reports whether t is small enough, in size and in its values, for more operators to follow.
func (t value) isModest() bool {
	const largest = 50
	return len(t.data) <= maxTensor && slices.Max(t.data) < largest && slices.Min(t.data) > -largest
}

// Random returns a graph that applies the given number of random operators.
func Random(seed uint64, operators int) Case {
	g := &generator{Net: NewNet(18, seed)}
	g.tensors = []value{g.input(g.between(1, 2), g.between(1, 12), g.between(1, 9), g.between(1, 9))}
	rules := []func(value) value{
		g.activation, g.activation, g.arithmetic, g.arithmetic, g.arithmetic, g.batchNorm,
		g.conv, g.conv, g.conv, g.convTranspose, g.pool, g.pool, g.matMul, g.gemm,
		g.reduce, g.softmax, g.layerNorm, g.cumSum,
		g.transpose, g.reshape, g.slice, g.split, g.concat, g.concat, g.pad, g.gather, g.depthToSpace, g.resize,
		g.gatherSlices, g.byElements, g.byTuples, g.topValues, g.extremeByIndex,
		g.recurrent, g.recurrent, g.attention, g.rotaryEmbedding, g.einsum,
	}
	for len(g.tensors) <= operators {
		x := g.tensors[len(g.tensors)-1]
		if g.oneIn(5) {
			x = pick(g, g.tensors...)
		}
		y := pick(g, rules...)(x)
		if y.name != "" && y.isModest() {
			g.tensors = append(g.tensors, y)
		}
	}
	return g.finish()
}

// finish makes outputs of the tensors that nothing reads, and of a few others.
func (g *generator) finish() Case {
	c, read := Case{Graph: &g.Graph, Inputs: g.inputs}, map[string]bool{}
	for _, n := range g.Nodes {
		for _, name := range n.Inputs {
			read[name] = true
		}
	}
	for i, t := range g.tensors {
		if !read[t.name] || g.oneIn(12) || i == len(g.tensors)-1 {
			g.Outputs, c.Want = append(g.Outputs, t.name), append(c.Want, t.floats())
		}
	}
	return c
}

func (g *generator) between(low, high int) int { return low + g.rand.IntN(high-low+1) }
func (g *generator) oneIn(n int) bool          { return g.rand.IntN(n) == 0 }
func (g *generator) axis(x value) int          { return g.rand.IntN(x.rank()) }

func pick[T any](g *generator, options ...T) T { return options[g.rand.IntN(len(options))] }

func (g *generator) divisor(n int) int {
	for {
		d := g.between(1, n)
		if n%d == 0 {
			return d
		}
	}
}

func (g *generator) uniform(low, high float32, shape []int) value {
	return tabulate("", shape, func([]int) float64 { return float64(g.Uniform(1, low, high)[0]) })
}

func (g *generator) input(shape ...int) value {
	t := g.uniform(-1, 1, shape)
	t.name, g.inputs = g.Input(g.name("x"), shape...), append(g.inputs, t.floats())
	return t
}

func (g *generator) constant(low, high float32, shape ...int) value {
	t := g.uniform(low, high, shape)
	t.name = g.Floats(shape, t.floats()...)
	return t
}

// operand returns a tensor of the given shape: an earlier one, a constant or a new input.
func (g *generator) operand(shape ...int) value {
	earlier := slices.DeleteFunc(slices.Clone(g.tensors), func(t value) bool { return !slices.Equal(t.shape, shape) })
	switch {
	case len(earlier) > 0 && !g.oneIn(4):
		return pick(g, earlier...)
	case g.oneIn(5):
		return g.input(shape...)
	}
	return g.constant(-1, 1, shape...)
}

func with(s []int, axis, v int) []int {
	s = slices.Clone(s)
	s[axis] = v
	return s
}

func flag(b bool) graph.Int {
	if b {
		return 1
	}
	return 0
}
