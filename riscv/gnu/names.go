package gnu

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A nameTable finds a symbol by name. Compiler output has a label every few lines, so look-ups
// wait for memory. This table takes fewer cache misses than a map: the key of a short .L
// name is the name itself, and names that differ in their last byte lie next to each other.
type nameTable struct {
	slots      []nameSlot // a power of two of them, at most half in use
	used       int
	seed       maphash.Seed
	multiplier uint64 // odd and random, so that no source can make its names collide
}

type nameSlot struct {
	key    nameKey
	symbol *Symbol // nil in a free slot
}

// A nameKey is the bytes of a name, or else a hash with hashedKey set. Its low byte is the name's last.
type nameKey uint64

const hashedKey nameKey = 1 << 63

func newNameTable() nameTable {
	return nameTable{slots: make([]nameSlot, 64), seed: maphash.MakeSeed(), multiplier: rand.Uint64() | 1}
}

func (t *nameTable) key(name string) nameKey {
	if rest, ok := strings.CutPrefix(name, ".L"); ok && len(rest) < 8 {
		key := nameKey(1) // marks the length
		for i := range len(rest) {
			key = key<<8 | nameKey(rest[i])
		}
		return key
	}
	if name == "" {
		return hashedKey
	}
	last := len(name) - 1
	return hashedKey | nameKey(maphash.String(t.seed, name[:last]))<<8 | nameKey(name[last])
}

// home returns the index at which the search for key starts. It may lie past the end.
func (t *nameTable) home(key nameKey) uint64 {
	// Two rounds, since one would leave runs of numbers in long clusters under some multipliers.
	high, low := bits.Mul64(uint64(key>>8), t.multiplier)
	high, low = bits.Mul64(high^low, t.multiplier)
	return (high ^ low) + uint64(key&0xff)
}

// slot returns the slot that has the name, or else the free one where it belongs.
func (t *nameTable) slot(name string) (*nameSlot, nameKey) {
	key, mask := t.key(name), uint64(len(t.slots)-1)
	for i := t.home(key); ; i++ {
		s := &t.slots[i&mask]
		if s.symbol == nil || s.key == key && (key&hashedKey == 0 || s.symbol.Name == name) {
			return s, key
		}
	}
}

// fill makes a slot stand for s. It may move the slots.
func (t *nameTable) fill(slot *nameSlot, key nameKey, s *Symbol) {
	if slot.symbol == nil {
		t.used++
	}
	*slot = nameSlot{key, s}
	if 2*t.used > len(t.slots) {
		t.grow()
	}
}

func (t *nameTable) grow() {
	old := t.slots
	// Larger steps leave less garbage, while the table still fits in a cache.
	const cachedSlots = 64 << 10
	size := max(2*len(old), min(4*len(old), cachedSlots))
	t.slots = obj.Prefault(make([]nameSlot, size))
	mask := uint64(len(t.slots) - 1)
	for _, s := range old {
		if s.symbol == nil {
			continue
		}
		i := t.home(s.key)
		for t.slots[i&mask].symbol != nil {
			i++
		}
		t.slots[i&mask] = s
	}
}

// Lookup returns the symbol with the given name, or nil.
func (prog *Program) Lookup(name string) *Symbol {
	slot, _ := prog.names.slot(name)
	return slot.symbol
}

// symbol returns the symbol with the given name, which it creates if need be.
func (p *parser) symbol(name string) *Symbol {
	slot, key := p.names.slot(name)
	if slot.symbol != nil {
		return slot.symbol
	}
	s := p.newSymbol(name)
	p.names.fill(slot, key, s)
	return s
}

// successor returns a new symbol that takes over the name of old.
func (p *parser) successor(old *Symbol) *Symbol {
	slot, key := p.names.slot(old.Name)
	s := p.newSymbol(old.Name)
	p.names.fill(slot, key, s)
	return s
}
