package goobj

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A File is an object as [Read] finds it.
type File struct {
	Header  string   // the first line, which names the toolchain
	Sources []string // the source files
	Symbols []*Symbol
}

// A Symbol is a named definition. A function has Func set, without Progs.
// Relocations of types that assembly cannot make have the type R_NONE.
type Symbol struct {
	*obj.LSym
	FIPS   bool
	Tables *Tables // of a function
}

// Tables is what the runtime knows of a function, in the linker's encoding.
type Tables struct {
	Info                   []byte // sizes, flags, first line and files
	SP, File, Line, Inline []byte
	PCData                 [][]byte
	Funcdata               []string // the symbols' names
}

// IsObject reports whether data starts like a Go object or an archive that may hold some.
func IsObject(data []byte) bool {
	return bytes.HasPrefix(data, []byte(headerPrefix)) || bytes.HasPrefix(data, []byte(archiveMagic))
}

const archiveMagic = "!<arch>\n"

var errDamaged = errors.New("damaged Go object")

// ReadAll reads an object, or each Go object in a package's archive. The result refers to data.
func ReadAll(data []byte) ([]*File, error) {
	rest, isArchive := bytes.CutPrefix(data, []byte(archiveMagic))
	if !isArchive {
		f, err := Read(data)
		if err != nil {
			return nil, err
		}
		return []*File{f}, nil
	}
	const memberHeader = 60
	var files []*File
	for len(rest) >= memberHeader {
		size, err := strconv.Atoi(strings.TrimSpace(string(rest[48:58])))
		if err != nil || size < 0 || size > len(rest)-memberHeader {
			return nil, errors.New("damaged archive")
		}
		member := rest[memberHeader:][:size]
		if bytes.HasPrefix(member, []byte(headerPrefix)) && !bytes.HasPrefix(rest, []byte("__.PKGDEF")) {
			f, err := Read(member)
			if err != nil {
				return nil, err
			}
			files = append(files, f)
		}
		rest = rest[min(memberHeader+size+size%2, len(rest)):]
	}
	if len(files) == 0 {
		return nil, errors.New("the archive holds no Go object; unpack other objects with ar x")
	}
	return files, nil
}

// Read reads an object that the Go toolchain or a [Writer] made for riscv64. The result refers to data.
func Read(data []byte) (*File, error) {
	text, body, found := bytes.Cut(data, []byte("\n!\n"))
	header, _, _ := bytes.Cut(text, []byte("\n"))
	fields := strings.Fields(string(header))
	if !found || !bytes.HasPrefix(header, []byte(headerPrefix)) || len(fields) < 5 {
		return nil, errors.New("not a Go object")
	}
	if fields[3] != "riscv64" {
		return nil, fmt.Errorf("the object is for %q, not riscv64", fields[3])
	}
	release, err := findRelease(fields[4])
	if err != nil {
		return nil, err
	}
	r := reader{release: release, text: string(body), others: map[ref]*obj.LSym{}, builtins: release.builtinNames()}
	if !r.cutBlocks(body) {
		return nil, errDamaged
	}
	f := &File{Header: string(header)}
	for record := range slices.Chunk(r.blocks[blkFiles], stringSize) {
		f.Sources = append(f.Sources, r.string(record))
	}
	f.Symbols = r.symbols()
	if r.damaged {
		return nil, errDamaged
	}
	return f, nil
}

type reader struct {
	release  *release
	text     string // the body again, so that names share memory
	blocks   [numBlocks][]byte
	syms     []*Symbol // definitions and then references
	first    [numBlocks]int
	others   map[ref]*obj.LSym // builtins, and symbols of imported packages
	builtins []string
	damaged  bool
}

// cutBlocks finds the blocks and checks that each holds whole records.
func (r *reader) cutBlocks(body []byte) bool {
	if len(body) < headerSize || !bytes.HasPrefix(body, []byte(magic)) {
		return false
	}
	sizes := [numBlocks]int{
		blkFiles: stringSize, blkOwnDefs: symSize, blkShortHashedDefs: symSize, blkHashedDefs: symSize,
		blkNamedDefs: symSize, blkNamedRefs: symSize, blkRelocs: relocSize, blkAux: auxSize, blkRefNames: refNameSize,
	}
	for b := range blkEnd {
		offsets := body[offsetsAt+4*int(b):]
		r.blocks[b] = r.span(body, uint64(le.Uint32(offsets)), uint64(le.Uint32(offsets[4:])))
		if len(r.blocks[b])%max(sizes[b], 1) != 0 {
			return false
		}
	}
	return !r.damaged
}

func (r *reader) span(b []byte, start, end uint64) []byte {
	if start > end || end > uint64(len(b)) {
		r.damaged = true
		return nil
	}
	return b[start:end:end]
}

// part returns the records of a block that belong to definition i.
func (r *reader) part(index, contents block, i, recordSize int) []byte {
	bounds := r.span(r.blocks[index], uint64(4*i), uint64(4*i+8))
	if r.damaged {
		return nil
	}
	size := uint64(recordSize)
	return r.span(r.blocks[contents], uint64(le.Uint32(bounds))*size, uint64(le.Uint32(bounds[4:]))*size)
}

func (r *reader) string(record []byte) string {
	size, start := uint64(le.Uint32(record)), uint64(le.Uint32(record[4:]))
	if start+size > uint64(len(r.text)) {
		r.damaged = true
		return ""
	}
	return r.text[start : start+size]
}

func (r *reader) symbols() []*Symbol {
	for b := blkOwnDefs; b <= blkNamedRefs; b++ {
		r.first[b] = len(r.syms)
		for record := range slices.Chunk(r.blocks[b], symSize) {
			r.syms = append(r.syms, r.symbol(record))
		}
	}
	for record := range slices.Chunk(r.blocks[blkRefNames], refNameSize) {
		r.others[readRef(record)] = &obj.LSym{Name: r.string(record[refSize:])}
	}
	defs := r.syms[:r.first[blkNamedRefs]]
	for i, s := range defs {
		s.P = r.part(blkDataIndex, blkData, i, 1)
	}
	var named []*Symbol
	for i, s := range defs {
		r.readRelocs(s, r.part(blkRelocIndex, blkRelocs, i, relocSize))
		if s.Type == obj.STEXT {
			r.readTables(s, r.part(blkAuxIndex, blkAux, i, auxSize))
		}
		if s.Name != "" && s.Type != obj.Sxxx {
			named = append(named, s)
		}
	}
	return named
}

func (r *reader) symbol(record []byte) *Symbol {
	s := &Symbol{LSym: &obj.LSym{
		Name: r.string(record), Size: int64(le.Uint32(record[13:])), Align: int32(le.Uint32(record[17:])),
	}}
	abi := le.Uint16(record[8:])
	if abi == staticABI {
		s.Set(obj.AttrStatic, true)
	} else {
		s.ABI = obj.ABI(abi)
	}
	for kind := obj.STEXT; kind <= obj.STLSBSS; kind++ {
		fips := kind <= obj.SDATA && record[10] == kindCodes[kind]+1
		if fips || record[10] == kindCodes[kind] {
			s.Type, s.FIPS = kind, fips
		}
	}
	for _, f := range symFlags {
		s.Set(f.attr, record[11]&f.bit != 0)
	}
	s.Set(obj.AttrABIWrapper, record[12]&r.release.abiWrapperFlag != 0)
	return s
}

func readRef(b []byte) ref { return ref{le.Uint32(b), le.Uint32(b[4:])} }

// resolve returns the symbol that to names; one with no name if it names none.
func (r *reader) resolve(to ref) *obj.LSym {
	if to.space >= spaceOwn && to.space != spaceBuiltin {
		i := uint64(r.first[blockOf(to.space)]) + uint64(to.index)
		if i < uint64(len(r.syms)) {
			return r.syms[i].LSym
		}
		r.damaged = true
	}
	if s, ok := r.others[to]; ok {
		return s
	}
	s := new(obj.LSym)
	if to.space == spaceBuiltin {
		s.Name = "builtin." + strconv.Itoa(int(to.index))
		if int64(to.index) < int64(len(r.builtins)) {
			s.Name = r.builtins[to.index]
		}
	}
	r.others[to] = s
	return s
}

func (r *reader) readRelocs(s *Symbol, records []byte) {
	for record := range slices.Chunk(records, relocSize) {
		rel := obj.Reloc{
			Off: int32(le.Uint32(record)), Siz: record[4], Add: int64(le.Uint64(record[7:])),
			Sym:  r.resolve(readRef(record[15:])),
			Type: obj.RelocType(max(slices.Index(relocCodes[:], le.Uint16(record[5:])), 0)),
		}
		s.R = append(s.R, rel)
	}
}

func (r *reader) readTables(s *Symbol, records []byte) {
	t := new(Tables)
	for record := range slices.Chunk(records, auxSize) {
		aux := r.resolve(readRef(record[1:]))
		switch auxKind(record[0]) {
		case auxFuncInfo:
			t.Info = aux.P
		case auxFuncdata:
			t.Funcdata = append(t.Funcdata, aux.Name)
		case auxPCSP:
			t.SP = aux.P
		case auxPCFile:
			t.File = aux.P
		case auxPCLine:
			t.Line = aux.P
		case auxPCInline:
			t.Inline = aux.P
		case auxPCData:
			t.PCData = append(t.PCData, aux.P)
		}
	}
	s.Tables, s.Func = t, new(obj.FuncInfo)
	if len(t.Info) >= 10 {
		s.Func.Args, s.Func.Locals = int32(le.Uint32(t.Info)), int32(le.Uint32(t.Info[4:]))
		s.Func.SPWrite = t.Info[9]&funcSPWrite != 0
		s.Set(obj.AttrTopFrame, t.Info[9]&funcTopFrame != 0)
	}
}
