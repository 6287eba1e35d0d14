package plan9

import (
	"strings"
	"unicode"

	"github.com/rvasm/rvasm/obj"
)

// FormatSource is like [Format], but gives source: label stands for p's Target,
// and symbols, whose names must have passed [Spellable], are spelled as in assembly.
func FormatSource(p *obj.Prog, label string) string {
	w := symPrinter{ctxt: new(obj.Link), prefix: "."}
	f := formatter{label: func(*obj.Prog) string { return label }, symbol: w.symbolName}
	return f.prog(p)
}

// Spellable returns name, or if Go syntax cannot write that, a similar one that it can.
func Spellable(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '.' || r == '/' || r != '·' && r != '∕' && isIdentRune(r) {
			return r
		}
		return '_'
	}, name)
	if strings.IndexFunc(name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) != 0 || IsReserved(name) {
		return "_" + name
	}
	return name
}

// byteDirective parses BYTE $n, which can spell the 16-bit encodings that have no mnemonic.
func (p *parser) byteDirective() {
	prog, ops := p.add(), p.operandList()
	if len(ops) != 1 || ops[0].Type != obj.TYPE_CONST || uint64(ops[0].Offset) > 0xff {
		p.errorf("BYTE takes one constant from 0 to 255")
		makeNop(prog)
		return
	}
	prog.As, prog.From, prog.Aux = obj.AINT, ops[0].Addr, 1
	p.fn.hasBytes = true
}

func isByte(p *obj.Prog) bool { return p.As == obj.AINT && p.Aux == 1 }

// checkBytePairs refuses what would put code at an odd address, where it cannot
// run and the runtime's tables cannot describe it.
func (p *parser) checkBytePairs() {
	for prog := p.fn.sym.Func.Text; prog != nil; prog = prog.Link {
		if !isByte(prog) {
			continue
		}
		if prog.Link == nil || !isByte(prog.Link) {
			p.ctxt.Errorf(prog.Pos, "BYTE: another must follow, since code comes in units of two bytes")
			continue
		}
		prog.Link.Pos = prog.Pos // no line may start within the unit
		prog = prog.Link
	}
}
