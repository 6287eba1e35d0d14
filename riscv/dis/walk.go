package dis

import (
	"iter"
	"sort"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// An item is one instruction, or the data up to the next symbol.
type item struct {
	start, end int64
	isData     bool
	symbols    []objelf.Symbol // those at its start
	relocs     []obj.Reloc
}

// items cuts a region up. No item runs across a symbol.
func (r region) items() iter.Seq[*item] {
	return func(yield func(*item) bool) {
		symbols, relocs := r.symbolsIn(r.start, r.end), r.relocsIn(r.start, r.end)
		change := sort.Search(len(r.data), func(i int) bool { return r.data[i] > r.start })
		for it := (item{end: r.start}); it.end < r.end; {
			it.start, it.end = it.end, r.end
			n := 0
			for n < len(symbols) && symbols[n].Value == it.start {
				n++
			}
			it.symbols, symbols = symbols[:n], symbols[n:]
			if len(symbols) > 0 {
				it.end = symbols[0].Value
			}
			for change < len(r.data) && r.data[change] <= it.start {
				change++
			}
			if change < len(r.data) {
				it.end = min(it.end, r.data[change])
			}
			it.isData = !r.isCode() || r.P == nil || change%2 == 1
			if !it.isData {
				size := int64(2)
				if r.P[it.start]&3 == 3 {
					size = 4
				}
				it.isData, it.end = it.start+size > it.end, min(it.end, it.start+size)
			}
			for n = 0; n < len(relocs) && int64(relocs[n].Off) < it.end; {
				n++
			}
			it.relocs, relocs = relocs[:n], relocs[n:]
			if !yield(&it) {
				return
			}
		}
	}
}

// A codeMark has what a first pass learns of two bytes of code.
type codeMark uint8

const (
	startsItem codeMark = 1 << iota
	isTarget
)

// A branchTargets holds a codeMark for each two bytes from start on.
type branchTargets struct {
	start int64
	marks []codeMark
}

func (s branchTargets) mark(off int64, h codeMark) {
	i := off - s.start
	if i >= 0 && i&1 == 0 && i/2 < int64(len(s.marks)) {
		s.marks[i/2] |= h
	}
}

// labelled reports whether a branch goes to off, and a label can stand there.
func (s branchTargets) labelled(off int64) bool {
	i := off - s.start
	return i >= 0 && i&1 == 0 && i/2 < int64(len(s.marks)) && s.marks[i/2] == startsItem|isTarget
}

// findBranchTargets finds the targets of the branches within regions, which are of one section and in order.
func findBranchTargets(isa riscv.ISA, regions ...region) branchTargets {
	if len(regions) == 0 || !regions[0].isCode() || regions[0].P == nil {
		return branchTargets{}
	}
	s := branchTargets{start: regions[0].start}
	s.marks = make([]codeMark, (regions[len(regions)-1].end-s.start+1)/2)
	var p obj.Prog
	for _, r := range regions {
		for it := range r.items() {
			s.mark(it.start, startsItem)
			code := r.P[it.start:it.end]
			if !it.isData && mayBranch(code) && riscv.Decode(&p, code, isa) && p.To.Type == obj.TYPE_BRANCH {
				if p.To.Offset != 0 || len(it.relocs) == 0 {
					s.mark(it.start+p.To.Offset, isTarget)
				}
			}
		}
	}
	return s
}

// mayBranch rules out most instructions by their major opcode, which saves decoding them twice.
func mayBranch(code []byte) bool {
	if len(code) == 2 {
		return code[0]&3 == 1 && code[1]>>5 >= 5
	}
	return code[0]&0x70 == 0x60
}

// A commenter makes the comment after each instruction: its address, its bits and what it refers to.
type commenter struct {
	places []place
	text   []byte
	upper  obj.Prog // the instruction before, if that is an AUIPC
}

func (c *commenter) comment(addr uint64, p *obj.Prog, labelled bool) []byte {
	const digits = "0123456789abcdef"
	b := append(strconv.AppendUint(c.text[:0], addr, 16), ':', ' ')
	for shift := 8*int(p.Size) - 4; shift >= 0; shift -= 4 {
		b = append(b, digits[p.Bits>>shift&15])
	}
	if to, ok := c.reference(addr, p); ok && !labelled {
		b = c.appendPlace(b, to)
	}
	c.upper.As = obj.AXXX
	if p.As == riscv.AAUIPC {
		c.upper = *p
	}
	c.text = b
	return b
}

// reference returns the address that p jumps to, or that it forms together with an AUIPC.
func (c *commenter) reference(addr uint64, p *obj.Prog) (uint64, bool) {
	base := addr - 4 + uint64(c.upper.From.Offset<<12)
	r := c.upper.To.Reg
	switch {
	case p.To.Type == obj.TYPE_BRANCH:
		return addr + uint64(p.To.Offset), true
	case c.upper.As == obj.AXXX:
	case p.To.Type == obj.TYPE_MEM && p.To.Reg == r:
		return base + uint64(p.To.Offset), true
	case p.From.Type == obj.TYPE_MEM && p.From.Reg == r, p.As == riscv.AADDI && p.Reg == r:
		return base + uint64(p.From.Offset), true
	}
	return 0, false
}

func (c *commenter) appendPlace(b []byte, addr uint64) []byte {
	i := sort.Search(len(c.places), func(i int) bool { return c.places[i].addr > addr }) - 1
	if i < 0 {
		return b
	}
	s := c.places[i]
	b = strconv.AppendUint(append(b, " -> "...), addr, 16)
	if addr-s.addr >= max(s.size, 1) {
		return b
	}
	quoted := strconv.Quote(s.name) // a name must not end the comment
	b = append(append(b, ' '), quoted[1:len(quoted)-1]...)
	if addr > s.addr {
		b = strconv.AppendUint(append(b, '+'), addr-s.addr, 10)
	}
	return b
}
