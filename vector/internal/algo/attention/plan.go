package attention

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A job is a call with the registers that it may use.
type job struct {
	Attention
	tile.Vectors
	queries, keys, values, out tensor.Tensor
	scores, epilogue           tile.Epilogue

	lanes int // the queries of a whole block
	chunk int // the keys that it meets at a time
}

const (
	// chunkKeys keeps a chunk's keys, values and scores in the first cache, beside a block's queries and sums.
	chunkKeys = 32

	// minBlocks is how many blocks must read something for a copy of it to pay.
	minBlocks = 4

	// A step has at least leastSlots blocks, which is enough to share among threads, and a kernel at most mostSteps.
	leastSlots, mostSteps = 2 * tile.WantedUnits, 16
)

// The axes of the matrices come after those of the batch.
func (j job) rowAxis() int    { return j.out.Rank() - 2 }
func (j job) columnAxis() int { return j.out.Rank() - 1 }

func (j job) queryCount() int { return j.out.Shape[j.rowAxis()] }
func (j job) keyCount() int   { return j.keys.Shape[j.rowAxis()] }
func (j job) depth() int      { return j.keys.Shape[j.columnAxis()] }
func (j job) columns() int    { return j.out.Shape[j.columnAxis()] }

func (j job) openQueries() bool { return j.out.Length(j.rowAxis()) != tensor.Fixed }

// Plan implements [op.Op].
func (a Attention) Plan(p *tile.Planner, c op.Call) {
	if !a.check(p, c) {
		return
	}
	p.Algorithm, p.MulAdds = "attention by blocks", a.Work(c)
	p.Choose(func(budget tile.Budget) []tile.Method {
		j := job{
			Attention: a,
			Vectors:   p.Vectors(vector.Float32, budget),
			queries:   c.In[portQueries],
			keys:      c.In[portKeys],
			values:    c.In[portValues],
			out:       c.Out[0],
			scores:    tile.Epilogue{Expr: a.Scores, Operands: c.In[portOperands:]},
			epilogue:  c.Epilogue(),
		}
		j.lanes = min(j.Lanes(j.group()), j.queryCount())
		j.chunk = min(chunkKeys, j.keyCount())
		return []tile.Method{{Cycles: j.cycles(), Build: j.build}}
	})
}

// group returns the registers for a whole block's queries.
func (j job) group() int {
	const best, bestInGo = 4, 2 // as for a matrix product
	if j.IsGo() {
		return bestInGo
	}
	widest := j.epilogue.Expr.Widest(j.Scores.Widest(j.Type))
	return min(j.Budget.Group(best), j.WidestGroup(widest))
}

func (j job) blocks() int { return tensor.CeilDiv(j.queryCount(), j.lanes) }

func (j job) batch() int { return tensor.Product(j.out.Shape[:j.rowAxis()]...) }

// cycles estimates all the work.
func (j job) cycles() float64 {
	const softmaxCycles = 20 // for a register of scores
	perKey := float64(j.depth()+j.columns()+softmaxCycles) + j.scores.Cycles()
	return float64(j.batch()*j.blocks()*j.LMUL(j.lanes)) * float64(j.keyCount()) * perKey
}

func (j job) build() {
	j.Tile = fmt.Sprintf("%d queries by %d keys", j.lanes, j.chunk)
	if j.valuesCollide() && j.blocks() >= minBlocks {
		j.values = j.denseCopy(j.values)
	}
	j.scores = j.scores.Restate(func(t tensor.Tensor) tensor.Tensor {
		strided := tensor.Abs(t.Strides.Last()) > 1
		shared := j.distinct(t).Count() < t.Count()
		if strided && shared && !j.IsGo() {
			return j.denseCopy(t)
		}
		return t
	})

	blocks := tile.Cut(j.queryCount(), j.lanes)
	if j.openQueries() {
		blocks = tile.Axis{}.Then(j.blocks(), j.lanes)
	}
	units := j.batch() * j.blocks()
	slots := min(max(leastSlots, tensor.CeilDiv(units, mostSteps)), units)
	memory := j.reserveSlots(slots)
	step := j.Step(tile.Nest{
		Name: "Blocks",
		Tensors: slices.Concat([]tensor.Tensor{j.out, j.queries, j.keys, j.values},
			j.scores.Operands, j.epilogue.Operands, memory.tensors()),
		Axes:       append(tile.EachOf(j.out, j.rowAxis()), blocks),
		Cycles:     j.cycles(),
		WholeUnits: true,
		Body: func(s tile.Stage, at []tile.Tile) {
			// Calls that run at once start at different units of one step, so each has a slot to itself.
			b := block{job: j, s: s, workspace: memory, slot: s.Scalar("lo").Rem(vector.Const(slots))}
			b.batch = slices.Clip(tile.Starts(at[:j.rowAxis()]))
			b.start(at[j.rowAxis()])
		},
	})
	for first := 0; first < units; first += slots {
		j.Add(j.out, step.Part(first, min(slots, units-first), units))
	}
}

// valuesCollide reports whether the rows of a chunk of values crowd into a few sets of the first cache.
func (j job) valuesCollide() bool {
	apart := j.values.Strides[j.rowAxis()] * tensor.Size(j.values.Type)
	return apart != 0 && j.Core.L1Bytes/min(apart&-apart, j.Core.WayBytes()) < 2*j.chunk
}

// distinct returns t with one index of each axis along which it does not vary.
func (job) distinct(t tensor.Tensor) tensor.Tensor {
	for axis, stride := range t.Strides {
		if stride == 0 {
			t = t.Slice(axis, 0, 1, 1)
		}
	}
	return t
}

// denseCopy adds a step that copies t to row-major scratch memory, without its repetitions.
func (j job) denseCopy(t tensor.Tensor) tensor.Tensor {
	from := j.distinct(t)
	to := j.Reserve(tensor.Scratch, t.Type, from.Shape...)
	to.Open = from.Open
	elementwise.Copy(j.Planner, to, from)
	return to.Broadcast(t)
}

// A workspace is the scratch memory of blocks. Each tensor is over (slot, row, query).
type workspace struct {
	panel   tensor.Tensor // a row for each element of a query
	weights tensor.Tensor // one for each key of a chunk: first its scores, and then their exponentials
	sums    tensor.Tensor // one for each column of the output
	running tensor.Tensor // the rows below
}

// The rows of workspace.running.
const (
	topRow   = iota // the greatest score so far, which is taken from all before the exponential
	totalRow        // the sum of the exponentials so far
	decayRow        // the factor by which the last rise of the top has shrunk the earlier ones
	runningRows
)

func (j job) reserveSlots(slots int) workspace {
	rows := func(n int) tensor.Tensor {
		t := j.Reserve(tensor.Scratch, j.Type, slots, tensor.RoundUp(n*j.lanes, j.Line(j.Type)))
		return t.Split(1, n, j.lanes)
	}
	return workspace{rows(j.depth()), rows(j.chunk), rows(j.columns()), rows(runningRows)}
}

func (w workspace) tensors() []tensor.Tensor {
	return []tensor.Tensor{w.panel, w.weights, w.sums, w.running}
}
