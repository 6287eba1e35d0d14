package goobj

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A def is a symbol as the object holds it.
type def struct {
	name   string
	data   []byte
	relocs []reloc
	aux    []auxSym
	size   int64 // if more than len(data)
	ref    ref   // set once it is numbered
	hash   [hashSize]byte
	align  uint32
	abi    uint16
	kind   uint8
	flags  [2]uint8
}

type reloc struct {
	sym  *obj.LSym
	add  int64
	off  int32
	code uint16
	size uint8
}

// An auxSym is a symbol of the context, or a def that belongs in the given space.
type auxSym struct {
	sym   *obj.LSym
	def   *def
	space uint32
	kind  auxKind
}

// newDef translates a symbol, defined or not.
func (w *Writer) newDef(s *obj.LSym) *def {
	r := w.Target.release
	d := &def{
		name: s.Name, abi: uint16(s.ABI), kind: kindCodes[s.Type], size: s.Size, align: uint32(s.Align), aux: w.aux[s],
	}
	if s.Has(obj.AttrStatic) {
		d.abi = staticABI
	}
	for _, f := range symFlags {
		d.flags[0] |= flagIf(s.Has(f.attr), f.bit)
	}
	d.flags[1] = flagIf(r.allAreLinknames || s.Name == "main.main", linknameFlag)
	d.flags[1] |= flagIf(s.Has(obj.AttrABIWrapper), r.abiWrapperFlag)
	if !s.Has(obj.AttrOnList) {
		return d
	}
	if w.isFIPS(s) {
		d.kind++
		if w.Shared && s.Type != obj.STEXT && len(s.R) > 0 {
			w.ctxt.Errorf(s.Pos,
				"%s: data of the FIPS module cannot hold addresses, which change when it is loaded", s.Name)
		}
	}
	if s.Type == obj.STEXT && d.aux == nil {
		w.ctxt.Errorf(s.Pos, "%s: the function was not given to AddFunc", s.Name)
	}
	d.data, d.relocs = s.P, make([]reloc, len(s.R))
	for i, rel := range s.R {
		if int(rel.Type) >= len(relocCodes) || relocCodes[rel.Type] == 0 {
			w.ctxt.Errorf(s.Pos, "%s: a Go object cannot hold the relocation %v", s.Name, rel.Type)
			continue
		}
		d.relocs[i] = reloc{sym: rel.Sym, add: rel.Add, off: rel.Off, size: rel.Siz, code: relocCodes[rel.Type]}
	}
	return d
}

// isFIPS reports whether s is covered by the checksum of the FIPS 140 module,
// which the linker lays out in one piece.
func (w *Writer) isFIPS(s *obj.LSym) bool {
	const module = "crypto/internal/fips140"
	if s.Type > obj.SDATA || strings.HasSuffix(w.Package, "_test") {
		return false
	}
	if s.Has(obj.AttrStatic) {
		return w.Package == module || strings.HasPrefix(w.Package, module+"/")
	}
	if !strings.HasPrefix(s.Name, module+".") && !strings.HasPrefix(s.Name, module+"/") {
		return false
	}
	return s.Type == obj.STEXT || !isFuncdata(s.Name)
}

const stackMapPrefix = "gclocals·"

func isFuncdata(name string) bool {
	suffixes := []string{".args_stackmap", ".arginfo0", ".arginfo1", ".argliveinfo", ".stkobj", ".opendefer"}
	return strings.HasPrefix(name, stackMapPrefix) ||
		slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// Equal contents in different sections must not merge, so the section is part of the hash.
const (
	sectionData     = 0
	sectionFuncdata = 'F'
	sectionPCData   = 'P'
)

// contentHash returns the hash by which the linker merges symbols that have no relocations.
func contentHash(data []byte, size int64, section byte) (hash [hashSize]byte) {
	head := [10]byte{0: 1, 9: section}
	le.PutUint64(head[1:], uint64(size))
	h := sha256.New()
	h.Write(head[:])
	h.Write(bytes.TrimRight(data, "\x00"))
	var sum [sha256.Size]byte
	copy(hash[:], h.Sum(sum[:0]))
	return hash
}

// spaceOf says how the linker is to find a defined symbol, and sets the hash if by that.
func (w *Writer) spaceOf(s *obj.LSym, d *def) uint32 {
	hashed := s.Has(obj.AttrContentAddressable) && len(s.R) == 0
	switch {
	case hashed && isFuncdata(s.Name):
		d.hash = contentHash(s.P, s.Size, sectionFuncdata)
		return spaceHashed
	case hashed && s.Size <= 8:
		copy(d.hash[:], s.P)
		return spaceShortHashed
	case hashed:
		d.hash = contentHash(s.P, s.Size, sectionData)
		return spaceHashed
	case s.Has(obj.AttrStatic) && !s.Has(obj.AttrDuplicateOK) && !w.LinkShared:
		return spaceOwn
	}
	return spaceNamed
}
