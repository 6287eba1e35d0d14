package gnu

// A chunkList is a list that grows without moving its items. Compiler output makes lists of
// megabytes, where the copies that a slice leaves behind would double the memory.
type chunkList[T any] struct {
	full [][]T
	last []T
	len  int
}

// Chunks double in size, so that a short list stays small, up to a size that wastes little at the end.
const firstChunk, largestChunk = 4, 1024

func (l *chunkList[T]) add(item T) {
	if len(l.last) == cap(l.last) {
		if l.len > 0 {
			l.full = append(l.full, l.last)
		}
		l.last = make([]T, 0, min(max(l.len, firstChunk), largestChunk))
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

// grown is append, except that a long list keeps doubling, which leaves less garbage behind.
func grown[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+firstChunk), list...)
	}
	return append(list, item)
}
