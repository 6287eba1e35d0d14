package asmtest

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// TestToolsAreInstalled says once what all packages' tests will skip.
func TestToolsAreInstalled(t *testing.T) {
	var missing []string
	for _, tool := range []Tool{QEMU, LLVMMC, LLVMMCA, LLVMObjdump, Clang, LLD, GCC, GXX, Binutil("as")} {
		if tool.find() == "" {
			missing = append(missing, tool.Names[0])
		}
	}
	if len(missing) == 0 {
		return
	}
	list := strings.Join(missing, ", ")
	if !testing.Verbose() {
		tellUser("Skipping the tests that need " + list + ". \"make test\" installs them, and -v names each test.\n")
	}
	Missing(t, list)
}

// tellUser writes past the go command, which hides what a passing package prints.
func tellUser(message string) {
	for _, name := range []string{fmt.Sprintf("/proc/%d/fd/2", os.Getppid()), "/dev/tty"} {
		if info, err := os.Stat(name); err != nil || info.Mode().IsRegular() { // a second writer would garble a log
			continue
		}
		if f, err := os.OpenFile(name, os.O_WRONLY, 0); err == nil {
			f.WriteString(message)
			f.Close()
			return
		}
	}
}
