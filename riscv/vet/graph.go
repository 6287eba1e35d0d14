package vet

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A graph is the basic blocks of some lists of Progs.
type graph struct {
	blocks  []block
	entries []Entry
	index   map[*obj.Prog]int // of the blocks that start at a target or an entry
	isa     riscv.ISA
	size    int // in Progs

	// A referent is the code that a symbol leads to.
	referents  [][]*obj.Prog
	referentOf map[*obj.LSym]int
	resolved   int // the Progs in all referents; many symbols may label one large table

	decoded map[*obj.Prog]*obj.Prog // the instructions that are written as numbers

	thead       bool // some of the code is for RVV 0.7.1
	hasIndirect bool // it jumps through a register
	needsValues bool // what is in an integer register can decide a finding
}

type block struct {
	first, last *obj.Prog
	endsList    bool
	entry       bool
	public      bool // it is an entry that follows the calling convention
	targeted    bool // some instruction names it
	millicode   bool // it leads to a return through another register than ra

	round  int32  // in which the solver first reached it, from 1
	top    node   // the paths that are not within a call of a helper
	called *point // the others
}

const noBlock = -1

func newGraph(lists []*obj.Prog, opts Options) *graph {
	g := &graph{entries: opts.Entries, index: map[*obj.Prog]int{}, isa: opts.ISA}
	for _, first := range lists {
		if len(opts.Entries) == 0 && first != nil {
			g.entries = append(g.entries, Entry{Prog: first})
		}
		g.survey(first, opts)
	}
	targets := make([]*obj.Prog, 0, len(g.index))
	for p := range g.index {
		targets = append(targets, p)
	}
	for _, e := range g.entries {
		g.index[e.Prog] = noBlock
	}
	g.split(lists)
	for _, p := range targets {
		if g.index[p] != noBlock {
			g.blocks[g.index[p]].targeted = true
		}
	}
	g.findMillicode()
	for _, e := range g.entries {
		if g.index[e.Prog] != noBlock {
			b := &g.blocks[g.index[e.Prog]]
			b.entry = true
			b.public = b.public || !e.Helper && !b.millicode
		}
	}
	return g
}

// survey finds in one list the targets of jumps, the version of RVV, and the instructions that are written as numbers.
func (g *graph) survey(first *obj.Prog, opts Options) {
	var words []*obj.Prog
	var hasTHead, hasRVV1 bool
	for p := first; p != nil; p = p.Link {
		g.size++
		inst := riscv.Info(p.As)
		switch {
		case p.Target != nil:
			g.index[p.Target] = noBlock
		case inst.Is(riscv.UsesVType | riscv.SetsVType):
			hasTHead = hasTHead || inst.Ext == riscv.ExtXTheadVector
			hasRVV1 = hasRVV1 || inst.Ext != riscv.ExtXTheadVector
			g.needsValues = g.needsValues || readsValue(p)
		case isWord(p):
			words = append(words, p)
		case opts.Resolve != nil:
			g.resolve(p, opts.Resolve)
		}
	}
	thead := hasTHead || opts.ISA.Has(riscv.ExtXTheadVector) && !hasRVV1
	g.thead = g.thead || thead
	if len(words) > 0 {
		g.decode(words, thead)
	}
}

// readsValue reports whether a finding on the vector instruction p can depend on an integer register.
func readsValue(p *obj.Prog) bool {
	inst := riscv.Info(p.As)
	if inst.Is(riscv.SetsVType) {
		return !hasVTypeOperand(p)
	}
	return ElementGroup(inst) > 1 || p.From.Type == obj.TYPE_REG && roundingOf(p.As) == roundsIfShifting
}

// takesAddress reports whether p loads the address of From.Sym, or its high part.
func takesAddress(p *obj.Prog) bool {
	return p.From.Sym != nil && (p.As == riscv.AAUIPC || p.As == riscv.ALUI || p.From.Type == obj.TYPE_ADDR)
}

// resolve notes the code that p names by a symbol.
func (g *graph) resolve(p *obj.Prog, lookup func(*obj.LSym) []*obj.Prog) {
	var sym *obj.LSym
	switch {
	case takesAddress(p):
		sym = p.From.Sym
	case p.To.Sym != nil && riscv.FlowOf(p) != riscv.FlowNext:
		sym = p.To.Sym
	default:
		return
	}
	if _, ok := g.referentOf[sym]; ok || g.resolved > baseBudget {
		return
	}
	code := lookup(sym)
	g.resolved += len(code)
	if len(code) == 0 {
		return
	}
	if g.referentOf == nil {
		g.referentOf = map[*obj.LSym]int{}
	}
	g.referentOf[sym] = len(g.referents)
	g.referents = append(g.referents, code)
	for _, target := range code {
		g.index[target] = noBlock
	}
}

func (g *graph) addressOf(sym *obj.LSym) value {
	i, ok := g.referentOf[sym]
	if !ok {
		return value{}
	}
	v := number(int64(i))
	v.isAddress = true
	return v
}

func isWord(p *obj.Prog) bool {
	return p.As == riscv.AWORD || p.As == obj.AINT && p.Aux == 4 && p.From.Sym == nil
}

func (g *graph) decode(words []*obj.Prog, thead bool) {
	isa := riscv.AllExtensions()
	if thead {
		isa = riscv.AllExtensionsTHead()
	}
	if g.decoded == nil {
		g.decoded = make(map[*obj.Prog]*obj.Prog, len(words))
	}
	for _, p := range words {
		q := new(obj.Prog)
		code := binary.LittleEndian.AppendUint32(nil, uint32(p.From.Offset))
		if riscv.Decode(q, code, isa) && q.Size == 4 && riscv.FlowOf(q) == riscv.FlowNext {
			q.Pos = p.Pos
			g.decoded[p] = q
			g.needsValues = g.needsValues || readsValue(q)
		}
	}
}

// instruction returns p, or the instruction that it spells as a 32-bit number.
func (g *graph) instruction(p *obj.Prog) *obj.Prog {
	if isWord(p) && g.decoded[p] != nil {
		return g.decoded[p]
	}
	return p
}

// split makes the blocks.
func (g *graph) split(lists []*obj.Prog) {
	onlyLabels := true // as in generated code; that saves a look-up for each instruction
	for p := range g.index {
		onlyLabels = onlyLabels && (p.As == obj.ANOP || p.As == obj.ATEXT)
	}
	// Each target starts a block, and most are those of a branch, which ends one.
	g.blocks = make([]block, 0, min(2*len(g.index), g.size))
	for _, first := range lists {
		ended := true
		for p := first; p != nil; p = p.Link {
			isTarget := false
			if !onlyLabels || p.As == obj.ANOP || p.As == obj.ATEXT {
				_, isTarget = g.index[p]
			}
			if isTarget {
				g.index[p] = len(g.blocks)
			}
			if isTarget || ended {
				g.blocks = append(g.blocks, block{first: p})
			}
			b := &g.blocks[len(g.blocks)-1]
			b.last, b.endsList = p, p.Link == nil
			flow := riscv.FlowOf(p)
			ended = flow != riscv.FlowNext
			g.hasIndirect = g.hasIndirect || flow == riscv.FlowIndirect
			if ended && goesThroughRegister(p) && len(g.referents) > 0 || flow == riscv.FlowCall && g.mayFollow(p) {
				g.needsValues = true
			}
		}
	}
}

// mayFollow reports whether the callee is in the lists.
func (g *graph) mayFollow(call *obj.Prog) bool {
	_, resolved := g.referentOf[call.To.Sym]
	return resolved || call.Target != nil
}

func goesThroughRegister(p *obj.Prog) bool {
	flow := riscv.FlowOf(p)
	return flow == riscv.FlowIndirect || flow == riscv.FlowCall && p.Target == nil && p.To.Sym == nil
}

// target returns the block that a branch, jump or call names, or noBlock.
func (g *graph) target(p *obj.Prog) int {
	if p.Target != nil {
		return g.index[p.Target]
	}
	if i, ok := g.referentOf[p.To.Sym]; ok && p.To.Offset == 0 {
		return g.index[g.referents[i][0]]
	}
	return noBlock
}

// next returns the block that follows block i in its list, or noBlock.
func (g *graph) next(i int) int {
	if g.blocks[i].endsList {
		return noBlock
	}
	return i + 1
}

// has reports whether some Prog of the block passes the test.
func (b *block) has(test func(*obj.Prog) bool) bool {
	for p := b.first; p != b.last.Link; p = p.Link {
		if test(p) {
			return true
		}
	}
	return false
}
