// Package gnu reads and prints RISC-V assembly in the syntax of GNU as.
//
// [Assemble] turns source into an ELF object, [Parse] into one Prog list for each
// section, and [Print] turns Prog lists into source. Where GNU as and llvm-mc
// choose different bytes, this package follows llvm-mc.
package gnu

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unsafe"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// Input beyond these limits is refused.
const (
	MaxFileSize  = 256 << 20 // bytes of one source file
	MaxDepth     = 1000      // macros, repetitions and included files within each other
	MaxExpansion = 128 << 20 // bytes of text from macros, repetitions and included files
	MaxExprDepth = 1000      // brackets and unary operators within each other
	MaxData      = 128 << 20 // bytes of data and padding in sections that have contents
	MaxBSS       = 1 << 46   // bytes of one section without contents
	MaxItems     = 4 << 20   // branches, symbols and the like, each weighed by its memory in units of 100 bytes

	maxEvalDepth = 20_000
	maxErrors    = 10_000

	// What work takes from MaxExpansion beyond its text, so that the limit bounds time too.
	expansionCost = 4
	valueCost     = 32   // of .irp
	lookupCost    = 256  // of an extension or a relocation's name
	slowStepCost  = 2048 // opening a file, a warning, or a whole ISA string
)

// Options are the settings that a command line gives.
type Options struct {
	ISA         riscv.ISA
	ABI         string   // lp64, lp64f, lp64d or lp64q; by default the widest that ISA allows
	PIC         bool     // la loads from the global offset table
	IncludeDirs []string // searched by .include and .incbin
	Defines     []string // NAME=EXPRESSION
	KeepLocals  bool     // put .L symbols in the object

	// DebugLines asks for a line table of the source itself, unless it has .loc directives.
	DebugLines bool
	// WorkDir is what the line table says that file names are relative to, unless .file 0 does.
	WorkDir string
	// DWARFVersion is 2 to 5. By default it is 4, and 5 for source with .file 0.
	DWARFVersion int
	// Stack says whether the object asks for an executable stack.
	Stack Stack
	// Warn receives the messages of .warning and .print. It may be nil.
	Warn func(obj.Diagnostic)
	// Included receives the path of each file that .include or .incbin reads. It may be nil.
	Included func(path string)
}

// Stack is a choice for the .note.GNU-stack section.
type Stack uint8

// The choices.
const (
	StackAsWritten Stack = iota
	StackNoExec
	StackExec
)

// A File is source text with the name that messages give it.
type File struct {
	Name string
	Text string
}

// ReadFile reads the source file at path.
func ReadFile(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	return Read(path, f)
}

// Read reads source text of up to [MaxFileSize] bytes.
func Read(name string, f *os.File) (File, error) {
	// A regular file comes in one piece. The pieces of a pipe are joined once it is known to fit.
	size := 64 << 10
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = int(min(info.Size(), MaxFileSize)) + 1
	}
	var pieces []string
	for total := 0; total <= MaxFileSize; size = 1 << 20 {
		piece := make([]byte, size)
		n, err := io.ReadFull(f, piece)
		// Nothing else refers to the piece, so its string need not be a copy.
		pieces, total = append(pieces, unsafe.String(&piece[0], n)), total+n
		if total <= MaxFileSize && (err == io.EOF || err == io.ErrUnexpectedEOF) {
			return File{name, strings.Join(pieces, "")}, nil
		}
		if total <= MaxFileSize && err != nil {
			return File{}, err
		}
	}
	return File{}, fmt.Errorf("%s: file is larger than the limit of %d MiB", name, MaxFileSize>>20)
}

// A Program is parsed source.
type Program struct {
	// Sections are in order of first use. The Prog list of one that has
	// contents starts at its Func.Text.
	Sections []*Section
	// Symbols are in order of first mention.
	Symbols []*Symbol
	// ISA has every extension that the options or the source turn on.
	ISA riscv.ISA

	names  nameTable
	parser *parser
}

// Parse reads the files as one text, and records errors in ctxt.
//
// Labels are ANOPs. A branch to a local label of its own section has its
// Target set; any other names its symbol. A pseudo-instruction has become the
// instructions that it stands for, and those after the first are marked
// [obj.Continued].
func Parse(ctxt *obj.Link, opts Options, files ...File) *Program {
	return parse(ctxt, opts, files, false)
}

// Assemble returns the same object as [Parse] and [Program.Assemble]. It takes
// less time and memory, since it keeps only the Progs that layout needs.
func Assemble(opts Options, files ...File) (*objelf.File, error) {
	return parse(new(obj.Link), opts, files, true).Assemble()
}

func parse(ctxt *obj.Link, opts Options, files []File, packing bool) *Program {
	p := newParser(ctxt, opts)
	p.packing = packing
	for _, f := range files {
		p.parseFile(f)
	}
	p.finish()
	return p.Program
}

// Assemble encodes the program, which it can do once. It returns the object,
// or the errors of the context, those of [Parse] among them.
func (prog *Program) Assemble() (*objelf.File, error) {
	p := prog.parser
	var file *objelf.File
	gather := func() { file = p.object() }
	for _, step := range []func(){p.layOut, p.applyFixups, p.writeFrames, p.writeLines, p.writeAttributes, gather} {
		if !p.stopped {
			step()
		}
		if p.ctxt.Errors > 0 {
			return nil, p.sortedErrors()
		}
	}
	return file, nil
}
