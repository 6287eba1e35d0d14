package gnu

import "hash/maphash"

// A nameTable finds a symbol by name. Source has a label every few lines, and
// with a third of a map's memory this table stays in the cache where that does not.
type nameTable struct {
	seed  maphash.Seed
	slots []nameSlot // a power of two of them, at most half in use
	used  int
}

type nameSlot struct {
	hash   uint32
	symbol uint32 // one more than its index; 0 in a free slot
}

func newNameTable() nameTable {
	return nameTable{seed: maphash.MakeSeed(), slots: make([]nameSlot, 64)}
}

// slot returns the slot that has the name, or else the free one where it belongs.
func (t *nameTable) slot(name string, symbols []*Symbol) (*nameSlot, uint32) {
	hash, mask := uint32(maphash.String(t.seed, name)), uint32(len(t.slots)-1)
	for i := hash; ; i++ {
		if s := &t.slots[i&mask]; s.symbol == 0 || s.hash == hash && symbols[s.symbol-1].Name == name {
			return s, hash
		}
	}
}

// fill makes a slot stand for s. It may move the slots.
func (t *nameTable) fill(slot *nameSlot, hash uint32, s *Symbol) {
	if slot.symbol == 0 {
		t.used++
	}
	if *slot = (nameSlot{hash, uint32(s.Index) + 1}); 2*t.used <= len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]nameSlot, 4*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		i := s.hash
		for s.symbol != 0 && t.slots[i&mask].symbol != 0 {
			i++
		}
		if s.symbol != 0 {
			t.slots[i&mask] = s
		}
	}
}

// Lookup returns the symbol with the given name, or nil.
func (prog *Program) Lookup(name string) *Symbol {
	if slot, _ := prog.names.slot(name, prog.Symbols); slot.symbol != 0 {
		return prog.Symbols[slot.symbol-1]
	}
	return nil
}

// symbol returns the symbol with the given name, which it creates if need be.
func (p *parser) symbol(name string) *Symbol {
	slot, hash := p.names.slot(name, p.Symbols)
	if slot.symbol != 0 {
		return p.Symbols[slot.symbol-1]
	}
	s := p.newSymbol(name)
	p.names.fill(slot, hash, s)
	return s
}

// successor returns a new symbol that takes over the name of old.
func (p *parser) successor(old *Symbol) *Symbol {
	slot, hash := p.names.slot(old.Name, p.Symbols)
	s := p.newSymbol(old.Name)
	p.names.fill(slot, hash, s)
	return s
}
