// Package dwarf encodes call frame information and line tables for code whose layout is final.
package dwarf

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/obj"
)

var le = binary.LittleEndian

// AppendLEB128 appends n in at least size bytes.
func AppendLEB128(b []byte, n int64, signed bool, size int) []byte {
	for ; ; size-- {
		low, rest, end := byte(n&0x7f), int64(uint64(n)>>7), int64(0)
		if signed {
			rest, end = n>>7, -int64(low>>6)
		}
		n = rest
		if n == end && size <= 1 {
			return append(b, low)
		}
		b = append(b, low|0x80)
	}
}

func uleb(b []byte, n int64) []byte { return binary.AppendUvarint(b, uint64(n)) }

func sleb(b []byte, n int64) []byte { return AppendLEB128(b, n, true, 0) }

func cstring(b []byte, s string) []byte { return append(append(b, s...), 0) }

// An Address is an offset from a symbol or section.
type Address struct {
	Sym *obj.LSym
	Add int64
}

// A writer appends to a section.
type writer struct{ *obj.LSym }

func (w writer) bytes(b ...byte) { w.P = append(w.P, b...) }

// address leaves size bytes for the linker to fill.
func (w writer) address(a Address, typ obj.RelocType, size int) {
	w.R = append(w.R, obj.Reloc{Sym: a.Sym, Add: a.Add, Off: int32(len(w.P)), Siz: uint8(size), Type: typ})
	w.P = append(w.P, make([]byte, size)...)
}

// withLength writes a 32-bit length, and then what it measures.
func (w writer) withLength(body func()) {
	start := len(w.P)
	w.bytes(0, 0, 0, 0)
	body()
	le.PutUint32(w.P[start:], uint32(len(w.P)-start-4))
}
