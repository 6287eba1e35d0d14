package riscv

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/rvasm/rvasm/obj"
)

// load32 loads a signed 32-bit constant.
func (pp *preprocessor) load32(rd obj.Reg, v int64) {
	high, low := SplitImm(v)
	if high == 0 {
		pp.opImm(AADDI, rd, REG_ZERO, low)
		return
	}
	pp.upper(ALUI, rd, obj.ConstAddr(high))
	if low != 0 {
		pp.opImm(AADDIW, rd, rd, low)
	}
}

// A shiftedConst is uint64(seed<<left) >> right, for a seed of 32 bits.
type shiftedConst struct {
	seed        int64
	left, right int
}

// asShifted finds the shifts that Go's assembler of that release uses for v, if it has any.
func asShifted(v int64, release int) (shiftedConst, bool) {
	if fitsSigned(v, 32) {
		return shiftedConst{seed: v}, true
	}
	lead, trail := bits.LeadingZeros64(uint64(v)), bits.TrailingZeros64(uint64(v))
	middle := v >> trail
	// With ones in place of the leading zeros, the middle may be a small negative number.
	filled := v << lead >> (lead + trail)
	switch {
	case fitsSigned(middle, 32):
		return shiftedConst{middle, trail, 0}, true
	case filled == -1 && trail == 0:
		return shiftedConst{-1, 0, lead}, true
	case fitsSigned(filled, 12):
		return shiftedConst{filled, lead + trail, lead}, true
	case release >= 27 && fitsUint32(middle):
		return shiftedConst{signExtend(middle, 32), 32, 32 - trail}, true
	}
	return shiftedConst{}, false
}

func (pp *preprocessor) loadConst(p *obj.Prog) {
	rd, v := p.To.Reg, p.From.Offset
	c, ok := asShifted(v, pp.Release)
	if !ok {
		p.From = pp.pooled("$i64", uint64(v), 8)
		pp.load(ALD, p)
		return
	}
	pp.load32(rd, c.seed)
	if c.left == 32 && c.right == 32 && pp.Release >= 27 && pp.Profile >= RVA22U64 {
		pp.unary(AZEXTW, rd, rd)
		return
	}
	if c.left > 0 {
		pp.opImm(ASLLI, rd, rd, int64(c.left))
	}
	if c.right > 0 {
		pp.opImm(ASRLI, rd, rd, int64(c.right))
	}
}

func (pp *preprocessor) loadFloat(load obj.As, p *obj.Prog) {
	value, kind, size := uint64(p.From.Offset), "$f64", 8
	if p.As == AMOVF {
		wide := math.Float64frombits(value)
		narrow := float32(wide)
		if math.IsInf(float64(narrow), 0) && !math.IsInf(wide, 0) {
			pp.fail("%g does not fit in a float32", wide)
			return
		}
		value, kind, size = uint64(math.Float32bits(narrow)), "$f32", 4
	}
	switch {
	case !pp.isReg(p.To, ClassF):
	case value == 0:
		p.From = obj.RegAddr(REG_ZERO)
		pp.moveFloat(p)
	default:
		p.From = pp.pooled(kind, value, size)
		pp.load(load, p)
	}
}

// pooled returns the address of a read-only constant, which the linker shares between packages.
func (pp *preprocessor) pooled(kind string, value uint64, size int) obj.Addr {
	s := pp.ctxt.Lookup(fmt.Sprintf("%s.%0*x", kind, 2*size, value))
	if !s.Has(obj.AttrOnList) {
		s.Type, s.Size, s.Align = obj.SRODATA, int64(size), int32(size)
		s.P = binary.LittleEndian.AppendUint64(nil, value)[:size]
		s.Set(obj.AttrOnList|obj.AttrLocal|obj.AttrContentAddressable, true)
		pp.ctxt.Data = append(pp.ctxt.Data, s)
		pp.growth += growthPerPooled
	}
	return s.Addr()
}
