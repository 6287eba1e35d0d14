package port

import (
	"cmp"
	"debug/elf"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// Go assembly cannot take the address of a label. So a small number, a token,
// stands for it in registers and tables, and a jump through a register becomes
// a search among the tokens that can reach it. An entry that is an offset from
// its table gives the token plus the address of the table's variable.

// token returns the number that stands for the address of n.
func (c *code) token(n *node) int64 {
	if n.token == 0 {
		c.tokens++
		n.token = c.tokens
	}
	return n.token
}

// instructionAt returns the instruction whose address is sym plus addend, or nil.
func (c *code) instructionAt(sym *obj.LSym, addend int64) *node {
	if place, ok := locate(sym, addend); ok {
		n := c.at(place.section, place.offset+place.bias)
		if n != nil && !n.isData {
			return n
		}
	}
	return nil
}

// An entry is a place in data that refers to an instruction.
type entry struct {
	offset, size int64
	target       *node
	relative     bool
	from         int64 // the offset in the same section that it is relative to
}

// entries returns those of a section, in order.
func (c *code) entries(section *obj.LSym) []entry {
	list, ok := c.tables[section]
	if ok {
		return list
	}
	for i := range section.R {
		if e, ok := c.entryOf(section, section.R[i:]); ok {
			list = append(list, e)
		}
	}
	slices.SortFunc(list, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	c.tables[section] = list
	return list
}

// entryOf returns the entry that the first of a section's relocations makes, with the second if it is a difference.
func (c *code) entryOf(section *obj.LSym, relocs []obj.Reloc) (entry, bool) {
	r := relocs[0]
	e := entry{offset: int64(r.Off), size: 4, target: c.instructionAt(r.Sym, r.Add)}
	switch {
	case r.Type == obj.R_RISCV_32:
	case r.Type == obj.R_RISCV_64:
		e.size = 8
	case r.Type == obj.R_RISCV_32_PCREL:
		e.relative, e.from = true, e.offset
	case r.Type == obj.R_RISCV_ADD32 && len(relocs) > 1 && relocs[1].Sym != nil && relocs[1].Sym.Sect == section:
		e.relative, e.from = true, relocs[1].Sym.Value+relocs[1].Add
	default:
		return entry{}, false
	}
	return e, e.target != nil
}

// entriesFrom returns the entries of a section from an offset on.
func (c *code) entriesFrom(section *obj.LSym, offset int64) []entry {
	list := c.entries(section)
	i := sort.Search(len(list), func(i int) bool { return list[i].offset >= offset })
	return list[i:]
}

// An origin is where an address of code comes from: a label, or a constant table.
type origin struct {
	load     *node // takes its address
	targets  []*node
	relative bool
	anchored bool // it may have the entries of other tables too
}

// origin returns what the address that n loads leads to. A table ends at the next place whose address is taken.
func (c *code) origin(n *node) origin {
	o, place := origin{load: n}, n.address
	if n.code != nil {
		o.targets = []*node{n.code}
		return o
	}
	s := c.sections[place.section]
	if s == nil || s.Flags&elf.SHF_WRITE != 0 && !strings.HasPrefix(s.Name, ".data.rel.ro") {
		return o
	}
	o.anchored = c.anchors[location{section: place.section, offset: place.offset}]
	starts := c.taken[place.section]
	next, _ := slices.BinarySearch(starts, place.offset+1)
	for _, e := range c.entriesFrom(place.section, place.offset) {
		if next < len(starts) && e.offset >= starts[next] {
			break
		}
		o.targets = append(o.targets, e.target)
		o.relative = e.relative
	}
	return o
}

// An originSet has a bit for each of a trace's origins.
type originSet uint64

const maxOrigins = 64

func (t *trace) originsOf(set originSet) (list []origin) {
	for i, o := range t.origins {
		if set>>i&1 != 0 {
			list = append(list, o)
		}
	}
	return list
}

// targets returns the instructions to which a jump or call through a register may go, in order.
func (t *trace) targets(jump *node) []*node {
	set := t.reached[jump].origins
	if set == 0 {
		return nil
	}
	all := map[*node]bool{}
	for _, o := range t.originsOf(set) {
		for _, n := range o.targets {
			// Compiled code enters a function at its start.
			staysWithin := n.owner == jump.owner && jump.From.Reg == riscv.REG_ZERO
			if !o.anchored || n.owner == nil || n == n.owner || staysWithin {
				all[n] = true
			}
		}
	}
	return inOrder(all)
}

func inOrder[V any](nodes map[*node]V) []*node {
	return slices.SortedFunc(maps.Keys(nodes), func(a, b *node) int { return cmp.Compare(a.index, b.index) })
}

// address returns the value that the AMOV n loads.
func (t *trace) address(n *node) value {
	i := slices.IndexFunc(t.origins, func(o origin) bool { return o.load.address == n.address })
	if i < 0 {
		o := t.code.origin(n)
		i = len(t.origins)
		if len(o.targets) == 0 || i == maxOrigins {
			return value{}
		}
		t.origins = append(t.origins, o)
	}
	if n.code != nil {
		return value{kind: codeAddress, origins: 1 << i}
	}
	return value{kind: tableAddress, origins: 1 << i}
}

// evaluate returns the result of n. It knows the steps from a table to a jump, and leaves the rest to regs.
func (t *trace) evaluate(n *node, regs *registers) value {
	a, b := regs.get(n.Reg), regs.get(n.From.Reg)
	switch n.As {
	case riscv.AMOV:
		return t.address(n)
	case riscv.ALD, riscv.ALW, riscv.ALWU:
		switch {
		case b.kind != tableAddress:
			return regs.saved[b.plus(value{kind: number, n: int32(n.From.Offset)})]
		case t.originsOf(b.origins)[0].relative:
			return value{kind: tableOffset, origins: b.origins}
		}
		return value{kind: codeAddress, origins: b.origins}
	case riscv.AADD, riscv.AADDI, riscv.AADDUW, riscv.ASH2ADD, riscv.ASH2ADDUW, riscv.ASH3ADD, riscv.ASH3ADDUW:
		if b.kind == tableAddress {
			a, b = b, a
		}
		switch {
		case a.kind == tableAddress && b.kind == tableOffset:
			return value{kind: codeAddress, origins: a.origins | b.origins}
		case a.kind == tableAddress, a.kind == codeAddress && n.endsAddress:
			return a
		}
	}
	return regs.evaluate(&n.Prog)
}

// dispatch appends the Go form of n, a jump or call through the register to one of the origins' targets.
func (fn *function) dispatch(n *node, link, reg obj.Reg) {
	origins := fn.trace.originsOf(fn.trace.reached[n].origins)
	base := fn.tableOf(origins[0])
	if slices.ContainsFunc(origins, func(o origin) bool { return fn.tableOf(o) != base }) {
		fn.ctxt.Errorf(n.Pos, "cannot port this: it jumps by way of tables that lie apart; "+
			"compile with -fno-jump-tables")
	}
	if base == nil {
		fn.add(riscv.AMOV, riscv.REG_TMP, reg)
	} else {
		fn.add(riscv.AMOV, riscv.REG_TMP, riscv.AddressOf(base))
		fn.add(riscv.ASUB, riscv.REG_TMP, reg, riscv.REG_TMP)
	}
	if link != riscv.REG_ZERO {
		search, after := fn.newLabel("dispatch"), fn.newLabel("returned")
		fn.add(riscv.AJAL, link, search)
		fn.add(obj.AJMP, after)
		fn.place(search)
		defer fn.place(after)
	}
	targets := fn.trace.targets(n)
	for _, to := range targets {
		fn.data.token(to)
	}
	slices.SortFunc(targets, func(a, b *node) int { return cmp.Compare(a.token, b.token) })
	fn.search(targets, 0)
}

// tableOf returns the variable that an origin's entries are relative to, or nil.
func (fn *function) tableOf(o origin) *obj.LSym {
	if !o.relative {
		return nil
	}
	a, _ := fn.data.address(o.load.address) // copying o.load reports the error
	return a.Sym
}

// search jumps to the target whose token is Go's scratch register plus taken, and traps if there is none.
func (fn *function) search(targets []*node, taken int64) {
	const maxStep = 2047 // Go would expand a larger constant through the same register
	if len(targets) == 0 {
		fn.add(obj.AUNDEF)
		return
	}
	middle := len(targets) / 2
	for taken != targets[middle].token {
		step := max(-maxStep, min(targets[middle].token-taken, maxStep))
		fn.add(riscv.AADDI, riscv.REG_TMP, riscv.REG_TMP, riscv.Imm(-step))
		taken += step
	}
	fn.add(riscv.ABEQZ, riscv.REG_TMP, fn.labels[targets[middle]])
	upper := targets[middle+1:]
	if len(upper) > 0 {
		lower := fn.newLabel("lower")
		fn.add(riscv.ABLTZ, riscv.REG_TMP, lower)
		fn.search(upper, taken)
		fn.place(lower)
	}
	fn.search(targets[:middle], taken)
}
