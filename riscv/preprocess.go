package riscv

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
)

// A Profile is a value of GORISCV64. It steers expansions, and bars no instruction.
type Profile uint8

// The profiles.
const (
	RVA20U64 Profile = iota // instructions of Zbb that have a short equivalent are replaced by it
	RVA22U64
	RVA23U64
)

var profileNames = [...]string{"rva20u64", "rva22u64", "rva23u64"}

func (p Profile) String() string { return profileNames[p] }

// ParseProfile returns the profile that a value of GORISCV64 names.
func ParseProfile(name string) (Profile, error) {
	for p, known := range profileNames {
		if name == known {
			return Profile(p), nil
		}
	}
	return 0, fmt.Errorf("GORISCV64 is %q; it must be %s", name, orList(profileNames[:]))
}

// GoOptions say how a Go function is assembled. The zero value does as go tool asm of Go 1.26 does by default.
type GoOptions struct {
	Profile    Profile
	Release    int  // 27 for the expansions of Go 1.27
	Shared     bool // thread-local variables are found through the global offset table
	Dynlink    bool // and so are all symbols that other modules may define
	NoCompress bool

	// MayMoreStack names a function to call before each stack check.
	MayMoreStack string

	// Pass, if set, runs between Preprocess and Span. It sees machine instructions
	// and directives, with the prologue and the epilogues, and may change them.
	Pass func(ctxt *obj.Link, cursym *obj.LSym)
}

// NewText defines cursym as a Go function, adds it to ctxt.Text and returns the
// TEXT that heads its list. The flags are those of textflag.h; frame and args
// are the two numbers of $frame-args.
func NewText(ctxt *obj.Link, cursym *obj.LSym, flags obj.Attribute, frame int64, args int32) *obj.Prog {
	const textFlags = obj.AttrDuplicateOK | obj.AttrNoSplit | obj.AttrWrapper | obj.AttrNeedCtxt |
		obj.AttrNoFrame | obj.AttrReflectMethod | obj.AttrTopFrame | obj.AttrABIWrapper
	p := ctxt.NewProg()
	p.As, p.From, p.To = obj.ATEXT, cursym.Addr(), obj.Addr{Type: obj.TYPE_TEXTSIZE, Offset: frame}
	cursym.Type, cursym.Func = obj.STEXT, &obj.FuncInfo{Text: p, Args: args}
	if !cursym.Has(obj.AttrOnList) {
		ctxt.Text = append(ctxt.Text, cursym)
	}
	cursym.Set(flags&textFlags|obj.AttrOnList, true)
	return p
}

// Assemble takes a Go function from its list of Progs, as [NewText] starts it,
// to cursym.P and cursym.R: [Preprocess], opts.Pass, then [Span]. It changes
// the list, so print that first. Errors go to ctxt.
func Assemble(ctxt *obj.Link, cursym *obj.LSym, opts GoOptions) {
	errors := ctxt.Errors
	Preprocess(ctxt, cursym, opts)
	if opts.Pass != nil && ctxt.Errors == errors {
		opts.Pass(ctxt, cursym)
		for p := cursym.Func.Text; p != nil; p = p.Link {
			p.Mark |= tmpMark(p)
		}
	}
	Span(ctxt, cursym, Options{Syntax: GoSyntax, Compress: !opts.NoCompress})
}

// Preprocess gives a Go function its stack check, prologue and epilogues, and
// turns pseudo-instructions, FP and SP, symbols and large constants into what
// [Span] encodes. Call it once for a list. A Prog in error becomes a NOP.
func Preprocess(ctxt *obj.Link, cursym *obj.LSym, opts GoOptions) {
	if cursym.Func == nil || cursym.Func.Text == nil || cursym.Func.Text.As != obj.ATEXT {
		ctxt.Errorf(cursym.Pos, "%s does not start with a TEXT", cursym.Name)
		return
	}
	pp := preprocessor{GoOptions: opts, ctxt: ctxt, sym: cursym}
	body := cursym.Func.Text.Link
	pp.layOutFrame()
	pp.prologue()
	for p := body; p != nil; p = pp.last.Link {
		pp.rewrite(p)
		if pp.growth > maxGrowth {
			ctxt.Errorf(p.Pos, "%s is too large: expansions, pooled constants and padding "+
				"add more than %d instructions' worth", cursym.Name, maxGrowth)
			cursym.Func.Text.Link = nil
			return
		}
	}
}

// A function may grow by maxGrowth Progs, or by other things that take as much memory.
const (
	maxGrowth       = 1 << 21
	growthPerPooled = 20
	paddingPerProg  = 32 // bytes
)

// A preprocessor replaces one Prog at a time by a sequence of instructions.
type preprocessor struct {
	GoOptions
	ctxt   *obj.Link
	sym    *obj.LSym
	frame  int64 // with the saved return address
	growth int64

	as          obj.As    // what is being replaced
	first, last *obj.Prog // the sequence so far
	fresh       bool      // first still holds the original
}

func tmpMark(p *obj.Prog) obj.Mark {
	if p.From.Reg == REG_TMP || p.To.Reg == REG_TMP || p.Reg == REG_TMP || p.Reg3 == REG_TMP {
		return obj.UsesTmp
	}
	return 0
}

// rewrite replaces p, which stays the first of its sequence since branches point at it.
func (pp *preprocessor) rewrite(p *obj.Prog) {
	if p.From.Name|p.To.Name != obj.NAME_NONE {
		resolveFrame(&p.From, pp.frame)
		resolveFrame(&p.To, pp.frame)
	}
	Canonicalize(p)
	if p.To.Reg == REG_SP && p.To.Type == obj.TYPE_REG || (p.Reg == REG_SP || p.Reg3 == REG_SP) && writesSP(p) {
		if p.As == AADDI && p.From.Offset != 0 && p.Mark&obj.Untracked == 0 {
			p.Spadj = int32(-p.From.Offset)
		} else if p.Spadj == 0 {
			pp.sym.Func.SPWrite = true
		}
	}
	if p.As == obj.ARET {
		pp.epilogue(p)
	} else {
		pp.expand(p)
	}
}

// writesSP looks at every destination: an atomic operation has one in Reg3, and a load may update its base.
func writesSP(p *obj.Prog) bool {
	operands := Info(p.As).Operands
	for i := range operands {
		o := &operands[i]
		if o.Role&Def != 0 && *o.Reg(p) == REG_SP {
			return true
		}
	}
	return false
}

// emit adds an instruction to the sequence, with its operands in Go's order.
func (pp *preprocessor) emit(as obj.As, from obj.Addr, reg obj.Reg, to obj.Addr) *obj.Prog {
	p := pp.last
	if !pp.fresh {
		p = pp.ctxt.Appendp(p)
		pp.growth++
		p.Mark = pp.first.Mark&^obj.PrologueEnd | obj.Continued
	}
	p.As, p.From, p.Reg, p.To = as, from, reg, to
	pp.last, pp.fresh = p, false
	return p
}

// op adds rd = rs1 as rs2.
func (pp *preprocessor) op(as obj.As, rd, rs1, rs2 obj.Reg) {
	pp.emit(as, obj.RegAddr(rs2), rs1, obj.RegAddr(rd))
}

// opImm adds rd = rs1 as imm.
func (pp *preprocessor) opImm(as obj.As, rd, rs1 obj.Reg, imm int64) {
	pp.emit(as, obj.ConstAddr(imm), rs1, obj.RegAddr(rd))
}

// unary adds rd = as rs.
func (pp *preprocessor) unary(as obj.As, rd, rs obj.Reg) { pp.op(as, rd, obj.REG_NONE, rs) }

// fail reports why the Prog cannot be expanded, and empties its sequence.
func (pp *preprocessor) fail(format string, args ...any) {
	pp.ctxt.Errorf(pp.first.Pos, "%s: %s", Info(pp.as).GoName, fmt.Sprintf(format, args...))
	*pp.first = obj.Prog{As: obj.ANOP, Pos: pp.first.Pos, Link: pp.last.Link}
	pp.last = pp.first
}

// tmpIsFree reports whether none of regs is the scratch register, and fails if one is.
func (pp *preprocessor) tmpIsFree(why string, regs ...obj.Reg) bool {
	for _, r := range regs {
		if r == REG_TMP {
			pp.fail("X31 cannot be an operand here: the assembler needs it %s; use another register", why)
			return false
		}
	}
	return true
}
