package main

import (
	"cmp"
	"log"
	"slices"
	"strings"
)

// An operand mirrors riscv.Operand, with constants by name.
type operand struct {
	class, role, slot string
	width, shape      string
	count             int
	float, optional   bool
	parenthesized     bool
	reg               regField
	place             uint32 // a bit at each position that the register number goes to
	imm               string
	mask              uint32 // the bits that it takes in the instruction
}

var classNames = map[string]string{
	"x": "X", "base": "X", "f": "F", "v": "V", "vm": "Mask", "v0": "Carry",
	"imm": "Imm", "upper": "Upper", "mem": "Mem",
	"target": "Target", "csr": "CSR", "vtype": "VType", "theadvtype": "THeadVType", "rounding": "Rounding",
	"ordering": "Ordering", "fence": "Fence", "floatconst": "FloatConst", "reglist": "RegList", "stackadj": "StackAdj",
}

var flagNames = map[string]string{
	"load": "Loads", "store": "Stores", "branch": "Branches", "jump": "Jumps", "stops": "Stops",
	"effects": "SideEffects", "vector": "UsesVL|UsesVType", "vtypeonly": "UsesVType", "setsvtype": "SetsVType",
	"trimsvl": "TrimsVL", "disjoint": "Disjoint", "disjointvs2": "DisjointVS2",
}

var widthNames = map[string]string{
	"w": "Double", "n2": "Half", "n4": "Quarter", "n8": "Eighth",
	"e8": "Fixed8", "e16": "Fixed16", "e32": "Fixed32", "e64": "Fixed64",
}

// annotate fills in what riscv-opcodes does not say about r.
func (n *notes) annotate(r *row) {
	r.goName = n.replace("goname", r.name, strings.ToUpper(strings.ReplaceAll(r.name, ".", "")))
	r.since = n.since(r)
	r.needs = n.needs(r)
	form, ok := n.match("form", r.name)
	if !ok {
		log.Fatalf("%s has no form", r.name)
	}
	if form[0] != "-" {
		for word := range strings.SplitSeq(form[0], ",") {
			r.operands = append(r.operands, n.parseOperand(word))
		}
	}
	r.goOrder = defaultGoOrder(r.operands)
	r.sews = possibleSEWs(r.operands)
	for _, word := range form[1:] {
		r.setAttribute(word)
	}
	r.assignSlots()
	open := r.openBits()
	if r.fixed != 0 && !slices.Contains(form, "loose") && open != ^r.fixed&bitRange(8*r.size()-1, 0) {
		log.Fatalf("%s: the operands take bits %#x, and riscv-opcodes fixes %#x", r.name, open, r.fixed)
	}
	r.bits &^= r.openBits()
}

func (r *row) openBits() (mask uint32) {
	for _, o := range r.operands {
		mask |= o.mask
	}
	return mask
}

func (n *notes) since(r *row) int {
	if words, ok := n.match("go", r.name); ok {
		return number(words[0])
	}
	for _, words := range n.lines["gofiles"] {
		if r.base == "" && !r.pseudo && slices.Contains(words[1:], r.file) {
			return number(words[0])
		}
	}
	return 0
}

func (n *notes) needs(r *row) []string {
	for _, name := range []string{r.name, r.base} {
		if words, ok := n.match("needs", name); ok {
			return words
		}
	}
	var exts []string
	for part := range strings.SplitSeq(r.file, "_") {
		part = cmp.Or(map[string]string{"c": "zca", "v": "zve32x"}[part], part)
		exts = append(exts, strings.ToUpper(part[:1])+part[1:])
	}
	return exts
}

func (n *notes) parseOperand(word string) operand {
	o := operand{role: "Use"}
	word, o.optional = strings.CutSuffix(word, "?")
	word, both := strings.CutPrefix(word, "+")
	modifiers := strings.Split(word, ":")
	parts := strings.Split(modifiers[0], ".")
	o.class, o.parenthesized = classNames[parts[0]], parts[0] == "base"
	switch o.class {
	case "":
		log.Fatalf("unknown operand %q", word)
	case "X", "F", "V":
		n.setRegFields(&o, parts[1])
		if both {
			o.role = "Use|Def"
		} else if strings.HasPrefix(parts[1], "rd") || strings.HasPrefix(parts[1], "vd") {
			o.role = "Def"
		}
	case "Mask":
		o.optional, o.mask, o.shape = true, 1<<25, "MaskBits"
	case "Carry":
		o.shape = "MaskBits"
	default:
		o.imm = parts[1]
		o.mask, _ = n.imm(o.imm).masks()
		if o.class == "Mem" {
			n.setRegFields(&o, parts[2])
		} else {
			o.role = ""
		}
	}
	for _, m := range modifiers[1:] {
		o.modify(m)
	}
	return o
}

func (n *notes) setRegFields(o *operand, names string) {
	for name := range strings.SplitSeq(names, "&") {
		o.reg = n.reg(name)
		if o.reg.width > 0 {
			o.place |= 1 << o.reg.position
			o.mask |= o.reg.encoded << o.reg.position
		}
	}
}

func (o *operand) modify(m string) {
	switch {
	case widthNames[m] != "":
		o.width = widthNames[m]
	case m == "aux":
		o.slot = "Aux"
	case m == "f":
		o.float = true
	case m == "m":
		o.shape = "MaskBits"
	case m == "s":
		o.shape = "Element"
	case m == "x": // not a segment
	case m[0] == 'x':
		o.shape, o.count = "Segment", number(m[1:])
	case m[0] == 'r':
		o.shape, o.count = "Whole", number(m[1:])
	default:
		log.Fatalf("unknown modifier %q", m)
	}
}

func (r *row) setAttribute(word string) {
	key, list, _ := strings.Cut(word, "=")
	var values []int
	for v := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' }) {
		values = append(values, number(v))
	}
	switch key {
	case "loose":
	case "go":
		r.goOrder = values
	case "aux":
		r.aux = [2]int(values)
	case "sew":
		r.sews = 0
		for _, sew := range values {
			r.sews |= sew / 8
		}
	default:
		if flagNames[key] == "" {
			log.Fatalf("%s: unknown attribute %q", r.name, word)
		}
		r.flags = append(r.flags, flagNames[key])
	}
}

// defaultGoOrder reverses the operands, moves a mask before the destination,
// and leaves out those that Go writes as suffixes.
func defaultGoOrder(operands []operand) []int {
	var order []int
	for i, o := range operands {
		switch o.class {
		case "Rounding", "Ordering":
		case "Mask", "Carry":
			order = slices.Insert(order, len(order)-1, i)
		default:
			order = slices.Insert(order, 0, i)
		}
	}
	return order
}

// possibleSEWs returns, as a set of SEW/8, the SEWs that give every operand a width that exists.
func possibleSEWs(operands []operand) (set int) {
	eighths := map[string]int{"": 8, "Double": 16, "Half": 4, "Quarter": 2, "Eighth": 1}
	for sew := 8; sew <= 64; sew *= 2 {
		impossible := func(o operand) bool {
			eew := sew * eighths[o.width] / 8
			return eew != 0 && (eew < 8 || eew > 64 || o.float && eew < 16)
		}
		if !slices.ContainsFunc(operands, impossible) {
			set |= sew / 8
		}
	}
	return set
}

// assignSlots gives each operand the field of a Prog that Go's assembler uses for it.
func (r *row) assignSlots() {
	var rest []*operand
	for i := range r.operands {
		o := &r.operands[i]
		switch o.class {
		case "Mask", "Carry":
			o.slot = "Reg3"
		case "CSR", "VType", "THeadVType", "Rounding", "Ordering", "RegList":
			o.slot = "Aux"
		case "Fence":
			o.slot = []string{"Pred", "Succ"}[i]
		}
	}
	for _, i := range r.goOrder {
		if r.operands[i].slot == "" {
			rest = append(rest, &r.operands[i])
		}
	}
	slots := [][]string{{}, {"From"}, {"From", "To"}, {"From", "Reg", "To"}, {"From", "Reg", "Reg3", "To"}}[len(rest)]
	switch {
	case len(rest) == 1 && (strings.Contains(rest[0].role, "Def") || slices.Contains(r.flags, "Jumps")):
		slots = []string{"To"}
	case len(rest) == 3 && rest[1].class == "Mem": // an atomic operation
		slots = []string{"From", "To", "Reg3"}
	}
	for i, o := range rest {
		o.slot = slots[i]
	}
}
