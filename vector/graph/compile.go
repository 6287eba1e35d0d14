package graph

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// Options adjust [Compile].
type Options struct {
	// Shapes are those of inputs, by name. An input with an open dimension needs one, or else ranges.
	Shapes map[string][]int

	// Ranges are like Shapes, with a range of lengths for each axis: -shape ids=1..8,512 is {{1, 8}, {512, 512}}.
	// The program's caller sets the present length of each axis whose Min is less than its Max.
	// An input is in at most one of the two maps.
	Ranges map[string][]Range

	// Values fix inputs, by name, which then are no inputs of the program. Each is one number for
	// all elements, or one for each with commas between, as in "16000" or "0.5,1". A bool is true or false.
	Values map[string]string

	// Outputs, if there are any, name the tensors to compute in place of the graph's own outputs.
	Outputs []string

	// Direct says never to convolve by Winograd's algorithm.
	Direct bool

	// Half adds kernels that store and compute in float16, for machines that have it. They are less accurate.
	Half bool
}

// A Range is the lengths that an axis may have. It includes both ends, and may start at 0.
type Range struct{ Min, Max int }

// A compiler holds one graph on its way to a program.
type compiler struct {
	graph     *Graph
	options   Options
	caches    target.Caches // for which chains are chosen
	operators map[string]operator
	values    map[string]value
	outputs   []view // in the caller's memory
	tasks     []*task
	halfTasks []*task // what runs in their place on a machine with float16, if anything
	node      *Node   // being lowered
	problems  problems
	lengths   *symbolic.Table
	named     map[axisName]symbolic.Int // the first open axis of an input with each name
	weights   int                       // elements of the graph's constants
	spent     int                       // of the allowance for folding
	program   Program
}

// Compile turns g, which it does not change, into kernels. If several inputs
// or operators are refused, the error joins one for each.
func Compile(g *Graph, options Options) (*Program, error) {
	return compileFor(target.Cores()[0].Caches, g, options)
}

func compileFor(caches target.Caches, g *Graph, options Options) (*Program, error) {
	outputs := g.Outputs
	if len(options.Outputs) > 0 {
		outputs = options.Outputs
	}
	if err := checkLimits(g, outputs); err != nil {
		return nil, err
	}
	c := &compiler{graph: g, options: options, caches: caches, operators: operatorsByName(), values: map[string]value{}}
	c.lengths = symbolic.NewTable(&c.program, c.computeVariable)
	c.problems.add(try(func() { c.lowerGraph(outputs) }))
	if err := c.problems.join(); err != nil {
		return nil, err
	}
	c.graph, c.values = nil, nil // so that weights which folding replaces can be freed
	if err := try(c.runPasses); err != nil {
		return nil, err
	}
	program := c.program
	return &program, nil
}

func checkLimits(g *Graph, outputs []string) error {
	ports := len(g.Inputs) + len(outputs)
	switch {
	case g.Opset < MinOpset || g.Opset > MaxOpset:
		return fmt.Errorf("opset %d is not supported; export with one from %d to %d", g.Opset, MinOpset, MaxOpset)
	case len(g.Nodes) > MaxNodes:
		return fmt.Errorf("%d nodes exceed the limit of %d", len(g.Nodes), MaxNodes)
	case ports > MaxPorts:
		return fmt.Errorf("%d inputs and outputs exceed the limit of %d", ports, MaxPorts)
	}
	return nil
}

// lowerGraph makes the tasks that compute the outputs.
func (c *compiler) lowerGraph(outputs []string) {
	for _, t := range c.graph.Constants {
		c.weights += t.count()
	}
	c.declareInputs()
	for _, n := range sortedNodes(c.graph, outputs) {
		c.lower(n)
	}
	c.declareOutputs(outputs)
}

func (c *compiler) runPasses() {
	for _, pass := range []func(){
		c.dropUnused,
		c.ruleOutWinograd,
		c.fuseMaps,
		c.fuseAttention,
		c.fusePools,
		c.fusePhases,
		c.shortenHardSwishes,
		c.shortenGates,
		c.allowInPlace,
		c.budgetWinograd,
		c.markSparseInputs,
		c.addHalfTasks,
	} {
		pass()
		c.tasks = slices.DeleteFunc(c.tasks, func(t *task) bool { return t.dead })
	}
	c.placeWeights(slices.Concat(c.tasks, c.halfTasks))
	c.program.Kernels = c.finish()
	if c.halfTasks != nil {
		c.tasks = c.halfTasks
		arena := c.program.Arena
		c.program.HalfKernels = c.finish()
		for i := range c.program.Kernels {
			c.program.Kernels[i].Spare += c.program.Arena - arena
		}
	}
}

// finish gives the tasks their memory, and returns them as kernels.
func (c *compiler) finish() []model.Kernel {
	c.fuseSeparables()
	c.hoistParts()
	c.formChains()
	c.spreadPixels()
	return c.listKernels(c.placeArena())
}
