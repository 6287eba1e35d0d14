package gnu

import "github.com/rvasm/rvasm/obj"

// A chunkList is a list that grows without moving its items. Compiler output makes lists of
// megabytes, where the copies that a slice leaves behind would double the memory.
type chunkList[T any] struct {
	full [][]T
	last []T
	len  int
}

// Chunks double in size, so that a short list stays small, up to a size that wastes little at the end.
const firstChunk, largestChunk = 4, 2048

func (l *chunkList[T]) add(item T) {
	if len(l.last) == cap(l.last) {
		if l.len > 0 {
			l.full = append(l.full, l.last)
		}
		l.last = obj.Prefault(make([]T, 0, min(max(l.len, firstChunk), largestChunk)))
	}
	l.last = append(l.last, item)
	l.len++
}

// newest returns the item that was added last, or nil.
func (l *chunkList[T]) newest() *T {
	if l.len == 0 {
		return nil
	}
	return &l.last[len(l.last)-1]
}

// all yields the items in order.
func (l *chunkList[T]) all(yield func(*T) bool) {
	for _, chunk := range append(l.full, l.last) {
		for i := range chunk {
			if !yield(&chunk[i]) {
				return
			}
		}
	}
}

// grown is append, except that a long list leaves less garbage behind.
func grown[T any](list []T, item T) []T { return append(withRoom(list, 1), item) }

// withRoom returns list with room for n more items. A list grows fourfold while
// the address space does not matter, since memory that nothing touches costs no time.
func withRoom[T any](list []T, n int) []T {
	if n <= cap(list)-len(list) {
		return list
	}
	const modestLength = 1 << 20
	room := len(list) + 2*min(len(list), modestLength) + max(n, firstChunk)
	return append(make([]T, 0, len(list)+room), list...)
}
