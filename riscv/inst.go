// Package riscv turns lists of [obj.Prog] into RV64 machine code and back.
//
// One table describes every instruction: [Info] returns a row. [Fill] makes a
// Prog from an opcode and its operands, [Span] checks, compresses, lays out and
// encodes a list of them, and [Decode] reads one back.
package riscv

//go:generate go run ./internal/gentable $RISCV_OPCODES
//go:generate go test -run TestInstructionListIsCurrent . -update-docs

import (
	"iter"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/internal/index"
)

// An Inst is one row of the instruction table. Rows are shared: do not change them.
type Inst struct {
	Name   string // in GNU syntax; "" for what only Go has
	GoName string

	Operands   []Operand // in GNU order
	GoOperands []Operand // in Go order, less those that Go writes as a suffix

	Bits  uint32 // the encoding, with zeros where the operands go
	Flags Flags
	Base  obj.As // for an alias, the instruction that it stands for
	Size  uint8  // 2 or 4; 0 for a pseudo-instruction

	// The instruction is in Ext, or in OrExt if set, and also needs AndExt if set.
	Ext, OrExt, AndExt Ext

	// GoSince is the first Go 1.N, from 26 on, whose assembler knows GoName, or 0.
	GoSince uint8

	// GoAux and GNUAux are a Prog's Aux when the rounding mode, the memory
	// ordering or the fence sets are left out in that syntax.
	GoAux, GNUAux uint8

	sews uint8 // the set of SEW/8 that it exists for
}

// Flags say what an instruction does beyond reading and writing its operands.
type Flags uint16

const (
	Loads       Flags = 1 << iota // reads memory
	Stores                        // writes memory
	Branches                      // is a conditional branch
	Jumps                         // is a jump, a call or a return; see [FlowOf]
	Stops                         // never reaches the next instruction, and is no jump
	SideEffects                   // must keep its place: CSR access, fences, atomics, traps
	UsesVL                        // depends on vl
	UsesVType                     // depends on vtype, and traps if that is not set
	SetsVType                     // sets vtype and vl
	TrimsVL                       // may lower vl
	Disjoint                      // its destination may overlap no vector source
	DisjointVS2                   // its destination may not overlap the operand after it
	Pseudo                        // is a directive, or is expanded before it is encoded

	groupRules // some registers are illegal under every vtype, even without a mask
)

// Is reports whether the instruction has any of the flags.
func (inst *Inst) Is(flags Flags) bool { return inst.Flags&flags != 0 }

// Operand returns the instruction's first operand of that class, or nil.
func (inst *Inst) Operand(class Class) *Operand {
	for i := range inst.Operands {
		if inst.Operands[i].Class == class {
			return &inst.Operands[i]
		}
	}
	return nil
}

// Info returns the row of as. That of an unknown opcode is a nameless pseudo-instruction.
func Info(as obj.As) *Inst {
	if as >= ALAST {
		as = obj.AXXX
	}
	return &table[as]
}

// Insts yields every instruction, alias and pseudo-instruction, in order of name.
func Insts() iter.Seq2[obj.As, *Inst] {
	return func(yield func(obj.As, *Inst) bool) {
		for as := obj.A_ARCHSPECIFIC; as < ALAST; as++ {
			if !yield(as, &table[as]) {
				return
			}
		}
	}
}

// LookupGo returns the opcode that Go syntax calls name, or obj.AXXX.
func LookupGo[S string | []byte](name S) obj.As {
	for i := index.Hash(name); ; i = (i + 1) % index.Slots {
		as := goIndex[i]
		if as == obj.AXXX || table[as].GoName == string(name) {
			return as
		}
	}
}

// LookupGNU returns the opcode that GNU syntax calls name, or obj.AXXX. The
// name is in lower case and has no .aq or .rl; those of RVV 0.7.1 start with "th.".
func LookupGNU[S string | []byte](name S) obj.As {
	for i := index.Hash(name); ; i = (i + 1) % index.Slots {
		as := gnuIndex[i]
		if as == obj.AXXX || table[as].Name == string(name) {
			return as
		}
	}
}

// A Syntax is an assembly language, and with it the habits of its assembler:
// what it compresses, how it relaxes branches and how it pads.
type Syntax uint8

const (
	GoSyntax  Syntax = iota // as go tool asm
	GNUSyntax               // as llvm-mc
)

// Mnemonic returns the name of as in that syntax.
func (s Syntax) Mnemonic(as obj.As) string {
	inst := Info(as)
	if s == GNUSyntax && inst.Name != "" {
		return inst.Name
	}
	return inst.GoName
}

// spell returns a lower-case keyword in the case of that syntax.
func (s Syntax) spell(word string) string {
	if s == GoSyntax {
		return strings.ToUpper(word)
	}
	return word
}
