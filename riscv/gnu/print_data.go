package gnu

import (
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
)

const (
	shortestRun  = 8 // zeros or characters that get a directive of their own
	bytesPerLine = 16
	textPerLine  = 64

	// Nobody reads a variable of bulkSize bytes. In words, it takes less than half the text and a tenth of the time.
	bulkSize    = 4 << 10
	bulkPerLine = 128
)

// variable writes the contents of a section of data.
func (pr *Printer) variable(s *objelf.Section) {
	data := s.P
	if s.Type == elf.SHT_NOBITS {
		data = nil
	}
	slices.SortStableFunc(s.R, byOffset)
	if len(s.R) > 0 && s.Type != elf.SHT_NOBITS {
		// A relocation may lie in the zeros that P leaves out.
		end := min(int64(s.R[len(s.R)-1].Off)+8, s.Size)
		data = append(slices.Clip(data), make([]byte, max(end-int64(len(data)), 0))...)
	}
	pr.data(data, 0, s.R, pr.bulk)
	rest := s.Size - int64(len(data))
	if rest > 0 {
		pr.Directive(".zero\t%d", rest)
	}
}

// Data writes bytes that lie at offset start of their section, with the relocations within them.
func (pr *Printer) Data(data []byte, start int64, relocs []obj.Reloc) {
	pr.data(data, start, relocs, pr.bytes)
}

// data calls plain for the bytes between the relocations.
func (pr *Printer) data(data []byte, start int64, relocs []obj.Reloc, plain func([]byte)) {
	at := 0
	for i, r := range relocs {
		off := int(int64(r.Off) - start)
		if off > at {
			plain(data[at:off])
			at = off
		}
		directive, size := ".quad\t", 8
		if r.Type == obj.R_RISCV_32 {
			directive, size = ".word\t", 4
		}
		isAddress := (r.Type == obj.R_RISCV_32 || r.Type == obj.R_RISCV_64) && r.Sym != nil
		alone := off == at && (i+1 == len(relocs) || int(relocs[i+1].Off-r.Off) >= size)
		if isAddress && alone && zeroRun(data[at:], size) == size {
			pr.Address(directive, r.Sym, r.Add)
			at += size
		} else {
			pr.Reloc(r, int64(off-at))
		}
	}
	plain(data[at:])
}

// zeroRun counts leading zeros, up to most.
func zeroRun(data []byte, most int) (n int) {
	for n < min(len(data), most) && data[n] == 0 {
		n++
	}
	return n
}

// textRun counts leading characters, up to a line of them.
func textRun(data []byte) (n int) {
	for n < min(len(data), textPerLine) && (' ' <= data[n] && data[n] < 0x7f || data[n] == '\n') {
		n++
	}
	return n
}

// bytes writes data for a reader, with text as text.
func (pr *Printer) bytes(data []byte) {
	for len(data) > 0 {
		data = data[pr.byteLine(data):]
	}
}

// byteLine writes one directive, and returns how much of data that holds.
func (pr *Printer) byteLine(data []byte) int {
	zeros := zeroRun(data, len(data))
	if zeros >= shortestRun {
		pr.Directive(".zero\t%d", zeros)
		return zeros
	}
	switch n := textRun(data); {
	case n < len(data) && data[n] == 0 && n >= shortestRun/2:
		pr.end(appendQuoted(pr.start(".asciz\t"), data[:n]))
		return n + 1
	case n >= shortestRun:
		pr.end(appendQuoted(pr.start(".ascii\t"), data[:n]))
		return n
	}
	b, n := pr.start(".byte\t"), 0
	for ; n < min(len(data), bytesPerLine) && (n == 0 || textRun(data[n:]) < shortestRun); n++ {
		b = append(b, "0x"...)
		b = hex.AppendEncode(b, data[n:n+1])
		b = append(b, ", "...)
	}
	pr.end(b[:len(b)-len(", ")])
	return n
}

// bulk is like bytes, but writes large data as 64-bit words.
func (pr *Printer) bulk(data []byte) {
	if len(data) < bulkSize {
		pr.bytes(data)
		return
	}
	for len(data) >= bulkPerLine {
		zeros := zeroRun(data, len(data)) &^ 7
		if zeros >= bulkPerLine {
			pr.Directive(".zero\t%d", zeros)
			data = data[zeros:]
			continue
		}
		pr.wordLine(data[:bulkPerLine])
		data = data[bulkPerLine:]
	}
	pr.bytes(data)
}

func (pr *Printer) wordLine(data []byte) {
	b := pr.start(".8byte\t")
	for ; len(data) > 0; data = data[8:] {
		var word [8]byte
		binary.BigEndian.PutUint64(word[:], le.Uint64(data))
		b = append(b, "0x"...)
		b = hex.AppendEncode(b, word[:])
		b = append(b, ',')
	}
	pr.end(b[:len(b)-len(",")])
}
