package gnu

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// Print writes functions and data as source that GNU as, llvm-mc and [Parse]
// read. It defines the symbols that [objelf.FromSyms] would. A function is a
// list of machine instructions, aliases and data, as [riscv.Span] takes it; it
// need not have been assembled. The source leaves compression to its assembler,
// and turns on for each function the extensions that it needs beyond rv64gc.
func Print(w io.Writer, syms ...*obj.LSym) error {
	file, err := objelf.Definitions(syms...)
	if err != nil {
		return err
	}
	pr := listPrinter{Printer: NewPrinter(w), options: map[riscv.ISA]string{}}
	for i, s := range file.Sections {
		pr.Section(s, 0, "")
		switch {
		case i >= len(syms):
		case hasProgs(syms[i]):
			if err := pr.function(file.Symbols[i], syms[i].Func.Text); err != nil {
				return fmt.Errorf("%s: %w", syms[i].Name, err)
			}
		default:
			pr.Symbol(file.Symbols[i])
			pr.variable(s)
		}
	}
	return pr.Flush()
}

// Object returns the object that the source from [Print] assembles to for rv64gc and the ABI lp64d. It
// makes no text and copies no data, so the limits on source do not apply. It assembles the functions in
// place, and returns the errors of ctxt if it has any.
func Object(ctxt *obj.Link, syms ...*obj.LSym) (*objelf.File, error) {
	for _, s := range syms {
		if hasProgs(s) {
			riscv.Span(ctxt, s, spanOptions)
		}
	}
	if err := ctxt.Err(); err != nil {
		return nil, err
	}
	return objelf.FromSyms(objelf.FlagRVC|objelf.FlagFloatDouble, syms...)
}

func hasProgs(s *obj.LSym) bool { return s.Func != nil && s.Func.Text != nil }

type listPrinter struct {
	*Printer
	labels  int
	options map[riscv.ISA]string // the results of archOption
}

// archOption returns the operands of the .option arch that gives isa, or "" if rv64gc has it all.
func archOption(isa riscv.ISA) string {
	rv64gc := riscv.ISA{}.With(riscv.ExtI, riscv.ExtM, riscv.ExtA, riscv.ExtD, riscv.ExtC, riscv.ExtZifencei)
	var names []string
	for _, e := range isa.Beyond(rv64gc) {
		names = append(names, e.String())
	}
	switch {
	case len(names) == 0:
		return ""
	case isa.Has(riscv.ExtXTheadVector): // it cannot be added to a -march that has V
		return "rv64gc_" + strings.Join(names, "_")
	}
	return "+" + strings.Join(names, ", +")
}

func (pr *listPrinter) newLabel() string {
	pr.labels++
	return ".L" + strconv.Itoa(pr.labels)
}

func (pr *listPrinter) function(sym objelf.Symbol, first *obj.Prog) error {
	isa := riscv.Needs(first)
	option, ok := pr.options[isa]
	if !ok {
		option = archOption(isa)
		pr.options[isa] = option
	}
	if option != "" {
		pr.Directive(".option\tpush")
		pr.Directive(".option\tarch, %s", option)
		defer pr.Directive(".option\tpop")
	}
	sym.Size = 0 // another assembler may choose other sizes
	pr.Symbol(sym)
	labels := map[*obj.Prog]string{}
	for p := first; p != nil; p = p.Link {
		if p.Target != nil && labels[p.Target] == "" {
			labels[p.Target] = pr.newLabel()
		}
	}
	for p := first; p != nil; p = p.Link {
		label := labels[p]
		if label != "" {
			pr.Label(label)
		}
		switch {
		case p.Target != nil && p.To.Offset != 0:
			return fmt.Errorf("%s goes past its label", riscv.GNUSyntax.Mnemonic(p.As))
		case p.From.Reloc.IsPair() && p.Link != nil:
			pr.pair(*p, *p.Link)
			p = p.Link
		case riscv.Info(p.As).Name != "":
			pr.Inst(p, labels[p.Target])
		case !pr.directive(p):
			name := riscv.GNUSyntax.Mnemonic(p.As)
			return fmt.Errorf("%s is not a machine instruction; preprocess the function first", name)
		}
	}
	pr.end(appendName(append(appendName(pr.start(".size\t"), sym.Name), ", .-"...), sym.Name))
	return nil
}

// pair writes two instructions that one relocation covers.
func (pr *listPrinter) pair(high, low obj.Prog) {
	parts := objelf.Standard(obj.Reloc{Type: high.From.Reloc, Sym: high.From.Sym, Add: high.From.Offset})
	if len(parts) == 1 {
		link, scratch := low.From.Reg, high.To.Reg
		switch {
		case link == riscv.REG_RA && scratch == link:
			pr.Address("call\t", parts[0].Sym, parts[0].Add)
		case link == riscv.REG_ZERO && scratch == riscv.REG_T1:
			pr.Address("tail\t", parts[0].Sym, parts[0].Add)
		default:
			pr.Reloc(parts[0], 0)
			high.From = obj.ConstAddr(0)
			pr.Directive(".option\tpush; .option norvc")
			pr.Inst(&high, "")
			pr.Inst(&low, "")
			pr.Directive(".option\tpop")
		}
		return
	}
	if parts[1].Sym == nil {
		parts[1].Sym = &obj.LSym{Name: pr.newLabel()}
		pr.Label(parts[1].Sym.Name)
	}
	for i, p := range []*obj.Prog{&high, &low} {
		a := RelocOperand(p, parts[i].Type)
		if a != nil {
			a.Reloc, a.Sym, a.Offset = parts[i].Type, parts[i].Sym, parts[i].Add
		}
		pr.Inst(p, "")
	}
}

// directive writes a Prog that is no instruction, and reports whether it knows it.
func (pr *listPrinter) directive(p *obj.Prog) bool {
	switch p.As {
	case obj.ANOP, obj.ATEXT, obj.AFUNCDATA, obj.APCDATA:
	case obj.APCALIGN:
		b := strconv.AppendInt(pr.start(".balign\t"), p.From.Offset, 10)
		if p.Mark&obj.FillByte != 0 {
			b = fmt.Appendf(b, ", %d", p.Aux)
		} else if p.To.Offset != 0 {
			b = append(b, ',')
		}
		if p.To.Offset != 0 {
			b = fmt.Appendf(b, ", %d", p.To.Offset)
		}
		pr.end(b)
	case riscv.AWORD:
		pr.Directive(".4byte\t%#08x", uint32(p.From.Offset))
	case obj.ABYTES:
		pr.bulk(p.From.Sym.P[p.From.Offset:][:p.To.Offset])
	case obj.AINT:
		if p.From.Reloc == obj.R_NONE {
			pr.bytes(le.AppendUint64(nil, uint64(p.From.Offset))[:p.Aux])
		} else {
			r := obj.Reloc{Type: p.From.Reloc, Siz: uint8(p.Aux), Sym: p.From.Sym, Add: p.From.Offset}
			pr.Data(make([]byte, p.Aux), 0, objelf.Standard(r))
		}
	case obj.AFILL:
		pr.Directive(".rept\t%d", p.To.Offset)
		pr.bytes(le.AppendUint64(nil, uint64(p.From.Offset))[:p.Aux])
		pr.Directive(".endr")
	default:
		return false
	}
	return true
}
