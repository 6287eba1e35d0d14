package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/kernel"
)

var kernelCommand = &command{
	name:    "kernel",
	summary: "generate one matmul or convolution, for Go or for C",
	usage:   "matmul|conv [flags] -o DIR|FILE.s|FILE.o",
	help: `Kernel generates a matrix product or convolution of a fixed shape, with a
fused epilogue and a function that packs the weights at run time. It writes a Go
package into DIR, or GNU assembly or an ELF object with the C header FILE.h.

The epilogue is an expression in x, the result. It may use numbers, + - * /, min,
max, prelu, relu, abs, sqrt, exp, log, sigmoid, tanh and erf. Any other name is
one more input, of the result's shape; with [c] after it, of one value for each
output channel or column.

It computes in float32 unless -type says otherwise. Sums of int8 or uint8 are
exact, and the bias is then int32. The epilogue is always in float32.

"rvasm help kernel matmul" and "rvasm help kernel conv" list the flags.`,
	example: `rvasm kernel matmul -m 64 -k 256 -n 128 -constb -bias -epilogue 'relu(x)' -o internal/dense
rvasm kernel conv -input 1,28,28,3 -filters 16 -size 3 -pad 1 -bias -o conv.o`,
	run: runKernel,
}

// A describer returns the kernel that its flags state, once they are parsed.
type describer func(epilogue epilogue, types kernel.Types) (kernel.Op, error)

func runKernel(c *command, args []string) error {
	fs, kind := c.flags(), ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		kind, args = args[0], args[1:]
	}
	var describe describer
	switch kind {
	case "matmul":
		describe = matmulFlags(fs)
	case "conv":
		describe = convFlags(fs)
	default:
		if err := c.parse(fs, args); errors.Is(err, flag.ErrHelp) {
			return err
		}
		return usagef("need matmul or conv before the flags")
	}
	var e epilogue
	fs.Func("epilogue", "an `expression` in x to apply to each result", e.parse)
	types := typeFlags(fs)
	var options kernel.Options
	fs.Func("for", "give vector code only to these `cores` or dialects, as x60,p670", func(arg string) error {
		options.For = append(options.For, strings.Split(arg, ",")...)
		return nil
	})
	out := fs.String("o", "", "the Go package's folder, or a `path` that ends in .s or .o")
	name := fs.String("pkg", "", "the Go package's `name`, or the start of the C functions' (default: from -o)")
	if err := c.parse(fs, args); err != nil {
		return err
	}
	if *out == "" || fs.NArg() > 0 {
		return usagef("need -o, and nothing but flags")
	}
	if *name != "" && !token.IsIdentifier(*name) && !token.IsKeyword(*name) { // C may use Go's keywords
		return usagef("-pkg %q is not an identifier", *name)
	}
	op, err := describe(e, *types)
	if err != nil {
		return err
	}
	path, err := filepath.Abs(*out)
	if err != nil {
		return err
	}
	write, base := options.WriteGo, filepath.Base(path)
	ext := filepath.Ext(path)
	if ext == ".s" || ext == ".o" {
		write, base = options.WriteC, strings.TrimSuffix(base, ext)
	}
	base = strings.NewReplacer("-", "_", ".", "_").Replace(base)
	if *name == "" && !token.IsIdentifier(base) {
		return usagef("no name follows from %s; give one with -pkg", *out)
	}
	if err := write(*out, cmp.Or(*name, base), op); err != nil {
		return fmt.Errorf("rvasm kernel %s: %w", kind, err)
	}
	return nil
}

// typeFlags defines the flags for the types of a kernel's tensors.
func typeFlags(fs *flag.FlagSet) *kernel.Types {
	types := new(kernel.Types)
	define := func(name, usage string, field *vector.Elem, choices ...vector.Elem) {
		fs.Func(name, usage, func(arg string) error {
			i := slices.IndexFunc(choices, func(t vector.Elem) bool { return t.String() == arg })
			if i < 0 {
				return fmt.Errorf("want one of %v", choices)
			}
			*field = choices[i]
			return nil
		})
	}
	factors := []vector.Elem{vector.Float32, vector.Float16, vector.Int8, vector.Uint8}
	define("type", "the `type` of A or of the image: float32 (default), float16, int8 or uint8", &types.In, factors...)
	define("weighttype", "the `type` of B or of the weights (default: as -type, and int8 for uint8)",
		&types.Weights, factors...)
	define("outtype", "the `type` of the output (default: int32 for integers, and otherwise as -type)",
		&types.Out, append(factors, vector.Int32)...)
	fs.IntVar(&types.InZero, "zero", 0, "the zero `point` of an integer A or image")
	return types
}

// sizesFlag defines a flag of whole numbers from least on. If counts are given, it takes one of those many numbers.
func sizesFlag(fs *flag.FlagSet, name, usage string, least int, counts ...int) *[]int {
	sizes := new([]int)
	fs.Func(name, usage, func(arg string) error {
		*sizes = nil
		for field := range strings.SplitSeq(strings.ReplaceAll(arg, "x", ","), ",") {
			n, err := strconv.Atoi(strings.TrimSpace(field))
			if err != nil || n < least || n > kernel.MaxElements {
				return fmt.Errorf("%q is not a whole number from %d to %d", field, least, kernel.MaxElements)
			}
			*sizes = append(*sizes, n)
		}
		if len(counts) > 0 && !slices.Contains(counts, len(*sizes)) {
			choices := strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", " or ")
			return fmt.Errorf("it takes %s numbers", choices)
		}
		return nil
	})
	return sizes
}

// cycled returns element i of sizes repeated for ever, or 0 if there are none.
func cycled(sizes *[]int, i int) int {
	if len(*sizes) == 0 {
		return 0
	}
	return (*sizes)[i%len(*sizes)]
}

func matmulFlags(fs *flag.FlagSet) describer {
	m := sizesFlag(fs, "m", "the `rows` of A and of the output", 1, 1)
	k := sizesFlag(fs, "k", "the `columns` of A, and rows of B", 1, 1)
	n := sizesFlag(fs, "n", "the `columns` of B and of the output", 1, 1)
	batch := sizesFlag(fs, "batch", "the `sizes` of the axes before the matrices', as 2,8", 1)
	transA := fs.Bool("transa", false, "A is stored as k x m")
	transB := fs.Bool("transb", false, "B is stored as n x k")
	shareB := fs.Bool("shareb", false, "one B serves the whole batch")
	constB := fs.Bool("constb", false, "B and the bias are packed once, and not passed to each run")
	bias := fs.Bool("bias", false, "add a value to each column")
	return func(e epilogue, types kernel.Types) (kernel.Op, error) {
		if *m == nil || *k == nil || *n == nil {
			return nil, usagef("need -m, -k and -n")
		}
		op := kernel.NewMatMul((*m)[0], (*k)[0], (*n)[0], *batch...)
		if *transA {
			op = op.TransposeA()
		}
		if *transB {
			op = op.TransposeB()
		}
		if *shareB {
			op = op.ShareB()
		}
		op.ConstB, op.Bias, op.Epilogue = *constB, *bias, e.over(op.Out)
		op.Types = types
		return op, nil
	}
}

func convFlags(fs *flag.FlagSet) describer {
	input := sizesFlag(fs, "input", "the image's `shape`: N,H,W,C, or with -nchw N,C,H,W", 1, 4)
	nchw := fs.Bool("nchw", false, "the image and the output have their channels first")
	filters := sizesFlag(fs, "filters", "the output's `channels`; the weights are in the order OIHW", 1, 1)
	size := sizesFlag(fs, "size", "the filter's `size`, as 3 or 3,5", 1, 1, 2)
	stride := sizesFlag(fs, "stride", "the `step` between outputs, as 2 or 2,1 (default 1)", 1, 1, 2)
	dilation := sizesFlag(fs, "dilation", "the `step` between taps, as 2 or 2,1 (default 1)", 1, 1, 2)
	pad := sizesFlag(fs, "pad", "the `zeros` around the image: all, or Y,X, or TOP,LEFT,BOTTOM,RIGHT", 0, 1, 2, 4)
	groups := sizesFlag(fs, "groups", "the `number` of groups of channels (default 1)", 1, 1)
	pool := sizesFlag(fs, "pool", "max-pool after the epilogue with this `size` and stride, as 2 or 2,1", 1, 1, 2)
	bias := fs.Bool("bias", false, "add a value to each output channel")
	direct := fs.Bool("direct", false, "never use Winograd's algorithm, which is faster but rounds more")
	return func(e epilogue, types kernel.Types) (kernel.Op, error) {
		in := *input
		if in == nil || *filters == nil || *size == nil {
			return nil, usagef("need -input, -filters and -size")
		}
		if *nchw {
			in = []int{in[0], in[2], in[3], in[1]}
		}
		pair := func(sizes *[]int) [2]int { return [2]int{cycled(sizes, 0), cycled(sizes, 1)} }
		shape := kernel.ConvShape{
			Batch: in[0], Height: in[1], Width: in[2], InChannels: in[3],
			OutChannels: cycled(filters, 0), Groups: cycled(groups, 0),
			Size: pair(size), Stride: pair(stride), Dilation: pair(dilation), Pool: pair(pool), NCHW: *nchw,
			Pad: [4]int{cycled(pad, 0), cycled(pad, 1), cycled(pad, 2), cycled(pad, 3)},
		}
		op := kernel.NewConv(shape)
		if op.Y.Out == 0 || op.X.Out == 0 {
			return nil, errors.New("rvasm kernel conv: the filter is larger than the padded image")
		}
		op.Bias, op.Direct, op.Epilogue = *bias, *direct, e.over(shape.Strides(op.Y.Out, op.X.Out, op.OutChannels))
		op.Types = types
		return op, nil
	}
}
