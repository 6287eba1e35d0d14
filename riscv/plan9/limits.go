package plan9

// Input past one of these limits is refused; docs/go-assembler.md lists them.
const (
	maxSourceBytes  = 256 << 20 // of a file and all that it includes
	maxIncludes     = 10_000
	maxIncludeDepth = 100
	maxMacroDepth   = 100
	maxLineTokens   = 1 << 21 // in one line, before and during expansion
	maxExpansion    = 1 << 26 // tokens that macros make, in one file
	maxExprDepth    = 1000
	maxStatements   = 1 << 21 // in one function
	maxNames        = 1 << 21 // different identifiers in one file
	maxDataBytes    = 256 << 20
	maxSymbolSize   = 2_000_000_000 // the linker's limit
	maxErrors       = 10_000
)
