package obj

// A Link is the context of one assembly: its symbols, the memory of its Progs
// and its diagnostics. The zero Link is ready to use. One Link serves one
// goroutine at a time; separate Links share nothing.
type Link struct {
	Text []*LSym // the functions, in order of definition
	Data []*LSym // the other defined symbols, likewise

	// Errors counts the calls of Errorf.
	Errors int

	syms    map[symKey]*LSym
	files   []string
	fileIDs map[string]FileID
	diags   Diagnostics

	slabs [][]Prog
	used  int    // how many of the slabs have been started
	free  []Prog // the rest of the last one started
}

// One name may stand for a static symbol and for a function of each ABI.
type symKey struct {
	name   string
	abi    ABI
	static bool
}

// Lookup returns the symbol with the given name, which it creates if need be.
func (ctxt *Link) Lookup(name string) *LSym { return ctxt.lookup(symKey{name: name}) }

// LookupABI is like Lookup for a function with the given calling convention.
func (ctxt *Link) LookupABI(name string, abi ABI) *LSym {
	return ctxt.lookup(symKey{name: name, abi: abi})
}

// LookupStatic is like Lookup for a symbol that only this file sees.
func (ctxt *Link) LookupStatic(name string) *LSym {
	return ctxt.lookup(symKey{name: name, static: true})
}

func (ctxt *Link) lookup(key symKey) *LSym {
	s := ctxt.syms[key]
	if s == nil {
		s = &LSym{Name: key.name, ABI: key.abi}
		s.Set(AttrStatic, key.static)
		if ctxt.syms == nil {
			ctxt.syms = map[symKey]*LSym{}
		}
		ctxt.syms[key] = s
	}
	return s
}

// Slabs start small, so that a short file touches little memory.
const (
	firstSlab     = 64
	slabDoublings = 6
)

// NewProg returns a zero Prog, which is valid until [Link.FreeProgs].
func (ctxt *Link) NewProg() *Prog {
	if len(ctxt.free) == 0 {
		ctxt.nextSlab()
	}
	p := &ctxt.free[0]
	ctxt.free = ctxt.free[1:]
	return p
}

func (ctxt *Link) nextSlab() {
	if ctxt.used == len(ctxt.slabs) {
		ctxt.slabs = append(ctxt.slabs, Prefault(make([]Prog, firstSlab<<min(ctxt.used, slabDoublings))))
	} else {
		clear(ctxt.slabs[ctxt.used])
	}
	ctxt.free = ctxt.slabs[ctxt.used]
	ctxt.used++
}

// FreeProgs takes back every Prog that NewProg has returned, for reuse.
// Calling it after each function keeps one function in memory at a time.
func (ctxt *Link) FreeProgs() { ctxt.used, ctxt.free = 0, nil }

// Appendp inserts a new Prog after p, with p's position, and returns it.
func (ctxt *Link) Appendp(p *Prog) *Prog {
	q := ctxt.NewProg()
	q.Link, q.Pos = p.Link, p.Pos
	p.Link = q
	return q
}
