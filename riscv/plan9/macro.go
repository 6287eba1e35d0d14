package plan9

import (
	"io"
	"slices"
	"strings"
)

type macro struct {
	params int     // -1 if it has no parentheses
	body   []token // last first, as the pending tokens are
}

// predefine makes a macro of NAME or NAME=VALUE.
func (in *input) predefine(definition string) {
	name, value, ok := strings.Cut(definition, "=")
	if !ok {
		value = "1"
	}
	toks := in.scanText(name)
	if len(toks) != 2 || toks[0].kind != tIdent {
		in.stop(0, "-D %s: %q is not a name", definition, name)
		return
	}
	body := in.scanText(value)
	slices.Reverse(body)
	toks[0].word.macro = &macro{params: -1, body: body[1:]}
}

// scanText returns the tokens of a text's first line.
func (in *input) scanText(text string) []token {
	s := scanner{window: window{src: []byte(text), buf: []byte(text), err: io.EOF}, words: &in.words}
	return s.scanLine(nil)
}

func (in *input) undefine(line int32) {
	w := in.macroName(line, "undef")
	if w == nil {
		return
	}
	if w.macro == nil {
		in.stop(line, "#undef of %s, which is not defined", w.text)
	}
	w.macro = nil
	in.endDirective(line, "undef")
}

func (in *input) define(line int32) {
	w := in.macroName(line, "define")
	if w == nil {
		return
	}
	if w.macro != nil {
		in.stop(line, "redefinition of macro %s", w.text)
		return
	}
	m := &macro{params: -1}
	var params map[*word]int
	t := in.raw()
	if t.kind == '(' && t.val == touchesName {
		params = in.params(line, w)
		m.params = len(params)
		t = in.raw()
	}
	for ; t.kind != tEnd && !in.stopped; t = in.raw() {
		if t.kind == '\\' {
			// An escaped newline stays in the body, where it ends a statement.
			t = in.raw()
			if t.kind != tEnd && t.kind != '\\' {
				in.stop(t.line, `in macro %s, \ must end the line`, w.text)
			}
		}
		if i, ok := params[t.word]; ok {
			t = token{kind: tParam, val: uint64(i)}
		}
		m.body = append(m.body, t)
		in.defined++
		if in.defined > maxDefined {
			in.stop(line, "at macro %s, the file's #defines have more than %d tokens", w.text, maxDefined)
		}
	}
	slices.Reverse(m.body)
	w.macro = m
}

// params reads a macro's parameters, after the opening parenthesis, and numbers them.
func (in *input) params(line int32, name *word) map[*word]int {
	params := map[*word]int{}
	for t := in.raw(); t.kind != ')'; {
		_, twice := params[t.word]
		if twice || t.kind != tIdent {
			in.stop(line, "unexpected %v in the parameters of macro %s", t, name.text)
			break
		}
		params[t.word] = len(params)
		t = in.raw()
		if t.kind == ',' {
			t = in.raw()
		} else if t.kind != ')' {
			in.stop(line, "unexpected %v in the parameters of macro %s", t, name.text)
			break
		}
	}
	return params
}

// expand replaces a use of a macro by its body, which is then read like any
// other input. It reports false for a macro with parameters and no arguments.
func (in *input) expand(use token) bool {
	m := use.word.macro
	if m.params >= 0 {
		if in.pending[len(in.pending)-1].kind != '(' {
			return false
		}
		in.raw()
		if !in.arguments(use) {
			return true
		}
	}
	if use.val >= maxMacroDepth {
		in.stop(use.line, "macro %s is recursive, or macros nest more than %d deep", use.word.text, maxMacroDepth)
		return true
	}
	start := len(in.pending)
	for _, t := range m.body {
		if t.kind != tParam {
			in.pending = append(in.pending, t)
			continue
		}
		for _, arg := range slices.Backward(in.actuals[in.bounds[t.val]:in.bounds[t.val+1]]) {
			in.pending = append(in.pending, arg)
		}
		if len(in.pending) > maxLineTokens {
			break
		}
	}
	made := in.pending[start:]
	for i := range made {
		made[i].line = use.line
		if made[i].kind == tIdent {
			made[i].val = use.val + 1
		}
	}
	if len(in.pending)+len(in.expanded) > maxLineTokens {
		in.stop(use.line, "macro %s makes a line of more than %d tokens", use.word.text, maxLineTokens)
	}
	in.expansion += max(len(m.body), len(made), len(in.actuals), 1)
	if in.expansion > maxExpansion {
		in.stop(use.line, "at macro %s, the file's macros have made more than %d tokens", use.word.text, maxExpansion)
	}
	in.actuals = in.actuals[:0]
	return true
}

// arguments reads a macro's arguments, after the opening parenthesis, into in.actuals.
func (in *input) arguments(use token) bool {
	in.actuals, in.bounds = in.actuals[:0], append(in.bounds[:0], 0)
	for nesting := 0; nesting >= 0; {
		t := in.raw()
		switch t.kind {
		case tEnd:
			in.stop(use.line, "the arguments of macro %s have no closing parenthesis", use.word.text)
			return false
		case '(':
			nesting++
		case ')':
			nesting--
		}
		if nesting < 0 || nesting == 0 && t.kind == ',' {
			in.bounds = append(in.bounds, len(in.actuals))
		} else {
			in.actuals = append(in.actuals, t)
		}
	}
	have, want := len(in.bounds)-1, use.word.macro.params
	if have != want && (want != 0 || have != 1 || len(in.actuals) != 0) {
		in.stop(use.line, "macro %s takes %d arguments, not %d", use.word.text, want, have)
	}
	return !in.stopped
}
