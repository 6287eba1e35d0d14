package obj

// An LSym is a named run of bytes with relocations: a function or variable of
// a Go object, or a section of an ELF object. An ELF symbol is an LSym with no
// bytes of its own that points into its section through Sect and Value.
type LSym struct {
	Name  string
	P     []byte  // the contents; may be shorter than Size, and the rest is zero
	R     []Reloc // in order of offset, for code
	Size  int64
	Func  *FuncInfo // set for code
	Sect  *LSym     // the section that defines an ELF symbol
	Value int64     // the offset in Sect
	Pos   Pos       // where it is defined
	Index int32     // free for an object writer's numbering
	Align int32
	Attribute
	Type SymKind
	ABI  ABI
}

func (s *LSym) String() string { return s.Name }

// FuncInfo is what a symbol that holds code has beyond its bytes.
type FuncInfo struct {
	Text    *Prog // the head of the list; for a Go function, its ATEXT
	Args    int32 // bytes of arguments and results, or ArgsSizeUnknown
	Locals  int32 // bytes of frame, with the saved return address; set by preprocessing
	SPWrite bool  // it changes SP in a way that tracebacks cannot follow
}

// ArgsSizeUnknown is the argument size of a TEXT that states none.
const ArgsSizeUnknown = -0x80000000

// SymKind says what a symbol holds.
type SymKind uint8

// The kinds of symbol.
const (
	Sxxx SymKind = iota // not defined here
	STEXT
	SRODATA
	SNOPTRDATA
	SDATA
	SBSS
	SNOPTRBSS
	STLSBSS
)

// ABI is a calling convention of Go.
type ABI uint8

// Go's calling conventions.
const (
	ABI0        ABI = iota // arguments and results on the stack
	ABIInternal            // arguments and results in registers
)

// Attribute holds a symbol's flags.
type Attribute uint32

// The flags up to AttrABIWrapper have the values of Go's textflag.h.
const (
	AttrNoProf        Attribute = 1
	AttrDuplicateOK   Attribute = 2
	AttrNoSplit       Attribute = 4
	AttrReadOnly      Attribute = 8
	AttrNoPtr         Attribute = 16
	AttrWrapper       Attribute = 32
	AttrNeedCtxt      Attribute = 64
	AttrTLSBSS        Attribute = 256
	AttrNoFrame       Attribute = 512
	AttrReflectMethod Attribute = 1024
	AttrTopFrame      Attribute = 2048
	AttrABIWrapper    Attribute = 4096

	AttrStatic             Attribute = 1 << 16 // visible in this file only
	AttrLocal              Attribute = 1 << 17 // visible in this shared object only
	AttrLeaf               Attribute = 1 << 18 // calls nothing
	AttrContentAddressable Attribute = 1 << 19 // the linker merges those with equal contents
	AttrOnList             Attribute = 1 << 20 // is in the context's Text or Data
)

// Has reports whether any of the flags is set.
func (a Attribute) Has(flags Attribute) bool { return a&flags != 0 }

// Set sets or clears the flags.
func (a *Attribute) Set(flags Attribute, on bool) {
	if on {
		*a |= flags
	} else {
		*a &^= flags
	}
}
