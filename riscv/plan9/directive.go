package plan9

import "math"

// A branch is an open #ifdef or #ifndef.
type branch struct {
	file    string
	line    int32
	skip    bool // its current arm is left out
	nested  bool // in an arm that is left out
	sawElse bool
}

func (in *input) skipping() bool {
	return len(in.branches) > 0 && in.branches[len(in.branches)-1].skip
}

// directive obeys the rest of a line that starts with #.
func (in *input) directive(line int32) {
	t := in.raw()
	name := t.String()
	switch name {
	case "ifdef", "ifndef":
		w := in.macroName(line, name)
		if w != nil {
			skip := in.skipping() || (w.macro != nil) != (name == "ifdef")
			in.branches = append(in.branches, branch{file: in.name, line: line, skip: skip, nested: in.skipping()})
			in.endDirective(line, name)
		}
		return
	case "else", "endif":
		in.closeArm(line, name)
		in.endDirective(line, name)
		return
	}
	if in.skipping() {
		in.skipRest(t)
		return
	}
	switch name {
	case "define":
		in.define(line)
	case "undef":
		in.undefine(line)
	case "include":
		t := in.raw()
		if t.kind != tString {
			in.stop(line, "#include needs a file name in double quotes")
		} else if in.endDirective(line, name) {
			in.include(line, t.word.text)
		}
	case "line":
		number, file := in.raw(), in.raw()
		if number.kind != tInt || number.val == 0 || number.val > math.MaxInt32/2 || file.kind != tString {
			in.stop(line, `#line needs a line number and a file name in double quotes`)
		} else if in.endDirective(line, name) {
			in.name, in.file, in.line = file.word.text, 0, int32(number.val)
		}
	default:
		in.stop(line,
			"unknown directive #%s; there are define, undef, include, ifdef, ifndef, else, endif and line", name)
	}
}

// closeArm obeys #else or #endif.
func (in *input) closeArm(line int32, name string) {
	last := len(in.branches) - 1
	switch {
	case last < 0:
		in.stop(line, "#%s has no #ifdef or #ifndef", name)
	case name == "endif":
		in.branches = in.branches[:last]
	case in.branches[last].sawElse:
		in.stop(line, "second #else for the conditional at line %d", in.branches[last].line)
	default:
		b := &in.branches[last]
		b.skip, b.sawElse = b.nested || !b.skip, true
	}
}

func (in *input) macroName(line int32, directive string) *word {
	t := in.raw()
	if t.kind != tIdent {
		in.stop(line, "#%s needs a name, not %v", directive, t)
		return nil
	}
	return t.word
}

func (in *input) endDirective(line int32, directive string) bool {
	t := in.raw()
	if t.kind != tEnd {
		in.stop(line, "unexpected %v after #%s", t, directive)
	}
	return !in.stopped
}
