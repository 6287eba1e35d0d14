package plan9

import (
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// instruction parses the suffix and the operands of as, and appends its Prog.
func (p *parser) instruction(as obj.As) {
	prog, inst := p.add(), riscv.Info(as)
	prog.As, prog.Aux = as, uint16(inst.GoAux)
	if p.accept('.') {
		p.suffix(prog)
		inst = riscv.Info(prog.As)
	}
	ops := p.operandList()
	switch {
	case p.failed:
	case inst.Name == "":
		p.placePseudo(prog, ops)
	default:
		p.place(prog, inst, ops)
	}
	if p.failed {
		makeNop(prog)
	}
}

func (p *parser) suffix(prog *obj.Prog) {
	inst, name := riscv.Info(prog.As), p.next().String()
	rounding, isRounding := riscv.LookupRounding(name)
	ordering, isOrdering := riscv.LookupOrdering(name)
	as := riscv.LookupGo(inst.GoName + "." + name)
	switch {
	case as != obj.AXXX:
		prog.As, prog.Aux = as, 0
	case isRounding && name == strings.ToUpper(name) && inst.Operand(riscv.ClassRounding) != nil:
		prog.Aux = uint16(rounding)
	case isOrdering && name == strings.ToUpper(name) && inst.Operand(riscv.ClassOrdering) != nil:
		prog.Aux = uint16(ordering)
	default:
		p.errorf("%s has no suffix .%s", inst.GoName, name)
	}
}

// place puts the operands where the instruction's row says. Span checks their values.
func (p *parser) place(prog *obj.Prog, inst *riscv.Inst, ops []operand) {
	want := inst.GoOperands
	if inst.Is(riscv.SetsVType) {
		ops = p.joinVType(inst, ops)
	}
	if len(ops) != len(want) && p.placeShorthand(prog, inst, ops) {
		return
	}
	omit := len(want) - len(ops)
	if omit < 0 || omit > 0 && omit > countOptional(want) {
		p.errorf("%s takes %s", inst.GoName, usage(inst))
		return
	}
	for i := range want {
		o := &want[i]
		if omit > 0 && o.Optional {
			omit--
			continue
		}
		op := &ops[0]
		if op.Type == obj.TYPE_REG && o.Class <= riscv.ClassCarry {
			o.SetReg(prog, op.Reg)
		} else {
			p.placeOperand(prog, o, op)
		}
		ops = ops[1:]
	}
	if prog.From.Type == obj.TYPE_CONST {
		riscv.Canonicalize(prog)
	}
}

func countOptional(operands []riscv.Operand) (n int) {
	for i := range operands {
		if operands[i].Optional {
			n++
		}
	}
	return n
}

// placeShorthand handles the forms with more or fewer operands than the row, and reports whether ops is one.
func (p *parser) placeShorthand(prog *obj.Prog, inst *riscv.Inst, ops []operand) bool {
	want := inst.GoOperands
	n := len(ops)
	ops = withoutImplied(prog.As, ops)
	switch {
	case len(ops) < n:
		p.place(prog, inst, ops)
	case n == 0 && (prog.As == riscv.ARDCYCLE || prog.As == riscv.ARDTIME || prog.As == riscv.ARDINSTRET):
		prog.To = obj.RegAddr(riscv.REG_ZERO)
	case n == 2 && inst.HasTwoOperandForm():
		p.place(prog, inst, []operand{ops[0], ops[1], ops[1]})
	case n == 1 && (prog.As == riscv.ANEG || prog.As == riscv.ANEGW || prog.As == riscv.ANOT):
		p.place(prog, inst, []operand{ops[0], ops[0]})
	case n == 3 && len(want) == 2 && inst.Size == 2 && want[1].Role == riscv.Use|riscv.Def:
		if ops[1] != ops[2] {
			p.errorf("%s: the destination must be the same as the second operand", inst.GoName)
		}
		p.place(prog, inst, ops[:2])
	case n == 1 && prog.As == riscv.AFENCE:
		p.errorf("FENCE takes two sets of accesses, as in FENCE R, RW, or none")
	case n == 5 && inst.Is(riscv.Pseudo) && ops[3].Type == obj.TYPE_REG: // VMSGEVX with a scratch register
		p.place(prog, inst, []operand{ops[0], ops[1], ops[2], ops[4]})
		if !p.failed {
			p.fn.last = riscv.ExpandVMSGE(p.ctxt, prog, ops[3].Reg, riscv.GoSyntax)
		}
	default:
		return false
	}
	return true
}

func (p *parser) placeOperand(prog *obj.Prog, o *riscv.Operand, op *operand) {
	inst := riscv.Info(prog.As)
	switch {
	case op.isBareNumber():
		p.bareNumber(prog, op, o.Class == riscv.ClassImm || o.Class == riscv.ClassUpper)
	case o.Class == riscv.ClassTarget:
		p.target(prog, op, prog.As == riscv.AJAL)
		return
	case op.name != nil || op.Type == obj.TYPE_FCONST && o.Class == riscv.ClassFloatConst:
		op.Addr = obj.ConstAddr(p.special(prog, o.Class, op))
	case o.Class == riscv.ClassMem && (op.Type == obj.TYPE_REG || op.Type == obj.TYPE_ADDR && op.Sym == nil):
		// Go lets X5 and $(X5) stand for (X5), except in the loads and stores that it may expand.
		_, greatest, _ := o.Range()
		if greatest == 0 || inst.Size == 2 || prog.As == riscv.AJALR {
			op.Type = obj.TYPE_MEM
		}
	case op.Addr == obj.MemAddr(op.Reg, 0) && o.Class == riscv.ClassX && (o.Parenthesized || inst.Is(riscv.Jumps)):
		op.Type = obj.TYPE_REG
	case o.Class == riscv.ClassFence && op.Offset != 0:
		p.errorf("FENCE: expected a selection of the letters IORW, or $0 for none")
	case op.Type == obj.TYPE_BRANCH:
		p.errorf("%s cannot take an offset from PC", inst.GoName)
	}
	if !o.Set(prog, op.Addr) {
		p.errorf("%s takes %s", inst.GoName, usage(inst))
	}
}

// bareNumber makes a constant of a number without a $, which Go allows where nothing but a constant can stand.
func (p *parser) bareNumber(prog *obj.Prog, op *operand, allowed bool) {
	if !allowed {
		p.errorf("a constant needs a $ before it, and an offset a (register) after it")
	}
	op.Type = obj.TYPE_CONST
	if prog.As == riscv.AADDI {
		prog.Mark |= obj.Untracked
	}
}

// withoutImplied removes an operand that Go accepts beyond the instruction's own, if it only says what
// the instruction does anyway: the link register of a jump, or the zero of a comparison or negation.
func withoutImplied(as obj.As, ops []operand) []operand {
	count, at, implied := 2, 0, obj.RegAddr(riscv.REG_ZERO)
	switch as {
	case obj.AJMP, riscv.ACJ, riscv.ACJR:
	case obj.ACALL, riscv.ACJALR:
		implied = obj.RegAddr(riscv.REG_LR)
	case riscv.ABEQZ, riscv.ABNEZ, riscv.ABLTZ, riscv.ABLEZ, riscv.ABGTZ, riscv.ABGEZ, riscv.ACBEQZ, riscv.ACBNEZ,
		riscv.ANEG, riscv.ANEGW, riscv.ASNEZ:
		count, at = 3, 1
	case riscv.ACNOP:
		count, implied = 1, obj.ConstAddr(0)
	default:
		return ops
	}
	if len(ops) != count || ops[at].Addr != implied {
		return ops
	}
	return slices.Delete(ops, at, at+1)
}

// special returns the value of an operand that is spelled by name.
func (p *parser) special(prog *obj.Prog, class riscv.Class, op *operand) int64 {
	mnemonic := riscv.Info(prog.As).GoName
	if op.name == nil {
		c, ok := riscv.LookupFloatConst(math.Float64frombits(uint64(op.Offset)))
		if !ok {
			p.errorf("%s: the constant is not one of the 32 that it can load", mnemonic)
		}
		return int64(c)
	}
	name := op.name.text
	upper := name == strings.ToUpper(name)
	switch class {
	case riscv.ClassCSR:
		csr, ok := riscv.LookupCSR(name)
		if !ok || !upper {
			p.errorf("%s: unknown CSR %s", mnemonic, name)
		}
		return int64(csr)
	case riscv.ClassFence:
		set, ok := riscv.LookupFenceSet(name)
		if !ok || !upper {
			p.errorf("%s: %s is not a selection of the letters IORW", mnemonic, name)
		}
		return int64(set)
	case riscv.ClassFloatConst:
		for _, c := range [...]riscv.FloatConst{riscv.FloatMin, riscv.FloatInf, riscv.FloatNaN} {
			if name == strings.ToUpper(c.String()) {
				return int64(c)
			}
		}
	}
	p.errorf("%s: %s", mnemonic, notRegister(name))
	return 0
}

// joinVType turns the words of a vtype into one constant.
func (p *parser) joinVType(inst *riscv.Inst, ops []operand) []operand {
	parts := vtypeParts
	if inst.Operand(riscv.ClassTHeadVType) != nil {
		parts = theadVTypeParts
	} else if inst.Operand(riscv.ClassVType) == nil {
		return ops
	}
	if len(ops) != len(parts)+2 {
		return ops
	}
	var vtype int64
	for i, part := range parts {
		bits, ok := part.lookup(ops[1+i].name)
		if !ok {
			p.errorf("%s: operand %d must be one of %v", inst.GoName, i+2, part)
		}
		vtype |= bits
	}
	ops[1], ops[2] = operand{Addr: obj.ConstAddr(vtype)}, ops[len(ops)-1]
	return ops[:3]
}

// target gives prog a label or n(PC) to go to, or if far is set, a symbol or a distance in bytes.
func (p *parser) target(prog *obj.Prog, op *operand, far bool) {
	switch {
	case p.failed: // the target is the last operand, so no error can follow that would undo the branch
	case op.name != nil:
		p.fn.branchTo(prog, op.name)
	case op.Type == obj.TYPE_BRANCH:
		prog.To = obj.Addr{Type: obj.TYPE_BRANCH, Offset: int64(prog.Pc) + op.Offset}
		p.fn.relative = append(p.fn.relative, prog)
	case far && (op.Type == obj.TYPE_MEM && isSymbol(op.Addr) || op.Type == obj.TYPE_CONST):
		prog.To = op.Addr
	default:
		p.errorf("%s: expected a label or n(PC) to go to", riscv.Info(prog.As).GoName)
	}
}

// placePseudo fills in what only Go has. Preprocessing checks the forms of its operands.
func (p *parser) placePseudo(prog *obj.Prog, ops []operand) {
	if prog.As == obj.ACALL || prog.As == obj.AJMP {
		ops = withoutImplied(prog.As, ops)
	}
	as, n := prog.As, len(ops)
	mnemonic := riscv.Info(as).GoName
	if n == 1 && (as == obj.ACALL || as == obj.AJMP) && (ops[0].name != nil || ops[0].Type == obj.TYPE_BRANCH) {
		p.target(prog, &ops[0], false)
		return
	}
	for i := range ops {
		if ops[i].name != nil {
			p.errorf("%s: %s", mnemonic, notRegister(ops[i].name.text))
		} else if ops[i].Type == obj.TYPE_BRANCH {
			p.errorf("%s cannot take an offset from PC", mnemonic)
		} else if ops[i].isBareNumber() {
			p.bareNumber(prog, &ops[i], as == riscv.AWORD || as == obj.ANOP)
		}
	}
	are := func(types ...obj.AddrType) bool {
		return slices.EqualFunc(ops, types, func(op operand, t obj.AddrType) bool { return op.Type == t })
	}
	want, ok := "two operands", n == 2
	switch as {
	case obj.ANOP: // its operands are for go vet
		return
	case obj.AUNDEF:
		want, ok = "no operand", n == 0
	case obj.ACALL, obj.AJMP, obj.ARET:
		if n == 1 && ops[0].Name != obj.NAME_AUTO && ops[0].Name != obj.NAME_PARAM {
			prog.To = ops[0].Addr
			return
		}
		want, ok = "a symbol or a register to go to", n == 0 && as == obj.ARET
	case obj.APCALIGN, riscv.AWORD:
		want, ok = "one constant that is not negative", are(obj.TYPE_CONST) && ops[0].Offset >= 0
	case riscv.AGETCALLERPC:
		want, ok = "one register", are(obj.TYPE_REG)
		if ok {
			prog.To = ops[0].Addr
			return
		}
	case obj.APCDATA:
		want, ok = "two constants", are(obj.TYPE_CONST, obj.TYPE_CONST)
	case obj.AFUNCDATA:
		want, ok = "a constant and a symbol", are(obj.TYPE_CONST, obj.TYPE_MEM) && isSymbol(ops[1].Addr)
	case riscv.AFNES, riscv.AFNED:
		want, ok = "three registers", are(obj.TYPE_REG, obj.TYPE_REG, obj.TYPE_REG)
		if ok {
			prog.Reg = ops[1].Reg
		}
	}
	if !ok {
		p.errorf("%s takes %s", mnemonic, want)
		return
	}
	if n > 0 {
		prog.From = ops[0].Addr
	}
	if n > 1 {
		prog.To = ops[n-1].Addr
	}
}

var classUsage = [...]string{
	riscv.ClassX: "Xn", riscv.ClassF: "Fn", riscv.ClassV: "Vn", riscv.ClassMask: "V0", riscv.ClassCarry: "V0",
	riscv.ClassMem: "(Xn)", riscv.ClassTarget: "label", riscv.ClassImm: "$n", riscv.ClassUpper: "$n",
	riscv.ClassCSR: "CSR", riscv.ClassVType: "SEW, LMUL, TA|TU, MA|MU", riscv.ClassTHeadVType: "SEW, LMUL, EDIV",
	riscv.ClassFence: "IORW", riscv.ClassFloatConst: "$(x.y)", riscv.ClassRegList: "$rlist", riscv.ClassStackAdj: "$n",
}

// usage describes an instruction's operands.
func usage(inst *riscv.Inst) string {
	if len(inst.GoOperands) == 0 {
		return "no operands"
	}
	words := make([]string, len(inst.GoOperands))
	for i, o := range inst.GoOperands {
		words[i] = classUsage[o.Class]
		if o.Parenthesized {
			words[i] = "(" + words[i] + ")"
		}
		if o.Optional {
			words[i] = "[" + words[i] + "]"
		}
	}
	return "the operands " + strings.Join(words, ", ")
}
