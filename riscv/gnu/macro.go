package gnu

import (
	"math"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

type macro struct {
	name   string
	pos    obj.Pos
	params []parameter
	index  map[string]int // of each parameter
	block  source.Block
	bodies [2]*source.Body // without and with .altmacro
	calls  int
}

type parameter struct {
	name, fallback   string
	required, vararg bool
}

// block reads the statements up to the directive that closes the block just opened.
func (p *parser) block(opener string) (b source.Block) {
	p.finishStatement()
	for depth := 1; ; {
		stmt, pos := p.input().Next()
		if stmt == "" {
			p.fatalf("%s is not closed with %s", opener, closerOf(opener))
			return b
		}
		word, at := source.Keyword(stmt)
		word = strings.ToLower(word)
		if closerOf(word) == closerOf(opener) {
			depth++
		} else if word == closerOf(opener) || word == ".endmacro" && opener == ".macro" {
			depth--
		}
		if depth == 0 {
			if at > 0 {
				b.Add(stmt[:at], pos)
			}
			return b
		}
		b.Add(stmt, pos)
	}
}

func closerOf(directive string) string {
	switch directive {
	case ".macro":
		return ".endm"
	case ".rept", ".rep", ".irp", ".irpc":
		return ".endr"
	}
	return ""
}

func (p *parser) defineMacro() {
	m := &macro{name: p.name(), pos: p.pos, index: map[string]int{}}
	for p.accept(','); !p.atEnd(); p.accept(',') {
		param := p.parameter()
		_, twice := m.index[param.name]
		if twice {
			p.errorf("macro %s has two parameters named %s", m.name, param.name)
		}
		n := len(m.params)
		if n > 0 && m.params[n-1].vararg {
			p.errorf("only the last parameter can be :vararg")
		}
		m.index[param.name] = len(m.params)
		m.params = append(m.params, param)
	}
	key := strings.ToLower(m.name)
	old := p.macros[key]
	if old != nil {
		p.errorf("macro %s is already defined at %s", m.name, p.where(old.pos))
	}
	p.chargeItems(5 + 2*len(m.params))
	m.block = p.block(".macro")
	p.macros[key] = m
}

func (p *parser) parameter() parameter {
	param := parameter{name: p.name()}
	if p.accept(':') {
		qualifier := p.word()
		switch qualifier {
		case "req":
			param.required = true
		case "vararg":
			param.vararg = true
		default:
			p.errorf("unknown qualifier %s; there are req and vararg", quote(qualifier))
		}
	}
	if p.accept('=') {
		param.fallback = p.argument()
	}
	return param
}

func (p *parser) purgeMacro() {
	for more := true; more; more = p.accept(',') {
		name := p.name()
		if p.macros[strings.ToLower(name)] == nil {
			p.errorf("macro %s is not defined", name)
		}
		delete(p.macros, strings.ToLower(name))
	}
}

// argument takes one argument of a macro or .irp, without the quotes around it.
func (p *parser) argument() string {
	if p.altMacro && p.accept('%') {
		return strconv.FormatInt(p.constant(), 10)
	}
	if p.altMacro && p.peek() == '<' {
		text, n := source.Bracketed(p.s[p.i:])
		if n > 0 {
			p.moveTo(p.i + n)
			return text
		}
	}
	arg := p.take(source.ArgEnd(p.s, p.i))
	if len(arg) >= 2 && arg[0] == '"' && source.QuoteEnd(arg, 0) == len(arg) {
		return arg[1 : len(arg)-1]
	}
	return arg
}

// keyword takes NAME= if that comes next, and returns the index of that parameter.
func (p *parser) keyword(m *macro) (int, bool) {
	ahead := p.scanner
	name := ahead.word()
	if name == "" || !ahead.accept('=') || ahead.peek() == '=' {
		return 0, false
	}
	i, ok := m.index[name]
	if ok {
		p.scanner = ahead
	}
	return i, ok
}

func (p *parser) callMacro(m *macro) {
	args := append(p.arguments[:0], make([]string, len(m.params))...)
	p.arguments = args
	for next := 0; !p.atEnd(); next++ {
		i, named := p.keyword(m)
		if !named {
			i = next
		}
		switch {
		case i >= len(args):
			p.errorf("too many arguments for macro %s, which takes %d", m.name, len(args))
		case m.params[i].vararg:
			args[i] = p.rest()
		default:
			args[i] = p.argument()
			p.accept(',')
		}
	}
	for i := range m.params {
		param := &m.params[i]
		if args[i] == "" {
			args[i] = param.fallback
			if param.required {
				p.errorf("macro %s needs a value for %s", m.name, param.name)
			}
		}
	}
	if p.failed || !p.chargeExpansion(int64(len(args))) {
		return
	}
	body := &m.bodies[0]
	if p.altMacro {
		body = &m.bodies[1]
	}
	if *body == nil {
		*body = m.block.Body(m.index, p.altMacro)
	}
	call := source.Call{Args: args, Serial: p.macroCalls, Count: m.calls}
	p.macroCalls++
	m.calls++
	if p.chargeExpansion((*body).Size(call) + expansionCost) {
		p.push(input{Reader: (*body).Expand(p.ctxt, call), macro: m})
	}
}

// exitMacro abandons the innermost macro, with the repetitions and conditionals that are open in it.
func (p *parser) exitMacro() {
	for i := len(p.inputs) - 1; i >= 0; i-- {
		in := &p.inputs[i]
		if in.macro != nil {
			p.conditions, p.inputs = p.conditions[:min(in.conditions, len(p.conditions))], p.inputs[:i]
			return
		}
	}
	p.errorf(".exitm is outside a macro")
}

// A repetition is the state of a .rept, .irp or .irpc.
type repetition struct {
	body        *source.Body
	values      []string // of the parameter; nil for .rept
	done, total int
}

func (p *parser) rept(directive string) {
	total := p.constantIn("repeat count", 0, math.MaxInt64)
	b := p.block(directive)
	r := &repetition{body: b.Body(nil, false), total: int(min(total, MaxExpansion))}
	// A count that cannot succeed is refused before the work is done.
	if total > 0 && r.body.Size(source.Call{})+expansionCost > p.budget/total {
		p.chargeExpansion(p.budget + 1)
	}
	p.push(input{repetition: r})
}

func (p *parser) irp(directive string) {
	name := p.name()
	p.accept(',')
	var values []string
	for !p.atEnd() && p.chargeExpansion(valueCost) {
		values = append(values, p.argument())
		if p.accept(',') && p.atEnd() {
			values = append(values, "")
		}
	}
	if directive == ".irpc" {
		text := strings.Join(values, "")
		if p.chargeExpansion(valueCost * int64(len(text))) {
			values = strings.Split(text, "")
		}
	}
	if len(values) == 0 {
		values = []string{""}
	}
	b := p.block(directive)
	body := b.Body(map[string]int{name: 0}, p.altMacro)
	p.push(input{repetition: &repetition{body: body, values: values, total: len(values)}})
}

// repeat starts the next round of in, if it has one.
func (p *parser) repeat(in *input) bool {
	r := in.repetition
	if r == nil || r.done == r.total {
		return false
	}
	call := source.Call{Serial: p.macroCalls, Count: r.done}
	if r.values != nil {
		call.Args = r.values[r.done:]
	}
	r.done++
	if p.chargeExpansion(r.body.Size(call) + expansionCost) {
		in.Reader = r.body.Expand(p.ctxt, call)
	}
	return true
}
