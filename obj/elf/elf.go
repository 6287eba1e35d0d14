// Package elf writes finished symbols and sections as a relocatable ELF object
// for 64-bit RISC-V, which GNU ld and lld link.
package elf

import (
	"debug/elf"

	"github.com/rvasm/rvasm/obj"
)

// A File is a relocatable object.
//
// Each relocation must refer to the LSym of one of its Symbols or Sections.
type File struct {
	Flags    Flags
	Sections []*Section
	Symbols  []Symbol
}

// Flags is the e_flags field of the header. Linkers refuse to mix floating-point ABIs.
type Flags uint32

// The flags of the RISC-V psABI.
const (
	FlagRVC         Flags = 0x1 // the code may hold compressed instructions
	FlagFloatSingle Flags = 0x2 // lp64f
	FlagFloatDouble Flags = 0x4 // lp64d
	FlagFloatQuad   Flags = 0x6 // lp64q
	FlagTSO         Flags = 0x10
)

// Values that debug/elf lacks.
const (
	SHF_GNU_RETAIN       elf.SectionFlag = 0x200000
	SHF_EXCLUDE          elf.SectionFlag = 0x80000000
	STB_GNU_UNIQUE       elf.SymBind     = 10
	STO_RISCV_VARIANT_CC uint8           = 0x80
)

// A Section takes its name, contents, size, alignment and relocations from its LSym.
type Section struct {
	*obj.LSym
	Type    elf.SectionType
	Flags   elf.SectionFlag
	EntSize int64
	Group   *obj.LSym // the symbol that names the section's group, if it is in one
	Comdat  bool      // the linker keeps one group of that name
	Follows *obj.LSym // under SHF_LINK_ORDER, the section that this one describes
}

// A Symbol takes its name, section, value and size from its LSym.
type Symbol struct {
	*obj.LSym
	Bind  elf.SymBind
	Type  elf.SymType
	Other uint8 // the visibility, and STO_RISCV_VARIANT_CC
	// Special is SHN_ABS or SHN_COMMON for a defined symbol without a section.
	Special elf.SectionIndex
}
