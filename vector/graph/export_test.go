package graph

import "github.com/rvasm/rvasm/vector/internal/target"

// CompileForCache is [Compile] for a second cache of that size,
// and misses that cost much, so that small layers are joined.
func CompileForCache(bytes int, g *Graph, options Options) (*Program, error) {
	caches := target.Cores()[0].Caches
	caches.L2Bytes, caches.L2MissCycles = bytes, 1e6
	caches.L1Bytes, caches.L1MissCycles = bytes/16, 1e3
	return compileFor(caches, g, options)
}
