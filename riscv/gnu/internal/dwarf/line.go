package dwarf

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
)

// A LineTable maps addresses to places in the source.
type LineTable struct {
	Version   int
	Files     []File // by number; the first names the unit and the working directory
	Sequences []Sequence
}

// A File is a source file.
type File struct {
	Dir, Name string
	MD5       []byte
}

// A Sequence is the rows of one section, in order of address.
type Sequence struct {
	Section *obj.LSym
	Rows    []Row
}

// A Row is the place of the code at PC.
type Row struct {
	PC                 int64
	File, Line, Column int32
	Discriminator, ISA int32
	Flags              RowFlags
}

// RowFlags holds the boolean registers of a Row.
type RowFlags uint8

// The flags.
const (
	IsStmt RowFlags = 1 << iota
	BasicBlock
	PrologueEnd
	EpilogueBegin
)

// The opcodes of the line number program, and the parameters of its special ones.
const (
	lnsCopy          = 1
	lnsAdvancePC     = 2
	lnsAdvanceLine   = 3
	lnsSetFile       = 4
	lnsSetColumn     = 5
	lnsNegateStmt    = 6
	lnsBasicBlock    = 7
	lnsPrologueEnd   = 10
	lnsEpilogueBegin = 11
	lnsSetISA        = 12

	lneEndSequence   = 1
	lneSetAddress    = 2
	lneDiscriminator = 4

	lineBase   = -5
	lineRange  = 14
	opcodeBase = 13
)

// Forms of attributes, and the kinds of content in a version 5 file entry.
const (
	formAddr      = 0x01
	formData2     = 0x05
	formData4     = 0x06
	formString    = 0x08
	formUdata     = 0x0f
	formSecOffset = 0x17
	formData16    = 0x1e

	lnctPath      = 1
	lnctDirectory = 2
	lnctMD5       = 5

	addressSize = 8
)

// Append appends the table to .debug_line.
func (t *LineTable) Append(section *obj.LSym) {
	w := writer{section}
	w.withLength(func() {
		w.P = le.AppendUint16(w.P, uint16(t.Version))
		if t.Version >= 5 {
			w.bytes(addressSize, 0)
		}
		w.withLength(func() { t.header(w) })
		for _, s := range t.Sequences {
			s.program(w)
		}
	})
}

func (t *LineTable) header(w writer) {
	const instructionLength, opsPerInstruction, defaultIsStmt = 1, 1, 1
	w.bytes(instructionLength)
	if t.Version >= 4 {
		w.bytes(opsPerInstruction)
	}
	w.bytes(defaultIsStmt, 256+lineBase, lineRange, opcodeBase)
	w.bytes(0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1) // how many operands each standard opcode has

	dirs, dirIndex := []string{t.Files[0].Dir}, map[string]int64{t.Files[0].Dir: 0, "": 0}
	for _, f := range t.Files {
		if _, ok := dirIndex[f.Dir]; !ok {
			dirIndex[f.Dir], dirs = int64(len(dirs)), append(dirs, f.Dir)
		}
	}
	if t.Version < 5 {
		for _, dir := range dirs[1:] {
			w.P = cstring(w.P, dir)
		}
		w.bytes(0)
		for _, f := range t.Files[1:] {
			w.P = append(uleb(cstring(w.P, f.Name), dirIndex[f.Dir]), 0, 0)
		}
		w.bytes(0)
		return
	}
	w.P = uleb(append(w.P, 1, lnctPath, formString), int64(len(dirs)))
	for _, dir := range dirs {
		w.P = cstring(w.P, dir)
	}
	sums := !slices.ContainsFunc(t.Files, func(f File) bool { return f.MD5 == nil })
	if sums {
		w.bytes(3, lnctPath, formString, lnctDirectory, formUdata, lnctMD5, formData16)
	} else {
		w.bytes(2, lnctPath, formString, lnctDirectory, formUdata)
	}
	w.P = uleb(w.P, int64(len(t.Files)))
	for _, f := range t.Files {
		w.P = uleb(cstring(w.P, f.Name), dirIndex[f.Dir])
		if sums {
			w.bytes(f.MD5...)
		}
	}
}

func (s Sequence) program(w writer) {
	last := Row{PC: s.Rows[0].PC, File: 1, Line: 1, Flags: IsStmt}
	w.bytes(0, 1+addressSize, lneSetAddress)
	w.address(Address{s.Section, last.PC}, obj.R_RISCV_64, addressSize)
	for _, r := range s.Rows {
		w.P = r.step(r.registers(w.P, last), last)
		last = r
	}
	w.P = append(uleb(append(w.P, lnsAdvancePC), s.Section.Size-last.PC), 0, 1, lneEndSequence)
}

// registers sets all that differs from the last row but the address and the line.
func (r Row) registers(b []byte, last Row) []byte {
	if r.File != last.File {
		b = uleb(append(b, lnsSetFile), int64(r.File))
	}
	if r.Column != last.Column {
		b = uleb(append(b, lnsSetColumn), int64(r.Column))
	}
	if r.ISA != last.ISA {
		b = uleb(append(b, lnsSetISA), int64(r.ISA))
	}
	if r.Discriminator != 0 {
		n := uleb(nil, int64(r.Discriminator))
		b = append(append(b, 0, byte(1+len(n)), lneDiscriminator), n...)
	}
	changed := r.Flags ^ last.Flags&IsStmt
	for bit, op := range [...]byte{lnsNegateStmt, lnsBasicBlock, lnsPrologueEnd, lnsEpilogueBegin} {
		if changed>>bit&1 != 0 {
			b = append(b, op)
		}
	}
	return b
}

// step moves to the row's address and line, and adds the row.
func (r Row) step(b []byte, last Row) []byte {
	lines, bytes := int64(r.Line)-int64(last.Line), r.PC-last.PC
	if lines < lineBase || lines >= lineBase+lineRange {
		b, lines = sleb(append(b, lnsAdvanceLine), lines), 0
	}
	special := lines - lineBase + opcodeBase
	if special+bytes*lineRange > 255 {
		b, bytes = uleb(append(b, lnsAdvancePC), bytes), 0
	}
	if lines == 0 && bytes == 0 {
		return append(b, lnsCopy)
	}
	return append(b, byte(special+bytes*lineRange))
}

// AppendUnits writes the least .debug_info and .debug_abbrev by which a debugger
// finds the table, which lies at lines: one compilation unit for each sequence.
func (t *LineTable) AppendUnits(info, abbrev *obj.LSym, lines Address) {
	const (
		tagCompileUnit, unitCompile, langAssembly = 0x11, 1, 0x8001

		atName, atStmtList, atLowPC, atHighPC, atLanguage, atCompDir = 0x03, 0x10, 0x11, 0x12, 0x13, 0x1b
	)
	abbrevs, offsetForm := Address{abbrev, int64(len(abbrev.P))}, byte(formSecOffset)
	if t.Version < 4 {
		offsetForm = formData4
	}
	writer{abbrev}.bytes(1, tagCompileUnit, 0, atStmtList, offsetForm, atLowPC, formAddr, atHighPC, formAddr,
		atName, formString, atCompDir, formString, atLanguage, formData2, 0, 0, 0)
	w := writer{info}
	for _, s := range t.Sequences {
		w.withLength(func() {
			w.P = le.AppendUint16(w.P, uint16(t.Version))
			if t.Version >= 5 {
				w.bytes(unitCompile, addressSize)
			}
			w.address(abbrevs, obj.R_RISCV_32, 4)
			if t.Version < 5 {
				w.bytes(addressSize)
			}
			w.bytes(1)
			w.address(lines, obj.R_RISCV_32, 4)
			w.address(Address{s.Section, 0}, obj.R_RISCV_64, addressSize)
			w.address(Address{s.Section, s.Section.Size}, obj.R_RISCV_64, addressSize)
			w.P = le.AppendUint16(cstring(cstring(w.P, t.Files[0].Name), t.Files[0].Dir), langAssembly)
		})
	}
}
