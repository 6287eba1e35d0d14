package goobj

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/rvasm/rvasm/obj"
)

// Config describes an object.
type Config struct {
	Target  *Target
	Package string // the import path; without one, the linker refuses the object

	Shared     bool // the code is position-independent
	LinkShared bool // it will be linked against Go shared libraries
	Std        bool // the package is in the standard library

	// FileName turns a source file's name into the one for tracebacks. Nil keeps it.
	FileName func(string) string
}

// A Writer makes an object of the Text and Data of one context.
type Writer struct {
	Config
	ctxt     *obj.Link
	prefix   string
	tables   tables
	aux      map[*obj.LSym][]auxSym
	pcTables map[[hashSize]byte]*def
}

// NewWriter returns a Writer for ctxt, to which it also reports errors.
func NewWriter(ctxt *obj.Link, c Config) *Writer {
	return &Writer{
		Config: c, ctxt: ctxt, prefix: obj.PackagePrefix(c.Package) + ".",
		aux: map[*obj.LSym][]auxSym{}, pcTables: map[[hashSize]byte]*def{},
	}
}

// Write writes the object, once, after [Writer.AddFunc] has seen each function.
// If the context holds errors, it writes nothing and returns them.
func (w *Writer) Write(out io.Writer) error {
	l := layout{Writer: w, refs: make(map[*obj.LSym]ref, len(w.ctxt.Text)+len(w.ctxt.Data))}
	l.number()
	if err := w.ctxt.Err(); err != nil {
		return err
	}
	head, err := l.encode()
	if err != nil {
		return err
	}
	for _, part := range head {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	for d := range l.definitions {
		if _, err := out.Write(d.data); err != nil {
			return err
		}
	}
	return nil
}

// A layout numbers the symbols and encodes the blocks.
type layout struct {
	*Writer
	refs    map[*obj.LSym]ref
	defs    [numBlocks][]*def
	blocks  [numBlocks][]byte
	strings []byte
}

// definitions yields the defined symbols in the order of the index blocks.
func (l *layout) definitions(yield func(*def) bool) {
	for b := blkOwnDefs; b <= blkNamedDefs; b++ {
		for _, d := range l.defs[b] {
			if !yield(d) {
				return
			}
		}
	}
}

func blockOf(space uint32) block {
	switch space {
	case spaceOwn:
		return blkOwnDefs
	case spaceShortHashed:
		return blkShortHashedDefs
	case spaceHashed:
		return blkHashedDefs
	}
	return blkNamedDefs
}

func (l *layout) place(d *def, space uint32) {
	list := &l.defs[blockOf(space)]
	d.ref = ref{space, uint32(len(*list))}
	*list = append(*list, d)
}

func (l *layout) number() {
	// The linker lays out symbols of one size in the order of their objects,
	// so pooled constants go where the Go toolchain puts them: last, by name.
	data := slices.Clone(l.ctxt.Data)
	key := func(s *obj.LSym) string {
		if s.Has(obj.AttrContentAddressable) {
			return s.Name
		}
		return ""
	}
	slices.SortStableFunc(data, func(a, b *obj.LSym) int { return cmp.Compare(key(a), key(b)) })
	for _, s := range slices.Concat(l.ctxt.Text, data) {
		d := l.newDef(s)
		l.place(d, l.spaceOf(s, d))
		l.refs[s] = d.ref
	}
	for _, s := range l.ctxt.Text {
		for _, a := range l.aux[s] {
			if a.def != nil && a.def.ref == (ref{}) {
				l.place(a.def, a.space)
			}
		}
	}
}

// refTo returns the reference to s, which it lists as undefined if it has none yet.
func (l *layout) refTo(s *obj.LSym) ref {
	r, ok := l.refs[s]
	if ok || s == nil {
		return r
	}
	builtins := l.Target.release.builtins
	i := slices.IndexFunc(builtins, func(b builtin) bool { return b.name == s.Name })
	if i >= 0 && s.ABI == obj.ABI0 && !s.Has(obj.AttrStatic) && !l.LinkShared {
		r = ref{spaceBuiltin, builtins[i].index}
	} else {
		r = ref{spaceNamed, uint32(len(l.defs[blkNamedDefs]) + len(l.defs[blkNamedRefs]))}
		l.defs[blkNamedRefs] = append(l.defs[blkNamedRefs], l.newDef(s))
	}
	l.refs[s] = r
	return r
}

func (l *layout) appendString(b []byte, s string) []byte {
	b = le.AppendUint32(le.AppendUint32(b, uint32(len(s))), uint32(headerSize+len(l.strings)))
	l.strings = append(l.strings, s...)
	return b
}

func appendRef(b []byte, r ref) []byte { return le.AppendUint32(le.AppendUint32(b, r.space), r.index) }

// encode returns all of the object that precedes the symbols' contents.
func (l *layout) encode() ([][]byte, error) {
	l.blocks[blkPackages] = l.appendString(nil, "") // package 0 is none
	l.encodeFiles()
	dataSize := l.encodeContents()
	l.encodeSymbols()

	flags := objFromAssembly | flagIf(l.Shared, objShared) |
		flagIf(l.Package == "", objUnlinkable) | flagIf(l.Std, objStd)
	head := []byte(l.Target.header() + magic)
	head = le.AppendUint32(le.AppendUint64(head, 0), uint32(flags))
	offset := int64(headerSize + len(l.strings))
	for b, contents := range l.blocks {
		head = le.AppendUint32(head, uint32(offset))
		offset += int64(len(contents))
		if block(b) == blkData {
			offset += dataSize
		}
	}
	if offset > math.MaxUint32 {
		return nil, errors.New("the object would be larger than 4 GiB")
	}
	return append([][]byte{head, l.strings}, l.blocks[:blkData]...), nil
}

func (l *layout) encodeFiles() {
	for id := obj.FileID(1); id != 0 && l.ctxt.FileName(id) != ""; id++ {
		name := l.ctxt.FileName(id)
		if l.FileName != nil {
			name = l.FileName(name)
		}
		l.blocks[blkFiles] = l.appendString(l.blocks[blkFiles], name)
	}
}

// encodeContents encodes relocations, auxiliary symbols and the indexes, and returns the size of the data.
func (l *layout) encodeContents() (dataSize int64) {
	var numRelocs, numAux int
	for d := range l.definitions {
		numRelocs, numAux = numRelocs+len(d.relocs), numAux+len(d.aux)
	}
	relocs, aux := make([]byte, 0, numRelocs*relocSize), make([]byte, 0, numAux*auxSize)
	index := func() {
		l.blocks[blkRelocIndex] = le.AppendUint32(l.blocks[blkRelocIndex], uint32(len(relocs)/relocSize))
		l.blocks[blkAuxIndex] = le.AppendUint32(l.blocks[blkAuxIndex], uint32(len(aux)/auxSize))
		l.blocks[blkDataIndex] = le.AppendUint32(l.blocks[blkDataIndex], uint32(dataSize))
	}
	for d := range l.definitions {
		index()
		dataSize += int64(len(d.data))
		for _, r := range d.relocs {
			relocs = append(le.AppendUint32(relocs, uint32(r.off)), r.size)
			relocs = le.AppendUint64(le.AppendUint16(relocs, r.code), uint64(r.add))
			relocs = appendRef(relocs, l.refTo(r.sym))
		}
		for _, a := range d.aux {
			aux = append(aux, byte(a.kind))
			if a.def != nil {
				aux = appendRef(aux, a.def.ref)
			} else {
				aux = appendRef(aux, l.refTo(a.sym))
			}
		}
	}
	index()
	l.blocks[blkRelocs], l.blocks[blkAux] = relocs, aux
	return dataSize
}

func (l *layout) encodeSymbols() {
	for b := blkOwnDefs; b <= blkNamedRefs; b++ {
		out := make([]byte, 0, symSize*len(l.defs[b]))
		for _, d := range l.defs[b] {
			out = append(le.AppendUint16(l.appendString(out, d.name), d.abi), d.kind, d.flags[0], d.flags[1])
			out = le.AppendUint32(le.AppendUint32(out, uint32(max(d.size, int64(len(d.data))))), d.align)
		}
		l.blocks[b] = out
	}
	for _, d := range l.defs[blkShortHashedDefs] {
		l.blocks[blkShortHashes] = append(l.blocks[blkShortHashes], d.hash[:8]...)
	}
	for _, d := range l.defs[blkHashedDefs] {
		l.blocks[blkHashes] = append(l.blocks[blkHashes], d.hash[:]...)
	}
}
