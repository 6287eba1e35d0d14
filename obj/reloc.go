package obj

import (
	"debug/elf"
	"strconv"
)

// A Reloc asks for the address of Sym plus Add to be put into the Siz bytes at Off.
type Reloc struct {
	Sym  *LSym
	Add  int64
	Off  int32
	Siz  uint8
	Type RelocType
}

// RelocType says how an address is put into code or data.
//
// Those below [R_ADDR] have the numbers of the RISC-V ELF psABI. The rest are
// the Go linker's, which numbers them anew in each release.
type RelocType uint8

// The relocations of the psABI.
const (
	R_NONE                    RelocType = 0
	R_RISCV_32                RelocType = 1
	R_RISCV_64                RelocType = 2
	R_RISCV_TLS_DTPREL32      RelocType = 8
	R_RISCV_TLS_DTPREL64      RelocType = 9
	R_RISCV_BRANCH            RelocType = 16
	R_RISCV_JAL               RelocType = 17
	R_RISCV_CALL              RelocType = 18 // an AUIPC and the JALR after it
	R_RISCV_CALL_PLT          RelocType = 19 // likewise
	R_RISCV_GOT_HI20          RelocType = 20
	R_RISCV_TLS_GOT_HI20      RelocType = 21
	R_RISCV_TLS_GD_HI20       RelocType = 22
	R_RISCV_PCREL_HI20        RelocType = 23
	R_RISCV_PCREL_LO12_I      RelocType = 24
	R_RISCV_PCREL_LO12_S      RelocType = 25
	R_RISCV_HI20              RelocType = 26
	R_RISCV_LO12_I            RelocType = 27
	R_RISCV_LO12_S            RelocType = 28
	R_RISCV_TPREL_HI20        RelocType = 29
	R_RISCV_TPREL_LO12_I      RelocType = 30
	R_RISCV_TPREL_LO12_S      RelocType = 31
	R_RISCV_TPREL_ADD         RelocType = 32
	R_RISCV_ADD8              RelocType = 33
	R_RISCV_ADD16             RelocType = 34
	R_RISCV_ADD32             RelocType = 35
	R_RISCV_ADD64             RelocType = 36
	R_RISCV_SUB8              RelocType = 37
	R_RISCV_SUB16             RelocType = 38
	R_RISCV_SUB32             RelocType = 39
	R_RISCV_SUB64             RelocType = 40
	R_RISCV_GOT32_PCREL       RelocType = 41
	R_RISCV_ALIGN             RelocType = 43
	R_RISCV_RVC_BRANCH        RelocType = 44
	R_RISCV_RVC_JUMP          RelocType = 45
	R_RISCV_RELAX             RelocType = 51
	R_RISCV_SUB6              RelocType = 52
	R_RISCV_SET6              RelocType = 53
	R_RISCV_SET8              RelocType = 54
	R_RISCV_SET16             RelocType = 55
	R_RISCV_SET32             RelocType = 56
	R_RISCV_32_PCREL          RelocType = 57
	R_RISCV_PLT32             RelocType = 59
	R_RISCV_SET_ULEB128       RelocType = 60
	R_RISCV_SUB_ULEB128       RelocType = 61
	R_RISCV_TLSDESC_HI20      RelocType = 62
	R_RISCV_TLSDESC_LOAD_LO12 RelocType = 63
	R_RISCV_TLSDESC_ADD_LO12  RelocType = 64
	R_RISCV_TLSDESC_CALL      RelocType = 65
)

// The Go linker's own relocations. Each R_RISCV one covers two instructions.
const (
	R_ADDR                  RelocType = 128 + iota // an absolute address of Siz bytes
	R_RISCV_PCREL_ITYPE                            // AUIPC, then a load or ADDI
	R_RISCV_PCREL_STYPE                            // AUIPC, then a store
	R_RISCV_GOT_PCREL_ITYPE                        // AUIPC, then a load from the global offset table
	R_RISCV_TLS_IE                                 // AUIPC, then a load of a thread-local offset
	R_RISCV_TLS_LE                                 // LUI, then ADDIW of a thread-local offset
	R_CALLIND                                      // marks an indirect call; changes no bytes
)

var goRelocNames = [...]string{
	"R_ADDR", "R_RISCV_PCREL_ITYPE", "R_RISCV_PCREL_STYPE", "R_RISCV_GOT_PCREL_ITYPE",
	"R_RISCV_TLS_IE", "R_RISCV_TLS_LE", "R_CALLIND",
}

// Package debug/elf does not know these.
var newRelocNames = [...]string{
	"R_RISCV_SET_ULEB128", "R_RISCV_SUB_ULEB128", "R_RISCV_TLSDESC_HI20", "R_RISCV_TLSDESC_LOAD_LO12",
	"R_RISCV_TLSDESC_ADD_LO12", "R_RISCV_TLSDESC_CALL",
}

func (t RelocType) String() string {
	switch {
	case t == R_RISCV_GOT32_PCREL:
		return "R_RISCV_GOT32_PCREL"
	case R_RISCV_SET_ULEB128 <= t && t <= R_RISCV_TLSDESC_CALL:
		return newRelocNames[t-R_RISCV_SET_ULEB128]
	case t < R_ADDR:
		return elf.R_RISCV(t).String()
	case t <= R_CALLIND:
		return goRelocNames[t-R_ADDR]
	}
	return "RelocType(" + strconv.Itoa(int(t)) + ")"
}

// IsPair reports whether t covers an instruction and the one after it.
func (t RelocType) IsPair() bool {
	return t == R_RISCV_CALL || t == R_RISCV_CALL_PLT || R_RISCV_PCREL_ITYPE <= t && t <= R_RISCV_TLS_LE
}
