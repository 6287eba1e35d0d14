package riscv_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

func TestEveryRowDecodesBack(t *testing.T) {
	rng := newRand()
	for as, inst := range Insts() {
		isa := ISA{}.With(inst.Ext, inst.AndExt)
		for i := 0; i < scaled(30) && inst.Size != 0; i++ {
			p := asmtest.RandomProg(rng, as, GNUSyntax)
			text, code := gnuText(p), encode(t, p)
			Unalias(p)
			var q obj.Prog
			ok := Decode(&q, code, isa.With(Info(p.As).Ext))
			// An instruction with fewer operands may be a special case of p, as zext.h is of packw.
			special := len(Info(q.As).Operands) < len(Info(p.As).Operands)
			if !ok || !bytes.Equal(encode(t, p), code) || gnuText(&q) != gnuText(p) && !special {
				t.Errorf("%s (%s) decodes as %s", text, gnuText(p), gnuText(&q))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{0x57, 0x72, 0x05, 0x0d})
	f.Add([]byte{0x41, 0x11})
	f.Add([]byte{0xf2, 0xb8})
	f.Add([]byte{0x13})
	isas := []ISA{AllExtensions(), ISA{}.With(ExtI, ExtZcmp, ExtZcmt, ExtXTheadVector)}
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, isa := range isas {
			var p obj.Prog
			if Decode(&p, code, isa) {
				assert.Equal(t, code[:p.Size], encode(t, &p))
				assert.True(t, isa.Supports(Info(p.As)))
			} else {
				assert.Equal(t, obj.AXXX, p.As)
				assert.LessOrEqual(t, int(p.Size), len(code))
			}
		}
	})
}
