package dis

import (
	"debug/elf"
	"io"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
)

type gnuPrinter struct {
	*gnu.Printer
	commenter
	decoder
	enabled riscv.ISA          // by the .option directives so far
	locals  map[*obj.LSym]bool // the symbols that an assembler resolves jumps to
	taken   map[string]bool

	*section
	prefix string // of the labels that are made up for this section
	branchTargets
}

func (f *File) printGNU(w io.Writer, keep func(string) bool) error {
	pr := gnuPrinter{
		Printer: gnu.NewPrinter(w), commenter: commenter{places: f.places},
		decoder: f.newDecoder(), locals: map[*obj.LSym]bool{}, taken: map[string]bool{},
	}
	pr.resetISA(pr.decoder.file.Has(riscv.ExtZcd))
	pr.Directive(".option\texact")
	for _, s := range f.others {
		pr.taken[s.Name] = true
		if keep == nil {
			pr.Symbol(s)
		}
	}
	for _, s := range f.sections {
		pr.locals[s.label] = true
		for _, sym := range s.symbols {
			pr.locals[sym.LSym], pr.taken[sym.Name] = sym.Bind == elf.STB_LOCAL, true
		}
	}
	type key struct {
		name  string
		group *obj.LSym
	}
	seen := map[key]int{}
	for i, s := range f.sections {
		regions := s.regions(keep)
		if len(regions) == 0 {
			continue
		}
		pr.section, pr.prefix = s, ".L"+strconv.Itoa(i)+"_"
		pr.branchTargets = findBranchTargets(pr.decoder.file, regions...)
		pr.Printer.Section(s.Section, seen[key{s.Name, s.Group}], s.follows)
		seen[key{s.Name, s.Group}]++
		pr.contents(regions)
	}
	return pr.Flush()
}

func (pr *gnuPrinter) contents(regions []region) {
	if pr.label != nil {
		pr.Label(pr.label.Name)
	}
	for _, r := range regions {
		var done int64
		for it := range r.items() {
			if it.start >= done {
				done = pr.item(it, r.end)
			}
		}
	}
	if regions[len(regions)-1].end == pr.Size {
		for _, s := range pr.symbolsIn(pr.Size, pr.Size+1) {
			pr.Symbol(s)
		}
		pr.Data(nil, pr.Size, pr.relocsIn(pr.Size, pr.Size+1))
	}
}

// item prints it, and returns the end of what it printed, which may be further on.
func (pr *gnuPrinter) item(it *item, limit int64) int64 {
	for _, s := range it.symbols {
		pr.Symbol(s)
	}
	if pr.labelled(it.start) && pr.localAt(it.start) == "" {
		pr.Label(pr.labelAt(it.start))
	}
	switch {
	case pr.P == nil:
		pr.Directive(".zero\t%d", it.end-it.start)
	case it.isData:
		pr.Data(pr.P[it.start:it.end], it.start, it.relocs)
	case it.start+8 <= limit && pr.call(it):
		return it.start + 8
	default:
		pr.instruction(it)
	}
	return it.end
}

// localAt returns the name of a local symbol at off, or "".
func (pr *gnuPrinter) localAt(off int64) string {
	symbols := pr.symbolsIn(off, off+1)
	if len(symbols) > 0 && pr.locals[symbols[0].LSym] && symbols[0].Type != elf.STT_GNU_IFUNC {
		return symbols[0].Name
	}
	return ""
}

func (pr *gnuPrinter) labelAt(off int64) string {
	name := pr.localAt(off)
	if name != "" {
		return name
	}
	name = pr.prefix + strconv.FormatUint(pr.addr+uint64(off), 16)
	for pr.taken[name] {
		name += "_"
	}
	return name
}

// leftToLinker reports whether an assembler keeps a PC-relative relocation to s.
func (pr *gnuPrinter) leftToLinker(s *obj.LSym) bool {
	return s != nil && (s.Sect != pr.LSym || !pr.locals[s]) && (s.Sect != nil || s.Value == 0)
}

// call prints an AUIPC and a JALR as call or tail, if that gives the same again.
func (pr *gnuPrinter) call(it *item) bool {
	const callBits, tailBits = 0x000080e7_00000097, 0x00030067_00000317
	if len(it.relocs) == 0 {
		return false
	}
	r, bits, second := it.relocs[0], le.Uint64(pr.P[it.start:]), it.start+4
	if r.Type != obj.R_RISCV_CALL_PLT || int64(r.Off) != it.start || !pr.leftToLinker(r.Sym) ||
		bits != callBits && (bits != tailBits || pr.enabled.Has(riscv.ExtZicfilp)) ||
		pr.labelled(second) || len(pr.symbolsIn(second, second+4))+len(pr.relocsIn(second, second+4)) > 0 ||
		len(between(pr.data, second, second+4, func(off int64) int64 { return off })) > 0 {
		return false
	}
	mnemonic := "call\t"
	if bits == tailBits {
		mnemonic = "tail\t"
	}
	pr.Comment(append(pr.comment(pr.addr+uint64(it.start), &obj.Prog{}, true), "auipc, jalr"...))
	pr.Address(mnemonic, r.Sym, r.Add)
	for _, r := range it.relocs[1:] {
		pr.Reloc(r, int64(r.Off)-it.start-8)
	}
	return true
}

func (pr *gnuPrinter) instruction(it *item) {
	var p obj.Prog
	known := riscv.Decode(&p, pr.P[it.start:it.end], pr.decodableAt(pr.section, it.start))
	pr.enable(riscv.Info(p.As))
	relocs, target := it.relocs, ""
	to := it.start + p.To.Offset
	if len(relocs) > 0 && int64(relocs[0].Off) == it.start && pr.fold(&p, relocs[0]) {
		relocs = relocs[1:]
	} else if p.To.Type == obj.TYPE_BRANCH && pr.labelled(to) {
		target = pr.labelAt(to)
	}
	for _, r := range relocs {
		pr.Reloc(r, int64(r.Off)-it.start)
	}
	pr.Comment(pr.comment(pr.addr+uint64(it.start), &p, target != ""))
	if known {
		pr.Inst(&p, target)
	} else {
		pr.Directive(".%dbyte\t%#x", p.Size, p.Bits)
	}
}

// resetISA turns off all but the usual extensions. The others are turned on where they are first needed.
func (pr *gnuPrinter) resetISA(withZcd bool) {
	march := "rv64g"
	if withZcd {
		march = "rv64gc"
	}
	pr.enabled, _ = riscv.ParseISA(march)
	pr.Directive(".option\tarch, %s", march)
}

// enable turns on what an instruction needs.
func (pr *gnuPrinter) enable(inst *riscv.Inst) {
	if pr.enabled.Supports(inst) {
		return
	}
	if collides(pr.enabled.With(inst.Ext)) {
		pr.resetISA(inst.Ext != riscv.ExtZcmp && inst.Ext != riscv.ExtZcmt)
	}
	for _, ext := range []riscv.Ext{inst.Ext, inst.AndExt} {
		if ext != 0 && !pr.enabled.Has(ext) {
			pr.enabled = pr.enabled.With(ext)
			pr.Directive(".option\tarch, +%v", ext)
		}
	}
}

// fold makes a relocation a part of an operand, if that gives the same again.
func (pr *gnuPrinter) fold(p *obj.Prog, r obj.Reloc) bool {
	a := gnu.RelocOperand(p, r.Type)
	if a == nil || a.Offset != 0 || r.Sym == nil || r.Sym.Sect == nil && r.Sym.Value != 0 {
		return false
	}
	isBranch := a.Type == obj.TYPE_BRANCH
	if (isBranch || r.Type == obj.R_RISCV_PCREL_HI20) && !pr.leftToLinker(r.Sym) {
		return false
	}
	a.Sym, a.Offset = r.Sym, r.Add
	if !isBranch {
		a.Reloc = r.Type
	}
	return true
}
