package riscv

import (
	"encoding/binary"
	"slices"

	"github.com/rvasm/rvasm/obj"
)

// Options say how [Span] assembles.
type Options struct {
	// Syntax chooses whose bytes to match. GNUSyntax also compresses branches
	// and jumps. GoSyntax lets a jump go past 1 MiB, through REG_TMP.
	Syntax Syntax

	// Compress uses 16-bit instructions where it can, except for Progs marked NoCompress.
	Compress bool
}

// MaxSymbolSize is the most bytes that [Span] lays out in one symbol.
const MaxSymbolSize = 1 << 30

// Span assembles the machine instructions, aliases and directives listed at
// cursym.Func.Text. It sets each Prog's Pc, Size and Bits, replaces cursym's
// P, R and Size, and raises its Align to that of any PCALIGN. Errors go to ctxt.
//
// A branch that cannot reach its target grows in place to two or three
// instructions. Span may be called again after the list has been edited.
func Span(ctxt *obj.Link, cursym *obj.LSym, opts Options) {
	if cursym.Func == nil {
		return
	}
	var buffer [64]site
	s := spanner{ctxt: ctxt, sym: cursym, Options: opts}
	errors := ctxt.Errors
	l := s.encodeAll(buffer[:0])
	if ctxt.Errors > errors {
		return
	}
	l.relax()
	if l.size > MaxSymbolSize {
		s.tooLarge(cursym.Pos)
		return
	}
	s.emit(&l)
}

type spanner struct {
	ctxt *obj.Link
	sym  *obj.LSym
	Options
}

func (s *spanner) tooLarge(pos obj.Pos) {
	s.ctxt.Errorf(pos, "%s is larger than %d bytes", s.sym.Name, MaxSymbolSize)
}

// encodeAll encodes each instruction, gives each Prog a provisional Pc, and
// gathers those whose size depends on the layout.
func (s *spanner) encodeAll(sites []site) layout {
	var pc int64
	var last *obj.Prog
	pinned := false // the instruction is the second of a pair that a relocation covers
	for p := s.sym.Func.Text; p != nil; last, p = p, p.Link {
		p.Pc = int32(pc)
		if Info(p.As).Size == 0 && !s.expand(p) {
			p.Size = 0
			if p.As == obj.APCALIGN {
				sites = append(sites, s.alignSite(p))
			}
			pc += s.directiveSize(p)
		} else {
			compress := s.Compress && p.Mark&obj.NoCompress == 0 && !pinned
			if s.encode(p, compress) {
				sites = appendSite(sites, s.branchSite(p, compress))
			}
			pinned = p.From.Reloc.IsPair()
			pc += int64(p.Size)
		}
		if pc > MaxSymbolSize {
			s.tooLarge(p.Pos)
			return layout{}
		}
	}
	for _, site := range sites {
		t := site.p.Target
		if t != nil && t.Link == nil && t != last {
			s.ctxt.Errorf(site.p.Pos, "%s: its label is not in %s", s.Syntax.Mnemonic(site.p.As), s.sym.Name)
		}
	}
	return layout{sites: sites, provisional: pc, syntax: s.Syntax}
}

// appendSite is append, but makes room at once for the branches that follow,
// where append would leave four times the list behind as garbage.
func appendSite(sites []site, st site) []site {
	if len(sites) == cap(sites) {
		more := 0
		for p := st.p; p != nil; p = p.Link {
			if p.Target != nil || p.As == AJAL || p.As == obj.APCALIGN {
				more++
			}
		}
		sites = append(make([]site, 0, len(sites)+max(more, len(sites))+1), sites...)
	}
	return append(sites, st)
}

// expand rewrites the pseudo-instructions that both syntaxes have, and reports whether p was one.
func (s *spanner) expand(p *obj.Prog) bool {
	if Info(p.As).Name == "" {
		return false
	}
	ExpandVMSGE(s.ctxt, p, obj.REG_NONE, s.Syntax)
	return true
}

// encode sets p's Bits and Size, and reports whether it has a target to reach.
func (s *spanner) encode(p *obj.Prog, compress bool) bool {
	inst := &table[p.As]
	bits, err := Encode(p, s.Syntax)
	p.Bits, p.Size = bits, inst.Size
	switch {
	case err != nil:
		s.ctxt.Errorf(p.Pos, "%v", err)
	case inst.Is(Branches|Jumps) && inst.Operands[len(inst.Operands)-1].Class == ClassTarget:
		return true
	case compress:
		shorten(p, s.Syntax)
	}
	return false
}

// shorten gives an encoded instruction its 16-bit form, if it has one.
func shorten(p *obj.Prog, syntax Syntax) {
	if p.Size == 4 && p.From.Reloc|p.To.Reloc == obj.R_NONE {
		c := word(p.Bits).compress(syntax, p.Mark)
		if c != 0 || p.As == AUNIMP && syntax == GNUSyntax {
			p.Bits, p.Size = c, 2
		}
	}
}

// SpanOne sets the Bits and Size that [Span] would give p, which must be a
// machine instruction that is no branch or jump to a target. It lets a caller
// turn straight-line code into data as it goes, and keep only what needs layout.
func SpanOne(p *obj.Prog, opts Options) (err error) {
	p.Bits, err = Encode(p, opts.Syntax)
	p.Size = Info(p.As).Size
	if err == nil && opts.Compress && p.Mark&obj.NoCompress == 0 {
		shorten(p, opts.Syntax)
	}
	return err
}

// directiveSize checks a Prog that is no instruction and returns its provisional size.
func (s *spanner) directiveSize(p *obj.Prog) int64 {
	unit, count := int64(p.Aux), p.To.Offset
	switch p.As {
	case obj.ANOP, obj.ATEXT, obj.AFUNCDATA, obj.APCDATA:
		return 0
	case obj.APCALIGN:
		return provisionalPadding
	case AWORD:
		v := p.From.Offset
		if p.From.Type != obj.TYPE_CONST || v < -1<<31 || v >= 1<<32 {
			s.ctxt.Errorf(p.Pos, "WORD takes a constant of 32 bits")
		}
		p.Bits, p.Size = uint32(p.From.Offset), 4
		return 4
	case obj.AINT:
		count = 1
	case obj.ABYTES:
		unit = 1
		from := p.From
		if from.Sym == nil || from.Offset < 0 || count > int64(len(from.Sym.P))-from.Offset {
			count = -1
		}
	case obj.AFILL:
	default:
		s.ctxt.Errorf(p.Pos, "%v", notMachineError(p, s.Syntax))
		return 0
	}
	if unit < 1 || unit > 8 || count < 0 {
		s.ctxt.Errorf(p.Pos, "data directive has an impossible size")
		return 0
	}
	return unit * min(count, MaxSymbolSize+1)
}

// emit gives each Prog its final Pc and writes the bytes and the relocations.
func (s *spanner) emit(l *layout) {
	code, sites := s.sym.P[:0], l.sites
	if int64(cap(code)) < l.size {
		code = obj.Prefault(make([]byte, 0, l.size))
	}
	s.sym.R = s.sym.R[:0]
	for p := s.sym.Func.Text; p != nil; p = p.Link {
		p.Pc = int32(len(code))
		switch {
		case len(sites) > 0 && sites[0].p == p:
			code = s.emitSite(code, &sites[0])
			sites = sites[1:]
			continue
		case p.Size == 4:
			code = binary.LittleEndian.AppendUint32(code, p.Bits)
		case p.Size == 2:
			code = binary.LittleEndian.AppendUint16(code, uint16(p.Bits))
		default:
			code = appendData(code, p)
		}
		if p.From.Reloc|p.To.Reloc != obj.R_NONE {
			s.relocate(p, &p.From, len(code)-int(p.Pc))
			s.relocate(p, &p.To, len(code)-int(p.Pc))
		}
	}
	s.sym.P, s.sym.Size = code, int64(len(code))
}

func (s *spanner) relocate(p *obj.Prog, a *obj.Addr, size int) {
	switch {
	case a.Reloc == obj.R_NONE:
		return
	case a.Reloc.IsPair():
		size = 8
	case a.Reloc == obj.R_CALLIND:
		size = 0
	}
	if len(s.sym.R) == cap(s.sym.R) { // append grows a long list by too little at a time
		s.sym.R = slices.Grow(s.sym.R, len(s.sym.R)+1)
	}
	s.sym.R = append(s.sym.R, obj.Reloc{Off: p.Pc, Siz: uint8(size), Type: a.Reloc, Sym: a.Sym, Add: a.Offset})
}

func appendData(code []byte, p *obj.Prog) []byte {
	var value [8]byte
	if p.From.Reloc == obj.R_NONE {
		binary.LittleEndian.PutUint64(value[:], uint64(p.From.Offset))
	}
	switch p.As {
	case obj.AINT:
		return append(code, value[:p.Aux]...)
	case obj.ABYTES:
		return append(code, p.From.Sym.P[p.From.Offset:][:p.To.Offset]...)
	case obj.AFILL:
		return appendRepeated(code, value[:p.Aux], int(p.To.Offset))
	}
	return code
}

// appendRepeated appends count copies of unit to code, which has room for them.
func appendRepeated(code, unit []byte, count int) []byte {
	added := code[len(code):][:len(unit)*count]
	for done := copy(added, unit); done < len(added); done *= 2 {
		copy(added[done:], added[:done])
	}
	return code[:len(code)+len(added)]
}
