package target

// A Core is a processor that code is tuned for. Cores are shared: do not change them.
type Core struct {
	Name    string
	MCAName string // what llvm-mca calls it, or empty if LLVM has no model of it
	Dialect Dialect
	VLEN    int

	Caches
	*Pipeline
}

// Caches has the geometry of a core's data caches, and what missing them costs.
type Caches struct {
	L1Bytes, L1Ways int
	L2Bytes         int
	LineBytes       int

	L1MissCycles int // for a line that comes from L2
	L2MissCycles int // more for one that comes from memory
}

// WayBytes returns the size of one way of L1. Addresses that lie a multiple of it apart share a set.
func (c Caches) WayBytes() int { return c.L1Bytes / c.L1Ways }

// commonCaches are the SpacemiT K1's. The other cores come with caches of many
// sizes, and these are typical of them. The charges assume that part of each wait is hidden.
var commonCaches = Caches{
	L1Bytes:      32 << 10,
	L1Ways:       4,
	L2Bytes:      512 << 10,
	LineBytes:    64,
	L1MissCycles: 7,
	L2MissCycles: 12,
}

var (
	x60  = &Core{"x60", "spacemit-x60", RVV1, 256, commonCaches, &x60Pipeline}
	x280 = &Core{"x280", "sifive-x280", RVV1, 512, commonCaches, &x280Pipeline}
	p670 = &Core{"p670", "sifive-p670", RVV1, 128, commonCaches, &p670Pipeline}

	// There is no model of the C906. It issues in order, as the X60 does.
	c906 = &Core{"c906", "", THead, 128, commonCaches, &x60Pipeline}
)

// Cores returns the cores that code is tuned for, the commonest first.
func Cores() []*Core { return []*Core{x60, x280, p670, c906} }

// LookupCore returns the core that has name as its Name or its MCAName.
func LookupCore(name string) (*Core, bool) {
	for _, core := range Cores() {
		if name != "" && (core.Name == name || core.MCAName == name) {
			return core, true
		}
	}
	return nil, false
}

// TunedFor returns the core that code of that dialect and VLEN is tuned for: the one with
// the longest vectors that are no longer. Plain Go is tuned for the commonest core's caches.
func TunedFor(d Dialect, vlen int) *Core {
	d = Resolve(d, vlen)
	var best *Core
	for _, core := range Cores() {
		fits := core.Dialect == d && core.VLEN <= max(vlen, MinVLEN)
		if fits && (best == nil || core.VLEN > best.VLEN) {
			best = core
		}
	}
	if best == nil {
		return x60
	}
	return best
}
