package port

import (
	"debug/elf"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
)

// A node is one instruction of the source, in a form that does not depend on
// the layout: 32 bits long, no alias, and with calls and addresses in one piece.
type node struct {
	obj.Prog
	index        int
	next, target *node
	owner        *node    // the start of the function that it lies in, if that has a size
	label        string   // the name of its place in the source
	align        int64    // what it is aligned to
	address      location // what an AMOV loads
	code         *node    // the instruction there, if it is one
	endsAddress  bool     // it adds the low part of an address
	token        int64    // stands for its own address; zero until that is taken
	isData       bool     // it was written as bytes
	lacks        string   // the extension that it needs, if it was written as bytes and -march lacks that
	refusal      string   // why it cannot be ported, should it be reached
}

// A location is a place in a section, or in a common symbol.
type location struct {
	section *obj.LSym
	offset  int64
	bias    int64 // added to the address once the place has been found
}

// code is the instructions of all code sections.
type code struct {
	programs []*gnu.Program
	symbols  []*gnu.Symbol // of all the programs
	sections map[*obj.LSym]*gnu.Section
	nodes    map[*obj.LSym][]*node // by section, in order of Pc
	count    int

	taken   map[*obj.LSym][]int64 // by section, the offsets whose addresses the code takes, in order
	tables  map[*obj.LSym][]entry
	anchors map[location]bool // the places from which gcc reaches several tables
	tokens  int64
}

// readCode takes the instructions of assembled and linked programs.
func readCode(programs []*gnu.Program) *code {
	c := &code{
		programs: programs,
		sections: map[*obj.LSym]*gnu.Section{},
		nodes:    map[*obj.LSym][]*node{},
		taken:    map[*obj.LSym][]int64{},
		tables:   map[*obj.LSym][]entry{},
		anchors:  map[location]bool{},
	}
	for _, program := range programs {
		c.symbols = append(c.symbols, program.Symbols...)
		for _, s := range program.Sections {
			c.sections[s.LSym] = s
			if s.IsCode() && s.Func != nil {
				c.readSection(s.LSym, program.ISA)
			}
		}
	}
	for _, s := range c.symbols {
		c.readSymbol(s)
	}
	for section, nodes := range c.nodes {
		for _, n := range nodes {
			c.resolveTarget(section, n)
			c.resolveAddress(n)
		}
	}
	for _, offsets := range c.taken {
		slices.Sort(offsets)
	}
	return c
}

func (c *code) readSymbol(s *gnu.Symbol) {
	if strings.HasPrefix(s.Name, ".LANCHOR") {
		c.anchors[location{section: s.Sect, offset: s.Value}] = true
	}
	start := c.at(s.Sect, s.Value)
	if start == nil {
		return
	}
	if !strings.Contains(s.Name, "$") && (start.label == "" || !s.Temporary()) {
		start.label = s.Name
	}
	if s.ELFType == elf.STT_FUNC {
		for n := start; n != nil && n.owner == nil && int64(n.Pc) < s.Value+s.Size; n = n.next {
			n.owner = start
		}
	}
}

func (c *code) readSection(section *obj.LSym, isa riscv.ISA) {
	var align int64
	var last *node
	add := func(p obj.Prog) *node {
		n := &node{Prog: p, index: c.count, align: align}
		n.Link, n.Mark = nil, 0
		widen(n)
		if last != nil {
			last.next = n
		}
		c.nodes[section] = append(c.nodes[section], n)
		c.count++
		last, align = n, 0
		return n
	}
	for p := section.Func.Text; p != nil; p = p.Link {
		switch {
		case p.As == obj.ANOP:
		case p.As == obj.APCALIGN:
			align = p.From.Offset
		case p.From.Reloc.IsPair() && p.Link != nil: // call or tail
			callee := obj.Addr{Sym: p.From.Sym, Offset: p.From.Offset}
			add(obj.Prog{As: riscv.AJAL, Pos: p.Pos, Pc: p.Pc, From: p.Link.From, To: callee})
			p = p.Link
		case p.As == obj.ABYTES:
			end := p.Pc + int32(p.To.Offset)
			for pc, ok := p.Pc, true; ok && pc < end; {
				var q obj.Prog
				ok = decode(&q, section.P[pc:end], isa)
				q.Pos, q.Pc = p.Pos, pc
				pc += int32(q.Size)
				n := add(q)
				n.isData, n.lacks = true, isa.Missing(riscv.Info(q.As))
			}
		default:
			add(*p).isData = riscv.Info(p.As).Size == 0
		}
	}
}

var everyISA = sync.OnceValue(func() []riscv.ISA {
	return []riscv.ISA{riscv.AllExtensions(), riscv.AllExtensionsTHead()}
})

// decode is like [riscv.Decode], but takes an instruction that isa lacks as well.
func decode(p *obj.Prog, code []byte, isa riscv.ISA) bool {
	return riscv.Decode(p, code, isa) ||
		slices.ContainsFunc(everyISA(), func(all riscv.ISA) bool { return riscv.Decode(p, code, all) })
}

// at returns the instruction at an offset of a section, or right after the padding there, or nil.
func (c *code) at(section *obj.LSym, offset int64) *node {
	nodes := c.nodes[section]
	i := sort.Search(len(nodes), func(i int) bool { return int64(nodes[i].Pc) >= offset })
	if i == len(nodes) || int64(nodes[i].Pc)-offset >= max(nodes[i].align, 1) {
		return nil
	}
	return nodes[i]
}

func (n *node) refuse(format string, args ...any) {
	if n.refusal == "" {
		n.refusal = fmt.Sprintf(format, args...)
	}
}

// widen rewrites a compressed instruction or an alias to the plain instruction,
// in which any register can be renamed.
func widen(n *node) {
	inst := riscv.Info(n.As)
	if inst.Size == 0 {
		n.refuse("execution reaches bytes that are no known instruction, so their registers cannot be checked")
		return
	}
	if name, ok := strings.CutPrefix(inst.Name, "c."); ok {
		var operands []obj.Addr
		for _, o := range inst.Operands {
			operands = append(operands, o.Get(&n.Prog))
		}
		as, operands := wideForm(name, operands)
		n.Prog = obj.Prog{As: as, Pos: n.Pos, Pc: n.Pc, Target: n.Target}
		for i, a := range operands {
			riscv.Info(as).Operands[i].Set(&n.Prog, a)
		}
	} else if inst.Size == 2 {
		n.refuse("%s has no 32-bit form; compile without Zcmp and Zcmt", inst.Name)
	}
	riscv.Unalias(&n.Prog)
}

// wideForm returns the 32-bit instruction for c.name, and its operands in GNU order.
func wideForm(name string, operands []obj.Addr) (obj.As, []obj.Addr) {
	zero := obj.RegAddr(riscv.REG_ZERO)
	switch name {
	case "li":
		return riscv.AADDI, []obj.Addr{operands[0], zero, operands[1]}
	case "j":
		return riscv.AJAL, []obj.Addr{zero, operands[0]}
	case "jr":
		return riscv.AJALR, []obj.Addr{zero, riscv.Mem(operands[0].Reg, 0)}
	case "jalr":
		return riscv.AJALR, []obj.Addr{obj.RegAddr(riscv.REG_RA), riscv.Mem(operands[0].Reg, 0)}
	case "addi16sp", "addi4spn":
		name = "addi"
	}
	as := riscv.LookupGNU(strings.TrimSuffix(name, "sp"))
	if as == obj.AXXX { // c.mop.N
		return riscv.ANOOP, nil
	}
	if len(riscv.Info(as).Operands) > len(operands) {
		operands = append([]obj.Addr{operands[0]}, operands...)
	}
	return as, operands
}

func (c *code) resolveTarget(section *obj.LSym, n *node) {
	if riscv.Info(n.As).Operand(riscv.ClassTarget) == nil {
		return
	}
	offset, sym := int64(n.Pc), n.To.Sym
	switch {
	case n.Target != nil:
		offset = int64(n.Target.Pc)
	case sym != nil && sym.Sect == nil:
		n.refuse("%s is in none of the files, and Go cannot call C; "+
			"add the file that defines it, or compile with -fno-builtin and -fno-stack-protector", sym.Name)
	case sym != nil:
		section, offset = sym.Sect, sym.Value
	}
	n.target = c.at(section, offset+n.To.Offset)
	if n.target == nil {
		n.refuse("the target is not an instruction")
	}
	n.Target, n.To = nil, obj.Addr{Type: obj.TYPE_BRANCH}
}

// resolveAddress makes the instruction for the high part of an address a MOV,
// and leaves the one for the low part what remains to be added.
func (c *code) resolveAddress(n *node) {
	a := &n.From
	if n.To.Reloc != obj.R_NONE {
		a = &n.To
	}
	if a.Reloc == obj.R_NONE {
		if n.As == riscv.AAUIPC && n.To.Reg == riscv.REG_ZERO { // lpad, which Go does not enforce
			n.Prog = obj.Prog{As: obj.ANOP, Pos: n.Pos, Pc: n.Pc}
		} else if n.As == riscv.AAUIPC {
			n.refuse("auipc reads the program counter, and Go lays code out anew; use lla with a symbol")
		}
		return
	}
	place, ok := locate(a.Sym, a.Offset)
	if !ok {
		n.refuse("%v is in none of the files; add the one that defines it", a.Sym)
	}
	_, low := riscv.SplitImm(place.offset + place.bias)
	switch a.Reloc {
	case obj.R_RISCV_HI20: // as if the section started on a page, since one lui may serve several addresses
		place.bias -= low
		fallthrough
	case obj.R_RISCV_PCREL_HI20, obj.R_RISCV_GOT_HI20:
		n.As, n.address, n.From.Type = riscv.AMOV, place, obj.TYPE_ADDR
		n.code = c.instructionAt(a.Sym, 0)
		if n.code != nil && a.Offset != 0 {
			n.refuse("it takes an address at an offset from a label, and Go lays code out anew")
		}
		c.taken[place.section] = append(c.taken[place.section], place.offset)
	case obj.R_RISCV_LO12_I, obj.R_RISCV_LO12_S:
		*a = obj.Addr{Type: a.Type, Reg: a.Reg, Offset: low}
		n.endsAddress = true
	case obj.R_RISCV_PCREL_LO12_I, obj.R_RISCV_PCREL_LO12_S:
		*a = obj.Addr{Type: a.Type, Reg: a.Reg, Offset: a.Offset}
		high := c.at(place.section, place.offset)
		if high != nil && high.From.Reloc == obj.R_RISCV_GOT_HI20 && n.As == riscv.ALD {
			n.As, n.Reg, n.From = riscv.AADDI, a.Reg, obj.ConstAddr(0)
		}
	default:
		n.refusal = fmt.Sprintf("it uses %v, and thread-local variables of C do not exist in Go", a.Reloc)
	}
}

// locate returns where sym plus addend lies.
func locate(sym *obj.LSym, addend int64) (location, bool) {
	switch {
	case sym == nil:
		return location{}, false
	case sym.Sect != nil:
		return location{sym.Sect, sym.Value, addend}, true
	}
	return location{sym, 0, addend}, sym.Size > 0 // a common symbol is a section of its own
}
