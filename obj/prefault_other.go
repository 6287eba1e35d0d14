//go:build !linux

package obj

// Prefault returns a new slice that will soon be filled to its capacity. On Linux it asks for its pages at once.
func Prefault[T any](fresh []T) []T { return fresh }
