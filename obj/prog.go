// Package obj holds what every part of the assembler shares: instructions
// ([Prog]), symbols ([LSym]), relocations ([Reloc]) and the context that owns
// them and collects diagnostics ([Link]).
//
// The names are those of the Go toolchain's cmd/internal/obj. Package riscv
// gives the instructions their meaning.
package obj

// As is an opcode: a directive of this package, or an instruction of package riscv.
type As uint16

// Directives, and the jumps that preprocessing turns into instructions.
const (
	AXXX As = iota // not an opcode

	ANOP      // takes no space; serves as a label
	ATEXT     // starts the function From.Sym, whose frame size is To.Offset
	AFUNCDATA // function data number From.Offset is To.Sym
	APCDATA   // from here on, table From.Offset has the value To.Offset

	// APCALIGN pads to a multiple of From.Offset bytes, unless that takes more
	// than a nonzero To.Offset. It pads with no-ops, or under [FillByte] with
	// the byte in Aux.
	APCALIGN
	AINT   // From.Offset as an integer of Aux bytes, or a relocation if From.Reloc is set
	ABYTES // To.Offset bytes of From.Sym.P, starting at From.Offset
	AFILL  // To.Offset copies of From.Offset as an integer of Aux bytes

	ACALL
	AJMP
	ARET
	AUNDEF

	A_ARCHSPECIFIC // the first opcode of package riscv
)

// Reg is a register. Package riscv names them, and leaves the values above its
// own free for a register allocator's virtual registers.
type Reg uint16

// REG_NONE is the absence of a register.
const REG_NONE Reg = 0

// A Prog is one machine instruction, pseudo-instruction or directive.
//
// Operands lie where Go's assembler puts them: ADD X5, X6, X7 has X5 in From,
// X6 in Reg and X7 in To. The instruction table of package riscv says where
// each operand of each instruction goes.
type Prog struct {
	Link   *Prog // the next in the list
	Target *Prog // where a branch goes, when To.Type is TYPE_BRANCH
	From   Addr
	To     Addr
	Pos    Pos
	Pc     int32  // offset in the symbol, set by span
	Spadj  int32  // by how much the instruction grows the stack frame
	Bits   uint32 // the encoding, set by span
	As     As
	Reg    Reg    // the second source
	Reg3   Reg    // the third source, or V0 as a mask
	Aux    uint16 // the vtype, CSR, rounding mode, memory ordering or fence sets
	Mark   Mark
	Size   uint8 // bytes of machine code, set by span; 0 for directives and data
}

// Mark holds a Prog's flags.
type Mark uint16

const (
	// NoCompress keeps an instruction at the size that it was written with, and
	// makes an APCALIGN prefer 4-byte no-ops.
	NoCompress Mark = 1 << iota
	// NoRelax makes a branch that does not reach its target an error.
	NoRelax
	// FillByte makes an APCALIGN pad with the byte in Aux.
	FillByte
	// UsesTmp marks an instruction of a sequence that keeps a value in the
	// assembler's scratch register, where Go must not preempt.
	UsesTmp
	// Continued marks the second and later instructions of an expansion.
	Continued
	// CompressZcb lets an instruction be compressed to one of Zcb.
	CompressZcb
	// NoCompressFloat keeps a floating-point load or store whole, for targets without Zcd.
	NoCompressFloat
	// PrologueEnd marks the instruction at which a debugger stops on entering a function.
	PrologueEnd
	// Untracked keeps an ADDI to SP out of the frame's size, so that it counts as any other write of SP.
	// Go's assembler treats one that way if its constant has no $.
	Untracked

	// MarkUser is the lowest of the flags that the assembler leaves to its callers.
	MarkUser Mark = 1 << 12
)

// SetTarget makes p branch to target.
func (p *Prog) SetTarget(target *Prog) {
	p.To.Type = TYPE_BRANCH
	p.Target = target
}

// An Addr is an operand.
//
//	X5             TYPE_REG     Reg
//	$7             TYPE_CONST   Offset
//	$1.5           TYPE_FCONST  Offset holds the bits of a float64
//	8(X5)          TYPE_MEM     Reg, Offset
//	sym+8(SB)      TYPE_MEM     Name, Sym, Offset
//	x+8(FP)        TYPE_MEM     Name, Sym (for its name only), Offset
//	$sym+8(SB)     TYPE_ADDR    as TYPE_MEM
//	label          TYPE_BRANCH  the Prog's Target; without one, Offset from the instruction
//	%lo(sym+8)     TYPE_CONST   Reloc, Sym, Offset
//	%lo(sym+8)(a0) TYPE_MEM     Reloc, Sym, Offset, Reg
//
// When Reloc is set, the instruction's immediate is encoded as zero and the
// symbol gets a relocation to Sym with the addend Offset.
type Addr struct {
	Offset int64
	Sym    *LSym
	Reg    Reg
	Type   AddrType
	Name   AddrName
	Reloc  RelocType
}

// AddrType says which form an operand has.
type AddrType uint8

// The forms of an operand; see [Addr].
const (
	TYPE_NONE AddrType = iota
	TYPE_REG
	TYPE_CONST
	TYPE_FCONST
	TYPE_MEM
	TYPE_ADDR
	TYPE_BRANCH
	TYPE_TEXTSIZE // the frame size of an ATEXT
)

// AddrName says what an address is relative to.
type AddrName uint8

// The bases of an address.
const (
	NAME_NONE   AddrName = iota // a machine register
	NAME_EXTERN                 // sym(SB)
	NAME_STATIC                 // sym<>(SB)
	NAME_AUTO                   // x-8(SP)
	NAME_PARAM                  // x+8(FP)
	NAME_GOTREF                 // the symbol's entry in the global offset table
)

// RegAddr returns the operand r.
func RegAddr(r Reg) Addr { return Addr{Type: TYPE_REG, Reg: r} }

// ConstAddr returns the operand $v.
func ConstAddr(v int64) Addr { return Addr{Type: TYPE_CONST, Offset: v} }

// MemAddr returns the operand offset(base).
func MemAddr(base Reg, offset int64) Addr { return Addr{Type: TYPE_MEM, Reg: base, Offset: offset} }

// An Arg is a value that can be an instruction's operand: a [Reg], an [Addr],
// an [*LSym] or [*Prog] to jump to, or one of package riscv's typed constants.
type Arg interface{ Addr() Addr }

// Addr returns a itself.
func (a Addr) Addr() Addr { return a }

// Addr returns r as an operand.
func (r Reg) Addr() Addr { return RegAddr(r) }

// Addr returns the operand s(SB).
func (s *LSym) Addr() Addr {
	if s.Has(AttrStatic) {
		return Addr{Type: TYPE_MEM, Name: NAME_STATIC, Sym: s}
	}
	return Addr{Type: TYPE_MEM, Name: NAME_EXTERN, Sym: s}
}

// Addr returns the operand of a branch whose Target is p.
func (p *Prog) Addr() Addr { return Addr{Type: TYPE_BRANCH} }
