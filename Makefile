# The Debian packages that the tests and benchmarks run.
PACKAGES := qemu-user llvm-22 clang-22 lld-22 binutils-riscv64-linux-gnu gcc-riscv64-linux-gnu \
	g++-riscv64-linux-gnu libc6-dev-riscv64-cross libdlpack-dev gcc libc6-dev time
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2

# Patterns pass over testdata. These are its programs that build without generated code.
PROGRAMS := ./testdata/demo ./vector/kernel/testdata/jit ./vector/testdata/thead ./vector/testdata/jit

.PHONY: demo test lint bench tools

demo:
	go run ./testdata/demo

test: tools
	go test -timeout 30m ./...

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	go mod tidy -diff
	GOBIN=$(CURDIR)/bin go install $(STATICCHECK)
	go vet ./... $(PROGRAMS)
	GOOS=linux GOARCH=riscv64 go vet ./... $(PROGRAMS)
	bin/staticcheck ./... $(PROGRAMS)
	GOOS=linux GOARCH=riscv64 bin/staticcheck ./... $(PROGRAMS)
	GOOS=darwin GOARCH=arm64 go build ./...
	GOOS=windows GOARCH=amd64 go build ./...

bench: tools
	go run ./vector/internal/bench

tools:
	@if ! command -v apt-get >/dev/null; then \
		echo "No apt-get: install what matches these by hand, or their tests are skipped: $(PACKAGES)"; exit 0; \
	fi; \
	missing=$$(for p in $(PACKAGES); do dpkg-query -W -f='$${Status}' $$p 2>/dev/null | grep -q 'ok installed' || echo $$p; done); \
	if [ -n "$$missing" ]; then \
		$(SUDO) apt-get update -q && \
		$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $$missing; \
	fi
	@command -v apt-get >/dev/null || exit 0; \
	asmtest/qemu/fetch.sh 5 || echo "No QEMU 5.2: the tests of RVV 0.7.1 are skipped."; \
	qemu-riscv64 --version | grep -q 'version [1-9][0-9]' || asmtest/qemu/fetch.sh 10 || \
		echo "No QEMU 10: the tests of hwprobe and of newer extensions are skipped."
