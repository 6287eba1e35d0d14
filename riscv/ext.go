package riscv

// An Ext is an extension of the instruction set.
type Ext uint8

// The extensions that decide what may be assembled. [LookupExt] knows more.
const (
	ExtI Ext = 1 + iota
	ExtM
	ExtA
	ExtF
	ExtD
	ExtQ
	ExtC
	ExtB
	ExtV
	ExtH
	ExtZicbom
	ExtZicbop
	ExtZicboz
	ExtZicfilp
	ExtZicfiss
	ExtZicntr
	ExtZicond
	ExtZicsr
	ExtZifencei
	ExtZihintntl
	ExtZihintpause
	ExtZimop
	ExtZmmul
	ExtZaamo
	ExtZabha
	ExtZacas
	ExtZalrsc
	ExtZawrs
	ExtZfa
	ExtZfbfmin
	ExtZfh
	ExtZfhmin
	ExtZca
	ExtZcb
	ExtZcd
	ExtZcmop
	ExtZcmp
	ExtZcmt
	ExtZba
	ExtZbb
	ExtZbc
	ExtZbkb
	ExtZbkc
	ExtZbkx
	ExtZbs
	ExtZknd
	ExtZkne
	ExtZknh
	ExtZksed
	ExtZksh
	ExtZtso
	ExtZvbb
	ExtZvbc
	ExtZve32f
	ExtZve32x
	ExtZve64d
	ExtZve64f
	ExtZve64x
	ExtZvfbfmin
	ExtZvfbfwma
	ExtZvfh
	ExtZvfhmin
	ExtZvkb
	ExtZvkg
	ExtZvkned
	ExtZvknha
	ExtZvknhb
	ExtZvksed
	ExtZvksh
	ExtSmctr
	ExtSmrnmi
	ExtSsctr
	ExtSvinval
	ExtXTheadVector
	ExtXSMTVDot
	ExtXTheadBa
	ExtXTheadBb
	ExtXTheadBs
	ExtXTheadCmo
	ExtXTheadCondMov
	ExtXTheadFMemIdx
	ExtXTheadMac
	ExtXTheadMemIdx
	ExtXTheadMemPair
	ExtXTheadSync
)

type extension struct {
	name    string
	version string // 1p0 if empty
	implies string
}

var extensions = [...]extension{
	ExtI:            {name: "i", version: "2p1"},
	ExtM:            {name: "m", version: "2p0", implies: "zmmul"},
	ExtA:            {name: "a", version: "2p1", implies: "zaamo zalrsc"},
	ExtF:            {name: "f", version: "2p2", implies: "zicsr"},
	ExtD:            {name: "d", version: "2p2", implies: "f"},
	ExtQ:            {name: "q", version: "2p2", implies: "d"},
	ExtC:            {name: "c", version: "2p0", implies: "zca"},
	ExtB:            {name: "b", implies: "zba zbb zbs"},
	ExtV:            {name: "v", implies: "zve64d zvl128b"},
	ExtH:            {name: "h"},
	ExtZicbom:       {name: "zicbom"},
	ExtZicbop:       {name: "zicbop"},
	ExtZicboz:       {name: "zicboz"},
	ExtZicfilp:      {name: "zicfilp", implies: "zicsr"},
	ExtZicfiss:      {name: "zicfiss", implies: "zicsr zimop zaamo"},
	ExtZicntr:       {name: "zicntr", version: "2p0", implies: "zicsr"},
	ExtZicond:       {name: "zicond"},
	ExtZicsr:        {name: "zicsr", version: "2p0"},
	ExtZifencei:     {name: "zifencei", version: "2p0"},
	ExtZihintntl:    {name: "zihintntl"},
	ExtZihintpause:  {name: "zihintpause", version: "2p0"},
	ExtZimop:        {name: "zimop"},
	ExtZmmul:        {name: "zmmul"},
	ExtZaamo:        {name: "zaamo"},
	ExtZabha:        {name: "zabha", implies: "zaamo"},
	ExtZacas:        {name: "zacas", implies: "zaamo"},
	ExtZalrsc:       {name: "zalrsc"},
	ExtZawrs:        {name: "zawrs"},
	ExtZfa:          {name: "zfa", implies: "f"},
	ExtZfbfmin:      {name: "zfbfmin", implies: "f"},
	ExtZfh:          {name: "zfh", implies: "zfhmin"},
	ExtZfhmin:       {name: "zfhmin", implies: "f"},
	ExtZca:          {name: "zca"},
	ExtZcb:          {name: "zcb", implies: "zca"},
	ExtZcd:          {name: "zcd", implies: "d zca"},
	ExtZcmop:        {name: "zcmop", implies: "zca"},
	ExtZcmp:         {name: "zcmp", implies: "zca"},
	ExtZcmt:         {name: "zcmt", implies: "zca zicsr"},
	ExtZba:          {name: "zba"},
	ExtZbb:          {name: "zbb"},
	ExtZbc:          {name: "zbc"},
	ExtZbkb:         {name: "zbkb"},
	ExtZbkc:         {name: "zbkc"},
	ExtZbkx:         {name: "zbkx"},
	ExtZbs:          {name: "zbs"},
	ExtZknd:         {name: "zknd"},
	ExtZkne:         {name: "zkne"},
	ExtZknh:         {name: "zknh"},
	ExtZksed:        {name: "zksed"},
	ExtZksh:         {name: "zksh"},
	ExtZtso:         {name: "ztso"},
	ExtZvbb:         {name: "zvbb", implies: "zvkb"},
	ExtZvbc:         {name: "zvbc", implies: "zve64x"},
	ExtZve32f:       {name: "zve32f", implies: "zve32x f"},
	ExtZve32x:       {name: "zve32x", implies: "zicsr zvl32b"},
	ExtZve64d:       {name: "zve64d", implies: "zve64f d"},
	ExtZve64f:       {name: "zve64f", implies: "zve32f zve64x"},
	ExtZve64x:       {name: "zve64x", implies: "zve32x zvl64b"},
	ExtZvfbfmin:     {name: "zvfbfmin", implies: "zve32f"},
	ExtZvfbfwma:     {name: "zvfbfwma", implies: "zvfbfmin zfbfmin"},
	ExtZvfh:         {name: "zvfh", implies: "zvfhmin zfhmin"},
	ExtZvfhmin:      {name: "zvfhmin", implies: "zve32f"},
	ExtZvkb:         {name: "zvkb", implies: "zve32x"},
	ExtZvkg:         {name: "zvkg", implies: "zve32x"},
	ExtZvkned:       {name: "zvkned", implies: "zve32x"},
	ExtZvknha:       {name: "zvknha", implies: "zve32x"},
	ExtZvknhb:       {name: "zvknhb", implies: "zve64x"},
	ExtZvksed:       {name: "zvksed", implies: "zve32x"},
	ExtZvksh:        {name: "zvksh", implies: "zve32x"},
	ExtSmctr:        {name: "smctr", implies: "sscsrind"},
	ExtSmrnmi:       {name: "smrnmi"},
	ExtSsctr:        {name: "ssctr", implies: "sscsrind"},
	ExtSvinval:      {name: "svinval"},
	ExtXTheadVector: {name: "xtheadvector", implies: "zicsr"},

	ExtXSMTVDot:      {name: "xsmtvdot", implies: "zve32f"},
	ExtXTheadBa:      {name: "xtheadba"},
	ExtXTheadBb:      {name: "xtheadbb"},
	ExtXTheadBs:      {name: "xtheadbs"},
	ExtXTheadCmo:     {name: "xtheadcmo"},
	ExtXTheadCondMov: {name: "xtheadcondmov"},
	ExtXTheadFMemIdx: {name: "xtheadfmemidx"},
	ExtXTheadMac:     {name: "xtheadmac"},
	ExtXTheadMemIdx:  {name: "xtheadmemidx"},
	ExtXTheadMemPair: {name: "xtheadmempair"},
	ExtXTheadSync:    {name: "xtheadsync"},

	// These add no instructions of their own.
	{name: "zihpm", version: "2p0", implies: "zicsr"},
	{name: "zce", implies: "zcb zcmp zcmt"},
	{name: "zk", implies: "zkn zkr zkt"},
	{name: "zkn", implies: "zbkb zbkc zbkx zkne zknd zknh"},
	{name: "zks", implies: "zbkb zbkc zbkx zksed zksh"},
	{name: "zvkn", implies: "zvkned zvknhb zvkb zvkt"},
	{name: "zvknc", implies: "zvkn zvbc"},
	{name: "zvkng", implies: "zvkn zvkg"},
	{name: "zvks", implies: "zvksed zvksh zvkb zvkt"},
	{name: "zvksc", implies: "zvks zvbc"},
	{name: "zvksg", implies: "zvks zvkg"},
	{name: "zvl64b", implies: "zvl32b"},
	{name: "zvl128b", implies: "zvl64b"},
	{name: "zvl256b", implies: "zvl128b"},
	{name: "zvl512b", implies: "zvl256b"},
	{name: "zvl1024b", implies: "zvl512b"},
	{name: "zvl2048b", implies: "zvl1024b"},
	{name: "zvl4096b", implies: "zvl2048b"},
	{name: "zvl8192b", implies: "zvl4096b"},
	{name: "zvl16384b", implies: "zvl8192b"},
	{name: "zvl32768b", implies: "zvl16384b"},
	{name: "zvl65536b", implies: "zvl32768b"},
	{name: "sha", implies: "h shcounterenw shgatpa shtvala shvsatpa shvstvala shvstvecd ssstateen"},
	{name: "zic64b"}, {name: "ziccamoa"}, {name: "ziccamoc"}, {name: "ziccif"}, {name: "zicclsm"},
	{name: "ziccrse"}, {name: "za128rs"}, {name: "za64rs"}, {name: "zama16b"}, {name: "zkr"},
	{name: "zkt"}, {name: "zvkt"}, {name: "zvl32b"}, {name: "sdext"}, {name: "sdtrig"},
	{name: "shcounterenw"}, {name: "shgatpa"}, {name: "shlcofideleg"}, {name: "shtvala"}, {name: "shvsatpa"},
	{name: "shvstvala"}, {name: "shvstvecd"}, {name: "smaia"}, {name: "smcdeleg"}, {name: "smcntrpmf"},
	{name: "smcsrind"}, {name: "smdbltrp"}, {name: "smepmp"}, {name: "smmpm"}, {name: "smnpm"},
	{name: "smstateen"}, {name: "ssaia"}, {name: "ssccfg"}, {name: "ssccptr"}, {name: "sscofpmf"},
	{name: "sscounterenw"}, {name: "sscsrind"}, {name: "ssdbltrp"}, {name: "ssnpm"}, {name: "sspm"},
	{name: "ssqosid"}, {name: "ssstateen"}, {name: "ssstrict"}, {name: "sstc"}, {name: "sstvala"},
	{name: "sstvecd"}, {name: "ssu64xl"}, {name: "supm"}, {name: "svade"}, {name: "svadu"},
	{name: "svbare"}, {name: "svnapot"}, {name: "svpbmt"}, {name: "svvptc"},
}

// LookupExt returns the extension with that lower-case name.
func LookupExt(name string) (Ext, bool) {
	for e := ExtI; int(e) < len(extensions); e++ {
		if extensions[e].name == name {
			return e, true
		}
	}
	return 0, false
}

// String returns the extension's name in lower case.
func (e Ext) String() string { return extensions[e].name }
