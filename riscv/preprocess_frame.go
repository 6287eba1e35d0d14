package riscv

import "github.com/rvasm/rvasm/obj"

// What the runtime fixes.
const (
	linkSize = 8 // the return address, at the bottom of a frame

	stackGuardOffset = 16   // of stackguard0 in a g
	stackSmall       = 128  // a frame up to this size may reach below the guard
	stackBig         = 4096 // SP less a larger frame could wrap around

	pcdataUnsafePoint = 0
	pointSafe         = -1
	pointUnsafe       = -2

	maxFrame = 1 << 30
)

// FrameSize returns by how much the prologue of a Go function that is yet to be
// preprocessed will lower SP: its frame and the return address, or 0.
func FrameSize(cursym *obj.LSym) int64 { return frameSize(cursym, isLeaf(cursym)) }

func frameSize(cursym *obj.LSym, leaf bool) int64 {
	size := cursym.Func.Text.To.Offset
	if size < 0 || cursym.Has(obj.AttrNoFrame) || size == 0 && leaf {
		return 0
	}
	return size + linkSize
}

func isLeaf(cursym *obj.LSym) bool {
	for p := cursym.Func.Text; p != nil; p = p.Link {
		if p.As == obj.ACALL || p.As == ACJALR || p.From.Reg == REG_LR && (p.As == AJAL || p.As == AJALR) {
			return false
		}
	}
	return true
}

func (pp *preprocessor) layOutFrame() {
	s, text := pp.sym, pp.sym.Func.Text
	size := text.To.Offset
	switch {
	case size == -linkSize: // the old way to say NOFRAME
	case size < 0:
		pp.ctxt.Errorf(text.Pos, "TEXT: negative frame size %d; for no frame at all, use NOFRAME and $0", size)
	case size > maxFrame:
		pp.ctxt.Errorf(text.Pos, "TEXT: frame size %d is more than %d", size, maxFrame)
		return
	case size > 0 && s.Has(obj.AttrNoFrame):
		pp.ctxt.Errorf(text.Pos, "TEXT: a NOFRAME function must have a frame size of 0, not %d", size)
	}
	leaf := isLeaf(s)
	pp.frame = frameSize(s, leaf)
	s.Set(obj.AttrLeaf, leaf)
	s.Set(obj.AttrNoFrame, pp.frame == 0)
	s.Func.Locals = int32(pp.frame)
}

// ResolveFrame returns a with an offset from FP or from the virtual SP turned
// into one from the machine's SP, in a function of that [FrameSize].
func ResolveFrame(a obj.Addr, frameSize int64) obj.Addr {
	resolveFrame(&a, frameSize)
	return a
}

func resolveFrame(a *obj.Addr, frameSize int64) {
	switch a.Name {
	case obj.NAME_PARAM: // arguments lie above the caller's return address
		*a = obj.Addr{Type: a.Type, Reg: REG_SP, Offset: a.Offset + frameSize + linkSize}
	case obj.NAME_AUTO:
		*a = obj.Addr{Type: a.Type, Reg: REG_SP, Offset: a.Offset + frameSize}
	}
}

// then expands a new Prog after the last, and returns the start of its sequence.
func (pp *preprocessor) then(as obj.As, from obj.Addr, reg obj.Reg, to obj.Addr) *obj.Prog {
	p := pp.ctxt.Appendp(pp.last)
	pp.growth++
	p.As, p.From, p.Reg, p.To = as, from, reg, to
	if as == AADDI && to.Reg == REG_SP {
		p.Spadj = int32(-from.Offset)
	}
	pp.expand(p)
	return p
}

func (pp *preprocessor) move(from, to obj.Addr) *obj.Prog {
	return pp.then(AMOV, from, obj.REG_NONE, to)
}

func (pp *preprocessor) addToSP(n int64) *obj.Prog {
	return pp.then(AADDI, obj.ConstAddr(n), REG_SP, obj.RegAddr(REG_SP))
}

func (pp *preprocessor) setPoint(safety int64) {
	pp.then(obj.APCDATA, obj.ConstAddr(pcdataUnsafePoint), obj.REG_NONE, obj.ConstAddr(safety))
}

// callWithX5 calls the runtime and leaves the return address in X1 alone.
func (pp *preprocessor) callWithX5(callee *obj.LSym) *obj.Prog {
	return pp.then(AJAL, obj.RegAddr(REG_X5), obj.REG_NONE, callee.Addr())
}

func (pp *preprocessor) branchIfBelow(a, b obj.Reg) *obj.Prog {
	return pp.then(ABLTU, obj.RegAddr(a), b, obj.Addr{Type: obj.TYPE_BRANCH})
}

func (pp *preprocessor) prologue() {
	pp.last = pp.sym.Func.Text
	if pp.frame == 0 {
		return
	}
	if !pp.sym.Has(obj.AttrNoSplit) {
		if pp.MayMoreStack != "" {
			pp.callMayMoreStack()
		}
		pp.stackCheck()
	}
	// A traceback from a signal must find the return address as soon as SP has
	// moved, so it is stored first. The signal's own frame may overwrite it
	// there, so it is stored again.
	lr := obj.RegAddr(REG_LR)
	pp.setPoint(pointUnsafe)
	pp.move(lr, Mem(REG_SP, -pp.frame))
	pp.addToSP(-pp.frame).Mark |= obj.PrologueEnd
	pp.setPoint(pointSafe)
	pp.move(lr, Mem(REG_SP, 0))
}

// stackCheck grows the stack, and starts again, until the frame fits.
func (pp *preprocessor) stackCheck() {
	const guard, bottom = REG_X6, REG_X7
	retry := pp.move(Mem(REG_G, stackGuardOffset), obj.RegAddr(guard))
	// Preemption here would clear the request that the guard may be making.
	pp.setPoint(pointUnsafe)
	var wraps, fits *obj.Prog
	below := pp.frame - stackSmall
	if below <= 0 {
		fits = pp.branchIfBelow(guard, REG_SP)
	} else {
		if pp.frame > stackBig {
			pp.move(obj.ConstAddr(below), obj.RegAddr(bottom))
			wraps = pp.branchIfBelow(REG_SP, bottom)
		}
		pp.then(AADDI, obj.ConstAddr(-below), REG_SP, obj.RegAddr(bottom))
		fits = pp.branchIfBelow(guard, bottom)
	}
	morestack := "runtime.morestack_noctxt"
	if pp.sym.Has(obj.AttrNeedCtxt) {
		morestack = "runtime.morestack"
	}
	grow := pp.callWithX5(pp.ctxt.Lookup(morestack))
	if wraps != nil {
		wraps.SetTarget(grow)
	}
	pp.setPoint(pointSafe)
	pp.then(AJAL, obj.RegAddr(REG_ZERO), obj.REG_NONE, obj.Addr{}).SetTarget(retry)
	fits.SetTarget(pp.then(obj.ANOP, obj.Addr{}, obj.REG_NONE, obj.Addr{}))
}

func (pp *preprocessor) callMayMoreStack() {
	const frame = 16
	lr, ctxt := obj.RegAddr(REG_LR), obj.RegAddr(REG_CTXT)
	pp.setPoint(pointUnsafe)
	pp.move(lr, Mem(REG_SP, -frame))
	pp.addToSP(-frame)
	pp.move(ctxt, Mem(REG_SP, linkSize))
	pp.callWithX5(pp.ctxt.LookupABI(pp.MayMoreStack, pp.sym.ABI))
	pp.move(Mem(REG_SP, linkSize), ctxt)
	pp.move(Mem(REG_SP, 0), lr)
	pp.addToSP(frame)
	pp.setPoint(pointSafe)
}

// epilogue replaces a RET, which may name a symbol or a register to go on to.
func (pp *preprocessor) epilogue(p *obj.Prog) {
	to := p.To
	if to.Type == obj.TYPE_NONE {
		to = obj.RegAddr(REG_LR)
	}
	pp.as, pp.first, pp.last = p.As, p, p
	if to.Type != obj.TYPE_REG && to.Type != obj.TYPE_MEM {
		pp.fail("expected a symbol or a register, found %s", describe(to, GoSyntax))
		return
	}
	if pp.frame == 0 {
		p.As, p.To = obj.AJMP, to
		pp.expand(p)
		return
	}
	if !fitsSigned(pp.frame, 12) && !pp.tmpIsFree("to pop a large frame", to.Reg) {
		return
	}
	p.As, p.From, p.To = ALD, Mem(REG_SP, 0), obj.RegAddr(REG_LR)
	pp.addToSP(pp.frame)
	// The code that follows is reached with the frame still in place.
	pp.then(obj.AJMP, obj.Addr{}, obj.REG_NONE, to).Spadj = int32(pp.frame)
}
