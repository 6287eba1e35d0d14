package kernel_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/vector/kernel"
)

func ExampleWriteC() {
	dir, err := os.MkdirTemp("", "kernel")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	dense := kernel.NewMatMul(8, 256, 128).TransposeB()
	dense.ConstB, dense.Bias = true, true
	dense.Epilogue.Expr = kernel.Relu(kernel.Result())
	if err := kernel.WriteC(filepath.Join(dir, "dense.o"), "dense", dense); err != nil {
		log.Fatal(err)
	}

	header, err := os.ReadFile(filepath.Join(dir, "dense.h"))
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(header)) {
		if strings.HasPrefix(line, "void") {
			fmt.Print(line)
		}
	}
	// Output:
	// void dense_pack(float *packed, const float *b, const float *bias);
	// void dense_run(const float *packed, float *scratch, const float *a, float *out);
}
