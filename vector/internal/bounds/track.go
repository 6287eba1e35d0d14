package bounds

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A track is the memory that some accesses of a Strip take: size bytes for each
// element, starting first bytes into their slice, and step more for each further element.
type track struct {
	param             *ir.Param // as declared
	first, step, size ir.Affine
	stores            bool
	kind              trackKind
	earliest, latest  int // the places of the accesses in the body
}

type trackKind uint8

const (
	regular   trackKind = iota
	indexed             // it may take anything within its size
	selected            // it takes no more than a regular one would, and may lag behind
	irregular           // nothing is known
)

// tracksOf returns the checked accesses of a Strip to memory that might also be stored to.
func tracksOf(loop *ir.Op) []*track {
	var tracks []*track
	place := 0
	for op := range loop.Body.All() {
		if !op.Checked || op.Base.IsConstant() || op.Code == ir.Raw {
			continue
		}
		t := trackOf(op, loop)
		t.earliest, t.latest = place, place
		place++
		if !slices.ContainsFunc(tracks, t.mergeInto) {
			tracks = append(tracks, t)
		}
	}
	return tracks
}

// splitTerms returns the part of a that is known before the loop, and the other terms.
func splitTerms(a ir.Affine, loop *ir.Op) (invariant ir.Affine, varying []ir.Term) {
	invariant = constant(a.Const)
	for _, t := range a.Terms {
		if t.Value.Block.Depth >= loop.Body.Depth {
			varying = append(varying, t)
		} else {
			invariant.Terms = append(invariant.Terms, t)
		}
	}
	return invariant, varying
}

func trackOf(op, loop *ir.Op) *track {
	unit := op.Base.Elem.Size()
	first, varying := splitTerms(op.Offset(), loop)
	t := &track{param: op.Base.Declared(), first: first, stores: op.Code.Stores(), kind: irregular}
	inStrip := op.Shape != nil && op.Shape.Loop() == loop
	switch op.Code {
	case ir.LoadIndexed, ir.StoreIndexed:
		t.kind = indexed
		if reach, ok := reachOf(op); ok && varying == nil {
			t.size = reach.count.Times(unit)
		} else {
			t.first, t.size = constant(0), bytesIn(t.param)
		}
	case ir.StoreSelected:
		if inStrip {
			t.kind, t.step = selected, constant(op.Elem.Size()*int64(op.Shape.Family.Parts()))
			t.size = t.step
		}
	case ir.LoadBits, ir.StoreBits:
	default:
		all := hull(op)
		if inStrip {
			t.follow(op, loop, varying)
		} else if all != nil && varying == nil && all.count.IsConst() {
			t.kind, t.first, t.size = regular, all.first.Times(unit), all.count.Times(unit)
		}
	}
	return t
}

// follow makes t regular if op moves along with the elements of the loop. Those terms of its offset vary.
func (t *track) follow(op, loop *ir.Op, varying []ir.Term) {
	unit, parts := op.Base.Elem.Size(), int64(op.Shape.Family.Parts())
	stride, span := layout(op)
	stride = stride.Times(unit)
	_, terms := splitTerms(stride, loop)
	if terms != nil || len(varying) != 1 {
		return
	}
	position, moves := loop.Out(), varying[0]
	switch def := moves.Value.Def; {
	case moves.Value == position && equal(stride.Times(parts), constant(moves.Scale)):
		t.first = t.first.Plus(min(stride.Const, 0) * (parts - 1))
		t.size = constant(span*unit + max(stride.Const, -stride.Const)*(parts-1))
	case def != nil && def.Code == ir.Mul && def.Args[0] == position && parts == 1 &&
		equal(stride, ir.AffineOf(def.Args[1]).Times(moves.Scale)):
		t.size = constant(span * unit)
	default:
		return
	}
	t.kind, t.step = regular, stride.Times(parts)
}

func bytesIn(p *ir.Param) ir.Affine { return ir.AffineOf(p.Value).Times(p.Elem.Size()) }

// mergeInto makes u cover t too, if they are alike, or take fields of one record with nothing between.
func (t *track) mergeInto(u *track) bool {
	if t.param != u.param || t.stores != u.stores || t.kind != u.kind || !t.first.Parallel(u.first) ||
		!equal(t.step, u.step) || !t.size.Parallel(u.size) {
		return false
	}
	if t.kind != irregular && (t.first.Const != u.first.Const || t.size.Const != u.size.Const) {
		start := min(t.first.Const, u.first.Const)
		size := max(t.first.Const+t.size.Const, u.first.Const+u.size.Const) - start
		adjoins := size <= t.size.Const+u.size.Const
		if t.kind != regular || !t.step.IsConst() || !adjoins || size > max(t.step.Const, -t.step.Const) {
			return false
		}
		u.first.Const, u.size.Const = start, size
	}
	u.latest = t.latest
	return true
}

// isFixed reports whether each strip takes the same few elements, such as a total that is kept in memory.
func (t *track) isFixed() bool { return t.kind == regular && equal(t.step, constant(0)) }
