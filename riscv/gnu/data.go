package gnu

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/gnu/internal/dwarf"
)

var le = binary.LittleEndian

// variableSize marks an AFILL whose size only layout can tell.
const variableSize = obj.MarkUser

// emit appends data to the current section.
func (p *parser) emit(b []byte) location { return p.emitAs(dataContent, b) }

func (p *parser) emitAs(c *content, b []byte) location {
	out := p.out
	if out.tail == nil && bytes.Count(b, []byte{0}) == len(b) {
		p.reserve(int64(len(b)))
		return location{}
	}
	if len(b) == 0 || !p.chargeData(int64(len(b))) {
		return location{}
	}
	p.begin(c)
	run := out.tail
	if run == nil || run.As != obj.ABYTES || p.keepsProgs() && run.Pos != p.pos {
		run = p.newProg(obj.ABYTES)
		run.From.Sym, run.From.Offset = &out.pool, int64(len(out.pool.P))
	}
	at := location{run, run.To.Offset}
	out.pool.P = append(withRoom(out.pool.P, len(b)), b...)
	run.To.Offset += int64(len(b))
	return at
}

// reserve adds n bytes to a section without contents.
func (p *parser) reserve(n int64) {
	s := p.out.section
	if n > MaxBSS-s.Size {
		p.fatalf("section %s is larger than the limit of %d TiB", s.Name, MaxBSS>>40)
		return
	}
	s.Size += n
}

// list calls item for each of the items between commas, of which there may be none.
func (p *parser) list(item func()) {
	for more := !p.atEnd(); more; more = p.accept(',') {
		item()
	}
}

// fits reports an error unless n is a signed or unsigned number of size bytes.
func (p *parser) fits(n int64, size int) {
	if size < 8 && (n < -1<<(8*size-1) || n >= 1<<(8*size)) {
		p.errorf("%d (%#x) does not fit in %d bits", n, uint64(n), 8*size)
	}
}

func (p *parser) integers(size int, reloc obj.RelocType) {
	for more := !p.atEnd(); more; more = p.accept(',') {
		var b [8]byte
		e, reloc := p.dataExpr(size, reloc)
		if e.isConstant() && reloc == obj.R_NONE {
			p.fits(e.n, size)
			le.PutUint64(b[:], uint64(e.n))
			p.emit(b[:size])
			continue
		}
		p.addFixup(p.emit(b[:size]), size, e, reloc)
	}
}

// dataExpr takes a data item, which may ask for a relocation of its own.
func (p *parser) dataExpr(size int, reloc obj.RelocType) (expr, obj.RelocType) {
	if !p.accept('%') {
		return p.expr(), reloc
	}
	name := p.word()
	switch {
	case name == "pltpcrel" && size == 4:
		reloc = obj.R_RISCV_PLT32
	case name == "gotpcrel" && size == 4:
		reloc = obj.R_RISCV_GOT32_PCREL
	case name == "dtprel" && size == 4:
		reloc = obj.R_RISCV_TLS_DTPREL32
	case name == "dtprel" && size == 8:
		reloc = obj.R_RISCV_TLS_DTPREL64
	default:
		p.errorf("%%%s cannot stand in %d bytes of data", name, size)
	}
	return p.expr(), reloc
}

func (p *parser) octa() {
	ahead := p.scanner
	var low, high uint64
	text := ahead.word()
	if isDigit(p.peek()) && (ahead.atEnd() || ahead.peek() == ',') {
		p.scanner = ahead
		low, high = p.integer(text)
	} else {
		n := p.constant()
		low, high = uint64(n), uint64(n>>63)
	}
	p.emit(le.AppendUint64(le.AppendUint64(nil, low), high))
}

func (p *parser) strings(terminated bool) {
	var buf [128]byte
	for more := !p.atEnd(); more; more = p.accept(',') {
		b := p.appendString(buf[:0])
		for p.peek() == '"' {
			b = p.appendString(b)
		}
		if terminated {
			b = append(b, 0)
		}
		p.emit(b)
	}
}

// wideStrings emits terminated strings in which each byte takes size bytes.
func (p *parser) wideStrings(size int) {
	p.list(func() {
		var b [8]byte
		for _, b[0] = range append(p.appendString(nil), 0) {
			p.emit(b[:size])
		}
	})
}

func (p *parser) base64() {
	b, err := base64.StdEncoding.DecodeString(p.string())
	if err != nil {
		p.errorf("%v", err)
	}
	p.emit(b)
}

func (p *parser) incbin() {
	f, ok := p.open(p.string())
	data := f.Text
	if p.accept(',') && p.peek() != ',' {
		data = data[p.constantIn("offset", 0, int64(len(data))):]
	}
	if p.accept(',') {
		data = data[:p.constantIn("length", 0, int64(len(data)))]
	}
	// What is skipped counts too, for the time that reading it takes.
	if ok && p.chargeExpansion(int64(len(f.Text)-len(data))/64) {
		p.emit([]byte(data))
	}
}

func (p *parser) leb128(signed bool) {
	e := p.expr()
	if e.isConstant() {
		p.emit(dwarf.AppendLEB128(nil, e.n, signed, 0))
		return
	}
	section := p.out.section
	// The size only grows, so that layout comes to an end.
	q := p.variableFill(1, 0, func(q *obj.Prog) int64 {
		return max(q.To.Offset, int64(len(dwarf.AppendLEB128(nil, p.eval(e, 0).n, signed, 0))))
	})
	p.afterLayout(func() {
		copy(section.P[q.Pc:], dwarf.AppendLEB128(nil, p.finalConstant(e), signed, int(q.To.Offset)))
	})
}

// variableFill emits as many copies of a value as count returns during layout.
func (p *parser) variableFill(size int, value int64, count func(*obj.Prog) int64) *obj.Prog {
	p.begin(dataContent)
	q := p.newProg(obj.AFILL)
	q.From.Offset, q.Aux, q.Mark = value, uint16(size), variableSize
	section := p.out.section
	p.duringLayout(func() bool {
		n := min(max(count(q), 0), MaxData+1)
		if n == q.To.Offset || !p.chargeData((n-q.To.Offset)*int64(size)) {
			return false
		}
		section.shift += (n - q.To.Offset) * int64(size)
		q.To.Offset = n
		return true
	})
	return q
}

// fill emits count copies of a value of size bytes.
func (p *parser) fill(count expr, size int, value int64) {
	count = p.fold(count)
	switch {
	case p.failed || size == 0:
	case !count.isConstant():
		section := p.out.section
		isOrg := count.tree != nil && section.start != nil && count.tree.x.sym == section.start
		p.variableFill(size, value, func(*obj.Prog) int64 {
			// Allowing for the changes before it settles a whole table of .org in one round.
			if isOrg {
				return p.eval(count, 0).n - section.shift
			}
			return p.eval(count, 0).n
		})
		p.afterLayout(func() { p.checkCount(p.finalConstant(count)) })
	case count.n <= 0:
		p.checkCount(count.n)
	case p.out.tail == nil && value == 0:
		p.reserve(min(count.n, MaxBSS+1) * int64(size))
	case p.chargeData(min(count.n, MaxData+1) * int64(size)):
		p.begin(dataContent)
		q := p.newProg(obj.AFILL)
		q.From.Offset, q.To.Offset, q.Aux = value, count.n, uint16(size)
	}
}

func (p *parser) checkCount(n int64) {
	if n < 0 {
		p.errorf("cannot move backwards: the size is %d", n)
	}
}

func (p *parser) optionalValue(size int) int64 {
	if !p.accept(',') {
		return 0
	}
	n := p.constant()
	p.fits(n, size)
	return n & (1<<(8*size) - 1)
}

func (p *parser) space(size int) { p.fill(p.expr(), size, p.optionalValue(size)) }

func (p *parser) fillDirective() {
	count, size, value := p.expr(), int64(1), int64(0)
	if p.accept(',') && p.peek() != ',' {
		size = p.constantIn("size", 0, 8)
	}
	if p.accept(',') {
		value = p.constant()
	}
	// By definition .fill takes 32 bits of its value, and zeros above them.
	if size > 0 {
		p.fits(value, int(min(size, 4)))
	}
	p.fill(count, int(size), value&(1<<(8*min(size, 4))-1))
}

// org pads up to an address, or to an offset in the section.
func (p *parser) org(to expr, value int64) {
	to = p.fold(to)
	if to.isConstant() && p.out.section != p.absolute {
		to.sym = p.startOf(p.out.section)
	}
	here := expr{sym: p.labelHere(dotName)}
	p.fill(p.combine(opSub, to, here), 1, value)
}

// startOf returns a label at the start of a section.
func (p *parser) startOf(s *Section) *Symbol {
	if s.start == nil {
		first := s.first
		s.start = p.newSymbol(".Lstart")
		s.start.anonymous, s.start.kind = true, label
		s.start.Sect, s.start.subsection, s.start.at.prog = s.LSym, first, first.head
	}
	return s.start
}

// alignment takes an alignment in bytes, or its logarithm.
func (p *parser) alignment(logarithm bool) int64 {
	const most = 30
	if logarithm {
		return 1 << p.constantIn("alignment exponent", 0, most)
	}
	n := max(p.constantIn("alignment", 0, 1<<most), 1)
	if bits.OnesCount64(uint64(n)) != 1 {
		p.errorf("alignment %d is not a power of two", n)
	}
	return n
}

// align handles ALIGNMENT[, [FILL][, MOST]] with a fill pattern of size bytes.
func (p *parser) align(logarithm bool, size int) {
	if p.atEnd() {
		return
	}
	n := p.alignment(logarithm)
	var pattern []byte
	var most int64
	if p.accept(',') && p.peek() != ',' && !p.atEnd() {
		value := p.constant()
		p.fits(value, size)
		pattern = le.AppendUint64(nil, uint64(value))[:size]
	}
	if p.accept(',') {
		most = p.constantIn("padding limit", 0, math.MaxInt32)
	}
	if !p.failed {
		p.alignTo(n, most, pattern)
	}
}

// alignTo pads with the pattern, or else with no-ops in code and zeros in data.
func (p *parser) alignTo(n, most int64, pattern []byte) {
	s := p.out.section
	s.Align = max(s.Align, int32(n))
	if p.out.tail == nil {
		pad := -s.Size & (n - 1)
		if most == 0 || pad <= most {
			p.reserve(pad)
		}
		return
	}
	if n == 1 || !p.chargeData(n-1) {
		return
	}
	q := p.newProg(obj.APCALIGN)
	q.From, q.To, q.Mark = obj.ConstAddr(n), obj.ConstAddr(most), p.mode.marks
	if pattern != nil || !s.IsCode() {
		q.Mark |= obj.FillByte
	}
	if len(pattern) == 1 {
		q.Aux = uint16(pattern[0])
	} else if pattern != nil {
		end := p.here()
		p.afterLayout(func() {
			for at := int64(q.Pc); at < end.offset(); at++ {
				s.P[at] = pattern[at%int64(len(pattern))]
			}
		})
	}
}
