package vector_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
)

// fragments returns the n blocks of code in that language on a page.
func fragments(t *testing.T, page, language string, n int) (blocks []string) {
	block := regexp.MustCompile("(?s)```" + language + "\r?\n(.*?)```")
	for _, match := range block.FindAllStringSubmatch(read(t, "../"+page), -1) {
		blocks = append(blocks, match[1])
	}
	require.Len(t, blocks, n, page)
	return blocks
}

// TestManual runs the fragments of code in the README and the manual, in the programs under testdata/manual.
func TestManual(t *testing.T) {
	builder, files := fragments(t, "docs/builder.md", "go", 2), outsideModule(t)
	require.Equal(t, builder[:1], fragments(t, "README.md", "go", 1))
	include, c, _ := strings.Cut(fragments(t, "docs/kernels.md", "c", 1)[0], "\n")
	files["gen/main.go"] = fmt.Sprintf(read(t, "testdata/manual/gen.txt"), builder[0], builder[1])
	files["main.go"] = fmt.Sprintf(read(t, "testdata/manual/main.txt"), fragments(t, "docs/kernels.md", "go", 1)[0],
		fragments(t, "docs/models.md", "go", 2)[1])
	files["c/main.c"] = strings.NewReplacer("INCLUDE", include, "FRAGMENT", c).Replace(read(t, "testdata/manual/c.txt"))
	files["dim/loop.go"] = "package dim\n\nfunc mulHighLoop(x, y []uint8) {\n" +
		"\tfor i := range x {\n\t\tx[i] = uint8(int(x[i]) * int(y[i]) >> 8)\n\t}\n}\n"
	files["lenet.onnx"] = read(t, "../testdata/lenet.onnx")
	dir := asmtest.WriteFiles(t, files)
	inDir := func(cmd *exec.Cmd) string {
		cmd.Dir = dir
		return asmtest.Output(t, cmd)
	}
	inDir(asmtest.Go.Command(t, "run", "./gen"))
	inDir(asmtest.Go.Command(t, "build", "-o", "rvasm.exe", "github.com/rvasm/rvasm/cmd/rvasm"))
	page := strings.NewReplacer("\r", "", "\\\n", "", "\\\r\n", "").Replace(read(t, "../docs/kernels.md"))
	commands := regexp.MustCompile(`(?m)^    rvasm (kernel .*)`).FindAllStringSubmatch(page, -1)
	require.Len(t, commands, 3)
	word := regexp.MustCompile(`'[^']*'|\S+`)
	// The third command goes first, since the C fragment needs the conv.o of the second.
	for _, line := range []string{commands[2][1], commands[0][1], commands[1][1], "model -pkg net -o net lenet.onnx"} {
		var args []string
		for _, arg := range word.FindAllString(line, -1) {
			args = append(args, strings.Trim(arg, "'"))
		}
		inDir(exec.Command(filepath.Join(dir, "rvasm.exe"), args...))
	}

	const results = " [7 10] [100] 257 1.000\n"
	assert.Equal(t, "go"+results, inDir(asmtest.Go.Command(t, "run", "-tags=purego", ".")))
	cpu := asmtest.CPU{VLEN: 256}
	assert.Equal(t, "rvv"+results, cpu.Run(t, asmtest.Build(t, dir)))
	inDir(asmtest.GCC.Command(t, "-static", "-I.", "-o", "c/main", "c/main.c", "conv.o"))
	printed, err := cpu.Command(t, filepath.Join(dir, "c/main")).CombinedOutput()
	require.NoError(t, err, "%s", printed)
	assert.Regexp(t, `^conv_run: image.*\n5\n$`, string(printed))
}

// TestModelsFromStartToResult follows the examples of the page on models that stand by themselves.
func TestModelsFromStartToResult(t *testing.T) {
	const page = "docs/models.md"
	dir := asmtest.WriteFiles(t, map[string]string{
		"main.go":    fragments(t, page, "go", 2)[0],
		"c/main.c":   fragments(t, page, "c", 1)[0],
		"lenet.onnx": read(t, "../testdata/lenet.onnx"),
		"seven.png":  read(t, "../testdata/seven.png"),
	})
	bin := t.TempDir()
	asmtest.Go.Run(t, "build", "-o", bin, "github.com/rvasm/rvasm/cmd/rvasm")
	shell := func(script string) string {
		cmd := asmtest.Tool{Names: []string{"sh"}, Package: "dash"}.Command(t, "-ec", script)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), "GOWORK=off", "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		return asmtest.Output(t, cmd)
	}
	const result = "the digit is 7\n"
	assert.Equal(t, result, shell(fragments(t, page, "sh", 1)[0]))
	cpu := asmtest.CPU{VLEN: 256}
	onBoard := cpu.Command(t, filepath.Join(dir, "digits"))
	onBoard.Stdin = strings.NewReader(read(t, "../testdata/seven.png"))
	assert.Equal(t, result, asmtest.Output(t, onBoard))

	shell("rvasm model -pkg net -o c/net.o lenet.onnx")
	c := filepath.Join(dir, "c")
	program := filepath.Join(c, "main")
	asmtest.GCC.Run(t, "-Wall", "-Werror", "-o", program, filepath.Join(c, "main.c"), filepath.Join(c, "net.o"))
	assert.Empty(t, cpu.Run(t, program))
}
