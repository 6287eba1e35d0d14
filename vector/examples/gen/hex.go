package main

import "github.com/rvasm/rvasm/vector"

func hex(p *vector.Package) {
	f := p.Func("HexEncode(dst, src []byte) int")
	f.Doc("HexEncode writes two hexadecimal digits for each byte of src, as hex.Encode does, and returns their number.")
	dst, src := f.Slice("dst"), f.Slice("src")
	digits := f.Lanes(16).Load(vector.Table(f, []byte("0123456789abcdef")))
	f.Strip(src.Len(), func(s vector.Strip) {
		x := s.Load(src)
		high, low := s.Shr(x, vector.Const(4)), s.And(x, vector.Const(15))
		first, second := s.Lookup(digits, high), s.Lookup(digits, low)

		// Each pair of digits is the little-endian word first + 256*second.
		s.Store(dst.As(vector.Uint16), s.MulAddWide(second, vector.Const(255), s.AddWide(first, second)))
	})
	f.Return(src.Len().Times(2))
}
