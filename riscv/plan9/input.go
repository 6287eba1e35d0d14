package plan9

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// An input is the preprocessor. It yields lines with directives obeyed and macros expanded.
type input struct {
	ctxt        *obj.Link
	words       words
	includeDirs []string
	goHeader    func() (string, error)
	onInclude   func(path string)

	source            // the file being read
	outer    []source // those that included it
	branches []branch // the open conditionals

	scanned, expanded, actuals []token // reused for each line
	bounds                     []int   // of each argument in actuals

	budget, includes, defined, expansion int
	stopped, failed                      bool
}

type source struct {
	scanner
	name     string
	included *os.File   // to be closed; nil for the caller's own
	file     obj.FileID // 0 until a position needs it
	pending  []token    // yet to be read, last first
}

// pos returns the position of a line of the current file. Files are numbered on
// first use, so that a header that only defines macros stays out of the object.
func (in *input) pos(line int32) obj.Pos {
	if in.file == 0 {
		in.file = in.ctxt.File(in.name)
	}
	return obj.Pos{File: in.file, Line: line}
}

// stop reports an error after which reading on would only mislead.
func (in *input) stop(line int32, format string, args ...any) {
	if !in.stopped {
		in.ctxt.Errorf(in.pos(line), format, args...)
	}
	in.stopped, in.failed = true, true
}

// nextLine returns the next line, which ends in a tEnd and is valid until the
// next call. It returns nil at the end of the input.
func (in *input) nextLine() []token {
	for !in.stopped {
		if len(in.pending) == 0 {
			if in.done() {
				in.closeFile()
				continue
			}
			in.scanned = in.scanLine(in.scanned[:0])
			if len(in.words.all) > maxNames {
				in.stop(in.line-1, "more than %d different names", maxNames)
				break
			}
			if in.scanned[0].kind != '#' && in.skipping() {
				continue
			}
			if in.plain {
				return in.scanned
			}
			in.unread(in.scanned)
		}
		line := in.expandLine()
		if line != nil {
			return line
		}
	}
	return nil
}

func (in *input) closeFile() {
	if in.err != io.EOF {
		in.stop(0, "%v", in.err)
		return
	}
	if len(in.outer) > 0 {
		last := len(in.outer) - 1
		in.included.Close()
		in.source, in.outer = in.outer[last], in.outer[:last]
		return
	}
	n := len(in.branches)
	if n > 0 {
		open := in.branches[n-1]
		in.ctxt.Errorf(obj.Pos{File: in.ctxt.File(open.file), Line: open.line}, "#ifdef or #ifndef has no #endif")
	}
	in.stopped = true
}

// unread puts toks in front of the pending tokens.
func (in *input) unread(toks []token) {
	n := len(in.pending)
	in.pending = append(in.pending, toks...)
	slices.Reverse(in.pending[n:])
}

// raw returns the next token of the current file, unexpanded.
func (in *input) raw() token {
	if len(in.pending) == 0 {
		in.refill()
	}
	t := in.pending[len(in.pending)-1]
	in.pending = in.pending[:len(in.pending)-1]
	return t
}

func (in *input) refill() {
	in.done() // moves the window; at the end, the line is empty
	in.scanned = in.scanLine(in.scanned[:0])
	in.unread(in.scanned)
}

// expandLine takes one line from the pending tokens. It returns nil if that leaves nothing to parse.
func (in *input) expandLine() []token {
	in.expanded = in.expanded[:0]
	for !in.stopped {
		t := in.raw()
		switch {
		case t.kind == '#' && len(in.expanded) == 0:
			in.directive(t.line)
			return nil
		case in.skipping():
			in.skipRest(t)
			return nil
		case t.kind == tInvalid:
			in.ctxt.Errorf(in.pos(t.line), "%s", t.word.text)
			in.skipRest(t)
			if in.ctxt.Errors > maxErrors {
				in.stop(t.line, "too many errors")
			}
			return nil
		case t.kind == tIdent && t.word.macro != nil && in.expand(t):
		default:
			in.expanded = append(in.expanded, t)
			if t.kind == tEnd {
				return in.expanded
			}
		}
	}
	return nil
}

// skipRest drops the line that t is part of.
func (in *input) skipRest(t token) {
	for t.kind != tEnd {
		t = in.raw()
	}
}

// include looks for name in the working directory and then in the include directories.
func (in *input) include(line int32, name string) {
	if len(in.outer) >= maxIncludeDepth {
		in.stop(line, "#include nests more than %d deep", maxIncludeDepth)
		return
	}
	in.includes++
	if in.includes > maxIncludes {
		in.stop(line, "more than %d #includes", maxIncludes)
		return
	}
	for _, dir := range in.includeDirs {
		path := filepath.Join(dir, name)
		f, err := Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			in.stop(line, "#include: %v", err)
			return
		}
		if in.onInclude != nil {
			in.onInclude(path)
		}
		in.outer = append(in.outer, in.source)
		in.open(path, f)
		in.included = f
		return
	}
	if name == "go_asm.h" && in.goHeader != nil {
		text, err := in.goHeader()
		if err != nil {
			in.stop(line, "#include: %v", err)
			return
		}
		in.outer = append(in.outer, in.source)
		in.open(name, strings.NewReader(text))
		return
	}
	in.stop(line, "#include: cannot find %q; name its folder with -I", name)
}

func (in *input) open(name string, r io.Reader) {
	in.source = source{scanner: in.newScanner(r), name: name}
}

func (in *input) newScanner(r io.Reader) scanner {
	return scanner{window: window{r: r, budget: &in.budget}, words: &in.words, line: 1}
}

// close closes the included files that an error has left open.
func (in *input) close() {
	for _, s := range append(in.outer, in.source) {
		if s.included != nil {
			s.included.Close()
		}
	}
}
