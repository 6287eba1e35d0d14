package gnu

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// A mode is what .option sets.
type mode struct {
	isa   riscv.ISA
	code  *content // stands for instructions of isa
	marks obj.Mark // for each instruction
	thead bool
	pic   bool
	exact bool // instructions keep the size that they are written with
}

func (m *mode) instructionAlign() int32 {
	if m.isa.Has(riscv.ExtZca) {
		return 2
	}
	return 4
}

func (p *parser) setISA(isa riscv.ISA) {
	m := &p.mode
	p.ISA = p.ISA.Union(isa)
	m.isa, m.thead, m.marks = isa, isa.Has(riscv.ExtXTheadVector), 0
	m.code = p.codeOf(isa)
	if m.exact {
		m.marks |= obj.NoCompress | obj.NoRelax
	}
	if !isa.Has(riscv.ExtZca) {
		m.marks |= obj.NoCompress
	}
	if isa.Has(riscv.ExtZcb) {
		m.marks |= obj.CompressZcb
	}
	if !isa.Has(riscv.ExtZcd) {
		m.marks |= obj.NoCompressFloat
	}
}

func (p *parser) option() {
	name := p.field()
	switch name {
	case "push":
		p.chargeItems(1)
		p.modeStack = append(p.modeStack, p.mode)
	case "pop":
		n := len(p.modeStack) - 1
		if n < 0 {
			p.errorf(".option pop has no .option push")
			return
		}
		p.mode, p.modeStack = p.modeStack[n], p.modeStack[:n]
	case "rvc":
		p.setISA(p.mode.isa.With(riscv.ExtC))
	case "norvc":
		p.setISA(p.mode.isa.Without(riscv.ExtC))
	case "exact", "noexact":
		p.mode.exact = name == "exact"
		p.setISA(p.mode.isa)
	case "pic", "nopic":
		p.mode.pic = name == "pic"
	case "arch":
		p.expect(',')
		p.list(p.changeISA)
	case "relax", "norelax", "csr-check", "no-csr-check":
	default:
		p.errorf("unknown option %s", quote(name))
	}
}

// changeISA takes +EXTENSION, -EXTENSION or a whole ISA string.
func (p *parser) changeISA() {
	isa := p.mode.isa
	var err error
	switch {
	case p.accept('+'):
		isa, err = isa.Enable(strings.ToLower(p.word()))
	case p.accept('-'):
		name := strings.ToLower(p.word())
		ext, ok := riscv.LookupExt(name)
		if !ok || ext == riscv.ExtI {
			p.errorf("cannot turn off the extension %s", quote(name))
		}
		isa = isa.Without(ext)
	default:
		isa, err = riscv.ParseISA(p.word())
		p.chargeExpansion(slowStepCost)
	}
	if err != nil {
		p.errorf("%v", err)
	}
	if !p.failed && p.chargeExpansion(lookupCost) {
		p.setISA(isa)
	}
}

// attributes holds the encoded value of each tag of .riscv.attributes.
type attributes map[int64][]byte

const tagArch = objelf.TagArch

// Odd tags hold strings, and even ones numbers.
var attributeTags = [...]string{
	4: "stack_align", tagArch: "arch", 6: "unaligned_access", 8: "priv_spec", 10: "priv_spec_minor",
	12: "priv_spec_revision", 14: "atomic_abi", 16: "x3_reg_usage",
}

func (p *parser) attribute() {
	name := strings.TrimPrefix(p.nextWord(), "Tag_RISCV_")
	tag := int64(slices.Index(attributeTags[:], name))
	if tag > 0 {
		p.word()
	} else {
		tag = p.constantIn("tag", 4, math.MaxInt32)
	}
	p.expect(',')
	var value []byte
	if tag%2 == 0 {
		value = binary.AppendUvarint(nil, uint64(p.constantIn("value", 0, math.MaxInt64)))
	} else {
		value = append(p.appendString(nil), 0)
	}
	if tag == tagArch && p.chargeExpansion(slowStepCost) {
		isa, err := riscv.ParseISA(string(value[:len(value)-1]))
		if err != nil {
			p.errorf("%v", err)
			return
		}
		// Before version 2.1 these were parts of I.
		if bytes.HasPrefix(value, []byte("rv64i2p0")) {
			isa = isa.With(riscv.ExtZicsr, riscv.ExtZifencei)
		}
		p.setISA(isa)
		value = p.archValue(isa)
		p.opts.ISA = isa
	}
	p.chargeItems(1)
	p.attributes[tag] = value
}

// archValue returns the value of tagArch for isa. A mapping symbol has most often spelled that already.
func (p *parser) archValue(isa riscv.ISA) []byte {
	name := strings.TrimPrefix(p.mappingSymbol(p.codeOf(isa)), "$x")
	return append([]byte(name), 0)
}

func (p *parser) writeAttributes() {
	const name = objelf.AttributesName
	if p.sectionsByKey[sectionKey{name: name}] != nil {
		return
	}
	if p.attributes[tagArch] == nil {
		p.attributes[tagArch] = p.archValue(p.opts.ISA)
	}
	var list []byte
	for _, tag := range slices.Sorted(maps.Keys(p.attributes)) {
		list = append(binary.AppendUvarint(list, uint64(tag)), p.attributes[tag]...)
	}
	p.table(name, 0, 1).P = objelf.Attributes(list)
	p.sectionsByKey[sectionKey{name: name}].Type = elf.SHT_RISCV_ATTRIBUTES
}
