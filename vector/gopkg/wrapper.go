package gopkg

import (
	"fmt"
	"strings"

	"github.com/rvasm/rvasm/vector"
)

// wrapper declares f under its own name, to call one of its two forms.
func (g *generator) wrapper(f *vector.Func, plain, vectorized string) {
	args, keyword := strings.Join(f.Params(), ", "), ""
	if !strings.HasSuffix(f.Signature(), ")") || strings.Count(f.Signature(), "(") > 1 {
		keyword = "return "
	}
	fmt.Fprintf(&g.portable, "\n%sfunc %s%s {\nif %s >= %d {\n%s%s(%s)\n} else {\n%[6]s%[9]s(%[8]s)\n}\n}\n",
		comment(""), g.declare(f, f.Name()), f.Signature(), VLEN, max(f.Target().VLEN, 128), keyword, vectorized, args, plain)
}
