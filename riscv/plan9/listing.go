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
	if strings.IndexFunc(name, func(r rune) bool { return r == '_' || unicode.IsLetter(r) }) != 0 || isReserved(name) {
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
}
