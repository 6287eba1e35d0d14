package cobject

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv" //lint:ignore ST1001 it is all instructions
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// These registers pass from an entry to a body, beside the arguments.
const (
	// regFailure is what a failure adds to the offset of its message: their
	// address if the entry returns a message, and zero if it returns a number.
	regFailure = REG_T5

	// regHalf is not zero if packing may choose a variant that needs Zvfh.
	regHalf = REG_T4
)

const argumentRegisters = 8

// argument returns where argument i lies, once SP has been lowered by frame.
func argument(i int, frame int64) obj.Arg {
	if i < argumentRegisters {
		return REG_A0 + obj.Reg(i)
	}
	return Mem(REG_SP, frame+int64(i-argumentRegisters)*word)
}

// A writer writes one function of a call.
type writer struct {
	*Func
	object *Object
	call   call
}

func (o *Object) newWriter(c call, suffix string, attributes obj.Attribute) writer {
	f := NewFunc(o.entries, c.name+suffix, obj.AttrNoSplit|obj.AttrNoFrame, 0, 0)
	f.Sym.Attribute |= attributes
	return writer{f, o, c}
}

func (o *Object) addEntries() error {
	if o.hasPacking() {
		o.addPack()
	}
	o.addRun()
	if o.isModel() {
		o.addError()
	}
	for _, s := range o.entries.Text {
		Preprocess(o.entries, s, GoOptions{})
	}
	return o.entries.Err()
}

func (o *Object) addPack() {
	c := o.packCall()
	dispatcher := o.addDispatcher(c)
	plain := o.newWriter(c, "", 0)
	if o.hasHalf() {
		plain.probeHalf()
		promised := o.newWriter(c, "_zvfh", 0)
		promised.Add(AMOV, regHalf, Imm(1))
		promised.Add(AMOV, regFailure, REG_ZERO)
		promised.jump(dispatcher)
	}
	plain.Add(AMOV, regFailure, REG_ZERO)
	plain.jump(dispatcher)
	if !o.isModel() {
		o.newWriter(c, "_dlpack", 0).dlpack(dispatcher)
	}
}

func (o *Object) addRun() {
	c := o.runCall()
	dispatcher := o.addDispatcher(c)
	plain := o.newWriter(c, "", 0)
	plain.Add(AMOV, regFailure, REG_ZERO)
	plain.takeLengths()
	plain.deriveShapes()
	plain.jump(dispatcher)
	o.newWriter(c, "_dlpack", 0).dlpack(dispatcher)
}

// addError writes the function that turns the number of a failure into its message.
func (o *Object) addError() {
	w := o.newWriter(call{name: o.Name + "_error"}, "", 0)
	known := w.NewLabel()
	w.Add(AMOV, REG_T0, Imm(o.messages.Size))
	w.Add(ABLTU, REG_A0, REG_T0, known)
	w.Add(AMOV, REG_A0, REG_ZERO)
	w.Place(known)
	w.Add(AMOV, REG_T0, AddressOf(o.messages))
	w.Add(AADD, REG_A0, REG_A0, REG_T0)
	w.Add(obj.ARET)
}

// jump ends the function with a jump to one that is local, as a shared library needs it.
func (w writer) jump(to *obj.LSym) {
	w.Add(AMOV, REG_T1, AddressOf(to))
	w.Add(AJALR, REG_ZERO, Mem(REG_T1, 0))
}

// fail returns the message, or its number.
func (w writer) fail(format string, args ...any) {
	messages := w.object.messages
	w.Add(AMOV, REG_A0, Imm(messages.Size))
	w.Add(AADD, REG_A0, REG_A0, regFailure)
	w.Add(obj.ARET)
	messages.P = append(fmt.Appendf(messages.P, w.call.name+": "+format, args...), 0)
	messages.Size = int64(len(messages.P))
}

// require fails unless the branch is taken.
func (w writer) require(branch obj.As, x, y obj.Reg, format string, args ...any) {
	ok := w.NewLabel()
	w.Add(branch, x, y, ok)
	w.fail(format, args...)
	w.Place(ok)
}

// probeHalf asks Linux whether the machine has Zvfh. It keeps the first argument, and no other.
func (w writer) probeHalf() {
	const sysHWProbe, keyExtensions, pairBytes = 258, 4, 2 * word
	w.Add(AMOV, REG_T0, REG_A0)
	w.Add(AADDI, REG_SP, REG_SP, Imm(-pairBytes))
	w.Add(AMOV, REG_T1, Imm(keyExtensions))
	w.Add(AMOV, Mem(REG_SP, 0), REG_T1)
	w.Add(AMOV, Mem(REG_SP, word), REG_ZERO) // an old kernel leaves it so
	w.Add(AMOV, REG_A0, REG_SP)
	w.Add(AMOV, REG_A1, Imm(1))
	for _, unused := range []obj.Reg{REG_A2, REG_A3, REG_A4} {
		w.Add(AMOV, unused, REG_ZERO)
	}
	w.Add(AMOV, REG_A7, Imm(sysHWProbe))
	w.Add(AECALL)
	w.Add(AMOV, regHalf, Mem(REG_SP, word))
	w.Add(AMOV, REG_T1, Imm(int64(cpu.Mask(ExtZvfh))))
	w.Add(AAND, regHalf, regHalf, REG_T1)
	w.Add(AADDI, REG_SP, REG_SP, Imm(pairBytes))
	w.Add(AMOV, REG_A0, REG_T0)
}

// addDispatcher writes the function that goes on to a variant's body. Packing takes the best that the machine
// can run. A run takes the one that was packed, since each has a layout of its own.
func (o *Object) addDispatcher(c call) *obj.LSym {
	bodies := make([]*obj.LSym, len(o.Variants))
	for i, v := range o.Variants {
		bodies[i] = o.addBody(c, v)
	}
	w := o.newWriter(c, "_dispatch", obj.AttrStatic)
	followsTag := !c.packs && o.hasPacking()
	for i, v := range o.Variants {
		next := w.NewLabel()
		w.Add(AMOV, REG_T2, Imm(firstTag+i))
		if followsTag {
			w.followTag(v, next)
		} else {
			w.choose(v, next)
		}
		w.jump(bodies[i])
		w.Place(next)
	}
	least := o.Variants[len(o.Variants)-1].Target.VLEN
	switch {
	case c.packs:
		w.Add(AMOVW, w.tag(), REG_ZERO)
		w.fail("the machine needs a VLEN of %d or more", least)
	case followsTag:
		w.refuse("packed has not been filled by %s_pack, on a machine with a VLEN of %d or more", o.Name, least)
	default:
		w.refuse("the machine needs a VLEN of %d or more", least)
	}
	return w.Sym
}

func (w writer) tag() obj.Addr { return Mem(REG_A0+obj.Reg(w.call.packed), 0) }

// choose goes to next unless the machine can run v, whose tag is in T2.
func (w writer) choose(v *exec.Variant, next *obj.Prog) {
	if v.Target.Half {
		w.Add(ABEQ, regHalf, REG_ZERO, next)
	}
	if v.Target.VLEN > target.MinVLEN {
		w.compareVLEN(ABLTU, v, next)
	}
	if w.call.packs {
		w.Add(AMOVW, w.tag(), REG_T2)
	}
}

// followTag goes to next unless the weights were packed for v, whose tag is in T2.
func (w writer) followTag(v *exec.Variant, next *obj.Prog) {
	w.Add(AMOVW, REG_T0, w.tag())
	w.Add(ABNE, REG_T0, REG_T2, next)
	if v.Target.VLEN > target.MinVLEN {
		fits := w.NewLabel()
		w.compareVLEN(ABGEU, v, fits)
		w.refuse("packed was filled for a VLEN of %d or more, and this core has less; pack it here", v.Target.VLEN)
		w.Place(fits)
	}
}

// compareVLEN branches on the machine's VLEN and v's.
func (w writer) compareVLEN(branch obj.As, v *exec.Variant, to *obj.Prog) {
	w.Add(ACSRRS, REG_T0, CSR_VLENB, REG_ZERO)
	w.Add(AMOV, REG_T1, Imm(v.Target.VLEN/8))
	w.Add(branch, REG_T0, REG_T1, to)
}

// refuse is like fail. A kernel's plain entry returns nothing, so it traps where it would leave out unwritten.
func (w writer) refuse(format string, args ...any) {
	if !w.object.isModel() {
		reports := w.NewLabel()
		w.Add(ABNE, regFailure, REG_ZERO, reports)
		w.Add(AEBREAK)
		w.Place(reports)
	}
	w.fail(format, args...)
}
