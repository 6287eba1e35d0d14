package plan9

// Input past one of these limits is refused; docs/go-assembler.md lists them.
const (
	maxSourceBytes  = 256 << 20 // of a file and all that it includes
	maxLineBytes    = 32 << 20
	maxLineTokens   = 1 << 21 // before and during expansion
	maxIncludes     = 10_000
	maxIncludeDepth = 100
	maxMacroDepth   = 100
	maxDefined      = 1 << 22 // tokens in all of a file's #defines
	maxExpansion    = 1 << 26 // tokens that macros make, in one file
	maxExprDepth    = 1000
	maxStatements   = 1 << 21 // in one function
	maxNames        = 500_000 // different identifiers in one file
	maxSymbols      = 100_000 // functions and variables
	maxDataBytes    = 128 << 20
	maxSymbolSize   = 2_000_000_000 // the linker's limit
	maxErrors       = 10_000
)
