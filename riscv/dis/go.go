package dis

import (
	"bufio"
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// A goSymbol is a region under the name that Go syntax gives it.
type goSymbol struct {
	region
	sym *obj.LSym
}

type goPrinter struct {
	*bufio.Writer
	commenter
	decoder
	names       namer
	defined     map[*obj.LSym][]goSymbol // of each section, in order
	undefined   map[*obj.LSym]*obj.LSym
	spellings   [1 << spellingBits]spelling // of recent encodings, by hash
	tried, kept [riscv.ALAST]bool
	scratch     obj.Link

	region
	branchTargets
}

const spellingBits = 13

type spelling struct {
	bits uint32
	text string
}

func (f *File) printGo(w io.Writer, keep func(string) bool) error {
	pr := goPrinter{
		Writer: bufio.NewWriterSize(w, 64<<10), commenter: commenter{places: f.places}, decoder: f.newDecoder(),
		names: namer{}, defined: map[*obj.LSym][]goSymbol{}, undefined: map[*obj.LSym]*obj.LSym{},
	}
	for _, s := range f.sections {
		pr.define(s, f.linked)
	}
	pr.WriteString(plan9.Includes)
	for _, s := range f.sections {
		for _, g := range pr.defined[s.LSym] {
			pr.region = g.region
			switch {
			case keep != nil && !keep(g.name):
			case g.isCode() && g.P != nil:
				pr.function(g.sym)
			default:
				if err := pr.variable(g.sym); err != nil {
					return err
				}
			}
		}
	}
	return pr.Flush()
}

func (pr *goPrinter) define(s *section, linked bool) {
	if s.Flags&elf.SHF_ALLOC == 0 || s.Name == ".eh_frame" {
		return
	}
	for _, r := range s.regions(nil) {
		if r.start == r.end {
			continue
		}
		sym := &obj.LSym{Name: pr.names.unique(plan9.Spellable(cmp.Or(r.name, s.Name[min(1, len(s.Name)-1):])))}
		exported := slices.ContainsFunc(s.symbolsIn(r.start, r.start+1), func(s objelf.Symbol) bool {
			return s.Bind != elf.STB_LOCAL
		})
		sym.Set(obj.AttrStatic, !exported && !linked)
		pr.defined[s.LSym] = append(pr.defined[s.LSym], goSymbol{r, sym})
	}
}

// address returns what a relocation refers to as an operand sym+offset(SB).
func (pr *goPrinter) address(r obj.Reloc) obj.Addr {
	all := pr.defined[r.Sym.Sect]
	if len(all) > 0 {
		g := all[max(sort.Search(len(all), func(i int) bool { return all[i].start > r.Sym.Value })-1, 0)]
		a := g.sym.Addr()
		a.Offset = r.Sym.Value - g.start + r.Add
		return a
	}
	if pr.undefined[r.Sym] == nil {
		pr.undefined[r.Sym] = &obj.LSym{Name: pr.names.unique(plan9.Spellable(r.Sym.Name))}
	}
	a := pr.undefined[r.Sym].Addr()
	a.Offset = r.Add
	return a
}

// note writes as comments the relocations that Go syntax has no way to ask for.
func (pr *goPrinter) note(relocs ...obj.Reloc) {
	for _, r := range relocs {
		if r.Sym != nil {
			fmt.Fprintf(pr, "\t// %v %q%+d at %x\n", r.Type, r.Sym.Name, r.Add, r.Off)
		}
	}
}

func (pr *goPrinter) variable(sym *obj.LSym) error {
	pr.WriteByte('\n')
	sym.Size = pr.end - pr.region.start
	if pr.P != nil {
		sym.P = pr.P[pr.region.start:pr.end]
	}
	var free int64
	for _, r := range pr.relocsIn(pr.region.start, pr.end) {
		off := int64(r.Off) - pr.region.start
		if r.Type != obj.R_RISCV_64 || r.Sym == nil || off < free || off+8 > sym.Size || le.Uint64(sym.P[off:]) != 0 {
			pr.note(r)
			continue
		}
		a := pr.address(r)
		sym.R = append(sym.R, obj.Reloc{Off: int32(off), Siz: 8, Type: obj.R_ADDR, Sym: a.Sym, Add: a.Offset})
		free = off + 8
	}
	switch {
	case pr.Flags&elf.SHF_TLS != 0 && pr.P == nil:
		sym.Type = obj.STLSBSS
	case pr.Flags&elf.SHF_WRITE == 0:
		sym.Type = obj.SRODATA
	case len(sym.R) == 0:
		sym.Type = obj.SNOPTRDATA
	}
	var ctxt obj.Link
	pr.Write(plan9.Printer{}.Append(pr.AvailableBuffer(), &ctxt, sym))
	return ctxt.Err()
}

func (pr *goPrinter) function(sym *obj.LSym) {
	text := riscv.NewText(&pr.scratch, sym, obj.AttrNoSplit|obj.AttrNoFrame, 0, obj.ArgsSizeUnknown)
	fmt.Fprintf(pr, "\n%s\n", plan9.FormatSource(text, ""))
	pr.branchTargets = findBranchTargets(pr.decoder.file, pr.region)
	var done int64
	for it := range pr.items() {
		if it.start < done {
			continue
		}
		if pr.labelled(it.start) {
			pr.WriteString(pr.labelAt(it.start) + ":\n")
		}
		done = it.start + pr.relocated(it)
		if done == it.start {
			pr.note(it.relocs...)
			pr.item(it)
		}
	}
	if (pr.end-pr.region.start)%2 != 0 {
		pr.line(raw([]byte{0}), []byte("padding: Go's code comes in units of two bytes"))
	}
}

func (pr *goPrinter) labelAt(off int64) string {
	return "at_" + strconv.FormatUint(pr.addr+uint64(off), 16)
}

func (pr *goPrinter) line(text string, comment []byte) {
	pr.WriteByte('\t')
	pr.WriteString(text)
	pr.WriteString("\t// ")
	pr.Write(comment)
	pr.WriteByte('\n')
}

func (pr *goPrinter) item(it *item) {
	code := pr.P[it.start:it.end]
	if it.isData {
		for ; len(code) > 0; code = code[min(len(code), 4):] {
			fmt.Fprintf(pr, "\t%s\n", raw(code[:min(len(code), 4)]))
		}
		return
	}
	var p obj.Prog
	known := riscv.Decode(&p, code, pr.decodableAt(pr.section, it.start))
	to := it.start + p.To.Offset
	labelled := p.To.Type == obj.TYPE_BRANCH && pr.labelled(to)
	comment := pr.comment(pr.addr+uint64(it.start), &p, labelled)
	switch {
	case !known:
		pr.line(raw(code), comment)
	case labelled:
		p.Target = &p
		pr.line(plan9.FormatSource(&p, pr.labelAt(to)), comment)
	default:
		pr.line(pr.spelling(&p, code), comment)
	}
}

func raw(code []byte) string {
	if len(code) == 4 {
		return fmt.Sprintf("WORD\t$0x%08x", le.Uint32(code))
	}
	var b []byte
	for _, c := range code {
		b = fmt.Appendf(b, "; BYTE\t$0x%02x", c)
	}
	return string(b[2:])
}

// spelling returns the mnemonic form of p. If the assembler would compress or
// expand that, it returns the bytes, with the mnemonic in a comment.
func (pr *goPrinter) spelling(p *obj.Prog, code []byte) string {
	cached := &pr.spellings[p.Bits*0x9e3779b1>>(32-spellingBits)]
	if cached.bits != p.Bits || cached.text == "" {
		cached.bits, cached.text = p.Bits, plan9.Format(p)
		if !pr.survives(*p) {
			cached.text = raw(code) + "\t/* " + cached.text + " */"
		}
	}
	return cached.text
}

// survives reports whether Go's assembler leaves the decoded p as it is.
func (pr *goPrinter) survives(p obj.Prog) bool {
	if p.To.Type == obj.TYPE_BRANCH {
		return p.As == riscv.AJAL // only that takes a distance
	}
	size := p.Size
	if riscv.SpanOne(&p, riscv.Options{Syntax: riscv.GoSyntax, Compress: true}) != nil || p.Size != size {
		return false
	}
	// Whether preprocessing replaces an instruction depends on its opcode alone.
	if !pr.tried[p.As] {
		pr.tried[p.As], pr.kept[p.As] = true, bytes.Equal(pr.assemble(p).P, le.AppendUint32(nil, p.Bits)[:size])
	}
	return pr.kept[p.As]
}

// assemble returns what Go's assembler makes of p alone.
func (pr *goPrinter) assemble(p obj.Prog) *obj.LSym {
	pr.scratch.FreeProgs()
	if pr.scratch.Errors > 0 {
		pr.scratch = obj.Link{}
	}
	sym := &obj.LSym{Attribute: obj.AttrOnList}
	riscv.NewText(&pr.scratch, sym, obj.AttrNoSplit|obj.AttrNoFrame, 0, 0).Link = &p
	riscv.Assemble(&pr.scratch, sym, riscv.GoOptions{})
	return sym
}

// relocated prints the one statement that makes the code at it and its
// relocation, if there is one, and returns how many bytes that covers.
func (pr *goPrinter) relocated(it *item) int64 {
	if len(it.relocs) == 0 || it.isData || it.relocs[0].Sym == nil || int64(it.relocs[0].Off) != it.start {
		return 0
	}
	var first, second obj.Prog
	r, code := it.relocs[0], pr.P[it.start:pr.end]
	riscv.Decode(&first, code, pr.decoder.file)
	riscv.Decode(&second, code[first.Size:], pr.decoder.file)
	p, address := obj.Prog{As: riscv.MoveFor(second.As), From: second.From, To: second.To}, pr.address(r)
	switch {
	case r.Type == obj.R_RISCV_JAL:
		p = obj.Prog{As: obj.AJMP, To: address}
		link := first.From.Reg
		if link == riscv.REG_RA {
			p.As = obj.ACALL
		} else if link != riscv.REG_ZERO {
			p.As, p.From = riscv.AJAL, first.From
		}
	case r.Type != obj.R_RISCV_PCREL_HI20 || pr.labelled(it.start+4) || len(pr.relocsIn(it.start+4, it.start+8)) == 0:
		return 0
	case second.As == riscv.AADDI:
		p.As, p.From = riscv.AMOV, address
		p.From.Type = obj.TYPE_ADDR
	case p.As == obj.AXXX:
		return 0
	case riscv.Info(second.As).Is(riscv.Stores):
		p.To = address
	default:
		p.From = address
	}
	made := pr.assemble(p).P
	if !bytes.HasPrefix(code, made) || len(made) == 0 {
		return 0
	}
	pr.line(plan9.FormatSource(&p, ""), pr.comment(pr.addr+uint64(it.start), &first, true))
	return int64(len(made))
}
