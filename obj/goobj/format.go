// Package goobj writes and reads the object files of the Go toolchain for riscv64.
//
// An object is a line of text that names the toolchain, a line that holds "!",
// and then blocks of little-endian records whose offsets stand in a header.
package goobj

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/obj"
)

var le = binary.LittleEndian

const (
	headerPrefix = "go object "
	magic        = "\x00go120ld"

	// The magic, a fingerprint, flags and the blocks' offsets precede the strings.
	offsetsAt  = len(magic) + 8 + 4
	headerSize = offsetsAt + 4*int(numBlocks)
)

type block uint8

const (
	blkImports block = iota
	blkPackages
	blkFiles
	blkOwnDefs // found by index
	blkShortHashedDefs
	blkHashedDefs
	blkNamedDefs // found by name
	blkNamedRefs
	blkRefFlags
	blkShortHashes
	blkHashes
	blkRelocIndex
	blkAuxIndex
	blkDataIndex
	blkRelocs
	blkAux
	blkData
	blkRefNames
	blkEnd
	numBlocks
)

// Sizes of records.
const (
	stringSize  = 8
	refSize     = 8
	symSize     = stringSize + 13
	relocSize   = 15 + refSize
	auxSize     = 1 + refSize
	refNameSize = refSize + stringSize
	hashSize    = 16
)

// Flags of an object.
const (
	objShared       = 1
	objFromAssembly = 4
	objUnlinkable   = 8
	objStd          = 16
)

// A ref names a symbol by a space and an index in it. The zero ref is no symbol.
type ref struct{ space, index uint32 }

// Spaces. The lower numbers are imported packages.
const (
	spaceOwn uint32 = 1<<31 - 5 + iota
	spaceBuiltin
	spaceHashed
	spaceShortHashed
	spaceNamed
)

// staticABI is the ABI of a symbol that only its own file sees.
const staticABI = 0xffff

// symFlags pairs the bits of a symbol's first byte of flags with their meanings.
var symFlags = [...]struct {
	bit  uint8
	attr obj.Attribute
}{
	{1, obj.AttrDuplicateOK}, {2, obj.AttrLocal}, {8, obj.AttrLeaf}, {16, obj.AttrNoSplit}, {32, obj.AttrReflectMethod},
}

// linknameFlag, in the second byte of flags, lets other packages refer to a symbol.
const linknameFlag = 16

// kindCodes numbers the kinds of symbol. The FIPS twin of a kind up to SDATA has the next number.
var kindCodes = [...]uint8{
	obj.STEXT: 1, obj.SRODATA: 3, obj.SNOPTRDATA: 5, obj.SDATA: 7, obj.SBSS: 9, obj.SNOPTRBSS: 10, obj.STLSBSS: 11,
}

const (
	kindDWARFFunc  = 14
	kindDWARFLines = 20
)

// relocCodes numbers the relocations that all supported releases agree on.
var relocCodes = [...]uint16{
	obj.R_ADDR: 1, obj.R_CALLIND: 10, obj.R_RISCV_JAL: 59, obj.R_RISCV_CALL: 61,
	obj.R_RISCV_PCREL_ITYPE: 62, obj.R_RISCV_PCREL_STYPE: 63,
	obj.R_RISCV_TLS_IE: 64, obj.R_RISCV_TLS_LE: 65, obj.R_RISCV_GOT_PCREL_ITYPE: 67,
}

// An auxKind says what an auxiliary symbol holds for its function.
type auxKind uint8

const (
	auxFuncInfo   auxKind = 1
	auxFuncdata   auxKind = 2
	auxDWARFInfo  auxKind = 3
	auxDWARFLines auxKind = 6
	auxPCSP       auxKind = 7
	auxPCFile     auxKind = 8
	auxPCLine     auxKind = 9
	auxPCInline   auxKind = 10
	auxPCData     auxKind = 11
)

// Flags in a function's information.
const (
	funcTopFrame = 1
	funcSPWrite  = 2
	funcAssembly = 4
)
