package plan9

import (
	"encoding/binary"
	"math"

	"github.com/rvasm/rvasm/obj"
)

// data parses DATA name+offset(SB)/size, $value.
func (p *parser) data() {
	name := p.symbolOperand("DATA")
	p.expect('/')
	size := int64(p.factor())
	p.expect(',')
	s, offset := name.Sym, name.Offset
	switch {
	case s.Type == obj.STEXT || s.Type == obj.STLSBSS:
		p.errorf("DATA: %s is a function or thread-local, and cannot have data", s.Name)
	case offset < 0 || size < 0:
		p.errorf("DATA: negative offset or size")
	case offset < int64(len(s.P)):
		p.errorf("DATA: offset %d of %s overlaps or precedes the entry before it", offset, s.Name)
	case offset > maxDataBytes || size > maxDataBytes || p.dataBytes+offset+size-int64(len(s.P)) > maxDataBytes:
		p.errorf("DATA: the file has more than %d MiB of data", maxDataBytes>>20)
	}
	var buffer [8]byte
	value := p.dataValue(buffer[:0], s, offset, size)
	if p.failed {
		return
	}
	growth := offset + size - int64(len(s.P))
	p.dataBytes += growth
	s.P = append(s.P, make([]byte, growth)...)
	copy(s.P[offset:], value)
	s.Size = max(s.Size, offset+size)
	switch s.Type {
	case obj.Sxxx, obj.SBSS:
		s.Type = obj.SDATA
	case obj.SNOPTRBSS:
		s.Type = obj.SNOPTRDATA
	}
}

// dataValue parses the value of a DATA and appends its bytes to b, or adds a relocation to s.
func (p *parser) dataValue(b []byte, s *obj.LSym, offset, size int64) []byte {
	if p.peek().kind == '$' && p.toks[p.at+1].kind == tString {
		p.next()
		text := p.next().word.text
		if int64(len(text)) > size {
			p.errorf("DATA: the string has %d bytes, more than the size %d", len(text), size)
		}
		return append(b, text...)
	}
	var o operand
	p.operand(&o)
	v := o.Offset
	switch {
	case p.failed:
	case o.Type == obj.TYPE_CONST && (size == 1 || size == 2 || size == 4 || size == 8):
		bits := 8 * size
		if v>>(bits-1) != -1 && uint64(v)>>bits != 0 {
			p.errorf("DATA: %d does not fit in %d bits", v, bits)
		}
		return binary.LittleEndian.AppendUint64(b, uint64(v))[:size]
	case o.Type == obj.TYPE_FCONST && size == 8:
		return binary.LittleEndian.AppendUint64(b, uint64(v))
	case o.Type == obj.TYPE_FCONST && size == 4:
		wide := math.Float64frombits(uint64(v))
		if math.IsInf(float64(float32(wide)), 0) {
			p.errorf("DATA: %g does not fit in a float32", wide)
		}
		return binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(wide)))
	case o.Type == obj.TYPE_ADDR && isSymbol(o.Addr) && size == 8:
		s.R = append(s.R, obj.Reloc{Off: int32(offset), Siz: 8, Type: obj.R_ADDR, Sym: o.Sym, Add: v})
	default:
		p.errorf("DATA: the value must be an $integer of size 1, 2, 4 or 8, a $float of size 4 or 8, " +
			"an $address(SB) of size 8, or a $string")
	}
	return nil
}

// globl parses GLOBL name(SB), [flags,] $size.
func (p *parser) globl() {
	s, flags := p.definition("GLOBL")
	p.expect('$')
	size := int64(p.expr())
	switch {
	case size < 0 || size > maxSymbolSize:
		p.errorf("GLOBL: size %d is not in the range [0, %d]", size, maxSymbolSize)
	case size < int64(len(s.P)):
		p.errorf("GLOBL: size %d is less than the %d bytes of DATA for %s", size, len(s.P), s.Name)
	case flags.Has(obj.AttrTLSBSS) && len(s.P) > 0:
		p.errorf("GLOBL: the thread-local %s cannot have DATA", s.Name)
	}
	if p.failed {
		return
	}
	filled := s.Type == obj.SDATA
	switch {
	case flags.Has(obj.AttrReadOnly):
		s.Type = obj.SRODATA
	case flags.Has(obj.AttrNoPtr) && filled:
		s.Type = obj.SNOPTRDATA
	case flags.Has(obj.AttrNoPtr):
		s.Type = obj.SNOPTRBSS
	case flags.Has(obj.AttrTLSBSS):
		s.Type = obj.STLSBSS
	case !filled:
		s.Type = obj.SBSS
	}
	s.Size, s.Pos = size, p.in.pos(p.line)
	s.Set(flags&obj.AttrDuplicateOK|obj.AttrOnList, true)
	p.ctxt.Data = append(p.ctxt.Data, s)
}
