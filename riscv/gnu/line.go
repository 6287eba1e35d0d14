package gnu

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/gnu/internal/dwarf"
)

// maxFileNumber bounds the table, which has an entry for each lower number too.
const maxFileNumber = 1 << 20

// lines is the state of .file and .loc.
type lines struct {
	source  string // the name of the file symbol
	files   []dwarf.File
	notStmt bool
	isa     int32
	view    int64 // how many rows before the last one share its place
}

type placedRow struct {
	dwarf.Row
	at location
}

// file handles "NAME" and NUMBER ["DIR"] "NAME" [md5 SUM] [source "TEXT"].
func (p *parser) file() {
	if p.peek() == '"' {
		p.lines.source = p.string()
		return
	}
	number := int(p.locNumber("file number", maxFileNumber))
	f := dwarf.File{Name: p.string()}
	if p.peek() == '"' {
		f.Dir, f.Name = f.Name, p.string()
	}
	for !p.atEnd() {
		word := p.word()
		switch word {
		case "md5":
			low, high := p.integer(p.word())
			f.MD5 = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, high), low)
		case "source":
			p.string()
		default:
			p.errorf("expected md5 or source, found %s", quote(word))
		}
	}
	files := p.lines.files
	if number >= len(files) {
		files = append(files, make([]dwarf.File, number+1-len(files))...)
	}
	old := files[number]
	if old.Name != "" && old.Name != f.Name {
		p.errorf("file number %d already stands for %s", number, quote(old.Name))
	}
	files[number], p.lines.files = f, files
}

// locNumber takes one of the numbers that only white space separates.
func (p *parser) locNumber(what string, most int64) int32 {
	e := p.unary()
	if !e.isConstant() || e.n < 0 || e.n > most {
		p.errorf("%s must be a constant between 0 and %d", what, most)
		return 0
	}
	return int32(e.n)
}

func (p *parser) loc() {
	l := &p.lines
	row := placedRow{at: p.here()}
	row.File, row.Line = p.locNumber("file number", maxFileNumber), p.locNumber("line", math.MaxInt32)
	if int(row.File) >= len(l.files) || l.files[row.File].Name == "" {
		p.errorf("no .file has the number %d", row.File)
	}
	if isDigit(p.peek()) {
		row.Column = p.locNumber("column", math.MaxInt32)
	}
	rows := &p.out.section.rows
	l.view++
	last := rows.newest()
	if last == nil || last.at != row.at {
		l.view = 0
	}
	for !p.atEnd() {
		p.locOption(&row.Row)
	}
	row.ISA = l.isa
	if !l.notStmt {
		row.Flags |= dwarf.IsStmt
	}
	p.chargeItems(2)
	rows.add(row)
}

func (p *parser) locOption(row *dwarf.Row) {
	word := p.word()
	switch word {
	case "basic_block":
		row.Flags |= dwarf.BasicBlock
	case "prologue_end":
		row.Flags |= dwarf.PrologueEnd
	case "epilogue_begin":
		row.Flags |= dwarf.EpilogueBegin
	case "is_stmt":
		p.lines.notStmt = p.locNumber(word, 1) == 0
	case "isa":
		p.lines.isa = p.locNumber(word, math.MaxInt32)
	case "discriminator":
		row.Discriminator = p.locNumber(word, math.MaxInt32)
	case "view":
		if p.peek() == '-' || isDigit(p.peek()) {
			p.lines.view = int64(p.locNumber(word, 0))
		} else {
			p.equate(p.name(), equation{expr: expr{n: p.lines.view}, kind: fixed})
		}
	default:
		p.errorf("unknown option %s of .loc", quote(word))
	}
}

func (p *parser) writeLines() {
	table := dwarf.LineTable{Version: cmp.Or(p.opts.DWARFVersion, 4), Files: p.lines.files}
	if len(table.Files) == 0 && p.opts.DebugLines {
		p.sourceLines(&table)
	}
	if len(table.Files) == 0 {
		return
	}
	if table.Files[0].Name != "" && len(p.lines.files) > 0 {
		table.Version = 5
	}
	p.nameFiles(table.Files)
	for _, s := range p.Sections {
		rows := make([]dwarf.Row, 0, s.rows.len)
		for r := range s.rows.all {
			r.PC = r.at.offset()
			rows = append(rows, r.Row)
		}
		if len(rows) > 0 {
			slices.SortStableFunc(rows, func(a, b dwarf.Row) int { return cmp.Compare(a.PC, b.PC) })
			table.Sequences = append(table.Sequences, dwarf.Sequence{Section: s.LSym, Rows: rows})
		}
	}
	section := p.table(".debug_line", 0, 1)
	if len(section.P) > 0 && len(table.Sequences) == 0 {
		return // the source brings a table of its own
	}
	start := dwarf.Address{Sym: section, Add: int64(len(section.P))}
	table.Append(section)
	info := p.table(".debug_info", 0, 1)
	if len(info.P) == 0 {
		table.AppendUnits(info, p.table(".debug_abbrev", 0, 1), start)
	}
}

// nameFiles fills the gaps in the numbering, where an empty name would end the table.
func (p *parser) nameFiles(files []dwarf.File) {
	if files[0].Name == "" && len(files) > 1 {
		files[0] = dwarf.File{Dir: p.opts.WorkDir, Name: files[1].Name}
	}
	for i := range files {
		files[i].Name = cmp.Or(files[i].Name, "<unknown>")
	}
}

// sourceLines describes the assembly source itself.
func (p *parser) sourceLines(table *dwarf.LineTable) {
	numbers := map[obj.FileID]int32{}
	for _, s := range p.Sections {
		if !s.IsCode() || s.Func == nil {
			continue
		}
		var rows []dwarf.Row
		var last obj.Pos
		for q := s.Func.Text; q != nil; q = q.Link {
			if q.As == obj.ANOP || q.As == obj.APCALIGN || q.Pos == last {
				continue
			}
			last = q.Pos
			if numbers[last.File] == 0 {
				numbers[last.File] = int32(len(numbers) + 1)
				table.Files = append(table.Files, dwarf.File{Name: p.ctxt.FileName(last.File)})
			}
			row := dwarf.Row{PC: int64(q.Pc), File: numbers[last.File], Line: last.Line, Flags: dwarf.IsStmt}
			rows = append(rows, row)
		}
		if len(rows) > 0 {
			table.Sequences = append(table.Sequences, dwarf.Sequence{Section: s.LSym, Rows: rows})
		}
	}
	if len(table.Files) > 0 {
		table.Files = slices.Insert(table.Files, 0, dwarf.File{})
	}
}
