package main

import "github.com/rvasm/rvasm/vector"

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func base64(p *vector.Package) {
	f := p.Func("Base64Encode(dst, src []byte) int")
	f.Doc("Base64Encode encodes src as base64.StdEncoding does, and returns the number of bytes that it wrote.")
	dst, src := f.Slice("dst"), f.Slice("src")
	groups := src.Len().Div(vector.Const(3))

	// The alphabet is mostly runs of consecutive letters, so a small table tells what to add to a digit.
	table := []byte{alphabet[0]}
	for digit := byte(51); digit < 64; digit++ {
		table = append(table, alphabet[digit]-digit)
	}
	offsets := f.Lanes(len(table)).Load(vector.Table(f, table))

	// A product shifts the two halves of a word by different distances.
	all := f.Vector()
	pair := func(low, high uint32) vector.Vec {
		return all.Split(2).Reinterpret(vector.Uint16, all.Splat(vector.Uint32, vector.Const(low|high<<16)))
	}
	right, left := pair(1<<(16-10), 1<<(16-6)), pair(1<<4, 1<<8)

	all.Strip(groups, func(s vector.Strip) {
		halves, bytes := s.Split(2), s.Split(4)

		// Each half of a word gets the two bytes that hold two digits, as a big-endian number.
		words := s.LoadRecords(src, 3, 1, 0, 2, 1)
		even := halves.Reinterpret(vector.Uint16, s.And(words, vector.Const(0x0fc0_fc00)))
		odd := halves.Reinterpret(vector.Uint16, s.And(words, vector.Const(0x003f_03f0)))
		both := halves.AddSaturated(halves.MulHigh(even, right), halves.Mul(odd, left))
		digits := bytes.Reinterpret(vector.Uint8, both)

		// Capitals get the index 0, small letters 1, and the digits from 52 on 2 to 13.
		isNoCapital := bytes.Min(bytes.SubSaturated(digits, vector.Const(25)), vector.Const(1))
		run := bytes.Max(isNoCapital, bytes.SubSaturated(digits, vector.Const(50)))
		bytes.Store(dst, bytes.Add(digits, bytes.Lookup(offsets, run)))
	})

	rest := src.From(groups.Times(3))
	f.If(rest.Len().Eq(vector.Const(0)), func() { f.Return(groups.Times(4)) })
	base64Rest(f, dst.From(groups.Times(4)), rest)
	f.Return(groups.Times(4).Plus(4))
}

// base64Rest encodes one or two bytes, with padding.
func base64Rest(f *vector.Func, dst, src vector.Slice) {
	letters := vector.Table(f, []byte(alphabet))
	hasTwo := src.Len().Eq(vector.Const(2))
	first := f.Load(src).Convert(vector.Int)
	last := f.Load(src.From(src.Len().Plus(-1))).Convert(vector.Int)
	bits := first.Times(1 << 10).Add(f.Select(hasTwo, last.Times(1<<2), vector.Const(0)))
	letter := func(shift int) vector.Scalar {
		return f.Load(letters.From(bits.Shr(vector.Const(shift)).And(vector.Const(63))))
	}
	f.Store(dst, letter(12))
	f.Store(dst.Skip(1), letter(6))
	f.Store(dst.Skip(2), f.Select(hasTwo, letter(0), vector.Const('=')))
	f.Store(dst.Skip(3), vector.Const('='))
}
