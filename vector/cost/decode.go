package cost

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// decode returns the instruction with the given bits.
func decode(word uint32, isa riscv.ISA) (*obj.Prog, error) {
	p := new(obj.Prog)
	if !riscv.Decode(p, binary.LittleEndian.AppendUint32(nil, word), isa) {
		return nil, fmt.Errorf("the trace has the unknown instruction %#08x", word)
	}
	return p, nil
}

// tracedISA returns what generated code for RVV 1.0 may use.
func tracedISA() (riscv.ISA, error) { return riscv.ParseISA("rv64gcv_zfh_zvfh") }

// decodeBlock returns the actions of the instructions that touch memory or an integer register.
func decodeBlock(b *block) ([]action, error) {
	isa, err := tracedISA()
	if err != nil {
		return nil, err
	}
	var actions []action
	address := b.address
	for _, word := range b.code {
		p, err := decode(word, isa)
		if err != nil {
			return nil, err
		}
		act := actionOf(p, address)
		if act != nil {
			actions = append(actions, act)
		}
		address += uint64(p.Size)
	}
	return actions, nil
}

// An operand is the value of an integer register plus a constant. Register 0 adds nothing.
type operand struct {
	register int
	constant uint64
}

func (o operand) value(r *replay) uint64 { return r.x[o.register] + o.constant }

// operandsOf returns p's operands in the order of GNU syntax. A float or vector register stands as 0.
func operandsOf(p *obj.Prog) []operand {
	var operands []operand
	for _, o := range riscv.Info(p.As).Operands {
		a := o.Get(p)
		converted := operand{constant: uint64(a.Offset)}
		if o.RegClass() == riscv.ClassX && a.Type != obj.TYPE_NONE {
			converted.register = riscv.RegNum(a.Reg)
		}
		operands = append(operands, converted)
	}
	return operands
}

// actionOf returns nil if the instruction, which lies at address, has no bearing on addresses.
func actionOf(p *obj.Prog, address uint64) action {
	info := riscv.Info(p.As)
	operands := operandsOf(p)
	name := plainName(info.Name)
	listing := listAction(name, p.Bits)
	switch {
	case listing != nil:
		return listing
	case p.Size == 4 && isVectorAccess(p.Bits):
		return vectorAccess(p.Bits)
	case name == "vsetvli" || name == "vsetivli":
		return lengthSetting(operands, name == "vsetvli")
	case accessSize(name) > 0:
		return scalarAccess(name, operands[0], operands[1])
	case len(operands) == 0 || operands[0].register == 0 || info.Operands[0].Role&riscv.Def == 0:
		return nil
	}
	result := operands[0].register
	compute := arithmetic(name)
	// A compressed instruction with two operands takes the first from its destination.
	x, y := operands[max(len(operands)-2, 0)], operands[len(operands)-1]
	switch {
	case name == "lui":
		y = operand{constant: upperImmediate(y.constant)}
	case name == "auipc":
		y = operand{constant: address + upperImmediate(y.constant)}
	case name == "csrrs" && riscv.CSR(x.constant) == riscv.CSR_VLENB:
		return func(r *replay) { r.x[result] = r.vlen / 8 }
	}
	return func(r *replay) { r.x[result] = compute(x.value(r), y.value(r)) }
}

// plainName returns the name of the full instruction that a compressed one stands for.
func plainName(name string) string {
	name, compressed := strings.CutPrefix(name, "c.")
	switch {
	case name == "addi16sp" || name == "addi4spn":
		return "addi"
	case compressed:
		return strings.TrimSuffix(name, "sp")
	}
	return name
}

func upperImmediate(field uint64) uint64 { return word(field << 12) }

// word extends the sign of the low 32 bits.
func word(x uint64) uint64 { return uint64(int32(x)) }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// arithmetic returns what an instruction computes from its last two operands: 0 if that is not known.
func arithmetic(name string) func(x, y uint64) uint64 {
	switch name {
	case "li", "mv", "lui", "auipc":
		return func(_, y uint64) uint64 { return y }
	case "add", "addi":
		return func(x, y uint64) uint64 { return x + y }
	case "addw", "addiw":
		return func(x, y uint64) uint64 { return word(x + y) }
	case "sub":
		return func(x, y uint64) uint64 { return x - y }
	case "subw":
		return func(x, y uint64) uint64 { return word(x - y) }
	case "and", "andi":
		return func(x, y uint64) uint64 { return x & y }
	case "or", "ori":
		return func(x, y uint64) uint64 { return x | y }
	case "xor", "xori":
		return func(x, y uint64) uint64 { return x ^ y }
	case "slt", "slti":
		return func(x, y uint64) uint64 { return truth(int64(x) < int64(y)) }
	case "sltu", "sltiu":
		return func(x, y uint64) uint64 { return truth(x < y) }
	case "sll", "slli":
		return func(x, y uint64) uint64 { return x << (y % 64) }
	case "srl", "srli":
		return func(x, y uint64) uint64 { return x >> (y % 64) }
	case "sra", "srai":
		return func(x, y uint64) uint64 { return uint64(int64(x) >> (y % 64)) }
	case "sllw", "slliw":
		return func(x, y uint64) uint64 { return word(x << (y % 32)) }
	case "srlw", "srliw":
		return func(x, y uint64) uint64 { return word(uint64(uint32(x) >> (y % 32))) }
	case "sraw", "sraiw":
		return func(x, y uint64) uint64 { return uint64(int32(x) >> (y % 32)) }
	}
	return product(name)
}

// product is [arithmetic] for the M extension. A divisor of 0 counts as 1.
func product(name string) func(x, y uint64) uint64 {
	high := func(x, y uint64) uint64 {
		hi, _ := bits.Mul64(x, y)
		return hi
	}
	signed := func(y uint64) int64 { return int64(max(y, 1)) }
	switch name {
	case "mul":
		return func(x, y uint64) uint64 { return x * y }
	case "mulw":
		return func(x, y uint64) uint64 { return word(x * y) }
	case "mulhu":
		return high
	case "mulh":
		return func(x, y uint64) uint64 { return high(x, y) - x>>63*y - y>>63*x }
	case "div", "divw":
		return func(x, y uint64) uint64 { return uint64(int64(x) / signed(y)) }
	case "rem", "remw":
		return func(x, y uint64) uint64 { return uint64(int64(x) % signed(y)) }
	case "divu":
		return func(x, y uint64) uint64 { return x / max(y, 1) }
	case "remu":
		return func(x, y uint64) uint64 { return x % max(y, 1) }
	}
	return func(_, _ uint64) uint64 { return 0 }
}

// accessSize returns the bytes that a scalar load or store moves, and 0 for any other instruction.
func accessSize(name string) uint64 {
	switch name {
	case "lb", "lbu", "sb":
		return 1
	case "lh", "lhu", "sh", "flh", "fsh":
		return 2
	case "lw", "lwu", "sw", "flw", "fsw":
		return 4
	case "ld", "sd", "fld", "fsd":
		return 8
	}
	return 0
}

func scalarAccess(name string, data, place operand) action {
	size := accessSize(name)
	spare := 64 - 8*size
	switch {
	case name[0] == 'f':
		return func(r *replay) { r.touch(place.value(r), size) }
	case name[0] == 's':
		return func(r *replay) { r.store(place.value(r), size, data.value(r)) }
	case strings.HasSuffix(name, "u"):
		return func(r *replay) { r.x[data.register] = r.load(place.value(r), size) }
	}
	return func(r *replay) { r.x[data.register] = uint64(int64(r.load(place.value(r), size)<<spare) >> spare) }
}

func lengthSetting(operands []operand, fromRegister bool) action {
	result, wanted := operands[0].register, operands[1]
	vtype := riscv.VType(operands[2].constant)
	if fromRegister && wanted.register == 0 {
		if result == 0 {
			return func(r *replay) { r.setLength(r.vl, vtype) }
		}
		wanted.constant = math.MaxUint64
	}
	return func(r *replay) { r.x[result] = r.setLength(wanted.value(r), vtype) }
}

// The addressing modes of a vector load or store, and the kinds of those with unit stride.
const (
	modeUnitStride, modeStrided = 0, 2
	kindWholeRegister, kindMask = 8, 11
)

// vectorAccess returns the action of a vector load or store, which it reads from the fields of its bits. A mask
// does not hold it back. An indexed one counts as if its elements lay in a row, since the indices are not known.
func vectorAccess(word uint32) action {
	base, second := word>>15&31, word>>20&31
	mode, fields := word>>26&3, uint64(word>>29+1)
	size := [...]uint64{0: 1, 5: 2, 6: 4, 7: 8}[word>>12&7] * fields
	switch {
	case mode == modeStrided:
		return func(r *replay) {
			for i := range r.vl {
				r.touch(r.x[base]+i*r.x[second], size)
			}
		}
	case mode != modeUnitStride:
		return func(r *replay) { r.touch(r.x[base], r.vl*fields*uint64(r.vtype.SEW().Bits()/8)) }
	case second == kindWholeRegister:
		return func(r *replay) { r.touch(r.x[base], fields*r.vlen/8) }
	case second == kindMask:
		return func(r *replay) { r.touch(r.x[base], (r.vl+7)/8) }
	}
	return func(r *replay) { r.touch(r.x[base], r.vl*size) }
}
