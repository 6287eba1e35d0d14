package cpu

// A vectorProbe is what the kernel, the build and the machine say about vectors.
type vectorProbe struct {
	hwcapV   bool // AT_HWCAP has V, as it also does for RVV 0.7.1 under vendors' kernels
	disabled bool // prctl says that this process may not use vectors

	hwprobe    bool   // the kernel has riscv_hwprobe, which gives the following
	vendor     uint64 // mvendorid
	extensions uint64
	knowsTHead bool // it knows T-Head's key, as Linux 6.14 and later do
	listsTHead bool // that key has XTheadVector

	promisesZvfh, promisesTHead bool // the build tags

	// These run vector instructions, and return the VLEN if the machine has that dialect, or else 0.
	// The first is safe on either. The second is only for a machine that has failed the first.
	tryRVV, tryTHead func() int
}

// decide returns the VLEN of RVV 1.0 and that of RVV 0.7.1, of which at most one is not 0, and hwprobe's extensions.
// Those that build on RVV 1.0 are left out unless that can be used.
func (p vectorProbe) decide() (vlen, theadVLEN int, extensions uint64) {
	const (
		theadVendor = 0x5b7
		listedV     = 1 << 2
		float16     = 1<<27 | 1<<28 | 1<<30 | 1<<31                  // Zfh, Zfhmin, Zvfh and Zvfhmin
		needsV      = listedV | 0x3ff<<17 | 3<<30 | 0x1f<<37 | 3<<53 // V and each Zv*
	)
	// The tag does not overrule a kernel that knows better. Linux turns the C910's vectors off by default.
	promised := p.promisesTHead && !p.knowsTHead && (!p.hwprobe || p.vendor == theadVendor)
	if p.disabled || !p.hwcapV && !p.listsTHead && !promised {
		return 0, 0, p.extensions &^ needsV
	}
	extensions = p.extensions
	if p.promisesZvfh {
		extensions |= float16
	}
	vlen = p.tryRVV()
	switch {
	case vlen == 0:
		return 0, p.tryTHead(), extensions &^ needsV
	case !p.hwcapV || p.hwprobe && p.extensions&listedV == 0:
		return 0, 0, p.extensions &^ needsV
	}
	return vlen, 0, extensions
}
