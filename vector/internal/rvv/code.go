// Package rvv lowers a recorded function to RISC-V instructions: selection,
// software pipelining, scheduling, register allocation and vsetvli placement.
package rvv

import (
	"errors"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// ErrRegisters is wrapped by each error that says that vector values do not fit in registers.
var ErrRegisters = errors.New("vector registers")

// Code is a function whose registers have been allocated.
type Code struct {
	f      *ir.Func
	core   *target.Core
	blocks []*block
	regs   []regInfo // by vreg
	slots  []slot    // the arguments and results in memory
	args   int64     // their bytes
	spills int64     // 8-byte places in the frame

	overlapped bool // some strip loads ahead
	spread     bool // some constant addend has a register
	widened    bool // some load extends its elements
}

// A vreg is a virtual register, or a group of them. It may be written more than once.
type vreg int32

const (
	none vreg = iota
	zero      // X0
	v0        // where a mask must be to take effect
	firstVirtual
)

type regInfo struct {
	class  riscv.Class
	size   uint8 // registers
	align  uint8
	pinned bool    // it must not be spilled
	phys   obj.Reg // set by allocation
	site   *ir.Site
}

func (c *Code) newReg(class riscv.Class, size int, site *ir.Site) vreg {
	c.regs = append(c.regs, regInfo{class: class, size: uint8(size), align: uint8(size), site: site})
	return vreg(len(c.regs) - 1)
}

// like returns a new register of r's kind.
func (c *Code) like(r vreg) vreg {
	c.regs = append(c.regs, c.regs[r])
	c.regs[len(c.regs)-1].phys = obj.REG_NONE
	return vreg(len(c.regs) - 1)
}

// An arg is an operand.
type arg struct {
	imm   int64
	reg   vreg
	kind  argKind
	part  uint8 // where within reg a field of a segment starts
	clash bool  // the destination must not overlap it
}

type argKind uint8

const (
	argNone argKind = iota
	argReg
	argImm
	argMem    // imm(reg)
	argSlot   // the argument or result number imm
	argSpill  // the place number imm of the frame
	argBuffer // the address of that place
	argTable  // the address of the local number imm
)

func reg(r vreg) arg               { return arg{kind: argReg, reg: r} }
func imm(v int64) arg              { return arg{kind: argImm, imm: v} }
func mem(r vreg, offset int64) arg { return arg{kind: argMem, reg: r, imm: offset} }

func (a arg) clashing() arg {
	a.clash = true
	return a
}

// copyAs is the opcode of a copy of one register, or of group registers, which allocation tries to make needless.
const copyAs = obj.AXXX

// An inst is an instruction. Its operands in GNU order are dst, if any, and then src.
type inst struct {
	as     obj.As
	alt    obj.As // does the same with keep and src[1] exchanged
	group  uint8  // the registers of its widest vector operand
	effect bool   // it stays even if nothing reads dst
	raw    bool   // the user named it, so its constants may not fit
	// truncates makes it round toward zero, by way of frm: vfcvt.rtz aborts QEMU 7.2.
	truncates bool
	trails    bool // it is a load that hides behind the vector instruction before it, and so must not pass that
	rounds    bool // its result depends on vxrm
	dst       arg
	src       [4]arg
	keep      arg // what dst holds beforehand, if the instruction reads that
	config    config
	access    *access
	site      *ir.Site
}

// reads calls visit with each register that in reads, and whether dst must avoid it.
func (in *inst) reads(visit func(r *vreg, clash bool)) {
	for i := range in.src {
		a := &in.src[i]
		if a.reg > zero {
			visit(&a.reg, a.clash)
		}
	}
	if in.keep.reg != none {
		visit(&in.keep.reg, false)
	}
	if in.config.length > zero && !in.setsLength() {
		visit(&in.config.length, false)
	}
}

// setsLength reports whether in is a vsetvli that asks the machine for a length.
func (in *inst) setsLength() bool { return in.as == riscv.AVSETVLI }

// rename replaces each register of in.
func (in *inst) rename(to func(vreg) vreg) {
	in.reads(func(r *vreg, _ bool) { *r = to(*r) })
	if in.dst.reg != none {
		in.dst.reg = to(in.dst.reg)
	}
	if in.setsLength() {
		in.config.length = in.dst.reg
	}
}

// A block is straight code, entered only at its top.
type block struct {
	insts  []*inst
	source []*inst // insts before scheduling
	target *block  // where the last instruction may jump
	final  bool    // control does not run on into the next block
	branch *inst   // the jump or return at its end, until selection moves it to insts
	jumps  bool    // the last of insts is a jump or return
	last   *block  // for the top of a loop, the block at its bottom
	weight float64 // how often it runs, roughly
	index  int

	restraint uint8 // how often its schedule has proved too much for the allocator
}
