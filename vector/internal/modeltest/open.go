package modeltest

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An OpenCase is a graph whose inputs have ranges of lengths, with runs at several of them.
type OpenCase struct {
	Graph  *graph.Graph
	Ranges map[string][]graph.Range
	Runs   [openRuns]OpenRun
}

// openRuns is the number of runs. The first has the shortest lengths, and the second the longest.
const openRuns = 5

// An OpenRun is inputs with the outputs that they must give.
type OpenRun struct {
	Shapes map[string][]int
	Inputs [][]byte
	Want   Result
	types  []tensor.Type // of the outputs
}

// Check compares a result with the wanted one, as [Case.Check] does. An output may have room to spare.
func (r OpenRun) Check(got Result) error {
	for i, want := range r.Want.Outputs {
		if !slices.Equal(got.Shapes[i], r.Want.Shapes[i]) {
			return fmt.Errorf("output %d has the shape %v, want %v", i, got.Shapes[i], r.Want.Shapes[i])
		}
		one := elementsOf(r.types[i], []float64{1})
		err := CompareBytes(r.types[i], slices.Concat(got.Outputs[i][:len(want)], one), slices.Concat(want, one))
		if err != nil {
			return fmt.Errorf("output %d of shape %v: %w", i, got.Shapes[i], err)
		}
	}
	return nil
}

func elementsOf(elem tensor.Type, values []float64) []byte {
	data := make([]byte, len(values)*tensor.Size(elem))
	for i, x := range values {
		tensor.Encode(elem, data[i*tensor.Size(elem):], tensor.Float(x).Convert(vector.Float64, elem))
	}
	return data
}

// A series is a tensor of a random graph with its value in each run.
type series struct {
	name    string
	elem    graph.Type
	rounded bool // float32 may not hold it exactly, so that it must not be compared or cut to an integer
	runs    [openRuns]value
}

// lengths are those of one axis in each run.
type lengths [openRuns]int

func constantLength(n int) (l lengths) {
	for run := range l {
		l[run] = n
	}
	return l
}

func (l lengths) least() int   { return slices.Min(l[:]) }
func (l lengths) most() int    { return slices.Max(l[:]) }
func (l lengths) varies() bool { return l.least() < l.most() }

func (x series) rank() int { return x.runs[0].rank() }

func (x series) axes() []lengths {
	axes := make([]lengths, x.rank())
	for run, t := range x.runs {
		for axis, n := range t.shape {
			axes[axis][run] = n
		}
	}
	return axes
}

// derive returns the tensor with the given name that f makes of x in each run.
func (x series) derive(name string, f func(run int, t value) value) series {
	x.name = name
	for run, t := range x.runs {
		x.runs[run] = f(run, t)
	}
	return x
}

// each is derive for a function of each element and its index.
func (x series) each(name string, f func(run int, i []int, v float64) float64) series {
	return x.derive(name, func(run int, t value) value {
		return tabulate("", t.shape, func(i []int) float64 { return f(run, i, t.at(i...)) })
	})
}

// isModest reports whether x is small enough for more operators to follow, and its type holds its values.
func (x series) isModest() bool {
	const largest, finest = 100, 1 << 10
	wild := func(v float64) bool {
		return !(math.Abs(v) < largest) || !x.rounded && v*finest != math.Trunc(v*finest)
	}
	tooLarge := func(t value) bool { return slices.ContainsFunc(t.data, wild) }
	most := 1
	for _, l := range x.axes() {
		most *= max(l.most(), 1)
	}
	return x.rank() > 0 && x.rank() <= 5 && most <= maxTensor/2 && !slices.ContainsFunc(x.runs[:], tooLarge)
}

type openGenerator struct {
	*generator
	result  OpenCase
	tensors []series
}

// RandomOpen returns a graph that applies the given number of random operators to tensors of
// mixed types with open axes. It computes shapes as exporters do.
func RandomOpen(seed uint64, operators int) OpenCase {
	g := &openGenerator{generator: &generator{Net: NewNet(18, seed)}}
	g.result.Ranges = map[string][]graph.Range{}
	axes := []lengths{g.openAxis()}
	for range g.between(0, 3) {
		axes = slices.Insert(axes, g.between(0, len(axes)), g.anyAxis())
	}
	g.tensors = []series{g.input(pick(g.generator, graph.Float32, graph.Float32, graph.Int64), axes, 0)}
	rules := g.rules()
	for tries := 0; len(g.tensors) <= operators && tries < 20*operators; tries++ {
		x := g.tensors[len(g.tensors)-1]
		if g.oneIn(5) {
			x = pick(g.generator, g.tensors...)
		}
		y := pick(g.generator, rules...)(x)
		if y.name != "" && y.isModest() {
			g.tensors = append(g.tensors, y)
		}
	}
	return g.finish()
}

func (g *openGenerator) finish() OpenCase {
	for i, x := range g.tensors {
		if i < len(g.tensors)-1 && !g.oneIn(4) {
			continue
		}
		g.Outputs = append(g.Outputs, x.name)
		for run, t := range x.runs {
			r := &g.result.Runs[run]
			r.Want.Outputs = append(r.Want.Outputs, elementsOf(x.elem.Elem(), t.data))
			r.Want.Shapes = append(r.Want.Shapes, t.shape)
			r.types = append(r.types, x.elem.Elem())
		}
	}
	g.result.Graph = &g.Graph
	return g.result
}

func (g *openGenerator) openAxis() lengths {
	least := pick(g.generator, 0, 1, 1, 1, 3)
	l := lengths{least, least + pick(g.generator, 1, 2, 5, 8, 35)}
	for run := 2; run < openRuns; run++ {
		l[run] = g.between(l[0], l[1])
	}
	return l
}

func (g *openGenerator) anyAxis() lengths {
	if g.oneIn(2) {
		return g.openAxis()
	}
	return constantLength(g.between(1, 6))
}

// values returns a tensor without a name, of small numbers that each type holds exactly.
func (g *openGenerator) values(elem graph.Type, axes []lengths) series {
	return series{elem: elem}.derive("", func(run int, _ value) value {
		shape := make([]int, len(axes))
		for axis, l := range axes {
			shape[axis] = l[run]
		}
		return tabulate("", shape, func([]int) float64 {
			switch elem {
			case graph.Float32:
				return float64(g.between(-6, 6)) / 4
			case graph.Bool:
				return float64(g.between(0, 1))
			}
			return float64(g.between(-3, 3))
		})
	})
}

// input adds one whose ranges reach up to slack beyond the lengths in the runs.
func (g *openGenerator) input(elem graph.Type, axes []lengths, slack int) series {
	x := g.values(elem, axes)
	x.name = g.name("x")
	g.Inputs = append(g.Inputs, graph.Input{Name: x.name, Type: elem})
	for _, l := range axes {
		r := graph.Range{Min: l.least(), Max: l.most()}
		if l.varies() {
			r.Max += g.between(0, slack)
		}
		g.result.Ranges[x.name] = append(g.result.Ranges[x.name], r)
	}
	for run, t := range x.runs {
		r := &g.result.Runs[run]
		if r.Shapes == nil {
			r.Shapes = map[string][]int{}
		}
		r.Shapes[x.name] = t.shape
		r.Inputs = append(r.Inputs, elementsOf(elem.Elem(), t.data))
	}
	return x
}

// constant adds one of a fixed shape.
func (g *openGenerator) constant(elem graph.Type, axes ...lengths) series {
	x := g.values(elem, axes)
	t := x.runs[0]
	name := g.Constant(&graph.Tensor{Type: elem, Shape: t.shape, Data: elementsOf(elem.Elem(), t.data)})
	return x.derive(name, func(int, value) value { return t })
}

// operand returns a tensor with the given axes: an earlier one, a constant or a new input.
func (g *openGenerator) operand(elem graph.Type, axes []lengths) series {
	if !slices.ContainsFunc(axes, lengths.varies) && !g.oneIn(4) {
		return g.constant(elem, axes...)
	}
	differs := func(x series) bool { return x.elem != elem || !slices.Equal(x.axes(), axes) }
	earlier := slices.DeleteFunc(slices.Clone(g.tensors), differs)
	if len(earlier) > 0 && !g.oneIn(3) {
		return pick(g.generator, earlier...)
	}
	return g.input(elem, axes, 2)
}

// length returns a vector with the length of an axis, in one of the ways in which exporters get it.
func (g *openGenerator) length(x series, axis int) string {
	shape := g.Op("Shape", nil, x.name)
	switch g.between(0, 3) {
	case 0:
		return g.Op("Shape", With{"start": graph.Int(axis), "end": graph.Int(axis + 1)}, x.name)
	case 1:
		floats := g.castTo(graph.Float32, shape)
		return g.castTo(graph.Int64, g.Op("Slice", nil, floats, g.Ints(axis), g.Ints(axis+1)))
	}
	index := g.Constant(Tensor(nil, int64(axis-x.rank())))
	return g.Op("Unsqueeze", nil, g.Op("Gather", nil, shape, index), g.Ints(0))
}

// lengthsOf returns [openGenerator.length] for each axis.
func (g *openGenerator) lengthsOf(x series) (names []string) {
	for axis := range x.rank() {
		names = append(names, g.length(x, axis))
	}
	return names
}

func (g *openGenerator) shape(lengths ...string) string {
	return g.Op("Concat", With{"axis": graph.Int(0)}, slices.Clone(lengths)...)
}
