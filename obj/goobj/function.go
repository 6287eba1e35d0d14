package goobj

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// The runtime's numbers for a function's tables.
const (
	pcdataUnsafePoint = 0
	unsafePoint       = -2

	funcdataArgs    = 0
	funcdataLocals  = 1
	funcdataArgInfo = 5

	// maxTables bounds the numbers: the runtime counts function data in a byte.
	maxTables = 255
)

// tables is the state of the one walk over a function. Its buffers serve every function.
type tables struct {
	sp, file, line pcTable
	lines          lineProgram
	pcdata         []pcdata
	funcdata       []*obj.LSym
	files          []obj.FileID
}

type pcdata struct {
	pcTable
	now  int32
	used bool
}

// AddFunc records the tables of an assembled function: frame sizes, lines,
// unsafe points, function data and DWARF. After it, the function's Progs may be freed.
func (w *Writer) AddFunc(s *obj.LSym) {
	t, size := &w.tables, int32(s.Size)
	w.collectDirectives(s)
	w.addDefaultFuncdata(s)
	t.walk(s.Func.Text)

	aux := make([]auxSym, 0, 7+len(t.funcdata)+len(t.pcdata))
	add := func(kind auxKind, space uint32, d *def) {
		aux = append(aux, auxSym{kind: kind, def: d, space: space})
	}
	add(auxFuncInfo, spaceOwn, &def{kind: kindCodes[obj.SDATA], data: t.funcInfo(s)})
	for _, data := range t.funcdata {
		aux = append(aux, auxSym{kind: auxFuncdata, sym: data})
	}
	add(auxDWARFInfo, spaceOwn, w.dwarfEntry(s))
	add(auxDWARFLines, spaceOwn, &def{
		kind: kindDWARFLines, data: bytes.Clone(t.lines.finish(size)), relocs: []reloc{addressOf(s, lineAddressAt, 0)},
	})
	add(auxPCSP, spaceHashed, w.pcTableDef(t.sp.finish(size)))
	add(auxPCFile, spaceHashed, w.pcTableDef(t.file.finish(size)))
	add(auxPCLine, spaceHashed, w.pcTableDef(t.line.finish(size)))
	t.sp.reset()
	t.sp.set(0, -1)
	add(auxPCInline, spaceHashed, w.pcTableDef(t.sp.finish(size)))
	for i := range t.pcdata {
		var table []byte
		if t.pcdata[i].used {
			table = t.pcdata[i].finish(size)
		}
		add(auxPCData, spaceHashed, w.pcTableDef(table))
	}
	w.aux[s] = aux
}

// pcTableDef returns the symbol for a table. Functions with equal tables share it.
func (w *Writer) pcTableDef(table []byte) *def {
	hash := contentHash(table, int64(len(table)), sectionPCData)
	d := w.pcTables[hash]
	if d == nil {
		d = &def{kind: kindCodes[obj.SRODATA], align: 1, data: bytes.Clone(table), hash: hash}
		w.pcTables[hash] = d
	}
	return d
}

// collectDirectives finds the function data, and the pc tables that are in use.
func (w *Writer) collectDirectives(s *obj.LSym) {
	t := &w.tables
	t.pcdata, t.funcdata = t.pcdata[:0], t.funcdata[:0]
	for p := s.Func.Text; p != nil; p = p.Link {
		if p.Mark&obj.UsesTmp != 0 {
			t.usePCData(pcdataUnsafePoint)
		}
		if p.As != obj.APCDATA && p.As != obj.AFUNCDATA {
			continue
		}
		switch n := p.From.Offset; {
		case n < 0 || n >= maxTables:
			w.ctxt.Errorf(p.Pos, "table number %d is not in the range 0 to %d", n, maxTables-1)
		case p.As == obj.AFUNCDATA:
			w.setFuncdata(s, p)
		case p.To.Offset != int64(int32(p.To.Offset)):
			w.ctxt.Errorf(p.Pos, "PCDATA: %d does not fit in 32 bits", p.To.Offset)
		case p.To.Offset != -1:
			t.usePCData(int(n))
		}
	}
}

func (t *tables) usePCData(n int) {
	for len(t.pcdata) <= n {
		t.pcdata = append(t.pcdata, pcdata{pcTable: pcTable{val: -1}, now: -1})
	}
	t.pcdata[n].used = true
}

func (t *tables) funcdataSlot(n int) **obj.LSym {
	for len(t.funcdata) <= n {
		t.funcdata = append(t.funcdata, nil)
	}
	return &t.funcdata[n]
}

// setFuncdata obeys a FUNCDATA. Two names stand for maps that the toolchain provides.
func (w *Writer) setFuncdata(s *obj.LSym, p *obj.Prog) {
	n, data := int(p.From.Offset), p.To.Sym
	if data == nil || p.To.Offset != 0 {
		w.ctxt.Errorf(p.Pos, "FUNCDATA needs a symbol with no offset")
		return
	}
	want := n
	switch data.Name {
	case "go_args_stackmap":
		want, data = funcdataArgs, w.derived(s, ".args_stackmap")
	case "no_pointers_stackmap":
		want, data = funcdataLocals, w.noPointers()
	}
	slot := w.tables.funcdataSlot(n)
	if n != want {
		w.ctxt.Errorf(p.Pos, "%s belongs in FUNCDATA $%d", p.To.Sym.Name, want)
	} else if *slot != nil {
		w.ctxt.Errorf(p.Pos, "second FUNCDATA $%d in %s", n, s.Name)
	}
	*slot = data
}

// addDefaultFuncdata points a function at what the compiler makes of its Go declaration.
func (w *Writer) addDefaultFuncdata(s *obj.LSym) {
	// The linker calls runtime.addmoduledata, which Go does not declare.
	if !strings.HasPrefix(s.Name, w.prefix) || s.ABI != obj.ABI0 || s.Name == "runtime.addmoduledata" {
		return
	}
	if slot := w.tables.funcdataSlot(funcdataArgs); *slot == nil {
		*slot = w.derived(s, ".args_stackmap")
	}
	if slot := w.tables.funcdataSlot(funcdataArgInfo); *slot == nil {
		*slot = w.derived(s, ".arginfo0")
	}
}

func (w *Writer) derived(s *obj.LSym, suffix string) *obj.LSym {
	if s.Has(obj.AttrStatic) {
		return w.ctxt.LookupStatic(s.Name + suffix)
	}
	return w.ctxt.Lookup(s.Name + suffix)
}

// noPointers returns the stack map of a frame that holds no pointers: two bitmaps of no bits.
func (w *Writer) noPointers() *obj.LSym {
	data := []byte{2, 0, 0, 0, 0, 0, 0, 0}
	sum := sha256.Sum256(data)
	sum[0] ^= 0xff
	s := w.ctxt.Lookup(stackMapPrefix + base64.StdEncoding.EncodeToString(sum[:hashSize]))
	if !s.Has(obj.AttrOnList) {
		s.P, s.Size, s.Align, s.Type = data, int64(len(data)), 4, obj.SRODATA
		s.Set(obj.AttrOnList|obj.AttrDuplicateOK|obj.AttrContentAddressable, true)
		w.ctxt.Data = append(w.ctxt.Data, s)
	}
	return s
}

// walk fills the pc tables. Of the Progs at one offset, the last decides.
func (t *tables) walk(text *obj.Prog) {
	t.sp.reset()
	t.file.reset()
	t.line.reset()
	t.lines.reset()
	t.files = append(t.files[:0], text.Pos.File)
	pos, frame, prologueEnd := text.Pos, int32(0), false
	for p := text; p != nil; p = p.Link {
		if p.As == obj.APCDATA && uint64(p.From.Offset) < uint64(len(t.pcdata)) {
			t.pcdata[p.From.Offset].now = int32(p.To.Offset)
		}
		if p.As != obj.ANOP && p.Pos.Line != 0 {
			if p.Pos.File != pos.File && !slices.Contains(t.files, p.Pos.File) {
				t.files = append(t.files, p.Pos.File)
			}
			pos = p.Pos
		}
		prologueEnd = prologueEnd || p.Mark&obj.PrologueEnd != 0
		if p.Link == nil || p.Link.Pc != p.Pc {
			t.sp.set(p.Pc, frame)
			t.file.set(p.Pc, int32(pos.File)-1)
			t.line.set(p.Pc, pos.Line)
			t.lines.row(p.Pc, pos, prologueEnd)
			prologueEnd = false
			for i := range t.pcdata {
				val := t.pcdata[i].now
				if i == pcdataUnsafePoint && p.Mark&obj.UsesTmp != 0 {
					val = unsafePoint
				}
				t.pcdata[i].set(p.Pc, val)
			}
		}
		frame += p.Spadj
	}
}

func (t *tables) funcInfo(s *obj.LSym) []byte {
	flags := funcAssembly | flagIf(s.Has(obj.AttrTopFrame), funcTopFrame) | flagIf(s.Func.SPWrite, funcSPWrite)
	b := make([]byte, 0, 24+4*len(t.files))
	b = le.AppendUint32(le.AppendUint32(b, uint32(s.Func.Args)), uint32(s.Func.Locals))
	b = append(b, funcID(s), flags, 0, 0)
	b = le.AppendUint32(le.AppendUint32(b, uint32(s.Func.Text.Pos.Line)), uint32(len(t.files)))
	slices.Sort(t.files)
	for _, f := range t.files {
		b = le.AppendUint32(b, uint32(f)-1)
	}
	return le.AppendUint32(b, 0) // nothing is inlined
}

// specialFuncs are those of the runtime that tracebacks know by their place in this list.
var specialFuncs = [...]string{
	1: "abort", "asmcgocall", "asyncPreempt", "cgocallback", "corostart", "debugCallV2", "gcBgMarkWorker",
	"goexit", "gogo", "gopanic", "handleAsyncEvent", "mcall", "morestack", "mstart", "panicwrap", "rt0_go",
	"main", "runFinalizers", "runCleanups", "sigpanic", "systemstack", "systemstack_switch",
	"deferreturn", // has the number of all wrappers
}

func funcID(s *obj.LSym) uint8 {
	if s.Has(obj.AttrWrapper | obj.AttrABIWrapper) {
		return uint8(len(specialFuncs) - 1)
	}
	if name, ok := strings.CutPrefix(s.Name, "runtime."); ok {
		return uint8(max(slices.Index(specialFuncs[:], name), 0))
	}
	return 0
}
