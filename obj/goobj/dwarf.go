package goobj

import (
	"encoding/binary"
	"slices"

	"github.com/rvasm/rvasm/obj"
)

// Opcodes of a DWARF line program (DWARF 5, section 6.2.5).
const (
	lnsExtended    = 0
	lnsAdvancePC   = 2
	lnsAdvanceLine = 3
	lnsSetFile     = 4
	lnsPrologueEnd = 10
	lneEndSequence = 1
	lneSetAddress  = 2
)

// The parameters of special opcodes, which the linker writes into the program's header.
const (
	lineBase   = -4
	lineRange  = 10
	opcodeBase = 11
)

// lineAddressAt is where a line program holds its function's address.
const lineAddressAt = 3

// A lineProgram is one function's part of .debug_line.
type lineProgram struct {
	buf      []byte
	pc, line int32
	file     obj.FileID
}

func (l *lineProgram) reset(buf []byte) {
	*l = lineProgram{buf: append(buf, lnsExtended, 9, lneSetAddress, 0, 0, 0, 0, 0, 0, 0, 0), line: 1, file: 1}
}

// row says that the code from pc on comes from pos.
func (l *lineProgram) row(pc int32, pos obj.Pos, prologueEnd bool) {
	if pos.Line == l.line && pos.File == l.file && !prologueEnd && pc > 0 {
		return
	}
	if pos.File != l.file {
		l.buf = binary.AppendUvarint(append(l.buf, lnsSetFile), uint64(pos.File))
	}
	if prologueEnd {
		l.buf = append(l.buf, lnsPrologueEnd)
	}
	bytes, lines := pc-l.pc, pos.Line-l.line
	if lines < lineBase || lines >= lineBase+lineRange {
		l.buf = appendSLEB(append(l.buf, lnsAdvanceLine), lines)
		lines = 0
	}
	if bytes >= (255-opcodeBase)/lineRange {
		l.buf = binary.AppendUvarint(append(l.buf, lnsAdvancePC), uint64(bytes))
		bytes = 0
	}
	l.buf = append(l.buf, byte(opcodeBase+bytes*lineRange+lines-lineBase))
	l.pc, l.line, l.file = pc, pos.Line, pos.File
}

func (l *lineProgram) finish(size int32) []byte {
	l.buf = binary.AppendUvarint(append(l.buf, lnsAdvancePC), uint64(size-l.pc))
	l.buf = append(l.buf, lnsExtended, 1, lneEndSequence)
	return l.buf
}

func appendSLEB(b []byte, v int32) []byte {
	for ; v < -64 || v > 63; v >>= 7 {
		b = append(b, byte(v)|0x80)
	}
	return append(b, byte(v)&0x7f)
}

// The linker's abbreviations for a subprogram.
const (
	abbrevFunction = 3
	abbrevWrapper  = 4
)

// dwarfEntry returns the entry of .debug_info for a function.
func (w *Writer) dwarfEntry(s *obj.LSym) *def {
	d := &def{kind: kindDWARFFunc}
	b := []byte{abbrevFunction}
	if s.Has(obj.AttrWrapper) {
		b[0] = abbrevWrapper
	}
	b = append(append(b, s.Name...), 0)
	at := int32(len(b))
	if slices.Contains(w.Target.experiments, "dwarf5") {
		d.relocs = []reloc{{sym: s, off: at, size: 4, code: w.Target.release.textAddrReloc}}
		b = binary.AppendUvarint(le.AppendUint32(b, 0), uint64(s.Size))
	} else {
		d.relocs = []reloc{addressOf(s, at, 0), addressOf(s, at+8, s.Size)}
		b = le.AppendUint64(le.AppendUint64(b, 0), 0)
	}
	const opCallFrameCFA = 0x9c
	b = append(b, 1, opCallFrameCFA)
	if s.Has(obj.AttrWrapper) {
		b = append(b, 1) // a trampoline
	} else {
		pos := s.Func.Text.Pos
		b = binary.AppendUvarint(le.AppendUint32(b, uint32(pos.File)), uint64(pos.Line))
		b = append(b, flagIf(!s.Has(obj.AttrStatic), 1))
	}
	d.data = append(b, 0) // no children
	return d
}

func addressOf(s *obj.LSym, off int32, add int64) reloc {
	return reloc{sym: s, add: add, off: off, size: 8, code: relocCodes[obj.R_ADDR]}
}

func flagIf(on bool, flag uint8) uint8 {
	if on {
		return flag
	}
	return 0
}
