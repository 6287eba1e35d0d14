package elf_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
)

func read(t *testing.T, syms ...*obj.LSym) *elf.File {
	file, err := objelf.FromSyms(objelf.FlagRVC, syms...)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, file.Write(&out))
	f, err := elf.NewFile(bytes.NewReader(out.Bytes()))
	require.NoError(t, err)
	return f
}

func TestContentsShorterThanTheSizeEndInZeros(t *testing.T) {
	f := read(t, &obj.LSym{Name: "a", Type: obj.SDATA, P: []byte{1}, Size: 3},
		&obj.LSym{Name: "b", Type: obj.SDATA, P: []byte{2}})
	data, err := f.Section(".data.a").Data()
	require.NoError(t, err)
	assert.Equal(t, []byte{1, 0, 0}, data)
}

func TestMoreSectionsThanTheHeaderCanCount(t *testing.T) {
	syms := make([]*obj.LSym, 66000)
	for i := range syms {
		syms[i] = &obj.LSym{Name: strconv.Itoa(i), Type: obj.SBSS, Size: 1}
	}
	f := read(t, syms...)
	symbols, err := f.Symbols()
	require.NoError(t, err)
	extended, err := f.SectionByType(elf.SHT_SYMTAB_SHNDX).Data()
	require.NoError(t, err)
	last := symbols[len(symbols)-1]
	assert.Equal(t, elf.SHN_XINDEX, last.Section)
	assert.Equal(t, ".bss."+last.Name, f.Sections[binary.LittleEndian.Uint32(extended[len(extended)-4:])].Name)
}

func TestWhatAnObjectCannotHoldIsRefused(t *testing.T) {
	stranger := &obj.LSym{Name: "stranger"}
	_, err := objelf.FromSyms(0, stranger)
	assert.ErrorContains(t, err, "not defined")
	relocs := []obj.Reloc{{Sym: stranger, Type: obj.R_ADDR, Siz: 2}}
	_, err = objelf.FromSyms(0, &obj.LSym{Name: "a", Type: obj.SDATA, R: relocs})
	assert.ErrorContains(t, err, "no 2-byte form")

	section := &obj.LSym{Name: ".data", Size: 8, R: []obj.Reloc{{Sym: stranger, Type: obj.R_RISCV_64}}}
	file := objelf.File{Sections: []*objelf.Section{{LSym: section, Type: elf.SHT_PROGBITS}}}
	assert.ErrorContains(t, file.Write(io.Discard), "stranger is not a symbol of the object")
}
