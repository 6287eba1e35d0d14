package ir

import (
	_ "embed"
	"math"
)

// Float16Source is this file. Generated Go must not import rvasm, so it gets copies of the two functions.
//
//go:embed float16.go
var Float16Source string

// Float16Bits returns the bits of the float16 that is nearest to x, and of two the even one.
func Float16Bits(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & 0x8000
	x = math.Abs(x)
	switch {
	case math.IsNaN(x):
		return 0x7e00
	case x >= 65520:
		return sign | 0x7c00
	case x < 0x1p-14:
		return sign | uint16(math.RoundToEven(x*0x1p24))
	}
	const dropped, rebias = 52 - 10, (1023 - 15) << 10
	wide := math.Float64bits(x)
	wide += 1<<(dropped-1) - 1 + wide>>dropped&1
	return sign | uint16(wide>>dropped-rebias)
}

// Float16FromBits returns the number that has the given bits as a float16.
func Float16FromBits(half uint16) float32 {
	sign, size := uint32(half&0x8000)<<16, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 {
		return math.Float32frombits(sign | 0x7f800000 | size)
	}
	return math.Float32frombits(sign|size) * 0x1p112
}
