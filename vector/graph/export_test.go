package graph

import "github.com/rvasm/rvasm/vector/internal/target"

// CompileForCache is [Compile] for a second cache of that size whose misses cost much, so that small layers form chains.
func CompileForCache(bytes int, g *Graph, options Options) (*Program, error) {
	caches := target.Cores()[0].Caches
	caches.L2Bytes, caches.L2MissCycles = bytes, 1e6
	return compileFor(caches, g, options)
}
