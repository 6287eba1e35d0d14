package gemm

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Product is a well-formed batch of matrix products, as other kernels use it too.
// The open axes of the output, and A's last, are those that count.
type Product struct {
	Arithmetic tile.Products
	A, Out     tensor.Tensor
	B          tile.Space // the weights, and perhaps their zero points
	Bias       tile.Space // nothing, or a tensor of the sums' type with the output's shape
	Epilogue   tile.Epilogue

	// PackAhead says that only packing may read B.
	PackAhead bool

	// SparseA is as in [MatMul].
	SparseA bool

	// Overwrites says that each row of the last panel of the output lies on that row of A. Only PanelSteps allows it.
	Overwrites bool
}

// A job is a Product with the registers that it may use.
type job struct {
	Product
	tile.Vectors
}

func (g Product) job(p *tile.Planner, budget tile.Budget) job {
	return job{g, p.Vectors(g.Arithmetic.Sum, budget)}
}

// The axes of the matrices come after those of the batch.
func (g Product) rowAxis() int    { return g.Out.Rank() - 2 }
func (g Product) columnAxis() int { return g.Out.Rank() - 1 }

func (g Product) batch() int { return tensor.Product(g.Out.Shape[:g.rowAxis()]...) }
func (g Product) m() int     { return g.Out.Shape[g.rowAxis()] }
func (g Product) n() int     { return g.Out.Shape[g.columnAxis()] }
func (g Product) k() int     { return g.A.Shape[g.columnAxis()] }

func (g Product) openM() bool { return g.Out.Length(g.rowAxis()) != tensor.Fixed }
func (g Product) openN() bool { return g.Out.Length(g.columnAxis()) != tensor.Fixed }
func (g Product) openK() bool { return g.A.Length(g.columnAxis()) != tensor.Fixed }

// Methods returns the candidates for g.
func (g Product) Methods(p *tile.Planner, budget tile.Budget) []tile.Method {
	j := g.withBatchInRows().job(p, budget)
	byPanels := func(j job) tile.Method { return j.byPanels("matmul") }
	return []tile.Method{
		byPanels(j),
		j.transposed(),
		j.mostlyTransposed(),
		j.dotProducts(),
		j.mostlyByPanels(),
		j.epilogueApart(byPanels),
	}
}

// restateResults returns g with each tensor of the output's shape changed alike.
func (g Product) restateResults(change func(tensor.Tensor) tensor.Tensor) Product {
	g.Out = change(g.Out)
	g.Bias = g.Bias.Restate(change)
	g.Epilogue = g.Epilogue.Restate(change)
	return g
}

// withBatchInRows makes one tall product of a batch that shares B and whose rows run on from each other.
func (g Product) withBatchInRows() Product {
	for g.rowAxis() > 0 {
		inner, rows := g.rowAxis()-1, g.rowAxis()
		n, m := g.Out.Shape[inner], g.m()
		open := g.Out.Length(inner) != tensor.Fixed
		single := n == 1 && !open
		oneRow := m == 1 && !g.openM()
		apart := func(t tensor.Tensor) bool { return t.Strides[inner] != m*t.Strides[rows] }
		all := slices.Concat([]tensor.Tensor{g.A, g.Out}, g.Bias, g.Epilogue.Operands)
		runOn := !open && !g.openM() && !slices.ContainsFunc(all, apart)
		if !single && (g.B[0].Strides[inner] != 0 || !oneRow && !runOn) {
			break
		}
		merge := func(t tensor.Tensor) tensor.Tensor {
			if oneRow {
				return t.Drop(rows)
			}
			t = t.Drop(inner)
			t.Shape[inner] = n * m
			return t
		}
		g = g.restateResults(merge)
		g.A = merge(g.A)
		g.B = g.B.Restate(func(t tensor.Tensor) tensor.Tensor { return t.Drop(inner) })
	}
	return g
}

// transposed computes the transpose of the product, so that the lanes run along
// M. That pays when N is small and the rows of A are adjacent.
func (j job) transposed() tile.Method {
	swap := func(t tensor.Tensor) tensor.Tensor { return t.Swap(j.rowAxis(), j.columnAxis()) }
	if j.A.Strides[j.rowAxis()] != 1 || j.A.Type != j.Arithmetic.Factor {
		return tile.Method{}
	}
	weights := j.B.Restate(func(t tensor.Tensor) tensor.Tensor {
		return swap(t).WithLength(j.columnAxis(), j.A.Length(j.columnAxis()))
	})
	t := job{j.restateResults(swap), j.Vectors}
	t.A, t.B = weights[0], tile.Space{swap(j.A)}
	t.PackAhead, t.SparseA = false, false
	return tile.Method{Cycles: t.byPanels("").Cycles, Build: func() {
		if j.PackAhead || !j.isFactor(weights) {
			t.A = j.copyMatrices(j.weightsBuffer(), j.Arithmetic.Weights(weights), j.k())
		}
		t.byPanels("matmul along rows").Build()
	}}
}

// mostlyTransposed runs the lanes along M as far as they fill registers, and along N for the few rows left.
func (j job) mostlyTransposed() tile.Method {
	whole := j.m() / j.Lanes(1) * j.Lanes(1)
	if whole == 0 || whole == j.m() || j.openM() {
		return tile.Method{}
	}
	return together(j.rows(0, whole).transposed(), j.rows(whole, j.m()-whole).byPanels(""))
}

// mostlyByPanels runs the lanes along N as far as they fill registers, and along K for the few columns left.
func (j job) mostlyByPanels() tile.Method {
	whole := j.n() / j.Lanes(1) * j.Lanes(1)
	if whole == 0 || whole == j.n() || j.openN() {
		return tile.Method{}
	}
	return together(j.columns(0, whole).byPanels("matmul"), j.columns(whole, j.n()-whole).dotProducts())
}

// dotProducts come one at a time, so a long epilogue is better done on vectors of them afterwards.
func (j job) dotProducts() tile.Method {
	return tile.Cheapest(j.byDots(), j.epilogueApart(job.byDots))
}

// together returns the method that does two parts of a product, under the name of the first.
func together(most, rest tile.Method) tile.Method {
	if most.Build == nil || rest.Build == nil {
		return tile.Method{}
	}
	return tile.Method{Cycles: most.Cycles + rest.Cycles, Build: func() {
		rest.Build()
		most.Build()
	}}
}

// epilogueApart leaves the epilogue of a method to a step of its own. That pays where it changes
// the type, which takes long for one lane, and keeps a tile of one row from the largest groups.
func (j job) epilogueApart(method func(job) tile.Method) tile.Method {
	const lmul = 4 // at which that step works
	if j.Out.Type == j.Type && j.Epilogue.Expr.Widest(j.Type) == j.Type || j.IsGo() {
		return tile.Method{}
	}
	sums := j
	sums.Epilogue = tile.Epilogue{}
	sums.Out = tensor.Dense(j.Type, j.Out.Shape...)
	sums.Out.Open = j.Out.Open
	perVector := 2*j.AccessCycles(lmul, 1) + j.OutputCycles(j.Epilogue, j.Out.Type, lmul, j.Out.Strides.Last())
	plain := method(sums)
	if plain.Build == nil {
		return plain
	}
	cycles := plain.Cycles + perVector*float64(j.Out.Count())/float64(j.Lanes(lmul))
	return tile.Method{Cycles: cycles, Build: func() {
		sums.Out.Place = j.Reserve(tensor.Scratch, j.Type, j.Out.Shape...).Place
		method(sums).Build()
		epilogue, sum := j.Epilogue.WithOperand(sums.Out)
		epilogue.Expr = epilogue.Expr.After(sum)
		elementwise.Compute(j.Planner, "Epilogue", j.Out, epilogue)
	}}
}

// columns returns the product for n columns of B, from the first given.
func (j job) columns(first, n int) job {
	slice := func(t tensor.Tensor) tensor.Tensor { return t.Slice(j.columnAxis(), first, n, 1) }
	j.Product = j.restateResults(slice)
	j.B = j.B.Restate(slice)
	return j
}

// rows returns the product for n rows of A, from the first given.
func (j job) rows(first, n int) job {
	slice := func(t tensor.Tensor) tensor.Tensor { return t.Slice(j.rowAxis(), first, n, 1) }
	j.Product = j.restateResults(slice)
	j.A = slice(j.A)
	return j
}

// isFactor reports whether a tile can multiply by the weights as they are.
func (j job) isFactor(weights tile.Space) bool {
	return len(weights) == 1 && weights[0].Type == j.Arithmetic.Factor
}

// weightsBuffer returns where a copy of B goes.
func (j job) weightsBuffer() tensor.Buffer {
	if j.PackAhead {
		return tensor.Packed
	}
	return tensor.Scratch
}

// distinct returns t with only one of the matrices along each axis on which those of like are the same.
func distinct(t, like tensor.Tensor) tensor.Tensor {
	for axis := range t.Rank() - 2 {
		if like.Strides[axis] == 0 {
			t = t.Slice(axis, 0, 1, 1)
		}
	}
	return t
}

// reserveMatrices returns memory for the matrices of like, which holds each once, with rows that many elements apart.
func (j job) reserveMatrices(buffer tensor.Buffer, t tensor.Type, like tensor.Tensor, rowStride int) tensor.Tensor {
	shape := slices.Clone(distinct(like, like).Shape)
	shape[len(shape)-1] = rowStride
	matrices := j.Reserve(buffer, t, shape...)
	for axis := range like.Rank() - 2 {
		if shape[axis] == 1 {
			matrices.Strides[axis] = 0
		}
	}
	matrices.Shape, matrices.Open = like.Shape, like.Open
	return matrices
}

// copyMatrices adds a step that stores the value of from, a batch of matrices, with rows that many elements apart.
func (j job) copyMatrices(buffer tensor.Buffer, from tile.Epilogue, rowStride int) tensor.Tensor {
	source := from.Operands[0]
	matrices := j.reserveMatrices(buffer, from.Expr.Type, source, rowStride)
	once := func(t tensor.Tensor) tensor.Tensor { return j.toWrite(buffer, distinct(t, source)) }
	elementwise.Compute(j.Planner, "Copy", once(matrices), from.Restate(once))
	return matrices
}

// toWrite returns t as a copy into that buffer takes it. Packing comes before any length is known.
func (j job) toWrite(buffer tensor.Buffer, t tensor.Tensor) tensor.Tensor {
	if buffer == tensor.Packed {
		t.Open = nil
	}
	return t
}

// prepareScalars makes A cost nothing to load as scalars, by a copy if it must.
func (j *job) prepareScalars() {
	if j.Arithmetic.TakesScalars() {
		return
	}
	factors, arithmetic := j.Arithmetic.Factors(j.A)
	j.A, j.Arithmetic = j.copyMatrices(tensor.Scratch, factors, j.k()), arithmetic
}

// tensors lists what a step reaches.
func (g Product) tensors() []tensor.Tensor {
	return slices.Concat([]tensor.Tensor{g.Out, g.A}, g.B, g.Epilogue.Operands, g.Bias)
}

// A rowIndex returns the index in the output of the first element of one row of a tile.
type rowIndex func(row int) []vector.Scalar

// finish adds the bias to the sums of n rows of one panel, applies the epilogue, and stores the outcome.
func (g Product) finish(s tile.Stage, v vector.Strip, n int, sum func(int) vector.Value, index rowIndex) {
	isShared := func(t tensor.Tensor) bool { return t.Strides[g.rowAxis()] == 0 }
	var bias []vector.Value
	var park func(int) vector.Slice
	if g.Epilogue.ParksIn(g.Out, g.Arithmetic.Sum, g.columnAxis()) {
		park = func(i int) vector.Slice { return s.At(g.Out, index(i)...) }
	}
	g.Epilogue.ApplyToAll(v, tile.Results{
		Count: n,
		Value: func(i int) vector.Value {
			x := sum(i)
			if len(g.Bias) > 0 && (i == 0 || !isShared(g.Bias[0])) {
				bias = g.Bias.Load(s, v, g.columnAxis(), index(i)...)
			}
			for _, b := range bias {
				x = v.Add(x, b)
			}
			return x
		},
		Store:    func(i int, x vector.Value) { s.StoreLanes(v, g.Out, g.columnAxis(), x, index(i)...) },
		Load:     func(t tensor.Tensor, i int) vector.Value { return s.LoadLanes(v, t, g.columnAxis(), index(i)...) },
		IsShared: isShared,
		Park:     park,
	})
}
