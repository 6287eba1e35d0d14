package plan9

import "math/bits"

// These functions work on 8 bytes of text in one integer, the first byte lowest.

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// bytesIn sets the top bit of each byte from least to greatest, which are ASCII.
func bytesIn(chunk, least, greatest uint64) uint64 {
	low := chunk &^ topBits
	return (low + (0x80-least)*eachByte) &^ (low + (0x7f-greatest)*eachByte) &^ chunk
}

func digitBytes(chunk uint64) uint64  { return bytesIn(chunk, '0', '9') }
func letterBytes(chunk uint64) uint64 { return bytesIn(chunk|0x20*eachByte, 'a', 'z') }

// leadingBytes counts the bytes before the first whose top bit is clear.
func leadingBytes(marks uint64) int { return bits.TrailingZeros64(^marks&topBits) / 8 }

// bytesBefore counts the bytes before the first that is less than limit, which is ASCII.
func bytesBefore(chunk, limit uint64) int {
	return bits.TrailingZeros64((chunk-limit*eachByte)&^chunk&topBits) / 8
}

// decimal returns the value of 8 digits, for which leading zero bytes may stand.
func decimal(digits uint64) uint64 {
	v := digits & (0x0f * eachByte)
	v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
	v = (v*100 + v>>16) & 0x0000ffff0000ffff
	return (v*10000 + v>>32) & 0xffffffff
}

// hexadecimal is like decimal, in base 16.
func hexadecimal(digits uint64) uint64 {
	v := digits&(0x0f*eachByte) + digits>>6&eachByte*9 // a letter has bit 6 set
	v = (v<<4 | v>>8) & 0x00ff00ff00ff00ff
	v = (v<<8 | v>>16) & 0x0000ffff0000ffff
	return (v<<16 | v>>32) & 0xffffffff
}
