package modeltest

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/rvasm/rvasm/vector/graph"
)

// A Net builds a graph node by node. Its methods return the names of new tensors.
type Net struct {
	graph.Graph
	rand  *rand.Rand
	names int
}

// With holds the attributes of a node.
type With = map[string]graph.Attribute

// NewNet returns an empty graph whose random weights depend only on seed.
func NewNet(opset int, seed uint64) *Net {
	g := graph.Graph{Opset: opset, Constants: map[string]*graph.Tensor{}}
	return &Net{Graph: g, rand: rand.New(rand.NewPCG(seed, 0))}
}

func (n *Net) name(prefix string) string {
	n.names++
	return fmt.Sprint(prefix, n.names)
}

// Input adds a float32 input.
func (n *Net) Input(name string, shape ...int) string {
	n.Inputs = append(n.Inputs, graph.Input{Name: name, Type: graph.Float32, Shape: append([]int{}, shape...)})
	return name
}

// InputLike adds an input with the type and the shape of t.
func (n *Net) InputLike(t *graph.Tensor) string {
	name := n.name("x")
	n.Inputs = append(n.Inputs, graph.Input{Name: name, Type: t.Type, Shape: append([]int{}, t.Shape...)})
	return name
}

// Tensor returns a constant of the type that has the name of T.
func Tensor[T any](shape []int, values ...T) *graph.Tensor {
	name := fmt.Sprintf("%T", *new(T))
	for elem := range graph.BFloat16 {
		if elem.String() == name {
			return &graph.Tensor{Type: elem, Shape: shape, Data: Bytes(values)}
		}
	}
	panic("no tensor has elements of " + name)
}

// Constant adds an initializer.
func (n *Net) Constant(t *graph.Tensor) string {
	name := n.name("c")
	n.Constants[name] = t
	return name
}

// Floats adds a float32 constant.
func (n *Net) Floats(shape []int, values ...float32) string {
	return n.Constant(Tensor(shape, values...))
}

// Ints adds an int64 vector.
func (n *Net) Ints(values ...int) string {
	return n.Constant(Tensor([]int{len(values)}, List(values...)...))
}

// List converts integers to an attribute.
func List(values ...int) graph.Ints {
	list := make(graph.Ints, len(values))
	for i, v := range values {
		list[i] = int64(v)
	}
	return list
}

// Uniform returns count random values from low to high.
func (n *Net) Uniform(count int, low, high float32) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = low + (high-low)*n.rand.Float32()
	}
	return values
}

// Weights adds a random constant that keeps the variance of a sum of depth products.
func (n *Net) Weights(depth int, shape ...int) string {
	bound := float32(math.Sqrt(3 / float64(depth)))
	return n.Floats(shape, n.Uniform(graph.Count(shape), -bound, bound)...)
}

// Op adds a node with one output.
func (n *Net) Op(op string, attributes With, inputs ...string) string {
	return n.Ops(op, attributes, 1, inputs...)[0]
}

// Ops adds a node with several outputs.
func (n *Net) Ops(op string, attributes With, outputs int, inputs ...string) []string {
	node := graph.Node{Op: op, Inputs: inputs, Attributes: attributes}
	for range outputs {
		node.Outputs = append(node.Outputs, n.name("t"))
	}
	n.Nodes = append(n.Nodes, node)
	return node.Outputs
}

// Conv adds a square convolution without bias, padded to keep the size at stride 1.
func (n *Net) Conv(x string, in, out, size, stride, groups int) string {
	pad := size / 2
	attributes := With{"pads": List(pad, pad, pad, pad), "strides": List(stride, stride), "group": graph.Int(groups)}
	return n.Op("Conv", attributes, x, n.Weights(in/groups*size*size, out, in/groups, size, size))
}

// BatchNorm adds a batch normalization with random statistics.
func (n *Net) BatchNorm(x string, channels int) string {
	between := func(low, high float32) string { return n.Floats([]int{channels}, n.Uniform(channels, low, high)...) }
	gain, bias := between(0.5, 1.5), between(-0.2, 0.2)
	mean, variance := between(-0.2, 0.2), between(0.5, 1.5)
	return n.Op("BatchNormalization", nil, x, gain, bias, mean, variance)
}

// Done names the outputs and returns the graph.
func (n *Net) Done(outputs ...string) *graph.Graph {
	n.Outputs = outputs
	return &n.Graph
}

// ResNet50 returns that network for 224x224 images, with 25.6 million random weights.
func ResNet50() *graph.Graph {
	n := NewNet(17, 50)
	layer := func(x string, in, out, size, stride int) string {
		return n.BatchNorm(n.Conv(x, in, out, size, stride, 1), out)
	}
	relu := func(x string) string { return n.Op("Relu", nil, x) }
	x := relu(layer(n.Input("image", 1, 3, 224, 224), 3, 64, 7, 2))
	x = n.Op("MaxPool", With{"kernel_shape": List(3, 3), "strides": List(2, 2), "pads": List(1, 1, 1, 1)}, x)
	channels := 64
	for stage, blocks := range []int{3, 4, 6, 3} {
		width := 64 << stage
		for block := range blocks {
			shortcut, stride := x, 1
			if block == 0 {
				stride = min(stage+1, 2)
				shortcut = layer(x, channels, 4*width, 1, stride)
			}
			x = relu(layer(relu(layer(x, channels, width, 1, 1)), width, width, 3, stride))
			x, channels = relu(n.Op("Add", nil, layer(x, width, 4*width, 1, 1), shortcut)), 4*width
		}
	}
	x = n.Op("Flatten", nil, n.Op("GlobalAveragePool", nil, x))
	return n.Done(n.Op("Gemm", With{"transB": graph.Int(1)}, x, n.Weights(2048, 1000, 2048), n.Weights(2048, 1000)))
}
