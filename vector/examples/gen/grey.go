package main

import "github.com/rvasm/rvasm/vector"

// These weights are those of package image/color, in units of 1/65536.
const red, green, blue = 19595, 38470, 7471

func grey(p *vector.Package) {
	f := p.Func("Grey(dst, rgb []byte)")
	f.Doc("Grey sets each byte of dst to the luminance of the next three bytes of rgb, as color.GrayModel does.")
	dst, rgb := f.Slice("dst"), f.Slice("rgb")
	weight := func(w int64) vector.Value { return vector.Const(uint32(w)) }
	f.VectorLMUL(4).Strip(dst.Len(), func(s vector.Strip) {
		rgbb := s.LoadRecords(rgb, 3, 0, 1, 2, 2)
		gbb := s.MulHigh(rgbb, vector.Const(1<<24)) // this shifts right by 8
		bb := s.MulHigh(rgbb, vector.Const(1<<16))

		// Package color widens a channel to 16 bits as 257*c, which bb is already. The
		// other channels need no mask, since r is rgbb - 256*gbb and g is gbb - 256*bb.
		sum := s.Mul(rgbb, weight(257*red))
		sum = s.MulAdd(gbb, weight(257*(green-256*red)), sum)
		sum = s.MulAdd(bb, weight(blue-256*257*green), sum)

		luminance := s.Narrow(vector.Uint16, sum, vector.Const(16), vector.HalfUp)
		s.Store(dst, s.Convert(vector.Uint8, s.Shr(luminance, vector.Const(8))))
	})
}
