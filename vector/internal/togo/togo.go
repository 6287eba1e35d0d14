// Package togo lowers a recorded function to plain Go. A vector of a fixed
// number of lanes becomes that many variables; any other has one lane, or its parts.
package togo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A statement is one or more lines of the body.
type statement struct {
	text    string
	depth   int
	defines string // the variable that is its only effect, if any
	uses    []string
}

type lowering struct {
	f       *ir.Func
	body    []statement
	uses    []string // the variables and packages that the next statement reads
	depth   int
	scratch int
}

// Lower returns the declaration of f under the given name, and the packages that it imports.
// Parameters are renamed, so that none can hide a package, a type or a temporary.
func Lower(f *ir.Func, name string) (decl string, imports []string) {
	l := &lowering{f: f, depth: 1}
	l.declareHelpers()
	l.declareLocals()
	l.block(f.Body)

	// Go refuses unused variables and imports.
	used := map[string]bool{}
	for i, s := range slices.Backward(l.body) {
		if s.defines != "" && !used[s.defines] {
			l.body[i].text = ""
			continue
		}
		for _, name := range s.uses {
			used[name] = true
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "func %s%s {\n", name, f.Signature(paramName))
	for _, s := range l.body {
		for line := range strings.Lines(s.text) {
			b.WriteString(strings.Repeat("\t", s.depth) + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	b.WriteString("}\n")
	imports = []string{"math", "math/bits", "unsafe"}
	return b.String(), slices.DeleteFunc(imports, func(p string) bool { return !used[p] })
}

func paramName(p *ir.Param) string { return p.Name + "_" }

func (l *lowering) add(defines, format string, args ...any) {
	l.body = append(l.body, statement{fmt.Sprintf(format, args...), l.depth, defines, l.uses})
	l.uses = nil
}

// do adds a statement that stays whether or not anything reads what it sets.
func (l *lowering) do(format string, args ...any) { l.add("", format, args...) }

// use notes that the next statement reads a variable or package.
func (l *lowering) use(name string) string {
	l.uses = append(l.uses, name)
	return name
}

// bind puts expr in a new variable, which keeps the compiler from treating it as a constant.
func (l *lowering) bind(expr string) string {
	l.scratch++
	name := fmt.Sprint("t", l.scratch)
	pending := slices.Clone(l.uses)
	l.add(name, "%s := %s", name, expr)
	l.uses = pending
	return l.use(name)
}

func (l *lowering) block(b *ir.Block) {
	for _, op := range b.Ops {
		switch {
		case op.Code >= ir.Loop:
			l.control(op)
		case op.Code.Loads():
			l.load(op)
		case op.Code.Stores():
			l.store(op)
		case op.Code == ir.Set:
			l.set(op)
		case op.Code == ir.Address:
			l.define(op.Out(), 0, "int(uintptr("+l.pointer(op.Base)+"))")
		case op.Code >= ir.Iota && op.Code <= ir.Regroup:
			l.acrossLanes(op)
		default:
			for lane := range lanes(op.Shape) {
				l.compute(op, lane)
			}
		}
		for _, v := range op.Outs {
			if v.IsTable {
				l.add(tableName(v), "%s := %s", tableName(v), l.array(v, v.Shape.Lanes))
			}
		}
	}
}

func (l *lowering) nested(b *ir.Block) {
	l.depth++
	l.block(b)
	l.depth--
}

func (l *lowering) control(op *ir.Op) {
	switch op.Code {
	case ir.Loop:
		from, to := l.value(op.Args[0], 0), l.value(op.Args[1], 0)
		l.do("for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++ {", name(op.Out(), 0), from, to)
	case ir.Strip:
		l.do("for %[1]s := 0; %[1]s < %[2]s; %[1]s++ {", name(op.Out(), 0), l.value(op.Args[0], 0))
		l.depth++
		l.define(op.Outs[1], 0, "1")
		l.depth--
	case ir.Forever:
		l.do("for {")
	case ir.If:
		l.do("if %s {", l.value(op.Args[0], 0))
	case ir.Break:
		l.do("break")
		return
	case ir.Return:
		l.do("%s", strings.TrimSpace("return "+strings.Join(l.values(op.Args, 0), ", ")))
		return
	}
	l.nested(op.Body)
	if op.Else != nil {
		l.do("} else {")
		l.nested(op.Else)
	}
	l.do("}")
}

func (l *lowering) set(op *ir.Op) {
	if op.Args[0] == op.Args[1] {
		return
	}
	for lane := range lanes(op.Shape) {
		l.masked(op, lane, name(op.Args[0], lane)+" = "+l.value(op.Args[1], lane))
	}
}

// masked adds a statement that runs if the operation takes the lane.
func (l *lowering) masked(op *ir.Op, lane int, text string) {
	if op.Mask != nil {
		text = guarded(l.value(op.Mask, lane), text)
	}
	l.do("%s", text)
}

func guarded(cond, text string) string {
	return "if " + cond + " {\n\t" + strings.ReplaceAll(text, "\n", "\n\t") + "\n}"
}

func lanes(s *ir.Shape) int {
	if s == nil {
		return 1
	}
	return max(s.Lanes, s.Family.Parts())
}
