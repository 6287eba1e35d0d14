package exec

import "fmt"

const (
	// maxCode limits the estimated text of one variant, so that all of them fit in a 2 GB address space.
	maxCode = 48 << 20

	// codeSlack is how far the real text may pass maxCode where the estimate was too low.
	codeSlack = maxCode / 2

	// kindSamples is how many kernels of each kind the estimate builds. They take about a second.
	kindSamples = 12
)

// checkEstimate builds a few kernels of each kind, evenly spread over the model, and
// returns an error if at their mean size all of them would pass the limit on code.
func (b *builder) checkEstimate() error {
	var kinds []string
	byKind := map[string][]int{}
	for _, i := range b.distinct {
		kind := kindOf(b.kernels[i])
		if byKind[kind] == nil {
			kinds = append(kinds, kind)
		}
		byKind[kind] = append(byKind[kind], i)
	}
	var estimate int64
	for _, kind := range kinds {
		all := byKind[kind]
		samples := min(kindSamples, len(all))
		var code int64
		for n := range samples {
			i := all[(2*n+1)*len(all)/(2*samples)]
			if err := b.plan(i); err != nil {
				return err
			}
			code += int64(b.plans[i].code)
		}
		estimate += code * int64(len(all)) / int64(samples)
		if estimate > maxCode {
			return fmt.Errorf("the model has %d distinct kernels, whose code would take some %d MiB "+
				"or more for one target, and the limit is %d MiB; cut the model into parts",
				len(b.distinct), estimate>>20, maxCode>>20)
		}
	}
	return nil
}

// checkCode returns an error if the text of a variant has grown too large.
func checkCode(size int) error {
	if size > maxCode+codeSlack {
		return fmt.Errorf("the generated code exceeds the limit of %d MiB for one target", maxCode>>20)
	}
	return nil
}
