// Package index holds the hash functions that the instruction table's
// generator and its users must agree on.
package index

// Slots is the size of a table of names, which is probed linearly.
const Slots = 1 << slotBits

const slotBits = 13

// Hash returns the slot at which the search for a name starts.
func Hash[S string | []byte](name S) uint32 {
	var h uint32
	for i := range len(name) {
		h = h*33 + uint32(name[i])
	}
	return h * 0x9e3779b1 >> (32 - slotBits)
}

// Keys bounds the results of [Key].
const Keys = 256 + 24

// Key sorts an encoding by its major opcode and funct3.
func Key(bits uint32) uint32 {
	if bits&3 != 3 {
		return 256 + bits&3<<3 + bits>>13&7
	}
	return bits>>2&31<<3 | bits>>12&7
}
