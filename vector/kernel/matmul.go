package kernel

import "slices"

// MatMul multiplies M×K matrices A by K×N matrices B. Its inputs are A, B, the
// bias if Bias is set, and then the epilogue's operands. Any strides are right,
// so transposing an operand is free.
type MatMul struct {
	Batch    []int
	M, K, N  int
	A        Strides  // over (batch..., m, k)
	B        Strides  // over (batch..., k, n)
	Out      Strides  // over (batch..., m, n)
	ConstB   bool     // only packing reads B and the bias; without it nothing is packed ahead
	Bias     bool     // N adjacent values
	Epilogue Epilogue // over (batch..., m, n)
}

func (m MatMul) plan(p *planner) {
	shape := func(rows, columns int) []int { return append(slices.Clone(m.Batch), rows, columns) }
	if !p.requireShape("A", shape(m.M, m.K), m.A) || !p.requireShape("B", shape(m.K, m.N), m.B) ||
		!p.requireShape("the output", shape(m.M, m.N), m.Out) || !p.requireEpilogue(m.Epilogue, len(m.Out)) {
		return
	}
	in := inputs(0, 3+len(m.Epilogue.Operands))
	g := gemm{MatMul: m, a: in[0], b: in[1], out: output, operands: in[2 : len(in)-1]}
	if m.Bias {
		g.bias, g.operands = in[2], in[3:]
		g.biasStrides = append(make(Strides, len(m.Batch)+1), 1)
		if m.ConstB {
			g.bias = p.packVector(g.bias, m.N)
		}
	}
	p.MulAdds = int64(product(m.Batch...)) * int64(m.M) * int64(m.K) * int64(m.N)
	p.buildBest(g.methods(p)...)
}

// A gemm is a MatMul with its buffers, as other kernels use it too.
type gemm struct {
	MatMul
	a, b, bias, out Buffer
	operands        []Buffer
	biasStrides     Strides // over (batch..., m, n)
}

func (g gemm) methods(p *planner) []method {
	g = g.withBatchInRows()
	return []method{g.byPanels(p, "matmul"), g.transposed(p), g.mostlyTransposed(p), g.byDots(p)}
}

// mostlyTransposed runs the lanes along M as far as they fill registers, and along N for the few rows left.
func (g gemm) mostlyTransposed(p *planner) method {
	whole := g.M / p.lanes(1) * p.lanes(1)
	if whole == 0 || whole == g.M {
		return method{}
	}
	most, rest := g.rows(0, whole).transposed(p), g.rows(whole, g.M-whole).byPanels(p, "")
	if most.build == nil {
		return method{}
	}
	return method{most.cycles + rest.cycles, func() { rest.build(); most.build() }}
}

// rows returns the product for n rows of A, from the first given.
func (g gemm) rows(first, n int) gemm {
	m := len(g.Batch)
	g.M, g.a, g.out, g.operands = n, g.a.plus(first*g.A[m]), g.out.plus(first*g.Out[m]), slices.Clone(g.operands)
	for i, s := range g.Epilogue.Operands {
		g.operands[i] = g.operands[i].plus(first * s[m])
	}
	return g
}

// strides returns the strides over the output's axes that g has.
func (g *gemm) strides() []*Strides {
	all := []*Strides{&g.Out}
	if g.Bias {
		all = append(all, &g.biasStrides)
	}
	g.Epilogue.Operands = slices.Clone(g.Epilogue.Operands)
	for i := range g.Epilogue.Operands {
		all = append(all, &g.Epilogue.Operands[i])
	}
	return all
}

// withBatchInRows makes one tall product of a batch that shares B and whose rows run on from each other.
func (g gemm) withBatchInRows() gemm {
	all := append(g.strides(), &g.A)
	for last := len(g.Batch) - 1; last >= 0; last-- {
		n := g.Batch[last]
		apart := func(s *Strides) bool { return (*s)[last] != g.M*(*s)[last+1] }
		if n > 1 && (g.B[last] != 0 || g.M > 1 && slices.ContainsFunc(all, apart)) {
			break
		}
		dropped := last
		if g.M == 1 {
			dropped++
		}
		for _, s := range all {
			*s = slices.Delete(slices.Clone(*s), dropped, dropped+1)
		}
		g.B = slices.Delete(slices.Clone(g.B), last, last+1)
		g.Batch, g.M = g.Batch[:last], g.M*n
	}
	return g
}

// transposed computes the transpose of the product, so that the lanes run along
// M. That pays when N is small and the rows of A are adjacent.
func (g gemm) transposed(p *planner) method {
	swap := func(s Strides) Strides {
		n := len(s)
		return append(slices.Clone(s[:n-2]), s[n-1], s[n-2])
	}
	t := g
	t.M, t.N, t.a, t.b, t.A, t.B, t.ConstB = g.N, g.M, g.b, g.a, swap(g.B), swap(g.A), false
	for _, s := range t.strides() {
		*s = swap(*s)
	}
	if t.B.last() != 1 {
		return method{}
	}
	return method{t.byPanels(p, "").cycles, func() {
		if g.ConstB {
			t.a, t.A = p.copyMatrices(&p.Pack, Packed, t.a, t.A, t.Batch, t.M, t.K)
		}
		t.byPanels(p, "matmul along rows").build()
	}}
}
