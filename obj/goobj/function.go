package goobj

import (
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

// tables is the state of the one walk over a function.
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
	w.walk(s)
	w.addDefaultFuncdata(s)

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
		kind: kindDWARFLines, data: t.lines.finish(size), relocs: []reloc{addressOf(s, lineAddressAt, 0)},
	})
	add(auxPCSP, spaceHashed, w.pcTableDef(t.sp.finish(size)))
	add(auxPCFile, spaceHashed, w.pcTableDef(t.file.finish(size)))
	add(auxPCLine, spaceHashed, w.pcTableDef(t.line.finish(size)))
	var inline pcTable
	inline.reset(nil)
	inline.set(0, -1)
	add(auxPCInline, spaceHashed, w.pcTableDef(inline.finish(size)))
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
		d = &def{kind: kindCodes[obj.SRODATA], align: 1, data: table, hash: hash}
		w.pcTables[hash] = d
	}
	return d
}

// directive obeys a PCDATA or a FUNCDATA.
func (w *Writer) directive(s *obj.LSym, p *obj.Prog) {
	t := &w.tables
	n, value := p.From.Offset, p.To.Offset
	switch {
	case n < 0 || n >= maxTables:
		w.ctxt.Errorf(p.Pos, "table number %d is not in the range [0, %d]", n, maxTables-1)
	case p.As == obj.AFUNCDATA:
		w.setFuncdata(s, p)
	case value != int64(int32(value)):
		w.ctxt.Errorf(p.Pos, "PCDATA: %d must be in the signed 32-bit range [-2147483648, 2147483647]", value)
	case value != -1 || n < int64(len(t.pcdata)) && t.pcdata[n].used:
		t.usePCData(int(n), p.Pc).now = int32(value)
	}
}

// usePCData returns table n, which has held -1 up to pc if it is new.
func (t *tables) usePCData(n int, pc int32) *pcdata {
	for len(t.pcdata) <= n {
		t.pcdata = append(t.pcdata, pcdata{pcTable: pcTable{val: -1}, now: -1})
	}
	table := &t.pcdata[n]
	if !table.used && pc > 0 {
		table.set(0, -1)
	}
	table.used = true
	return table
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
	slot := w.tables.funcdataSlot(funcdataArgs)
	if *slot == nil {
		*slot = w.derived(s, ".args_stackmap")
	}
	slot = w.tables.funcdataSlot(funcdataArgInfo)
	if *slot == nil {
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

// walk fills the tables. Of the Progs at one offset, the last decides.
func (w *Writer) walk(s *obj.LSym) {
	t, pos := &w.tables, s.Func.Text.Pos
	t.reset(pos.File, len(s.P))
	frame, prologueEnd := int32(0), false
	for p := s.Func.Text; p != nil; p = p.Link {
		if p.As == obj.APCDATA || p.As == obj.AFUNCDATA {
			w.directive(s, p)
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
			if len(t.pcdata) > 0 || p.Mark&obj.UsesTmp != 0 {
				t.setPCData(p)
			}
			prologueEnd = false
		}
		frame += p.Spadj
	}
}

func (t *tables) reset(file obj.FileID, size int) {
	t.sp.reset(nil)
	t.file.reset(nil)
	// A line takes two bytes of one table and one of the other, and most take four of code.
	t.line.reset(make([]byte, 0, size*5/8+8))
	t.lines.reset(make([]byte, 0, size*3/8+24))
	t.pcdata, t.funcdata, t.files = t.pcdata[:0], t.funcdata[:0], append(t.files[:0], file)
}

func (t *tables) setPCData(p *obj.Prog) {
	first := 0
	if p.Mark&obj.UsesTmp != 0 {
		t.usePCData(pcdataUnsafePoint, p.Pc).set(p.Pc, unsafePoint)
		first = pcdataUnsafePoint + 1
	}
	for i := first; i < len(t.pcdata); i++ {
		table := &t.pcdata[i]
		if table.used {
			table.set(p.Pc, table.now)
		}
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
