package riscv

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An ISA is a set of extensions.
type ISA struct {
	set [(len(extensions) + 63) / 64]uint64
}

// The application profiles, as -march strings.
const (
	rva20u64 = "rv64imafdc_ziccamoa_ziccif_zicclsm_ziccrse_zicntr_za128rs"
	rva22    = "b_zic64b_zicbom_zicbop_zicboz_ziccamoa_ziccif_zicclsm_ziccrse_zicntr_" +
		"zihintpause_zihpm_za64rs_zfhmin_zkt"
	rva22u64 = "rv64imafdc" + rva22
	rva23u64 = rva22u64 + "_v_zicond_zihintntl_zimop_zawrs_zfa_zcb_zcmop_zvbb_zvfhmin_zvkt_supm"
)

// ParseISA reads the argument of -march: an ISA string such as rv64gcv_zba, or
// a profile such as rva22u64, which further extensions may follow.
func ParseISA(march string) (ISA, error) {
	text := strings.ToLower(march)
	for _, profile := range [...][2]string{{"rva20u64", rva20u64}, {"rva22u64", rva22u64}, {"rva23u64", rva23u64}} {
		if rest, ok := strings.CutPrefix(text, profile[0]); ok {
			text = profile[1] + rest
		}
	}
	text, ok := strings.CutPrefix(text, "rv64")
	if !ok || !strings.HasPrefix(text, "i") && !strings.HasPrefix(text, "g") {
		return ISA{}, fmt.Errorf("ISA %q does not start with rv64i, rv64g, rva20u64, rva22u64 or rva23u64", march)
	}
	var isa ISA
	for text != "" {
		var name string
		name, text = cutExtension(text)
		var err error
		if isa, err = isa.Enable(name); err != nil {
			return ISA{}, fmt.Errorf("ISA %q: %w", march, err)
		}
	}
	if isa.Has(ExtXTheadVector) && isa.Has(ExtZve32x) {
		return ISA{}, fmt.Errorf("ISA %q: xtheadvector and v use the same encodings; choose one", march)
	}
	return isa, nil
}

// cutExtension splits off the first extension of an ISA string, with its version.
func cutExtension(text string) (name, rest string) {
	if strings.ContainsAny(text[:1], "zsx") {
		name, rest, _ = strings.Cut(text, "_")
		return name, rest
	}
	rest = strings.TrimLeft(text[1:], digits)
	minor := strings.TrimPrefix(rest, "p")
	if len(rest) < len(text)-1 && strings.IndexAny(minor, digits) == 0 {
		rest = strings.TrimLeft(minor, digits)
	}
	return text[:len(text)-len(rest)], strings.TrimPrefix(rest, "_")
}

const digits = "0123456789"

// Enable returns isa with the named extension and all that it implies. A
// version, as in zba1p0, is ignored, except that v0p7 means xtheadvector. A vendor's
// extension that the table lacks adds nothing, and is no error: compilers name
// all that a processor has, also in code that uses none of it.
func (isa ISA) Enable(name string) (ISA, error) {
	if name == "v0p7" {
		return isa.With(ExtXTheadVector), nil
	}
	bare := strings.TrimRight(name, digits)
	major := strings.TrimSuffix(bare, "p")
	if bare != name && major != strings.TrimRight(major, digits) {
		bare = strings.TrimRight(major, digits)
	}
	if bare == "g" {
		return isa.With(ExtI, ExtM, ExtA, ExtD, ExtZifencei), nil
	}
	e, ok := LookupExt(bare)
	if !ok && !isVendorExt(bare) {
		return isa, fmt.Errorf("unsupported extension %q", name)
	}
	return isa.With(e), nil
}

func isVendorExt(name string) bool {
	// A misspelt xtheadvector must not pass, since it decides how vector code is encoded.
	if strings.HasPrefix(name, "xtheadv") {
		return name == "xtheadvdot"
	}
	vendors := []string{
		"xandes", "xcv", "xmips", "xqc", "xrivos", "xsf", "xsifive", "xsmt", "xthead", "xventana", "xwch",
	}
	return slices.ContainsFunc(vendors, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// AllExtensions returns the ISA with every extension but those whose encodings
// collide with a commoner one's: Zcmp, Zcmt and XTheadVector.
func AllExtensions() ISA {
	var isa ISA
	for e := ExtI; int(e) < len(extensions); e++ {
		if e != ExtZcmp && e != ExtZcmt && e != ExtXTheadVector {
			isa = isa.plus(e)
		}
	}
	return isa
}

// Has reports whether isa includes e.
func (isa ISA) Has(e Ext) bool { return isa.set[e/64]>>(e%64)&1 != 0 }

func (isa ISA) plus(e Ext) ISA {
	isa.set[e/64] |= 1 << (e % 64)
	return isa
}

// With returns isa with the extensions and all that they imply.
func (isa ISA) With(exts ...Ext) ISA {
	for _, e := range exts {
		if e == 0 {
			continue
		}
		isa = isa.plus(e)
		for name := range strings.FieldsSeq(extensions[e].implies) {
			implied, _ := LookupExt(name)
			if !isa.Has(implied) {
				isa = isa.With(implied)
			}
		}
	}
	if isa.Has(ExtC) && isa.Has(ExtD) {
		isa = isa.plus(ExtZcd)
	}
	return isa
}

// Union returns the extensions that are in isa or in other.
func (isa ISA) Union(other ISA) ISA {
	for i, bits := range other.set {
		isa.set[i] |= bits
	}
	return isa
}

// Without returns isa less e. Where e is the usual name for a bundle, as C, M,
// A, B and V are, its parts go too.
func (isa ISA) Without(e Ext) ISA {
	gone := []Ext{e}
	switch e {
	case ExtC:
		gone = append(gone, ExtZca, ExtZcd)
	case ExtM:
		gone = append(gone, ExtZmmul)
	case ExtA:
		gone = append(gone, ExtZaamo, ExtZalrsc)
	case ExtB:
		gone = append(gone, ExtZba, ExtZbb, ExtZbs)
	case ExtV:
		gone = append(gone, ExtZve32x, ExtZve32f, ExtZve64x, ExtZve64f, ExtZve64d)
	}
	for _, e := range gone {
		isa.set[e/64] &^= 1 << (e % 64)
	}
	return isa
}

// Supports reports whether isa has the instruction.
func (isa ISA) Supports(inst *Inst) bool {
	return (inst.Ext == 0 || isa.Has(inst.Ext) || isa.Has(inst.OrExt)) && (inst.AndExt == 0 || isa.Has(inst.AndExt))
}

// Missing names what isa lacks for the instruction, as in "zbb or zbkb", or returns "".
func (isa ISA) Missing(inst *Inst) string {
	if isa.Supports(inst) {
		return ""
	}
	var parts []string
	if !isa.Has(inst.Ext) && !isa.Has(inst.OrExt) {
		names, bundle := inst.Ext.String(), inst.Ext.bundle()
		if inst.OrExt != 0 {
			names += " or " + inst.OrExt.String()
		} else if bundle != 0 {
			names = bundle.String() + " or " + names
		}
		parts = append(parts, names)
	}
	if inst.AndExt != 0 && !isa.Has(inst.AndExt) {
		parts = append(parts, inst.AndExt.String())
	}
	return strings.Join(parts, " and ")
}

// bundle returns the better-known extension that e is a part of, or 0.
func (e Ext) bundle() Ext {
	switch e {
	case ExtZmmul:
		return ExtM
	case ExtZaamo, ExtZalrsc:
		return ExtA
	case ExtZca, ExtZcd:
		return ExtC
	case ExtZve32x, ExtZve32f, ExtZve64x:
		return ExtV
	case ExtZvkb:
		return ExtZvbb
	}
	return 0
}

// String returns the canonical ISA string with versions, as an ELF object records it.
func (isa ISA) String() string {
	isa = isa.withBundles()
	var exts []extension
	for e := ExtI; int(e) < len(extensions); e++ {
		if isa.Has(e) {
			exts = append(exts, extensions[e])
		}
	}
	slices.SortFunc(exts, func(a, b extension) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), strings.Compare(a.name, b.name))
	})
	names := make([]string, len(exts))
	for i, e := range exts {
		names[i] = e.name + cmp.Or(e.version, "1p0")
	}
	return "rv64" + strings.Join(names, "_")
}

// withBundles adds the extensions that are only names for sets of others, where isa has the whole set.
func (isa ISA) withBundles() ISA {
	for name := range strings.FieldsSeq("a b zkn zks zk zvkn zvknc zvkng zvks zvksc zvksg") {
		e, _ := LookupExt(name)
		if isa.hasAll(extensions[e].implies) {
			isa = isa.plus(e)
		}
	}
	return isa
}

func (isa ISA) hasAll(names string) bool {
	for name := range strings.FieldsSeq(names) {
		e, _ := LookupExt(name)
		if !isa.Has(e) {
			return false
		}
	}
	return true
}

// rank orders single letters first, then Z by its second letter, then S, then X.
func (e extension) rank() int {
	const letters = "imafdqlcbkjtpvh"
	switch {
	case len(e.name) == 1:
		return strings.Index(letters, e.name)
	case e.name[0] == 'z':
		return len(letters) + strings.IndexByte(letters, e.name[1])
	}
	return 2*len(letters) + int(e.name[0])
}

// MinVLEN returns the least VLEN that isa promises, or 0.
func (isa ISA) MinVLEN() (vlen int) {
	for e := ExtI; int(e) < len(extensions); e++ {
		bits, ok := strings.CutPrefix(extensions[e].name, "zvl")
		if ok && isa.Has(e) {
			n, _ := strconv.Atoi(strings.TrimSuffix(bits, "b"))
			vlen = max(vlen, n)
		}
	}
	return vlen
}
