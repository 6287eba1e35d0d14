//go:build !linux

package runner

// On other systems all memory comes from Go's heap.
const canMap = false

func mapPages(int) []byte { return nil }

func unmapPages([]byte) {}

func isFileBacked(string) bool { return false }

func dropPages(string) {}
