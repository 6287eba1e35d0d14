package vet

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// LeastVLEN returns the VLEN that code for isa may count on. That is at least the 128 of V and
// of the C906, and no more for the ISA with every extension, which stands for any machine.
func LeastVLEN(isa riscv.ISA) int {
	const usual, largest = 128, 65536
	vlen := isa.MinVLEN()
	if vlen == largest {
		return usual
	}
	return max(vlen, usual)
}

// widestElement returns the target's ELEN.
func (c *checker) widestElement() riscv.SEW {
	if c.ISA.Has(riscv.ExtZve64x) {
		return riscv.E64
	}
	return riscv.E32
}

func needs(subject, extension string) *riscv.Violation {
	return &riscv.Violation{
		Problem: subject + " the extension " + extension,
		Remedy:  "add it to -march, or use another width",
	}
}

// use notes that the code needs ext, and reports whether the target has it.
func (c *checker) use(ext riscv.Ext) bool {
	if c.Needs != nil && c.ISA.Has(ext) {
		c.Needs(c.first, ext)
	}
	return c.ISA.Has(ext)
}

// guessWidths notes, where vtype is unknown, what p needs at each width that the named target has.
func (c *checker) guessWidths(p *obj.Prog, state *State) {
	if c.Needs == nil || c.anyISA || !state.opaque || isTHead(p) {
		return
	}
	for sew := riscv.E8; sew <= riscv.E64; sew++ {
		c.checkWidths(p, sew)
	}
}

// checkWidths returns why the target cannot run p at that SEW, or nil.
func (c *checker) checkWidths(p *obj.Prog, sew riscv.SEW) *riscv.Violation {
	inst := riscv.Info(p.As)
	for i := range inst.Operands {
		o := &inst.Operands[i]
		if o.Class != riscv.ClassV && !o.Float || o.Shape == riscv.ShapeWhole {
			continue
		}
		eew := o.EEW(sew)
		switch {
		case eew > c.widestElement().Bits():
			return needs("64-bit elements need", "v or zve64x")
		case o.Float && eew == 64 && !c.use(riscv.ExtZve64d):
			return needs("64-bit floating-point elements need", "v or zve64d")
		case o.Float && eew == 16 && !c.hasHalfFloats(p.As):
			return needs("16-bit floating-point elements need", "zvfh")
		}
	}
	if sew < riscv.E64 {
		return nil
	}
	switch p.As {
	case riscv.AVMULHVV, riscv.AVMULHVX, riscv.AVMULHUVV, riscv.AVMULHUVX, riscv.AVMULHSUVV, riscv.AVMULHSUVX,
		riscv.AVSMULVV, riscv.AVSMULVX:
		if !c.use(riscv.ExtV) {
			return needs("the high half of a 64-bit product needs", "v")
		}
	case riscv.AVSHA2MSVV, riscv.AVSHA2CHVV, riscv.AVSHA2CLVV:
		if !c.use(riscv.ExtZvknhb) {
			return needs("SHA-512 needs", "zvknhb")
		}
	}
	return nil
}

func (c *checker) hasHalfFloats(as obj.As) bool {
	if as == riscv.AVFWCVTFFV || as == riscv.AVFNCVTFFW {
		return c.use(riscv.ExtZvfhmin)
	}
	return c.use(riscv.ExtZvfh)
}
