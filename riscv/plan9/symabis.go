package plan9

import (
	"fmt"
	"io"

	"github.com/rvasm/rvasm/obj"
)

// AppendSymABIs appends a line for each function that src defines, and for each
// use of a symbol, as go tool asm -gensymabis does. The go command asks for that
// before it has made go_asm.h, so operands are not checked. Errors go to ctxt.
func AppendSymABIs(out []byte, ctxt *obj.Link, name string, src io.Reader, opts Options) []byte {
	p := newParser(ctxt, name, src, opts)
	p.statements(func(w *word) {
		p.fn.pending, p.failed = nil, true
		verb := "ref"
		if w.as == obj.ATEXT {
			verb = "def"
		}
		for !p.atEnd() {
			if name, abi, ok := p.plainSymbol(); ok {
				out = fmt.Appendf(out, "%s %s %s\n", verb, p.qualified(name), abiNames[abi])
			}
			for !p.atEnd() && p.next().kind != ',' {
			}
		}
	})
	return out
}

// plainSymbol reads an operand such as $name<ABI0>+8(SB), and reports whether
// that is all of it and the symbol is visible to Go.
func (p *parser) plainSymbol() (*word, obj.ABI, bool) {
	p.accept('$')
	t := p.peek()
	if t.kind != tIdent || t.word.reg != obj.REG_NONE {
		return nil, 0, false
	}
	w := p.next().word
	static, abi := p.selector(w)
	ok := !static && (!p.accept('+') || p.accept(tInt)) && p.accept('(') &&
		p.peek().kind == tIdent && p.next().word.text == "SB" && p.accept(')') && (p.atEnd() || p.peek().kind == ',')
	return w, abi, ok
}
