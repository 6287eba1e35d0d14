package port

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A field is an argument or a result, as the code names it.
type field struct {
	name, typ    string
	offset, size int64
	result       bool
}

// deriveSignature returns a signature with the layout that the FP operands of s show.
func deriveSignature(s *obj.LSym) string {
	fields := mergeFields(fieldsOf(s), int64(s.Func.Args))
	first := slices.IndexFunc(fields, func(f field) bool { return f.result })
	var lists [2][]string
	list, end := &lists[0], int64(0)
	pad := func(to, align int64) {
		if roundUp(end, align) < to {
			*list = append(*list, fmt.Sprintf("_ [%d]byte", to-end))
		}
	}
	for i, f := range fields {
		if i == first { // results start on a word
			pad(f.offset&^7, 8)
			list = &lists[1]
			end = f.offset &^ 7
		}
		pad(f.offset, min(f.size, 8))
		*list = append(*list, f.name+" "+f.typ)
		end = f.offset + f.size
	}
	pad(int64(s.Func.Args), 1)
	return "(" + strings.Join(lists[0], ", ") + ") (" + strings.Join(lists[1], ", ") + ")"
}

// fieldsOf returns the FP operands of s, one for each offset, in order.
func fieldsOf(s *obj.LSym) []field {
	fields := map[int64]*field{}
	holds := map[obj.Reg]*field{} // whose value a register has, going down the text
	note := func(p *obj.Prog, a *obj.Addr) *field {
		if a.Name != obj.NAME_PARAM || a.Sym == nil {
			return nil
		}
		if fields[a.Offset] == nil {
			f := &field{name: a.Sym.Name, offset: a.Offset}
			f.result = a == &p.To || strings.TrimRight(f.name, "0123456789") == "ret"
			f.typ, f.size = movedType(p.As)
			fields[a.Offset] = f
		}
		return fields[a.Offset]
	}
	for p := s.Func.Text.Link; p != nil; p = p.Link {
		for _, a := range [...]*obj.Addr{&p.From, &p.To} {
			f := holds[a.Reg]
			if f != nil && a.Type == obj.TYPE_MEM && f.typ == "int" {
				f.typ = "unsafe.Pointer"
			}
		}
		note(p, &p.To)
		f := note(p, &p.From)
		switch {
		case p.To.Type != obj.TYPE_REG:
		case f != nil && p.From.Type == obj.TYPE_MEM:
			holds[p.To.Reg] = f
		case p.As == riscv.AMOV && p.From.Type == obj.TYPE_REG:
			holds[p.To.Reg] = holds[p.From.Reg]
		case p.As == riscv.AADD || p.As == riscv.AADDI || p.As == riscv.ASUB:
			holds[p.To.Reg] = holds[cmp.Or(p.Reg, p.To.Reg)]
		default:
			delete(holds, p.To.Reg)
		}
	}
	var list []field
	for _, f := range fields {
		list = append(list, *f)
	}
	slices.SortFunc(list, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	return list
}

func movedType(as obj.As) (typ string, size int64) {
	switch cmp.Or(riscv.MoveFor(as), as) {
	case riscv.AMOVB:
		return "int8", 1
	case riscv.AMOVBU:
		return "uint8", 1
	case riscv.AMOVH:
		return "int16", 2
	case riscv.AMOVHU:
		return "uint16", 2
	case riscv.AMOVW:
		return "int32", 4
	case riscv.AMOVWU:
		return "uint32", 4
	case riscv.AMOVF:
		return "float32", 4
	case riscv.AMOVD:
		return "float64", 8
	}
	return "int", 8
}

// mergeFields makes one slice of x_base, x_len and x_cap, or a string if there is no room
// for the last. If that makes fields overlap, such names are just names.
func mergeFields(parts []field, argsSize int64) (fields []field) {
	for _, f := range parts {
		for i, suffix := range [...]string{"_base", "_len", "_cap"} {
			if name, ok := strings.CutSuffix(f.name, suffix); ok && f.size == 8 && f.offset >= 8*int64(i) {
				f = field{name, "[]byte", f.offset - 8*int64(i), 24, f.result || name == "ret"}
			}
		}
		last := len(fields) - 1
		if last >= 0 && fields[last].name == f.name && fields[last].offset == f.offset {
			fields = fields[:last]
		}
		fields = append(fields, f)
	}
	for i := range fields {
		f, end := &fields[i], argsSize
		if i+1 < len(fields) {
			end = fields[i+1].offset
		} else if argsSize == obj.ArgsSizeUnknown {
			break
		}
		if f.typ == "[]byte" && end < f.offset+f.size {
			f.typ, f.size = "string", 16
		}
		if end < f.offset+f.size {
			return parts
		}
	}
	return fields
}
