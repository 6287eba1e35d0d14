package vector

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/bounds"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// open runs body with a new block of op as the open one.
func (f *Func) open(op *ir.Op, body func(*ir.Block)) *ir.Block {
	b := &ir.Block{Parent: f.block, Owner: op, Depth: f.block.Depth + 1}
	f.block = b
	body(b)
	f.block, b.Closed = b.Parent, true
	return b
}

func (f *Func) hasBody(has bool) bool {
	if !has {
		f.failf("the body is nil")
	}
	return has
}

// Loop runs body for each int i with from <= i < to. Like every body, it is
// called once, now, to record what the loop does.
//
// A loop that starts with vector loads and has no control flow inside is
// software-pipelined: each iteration issues the first loads of the next.
func (f *Func) Loop(from, to Value, body func(i Scalar)) {
	if !f.hasBody(body != nil) {
		return
	}
	lo, hi := f.operand(nil, from, Int), f.operand(nil, to, Int)
	op := f.emit(&ir.Op{Code: ir.Loop, Args: []*ir.Value{lo, hi}})
	op.Body = f.open(op, func(b *ir.Block) {
		op.Outs = []*ir.Value{f.ir.NewValue(ir.Index, Int, b)}
		body(Scalar{f, op.Out()})
	})
}

// Repeat runs body for each int i with 0 <= i < n, with unroll copies of it in
// one iteration of a loop. What the loop leaves over, and a loop of one iteration, is
// straight code. It calls body once for each copy.
func (f *Func) Repeat(n, unroll int, body func(i Scalar)) {
	if unroll < 1 {
		f.failf("cannot unroll by %d", unroll)
		return
	}
	if !f.hasBody(body != nil) {
		return
	}
	done := 0
	iterations := n / unroll
	if iterations > 1 {
		f.Loop(Const(0), Const(iterations), func(iteration Scalar) {
			for k := range unroll {
				body(iteration.Times(unroll).Plus(k))
			}
		})
		done = iterations * unroll
	}
	for i := done; i < n; i++ {
		body(f.Int(i))
	}
}

// Forever runs body again and again, until a Break or a Return.
func (f *Func) Forever(body func()) {
	if !f.hasBody(body != nil) {
		return
	}
	op := f.emit(&ir.Op{Code: ir.Forever})
	op.Body = f.open(op, func(*ir.Block) { body() })
}

// Strip is short for f.Vector().Strip(n, body).
func (f *Func) Strip(n Value, body func(s Strip)) { f.Vector().Strip(n, body) }

// Strip cuts the elements 0 to n-1 into strips of at most the lanes of all, which
// must come from [Func.Vector], and runs body for each. The machine decides how
// long the strips are, and in plain Go each is one element.
//
// The results must not depend on that. The loads of one strip may come before
// the stores and the Break or Return of the strip before it. So a call panics
// if its slices overlap such that one element's store meets another's access.
func (all Strip) Strip(n Value, body func(s Strip)) {
	f := all.fn()
	if !f.hasBody(body != nil) {
		return
	}
	if all.shape.Lanes != 0 || all.shape.Length != nil || all.shape != all.shape.Whole() || all.mask != nil {
		f.failf("only the lanes from Func.Vector can be cut into strips")
	}
	op := f.emit(&ir.Op{Code: ir.Strip, Args: []*ir.Value{f.operand(nil, n, Int)}})
	op.Body = f.open(op, func(b *ir.Block) {
		position, length := f.ir.NewValue(ir.Index, Int, b), f.ir.NewValue(ir.Temp, Int, b)
		op.Outs, op.Shape = []*ir.Value{position, length}, &ir.Shape{Family: all.shape.Family, Length: length}
		body(Strip{f: f, shape: op.Shape, position: ir.AffineOf(position)})
	})
}

// If runs then if the bool cond holds.
func (f *Func) If(cond Value, then func()) { f.IfElse(cond, then, nil) }

// IfElse runs then if the bool cond holds, and otherwise els.
func (f *Func) IfElse(cond Value, then, els func()) {
	if !f.hasBody(then != nil) {
		return
	}
	op := f.emit(&ir.Op{Code: ir.If, Args: []*ir.Value{f.operand(nil, cond, Bool)}})
	op.Body = f.open(op, func(*ir.Block) { then() })
	if els != nil {
		op.Else = f.open(op, func(*ir.Block) { els() })
	}
}

// Break leaves the innermost Loop, Strip or Forever.
func (f *Func) Break() {
	for b := f.block; b.Owner != nil; b = b.Parent {
		if b.Owner.Code.Loops() {
			f.emit(&ir.Op{Code: ir.Break})
			return
		}
	}
	f.failf("Break is not in a loop")
}

// Return leaves the function with the given results.
func (f *Func) Return(results ...Value) {
	f.requireOpen()
	if len(results) != len(f.ir.Results) {
		f.failf("%s has %d results, not %d", f.Name(), len(f.ir.Results), len(results))
		return
	}
	args := make([]*ir.Value, len(results))
	for i, r := range results {
		args[i] = f.operand(nil, r, f.ir.Results[i].Elem)
	}
	f.emit(&ir.Op{Code: ir.Return, Args: args})
}

// complete reports what keeps f from being lowered. Otherwise it drops unreachable code and adds the checks.
func (f *Func) complete() error {
	switch {
	case f.err != nil || f.completed:
		return f.err
	case f.block != f.ir.Body:
		return f.block.Owner.Site.Errorf("%s is lowered before this body has ended", f.Name())
	case prune(f.ir.Body) && len(f.ir.Results) > 0:
		return f.ir.Site.Errorf("%s can reach its end without a Return", f.Name())
	}
	f.ir.Extensions = riscv.ISA{}.With(f.assumed...)
	f.needFloat16()
	f.completed, f.checked = true, bounds.Insert(f.ir)
	return nil
}

// prune drops what follows a jump, and reports whether control can reach the end of b.
func prune(b *ir.Block) bool {
	if b == nil {
		return true
	}
	for i, op := range b.Ops {
		body, els := prune(op.Body), prune(op.Else)
		switch {
		case op.Code == ir.Break, op.Code == ir.Return,
			op.Code == ir.If && !body && !els,
			op.Code == ir.Forever && !breaks(op.Body):
			b.Ops = b.Ops[:i+1]
			return false
		}
	}
	return true
}

// breaks reports whether b has a Break out of the loop around it.
func breaks(b *ir.Block) bool {
	return b != nil && slices.ContainsFunc(b.Ops, func(op *ir.Op) bool {
		return op.Code == ir.Break || op.Code == ir.If && (breaks(op.Body) || breaks(op.Else))
	})
}
