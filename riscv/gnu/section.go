package gnu

import (
	"debug/elf"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// A Section is a section of the source. Assembly fills in the bytes and relocations of its LSym.
type Section struct {
	objelf.Section
	subsections map[int64]*subsection
	first       *subsection          // number 0, which is nearly always the one in use
	start       *Symbol              // a label at its beginning, if one was needed
	shift       int64                // what has been added to its size since the last span
	rows        chunkList[placedRow] // of its line table
	addresses   int                  // data items that will need a relocation each
	resolved    []int32              // the offsets of instructions whose relocations are not needed
	stale       bool                 // a size has changed since the last span
}

// IsCode reports whether the section is executable.
func (s *Section) IsCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

// One name may stand for several sections.
type sectionKey struct {
	name, group, follows string
	unique               int64
}

// A subsection is a list of Progs that grows at its end.
type subsection struct {
	section    *Section
	head, tail *obj.Prog // nil in a section without contents
	pool       obj.LSym  // the bytes of its ABYTES
	content    *content  // what was emitted last
	hasCode    bool

	early    map[*obj.Prog]fragmentOffset
	measured *obj.Prog
	reached  fragmentOffset
}

// A content is what a mapping symbol tells a disassembler: data follows, or code of some ISA.
type content struct {
	isa    riscv.ISA
	symbol string // for code, empty until it is needed
}

var dataContent = &content{symbol: objelf.DataSymbol}

func (c *content) isCode() bool { return c != nil && c != dataContent }

// A location is an offset from a Prog, or from the start of a section without contents.
type location struct {
	prog *obj.Prog
	off  int64
}

func (l location) offset() int64 {
	if l.prog == nil {
		return l.off
	}
	return int64(l.prog.Pc) + l.off
}

func (s *Section) subsection(p *parser, number int64) *subsection {
	if number == 0 && s.first != nil {
		return s.first
	}
	if s.subsections[number] == nil {
		out := &subsection{section: s}
		if s.Type != elf.SHT_NOBITS {
			out.head = p.ctxt.NewProg()
			out.head.As, out.head.Pos, out.tail = obj.ANOP, p.pos, out.head
		}
		s.subsections[number] = out
		p.chargeItems(5)
	}
	return s.subsections[number]
}

// join links the subsections into one list.
func (s *Section) join() {
	if s.Type == elf.SHT_NOBITS {
		return
	}
	s.Func = new(obj.FuncInfo)
	link := &s.Func.Text
	for _, number := range slices.Sorted(maps.Keys(s.subsections)) {
		out := s.subsections[number]
		*link, link = out.head, &out.tail.Link
	}
}

// newProg appends a Prog to the current section.
func (p *parser) newProg(as obj.As) *obj.Prog {
	q := p.ctxt.NewProg()
	q.As, q.Pos = as, p.pos
	p.chargeItems(1)
	out := p.out
	if out.tail != nil {
		out.tail.Link, out.tail = q, q
	} else {
		p.errorf("section %s has no contents; it can only take zeros", out.section.Name)
	}
	return q
}

// keepsProgs reports whether each statement of the current section needs a Prog of its own.
func (p *parser) keepsProgs() bool {
	if p.packing && (!p.opts.DebugLines || len(p.lines.files) > 0) {
		return false
	}
	return p.out.section.IsCode()
}

// here returns the current location.
func (p *parser) here() location {
	out := p.out
	switch {
	case out.tail == nil:
		return location{off: out.section.Size}
	case out.tail.As == obj.ANOP:
		return location{prog: out.tail}
	case out.tail.As == obj.ABYTES && !p.keepsProgs():
		return location{out.tail, out.tail.To.Offset}
	}
	return location{prog: p.newProg(obj.ANOP)}
}

// begin notes that code or data comes next.
func (p *parser) begin(c *content) {
	if p.out.content != c {
		p.changeContent(c)
	}
}

func (p *parser) changeContent(c *content) {
	out := p.out
	if c.isCode() && !out.content.isCode() {
		out.hasCode = true
		out.section.Align = max(out.section.Align, p.mode.instructionAlign())
	}
	out.content = c
	if out.section.IsCode() || out.hasCode {
		p.labelHere(p.mappingSymbol(c)).needed = true
	}
}

func (p *parser) mappingSymbol(c *content) string {
	if c.symbol == "" {
		c.symbol = objelf.CodeSymbol(c.isa)
		p.chargeExpansion(slowStepCost)
	}
	return c.symbol
}

// codeOf returns the one content that stands for code of isa.
func (p *parser) codeOf(isa riscv.ISA) *content {
	if p.codes[isa] == nil {
		p.codes[isa] = &content{isa: isa}
		p.chargeItems(1)
	}
	return p.codes[isa]
}

func (p *parser) sectionDirective(name string) bool {
	switch name {
	case ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss":
		p.enter(p.plainSection(name), p.subsectionNumber())
	case ".subsection":
		p.enter(p.out.section, p.subsectionNumber())
	case ".struct", ".offset":
		p.structure()
	case ".section":
		p.section(false)
	case ".pushsection":
		p.chargeItems(1)
		p.sectionStack = append(p.sectionStack, [2]*subsection{p.out, p.previous})
		p.section(true)
	case ".popsection":
		n := len(p.sectionStack) - 1
		if n < 0 {
			p.errorf(".popsection has no .pushsection")
			break
		}
		p.out, p.previous, p.sectionStack = p.sectionStack[n][0], p.sectionStack[n][1], p.sectionStack[:n]
	case ".previous":
		if p.previous == nil {
			p.errorf(".previous has no section to go back to")
			break
		}
		p.out, p.previous = p.previous, p.out
	default:
		return false
	}
	return true
}

func (p *parser) subsectionNumber() int64 {
	if p.atEnd() {
		return 0
	}
	return p.constantIn("subsection", 0, math.MaxInt32)
}

func (p *parser) enter(s *Section, number int64) {
	p.previous, p.out = p.out, s.subsection(p, number)
}

// structure enters the section whose labels are plain numbers.
func (p *parser) structure() {
	offset := p.constantIn("offset", -MaxBSS, MaxBSS)
	if p.absolute == nil {
		p.absolute = &Section{subsections: map[int64]*subsection{}}
		p.absolute.LSym, p.absolute.Type = &obj.LSym{Name: "*ABS*"}, elf.SHT_NOBITS
		p.absolute.subsection(p, 0)
	}
	p.absolute.Size = offset
	p.enter(p.absolute, 0)
}

func (p *parser) plainSection(name string) *Section {
	if s, ok := p.sectionsByKey[sectionKey{name: name}]; ok {
		return s
	}
	return p.declare(sectionKey{name: name}, usualSection(name))
}

func (p *parser) declare(key sectionKey, attrs objelf.Section) *Section {
	s := p.sectionsByKey[key]
	if s == nil {
		s = &Section{Section: attrs, subsections: map[int64]*subsection{}}
		s.LSym = &obj.LSym{Name: key.name, Pos: p.pos, Align: 1}
		if key.name == ".text" {
			s.Align = p.mode.instructionAlign()
		}
		s.first = s.subsection(p, 0)
		p.chargeItems(10 + len(key.name)/16)
		p.sectionsByKey[key] = s
		p.Sections = append(p.Sections, s)
	}
	return s
}

// usualSection returns the type and flags that a name implies.
func usualSection(name string) objelf.Section {
	const a, w = elf.SHF_ALLOC, elf.SHF_WRITE
	s := objelf.Section{Type: elf.SHT_PROGBITS}
	family := name
	i := strings.IndexByte(name[min(1, len(name)):], '.')
	if i >= 0 {
		family = name[:i+1]
	}
	switch {
	case family == ".text" || name == ".init" || name == ".fini":
		s.Flags = a | elf.SHF_EXECINSTR
	case family == ".data" || family == ".sdata" || name == ".data1":
		s.Flags = a | w
	case family == ".rodata" || family == ".srodata" || name == ".rodata1":
		s.Flags = a
	case family == ".bss" || family == ".sbss":
		s.Flags, s.Type = a|w, elf.SHT_NOBITS
	case family == ".tdata":
		s.Flags = a | w | elf.SHF_TLS
	case family == ".tbss":
		s.Flags, s.Type = a|w|elf.SHF_TLS, elf.SHT_NOBITS
	case family == ".init_array" || family == ".fini_array" || family == ".preinit_array":
		s.Flags, s.Type = a|w, sectionType(family[1:])
	case family == ".note" && name != stackNote:
		s.Type = elf.SHT_NOTE
	}
	return s
}

var sectionTypes = [...]string{
	elf.SHT_PROGBITS: "progbits", elf.SHT_NOTE: "note", elf.SHT_NOBITS: "nobits",
	elf.SHT_INIT_ARRAY: "init_array", elf.SHT_FINI_ARRAY: "fini_array", elf.SHT_PREINIT_ARRAY: "preinit_array",
}

// sectionType returns the type with that name, or SHT_NULL.
func sectionType(name string) elf.SectionType {
	return elf.SectionType(max(slices.Index(sectionTypes[:], name), 0))
}

// section handles NAME[, SUBSECTION][, "FLAGS"[, @TYPE[, ...]]]; only .pushsection takes the subsection.
func (p *parser) section(push bool) {
	var key sectionKey
	if p.peek() == '"' {
		key.name = p.name()
	} else {
		key.name = p.checkName(p.field())
	}
	var number int64
	more := p.accept(',')
	if push && more && p.peek() != '"' {
		number, more = p.subsectionNumber(), p.accept(',')
	}
	attrs := usualSection(key.name)
	typed := more && p.sectionAttributes(&key, &attrs)
	if p.failed {
		return
	}
	s, known := p.sectionsByKey[key]
	if !known {
		s = p.declare(key, attrs)
	}
	if more && (attrs.Flags&^s.Flags&^objelf.SHF_GNU_RETAIN != 0 || typed && attrs.Type != s.Type) {
		p.errorf("section %s has other flags or another type since %s", key.name, p.where(s.Pos))
	}
	s.Flags |= attrs.Flags & objelf.SHF_GNU_RETAIN
	if !known && key.follows != "" {
		target := p.symbol(key.follows)
		p.afterLayout(func() { s.Follows = p.finalAddress(expr{sym: target}).add.Sect })
	}
	p.enter(s, number)
}

// sectionAttributes takes the flags and what follows them, and reports whether that gives a type.
func (p *parser) sectionAttributes(key *sectionKey, attrs *objelf.Section) (typed bool) {
	letters := p.string()
	attrs.Flags |= p.sectionFlags(letters)
	typed = p.accept(',')
	if typed {
		name := p.typeName()
		attrs.Type = sectionType(name)
		if name != "" && isDigit(name[0]) {
			n, _ := p.integer(name)
			attrs.Type = elf.SectionType(n)
		}
		if attrs.Type == elf.SHT_NULL {
			p.errorf("unknown section type %s", quote(name))
		}
	}
	if attrs.Flags&elf.SHF_MERGE != 0 {
		p.expect(',')
		attrs.EntSize = p.constantIn("entry size", 1, math.MaxInt32)
	}
	if attrs.Flags&elf.SHF_LINK_ORDER != 0 {
		p.expect(',')
		if !p.accept('0') {
			key.follows = p.name()
		}
	}
	current := p.out.section
	if attrs.Flags&elf.SHF_GROUP != 0 {
		p.expect(',')
		key.group = p.name()
	} else if strings.Contains(letters, "?") && current.Group != nil {
		key.group, attrs.Comdat = current.Group.Name, current.Comdat
	}
	if key.group != "" {
		s := p.symbol(key.group)
		attrs.Group, attrs.Flags, s.needed = &s.LSym, attrs.Flags|elf.SHF_GROUP, true
	}
	for p.accept(',') {
		word := p.word()
		switch word {
		case "comdat":
			attrs.Comdat = true
		case "unique":
			p.expect(',')
			key.unique = 1 + p.constantIn("section number", 0, math.MaxUint32)
		default:
			p.errorf("expected comdat or unique, found %s", quote(word))
		}
	}
	return typed
}

// The flag ? has no bit: it asks for the group of the current section.
const sectionFlagLetters = "awxMSGToRe?"

var sectionFlags = [len(sectionFlagLetters)]elf.SectionFlag{
	elf.SHF_ALLOC, elf.SHF_WRITE, elf.SHF_EXECINSTR, elf.SHF_MERGE, elf.SHF_STRINGS, elf.SHF_GROUP,
	elf.SHF_TLS, elf.SHF_LINK_ORDER, objelf.SHF_GNU_RETAIN, objelf.SHF_EXCLUDE,
}

func (p *parser) sectionFlags(letters string) (flags elf.SectionFlag) {
	for _, c := range letters {
		i := strings.IndexRune(sectionFlagLetters, c)
		if i < 0 {
			p.errorf("unknown section flag %q; there are %s", c, sectionFlagLetters)
			break
		}
		flags |= sectionFlags[i]
	}
	return flags
}

// ident adds a string to the .comment section.
func (p *parser) ident() {
	current := p.out
	attrs := objelf.Section{Type: elf.SHT_PROGBITS, Flags: elf.SHF_MERGE | elf.SHF_STRINGS, EntSize: 1}
	p.out = p.declare(sectionKey{name: ".comment"}, attrs).subsection(p, 0)
	if p.out.content == nil {
		p.emit([]byte{0})
	}
	p.strings(true)
	p.out = current
}
