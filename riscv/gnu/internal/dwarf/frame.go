package dwarf

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
)

// A Frame tells how to unwind one function.
type Frame struct {
	Start Address
	Size  int64
	Steps []Step
	LSDA  Pointer
	Common
}

// Common is what frames can share in one common information entry.
type Common struct {
	Personality  Pointer
	ReturnColumn int64
	Signal       bool // the frame is a signal handler's
	Simple       bool // there are no initial rules
}

// A Pointer is an address and the way to store it. It is absent if Sym is nil.
type Pointer struct {
	Address
	Encoding Encoding
}

// An Encoding is a DW_EH_PE value.
type Encoding uint8

// The encodings that have a use here.
const (
	Omit        Encoding = 0xff
	pcRelative4 Encoding = 0x1b
	indirect    Encoding = 0x80
)

// Reloc returns the relocation for a pointer in this encoding and its size, which is 0 if there is none.
func (e Encoding) Reloc() (obj.RelocType, int) {
	switch e &^ indirect {
	case 0x00, 0x04, 0x0c:
		return obj.R_RISCV_64, 8
	case 0x03, 0x0b:
		return obj.R_RISCV_32, 4
	case 0x13, pcRelative4:
		return obj.R_RISCV_32_PCREL, 4
	}
	return obj.R_NONE, 0
}

// A Step is a change of the unwinding rules.
type Step struct {
	PC     int64 // from the start of the function
	Op     Op
	Reg    int64
	Offset int64 // in bytes; for Register, the second register
}

// An Op is a DW_CFA opcode.
type Op uint8

// The operations of a Step.
const (
	Escape         Op = 0x00 // the byte in Offset, as it is
	Undefined      Op = 0x07
	SameValue      Op = 0x08
	Register       Op = 0x09
	RememberState  Op = 0x0a
	RestoreState   Op = 0x0b
	DefCFA         Op = 0x0c
	DefCFARegister Op = 0x0d
	DefCFAOffset   Op = 0x0e
	ValOffset      Op = 0x14
	Offset         Op = 0x80
	Restore        Op = 0xc0
)

// The forms that only the encoder chooses.
const (
	advance1           = 0x02
	advance2           = 0x03
	advance4           = 0x04
	offsetExtended     = 0x05
	restoreExtended    = 0x06
	offsetExtendedSF   = 0x11
	defCFASigned       = 0x12
	defCFAOffsetSigned = 0x13
	valOffsetSigned    = 0x15
	advanceShort       = 0x40

	shortLimit = 0x40 // of an operand that shares a byte with its opcode
	regSP      = 2
)

type cie struct {
	Common
	lsda  Encoding
	scale int64 // the data alignment factor
}

// AppendFrames appends the frames to .eh_frame, or if debug is set to .debug_frame.
func AppendFrames(section *obj.LSym, frames []*Frame, debug bool) {
	w := frameWriter{writer{section}, debug}
	written := map[cie]int{}
	section.R = slices.Grow(section.R, len(frames))
	for i, f := range frames {
		c := cie{Common: f.Common, lsda: Omit, scale: f.scale()}
		if debug {
			c.Personality, c.Signal = Pointer{}, false
		} else if f.LSDA.Sym != nil {
			c.lsda = f.LSDA.Encoding
		}
		if _, ok := written[c]; !ok {
			written[c] = len(w.P)
			w.entry(false, func() { w.cie(c) })
		}
		w.entry(i == len(frames)-1, func() { w.fde(f, c, written[c]) })
	}
}

// scale returns the factor that divides each offset that is stored scaled.
func (f *Frame) scale() int64 {
	scale := int64(-8)
	for _, s := range f.Steps {
		for (s.Op == Offset || s.Op == ValOffset || s.Offset < 0) && s.Offset%scale != 0 {
			scale /= 2
		}
	}
	return scale
}

type frameWriter struct {
	writer
	debug bool
}

// entry pads within the entry: zeros between entries would end the table.
func (w frameWriter) entry(last bool, body func()) {
	w.withLength(func() {
		body()
		for len(w.P)%4 != 0 || (last || w.debug) && len(w.P)%8 != 0 {
			w.bytes(0)
		}
	})
}

func (w frameWriter) pointer(p Pointer) {
	typ, size := p.Encoding.Reloc()
	w.address(p.Address, typ, size)
}

func (w frameWriter) cie(c cie) {
	id, letters, size := uint32(0), "z", 1
	if c.Personality.Sym != nil {
		_, n := c.Personality.Encoding.Reloc()
		letters, size = letters+"P", size+1+n
	}
	if c.lsda != Omit {
		letters, size = letters+"L", size+1
	}
	letters += "R"
	if c.Signal {
		letters += "S"
	}
	if w.debug {
		id, letters = 1<<32-1, ""
	}
	const version, codeScale = 1, 1
	w.P = cstring(append(le.AppendUint32(w.P, id), version), letters)
	w.P = append(sleb(append(w.P, codeScale), c.scale), byte(c.ReturnColumn))
	if !w.debug {
		w.bytes(byte(size))
		if c.Personality.Sym != nil {
			w.bytes(byte(c.Personality.Encoding))
			w.pointer(c.Personality)
		}
		if c.lsda != Omit {
			w.bytes(byte(c.lsda))
		}
		w.bytes(byte(pcRelative4))
	}
	if !c.Simple {
		w.bytes(byte(DefCFA), regSP, 0)
	}
}

func (w frameWriter) fde(f *Frame, c cie, cieAt int) {
	if w.debug {
		w.address(Address{w.LSym, int64(cieAt)}, obj.R_RISCV_32, 4)
		w.address(f.Start, obj.R_RISCV_64, 8)
		w.P = le.AppendUint64(w.P, uint64(f.Size))
	} else {
		w.P = le.AppendUint32(w.P, uint32(len(w.P)-cieAt))
		w.pointer(Pointer{f.Start, pcRelative4})
		_, size := c.lsda.Reloc()
		w.P = append(le.AppendUint32(w.P, uint32(f.Size)), byte(size))
		if size > 0 {
			w.pointer(f.LSDA)
		}
	}
	var pc int64
	for _, s := range f.Steps {
		w.P = s.append(advance(w.P, s.PC-pc), c.scale)
		pc = s.PC
	}
}

func advance(b []byte, n int64) []byte {
	switch {
	case n == 0:
		return b
	case n < shortLimit:
		return append(b, advanceShort|byte(n))
	case n < 1<<8:
		return append(b, advance1, byte(n))
	case n < 1<<16:
		return le.AppendUint16(append(b, advance2), uint16(n))
	}
	return le.AppendUint32(append(b, advance4), uint32(n))
}

func (s Step) append(b []byte, scale int64) []byte {
	op, scaled := byte(s.Op), s.Offset/scale
	withReg := func(op byte) []byte { return uleb(append(b, op), s.Reg) }
	switch {
	case s.Op == Escape:
		return append(b, byte(s.Offset))
	case s.Op == RememberState || s.Op == RestoreState:
		return append(b, op)
	case s.Op == DefCFAOffset && s.Offset < 0:
		return sleb(append(b, defCFAOffsetSigned), scaled)
	case s.Op == DefCFAOffset:
		return uleb(append(b, op), s.Offset)
	case s.Op == DefCFA && s.Offset < 0:
		return sleb(withReg(defCFASigned), scaled)
	case s.Op == DefCFA || s.Op == Register:
		return uleb(withReg(op), s.Offset)
	case s.Op == ValOffset:
		return sleb(withReg(valOffsetSigned), scaled)
	case s.Op == Offset && scaled < 0:
		return sleb(withReg(offsetExtendedSF), scaled)
	case s.Op == Offset && s.Reg < shortLimit:
		return uleb(append(b, op|byte(s.Reg)), scaled)
	case s.Op == Offset:
		return uleb(withReg(offsetExtended), scaled)
	case s.Op == Restore && s.Reg < shortLimit:
		return append(b, op|byte(s.Reg))
	case s.Op == Restore:
		return withReg(restoreExtended)
	}
	return withReg(op)
}
