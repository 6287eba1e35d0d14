package main

import "github.com/rvasm/rvasm/vector"

const (
	blockWords  = 16
	blockBytes  = 4 * blockWords
	counterWord = 12

	// The key stream is made a chunk at a time. A vector of VLEN 1024 has a word of so many blocks.
	chunkBlocks = 32
	chunkBytes  = chunkBlocks * blockBytes
)

func chaCha20(p *vector.Package) {
	f := p.Func("ChaCha20(dst, src []byte, key *[32]byte, nonce *[12]byte, counter uint32)")
	f.Doc("ChaCha20 sets dst to src xor the key stream of RFC 8439, from the block with the given number on.\n" +
		"That number wraps around, so one key and nonce must not serve more than 256 GiB.")
	dst, src := f.Slice("dst"), f.Slice("src")

	initial := f.Buffer(vector.Uint32, blockWords)
	fill := func(at int, bytes vector.Slice, words int) {
		s := f.Lanes(words)
		s.Store(initial.Skip(at), s.Load(bytes.As(vector.Uint32)))
	}
	fill(0, vector.Table(f, []byte("expand 32-byte k")), 4)
	fill(4, f.Slice("key"), 8)
	fill(counterWord+1, f.Slice("nonce"), 3)

	stream := f.Buffer(vector.Uint32, chunkBlocks*blockWords)
	chunks := src.Len().Plus(chunkBytes - 1).Div(vector.Const(chunkBytes))
	f.Loop(vector.Const(0), chunks, func(chunk vector.Scalar) {
		in, out := src.From(chunk.Times(chunkBytes)), dst.From(chunk.Times(chunkBytes))
		size := in.Len().Min(vector.Const(chunkBytes))
		firstBlock := f.Scalar("counter").Add(chunk.Times(chunkBlocks).Convert(vector.Uint32))

		// Sixteen words leave one register for each. The second loop has room for larger groups.
		count := size.Plus(blockBytes - 1).Div(vector.Const(blockBytes))
		f.VectorLMUL(1).Strip(count, func(s vector.Strip) {
			for i, word := range blocks(s, initial, s.Add(s.Index(vector.Uint32), firstBlock)) {
				s.StoreStrided(stream.Skip(i), vector.Const(blockWords), word)
			}
		})
		f.VectorLMUL(4).Strip(size, func(s vector.Strip) {
			s.Store(out, s.Xor(s.Load(in), s.Load(stream.As(vector.Uint8))))
		})
	})
}

// blocks returns the words of one block of the key stream in each lane.
func blocks(s vector.Strip, initial vector.Slice, counters vector.Vec) (words [blockWords]vector.Vec) {
	f := s.Func()
	input := func(i int) vector.Value {
		if i == counterWord {
			return counters
		}
		return f.Load(initial.Skip(i))
	}
	var x [blockWords]vector.VecVar
	for i := range x {
		x[i] = s.Var(input(i))
	}
	f.Loop(vector.Const(0), vector.Const(10), func(vector.Scalar) {
		round(s, x, 0)
		round(s, x, 1)
	})
	for i := range words {
		words[i] = s.Add(x[i], input(i))
	}
	return words
}

// round does four quarter rounds side by side, on the columns if the slant is 0 and on the diagonals if it is 1.
func round(s vector.Strip, x [blockWords]vector.VecVar, slant int) {
	const a, b, c, d = 0, 1, 2, 3
	step := func(sum, addend, mixed, rotation int) {
		at := func(row, column int) vector.VecVar { return x[4*row+(column+row*slant)%4] }
		for i := range 4 {
			s.Set(at(sum, i), s.Add(at(sum, i), at(addend, i)))
		}
		for i := range 4 {
			s.Set(at(mixed, i), s.RotateLeft(s.Xor(at(mixed, i), at(sum, i)), vector.Const(rotation)))
		}
	}
	step(a, b, d, 16)
	step(c, d, b, 12)
	step(a, b, d, 8)
	step(c, d, b, 7)
}
