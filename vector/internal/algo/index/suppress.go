package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// NonMaxSuppression selects boxes for each image and class: again and again the one with the best
// score, of those whose intersection over union with each one before is at most a threshold.
//
// Its inputs are the boxes [images, n, 4] and their scores [images, classes, n], and then some without axes: the
// most boxes to select for one class, that threshold, and if it is given, one that scores must exceed. The first of
// those is an int64, and all else is float32. A box whose score is a NaN is never selected.
//
// Each row of its first output is an image, a class and a box, as int64. The second output is
// the number of rows, which is for the first one's open axis. It never exceeds the room for them.
type NonMaxSuppression struct {
	Centered bool // a box is its centre and its size, and not two opposite corners
}

// The inputs of a NonMaxSuppression.
const (
	boxesPort = iota
	scoresPort
	limitPort
	overlapPort
	floorPort
)

// Traits implements [op.Op].
func (NonMaxSuppression) Traits() op.Traits {
	return op.Traits{
		Name: "suppress",
		Inputs: []op.Port{
			{Name: "boxes"}, {Name: "scores"}, {Name: "limit"}, {Name: "overlap"}, {Name: "floor", Optional: true},
		},
		Outputs: []op.Port{{Name: "selected"}, {Name: "count"}},
	}
}

// Work implements [op.Op].
func (NonMaxSuppression) Work(c op.Call) int64 {
	return int64(c.In[scoresPort].Count()) + int64(c.Out[0].Shape[0])*int64(c.In[boxesPort].Shape[1])
}

// Evaluate implements [op.Op]. The first output must have its largest shape.
func (o NonMaxSuppression) Evaluate(c op.Arrays) {
	count := 0
	for i := range tensor.Indices(c.In[scoresPort].Shape[:2]...) {
		scores := rowOf(c.In[scoresPort], i)
		left := slices.DeleteFunc(tensor.Axes(0, len(scores)), func(j int) bool {
			return math.IsNaN(scores[j].Float) || len(c.In) > floorPort && !(scores[j].Float > c.In[floorPort].Real())
		})
		slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(scores[b].Float, scores[a].Float) })
		box := func(j int) []tensor.Number { return rowOf(c.In[boxesPort], []int{i[0], j}) }
		for taken := int64(0); taken < c.In[limitPort].At().Int && len(left) > 0 && count < c.Out[0].Shape[0]; taken++ {
			best := left[0]
			for column, n := range []int{i[0], i[1], best} {
				c.Out[0].Set([]int{count, column}, tensor.Int(int64(n)))
			}
			count++
			left = slices.DeleteFunc(left[1:], func(j int) bool {
				return o.overlap(box(best), box(j)) > float32(c.In[overlapPort].Real())
			})
		}
	}
	c.Out[1].Set(nil, tensor.Int(int64(count)))
}

// overlap returns the intersection over union of two boxes. It is in float32, since a threshold may be met exactly.
func (o NonMaxSuppression) overlap(a, b []tensor.Number) float32 {
	span := func(box []tensor.Number, axis int) (low, high float32) {
		x, y := float32(box[axis].Float), float32(box[axis+2].Float)
		if o.Centered {
			x, y = x-y/2, x+y/2
		}
		return min(x, y), max(x, y)
	}
	var areaA, areaB, common float32 = 1, 1, 1
	for axis := range 2 {
		lowA, highA := span(a, axis)
		lowB, highB := span(b, axis)
		areaA, areaB = float32(areaA*(highA-lowA)), float32(areaB*(highB-lowB))
		common = float32(common * max(min(highA, highB)-max(lowA, lowB), 0))
	}
	return common / (areaA + areaB - common)
}

// The rows of the table of candidates. Each corner has two, one for each axis of the image.
const (
	scoreRow  = 0 // a NaN once the box is selected or suppressed
	lowRows   = 1
	highRows  = 3
	areaRow   = 5
	floatRows = 6
)

// A suppression is a NonMaxSuppression with its scratch memory, which each class uses in turn.
type suppression struct {
	NonMaxSuppression
	op.Call
	table   tensor.Tensor // of the candidates
	numbers tensor.Tensor // of their boxes
}

// Plan implements [op.Op].
func (o NonMaxSuppression) Plan(p *tile.Planner, c op.Call) {
	if !o.check(p, c) {
		return
	}
	p.Algorithm = "greedy suppression"
	scores := c.In[scoresPort]
	n, turns := scores.Shape[2], scores.Shape[0]*scores.Shape[1]
	u := suppression{NonMaxSuppression: o, Call: c}
	u.table = p.Reserve(tensor.Scratch, vector.Float32, floatRows, n)
	u.numbers = p.Reserve(tensor.Scratch, vector.Int32, n)
	u.numbers.Place.Shift.By = tensor.Counter // which does not move it, but lets the step read the turn
	tensors := slices.Concat(c.Out, c.In, []tensor.Tensor{u.table, u.numbers})

	const cyclesPerBox = 10 // a guess, since the scores decide how many are candidates
	p.Loop(turns, tensor.Fixed, func() {
		p.Emit(tile.Nest{Name: "Suppress", Tensors: tensors, Cycles: float64(cyclesPerBox * n), Body: u.body})
	})
}

func (NonMaxSuppression) check(p *tile.Planner, c op.Call) bool {
	scores, selected := c.In[scoresPort], c.Out[0]
	if !p.Require(scores.Rank() == 3 && selected.Rank() == 2, "the scores need three axes, and the output two") {
		return false
	}
	for port, t := range c.In {
		p.Require(port == limitPort || t.Type == vector.Float32, "input %d is %v, and must be float32", port, t.Type)
		p.Require(port < limitPort || t.Rank() == 0, "input %d must have no axes", port)
	}
	return p.RequireShape("the input of boxes", c.In[boxesPort], scores.Shape[0], scores.Shape[2], 4) &&
		p.RequireShape("the output", selected, selected.Shape[0], 3) &&
		p.Require(selected.Type == vector.Int64, "the output is %v, and must be int64", selected.Type) &&
		requireVariable(p, "the limit", c.In[limitPort]) && requireVariable(p, "the count", c.Out[1])
}

// body does one class of one image, and appends to the output.
func (u suppression) body(s tile.Stage, _ []tile.Tile) {
	scores, turn := u.In[scoresPort], s.Variable(tensor.Counter)
	classes := vector.Const(scores.Shape[1])
	image, class := turn.Div(classes), turn.Rem(classes)
	s.If(turn.Eq(vector.Const(0)), func() { s.Store(s.At(u.Out[1]), vector.Const(0)) })
	s.If(image.Lt(s.Length(scores, 0)).And(class.Lt(s.Length(scores, 1))), func() {
		u.selectBoxes(s, image, class, u.listCandidates(s, image, class))
	})
}

func (u suppression) row(s tile.Stage, row int) vector.Slice { return s.At(u.table, s.Int(row)) }

// listCandidates fills the table with the boxes whose scores are high enough, and returns how many there are.
func (u suppression) listCandidates(s tile.Stage, image, class vector.Scalar) vector.Scalar {
	count := s.Var(s.Int(0))
	s.VectorLMUL(searchLMUL).Strip(s.Length(u.In[scoresPort], 2), func(v vector.Strip) {
		scores := s.LoadLanes(v, u.In[scoresPort], 2, image, class)
		passes := v.Eq(scores, scores)
		if len(u.In) > floorPort {
			passes = v.Gt(scores, s.Load(s.At(u.In[floorPort])))
		}
		s.If(v.Any(passes), func() {
			end := count.Get()
			add := func(row int, x vector.Value) { v.StoreSelected(u.row(s, row).From(end), passes, x) }
			add(scoreRow, scores)
			var sides [2]vector.Value
			for axis := range sides {
				low, high := u.span(s, v, image, axis)
				add(lowRows+axis, low)
				add(highRows+axis, high)
				sides[axis] = v.Sub(high, low)
			}
			add(areaRow, v.Mul(sides[0], sides[1]))
			s.Set(count, end.Add(v.StoreSelected(s.At(u.numbers, end), passes, v.Index(vector.Int32))))
		})
	})
	return count.Get()
}

// span returns where the boxes of a strip start and end along one axis of the image.
func (u suppression) span(s tile.Stage, v vector.Strip, image vector.Scalar, axis int) (low, high vector.Value) {
	x := s.LoadLanes(v, u.In[boxesPort], 1, image, s.Int(0), s.Int(axis))
	y := s.LoadLanes(v, u.In[boxesPort], 1, image, s.Int(0), s.Int(axis+2))
	if u.Centered {
		half := v.Mul(y, vector.Const(0.5))
		x, y = v.Sub(x, half), v.Add(x, half)
	}
	return v.Minimum(x, y), v.Maximum(x, y)
}

// selectBoxes appends the best of n candidates to the output, strikes out those that it overlaps, and so on.
func (u suppression) selectBoxes(s tile.Stage, image, class, n vector.Scalar) {
	selected, count := u.Out[0], s.At(u.Out[1])
	scores, gone := u.row(s, scoreRow), s.Typed(vector.Float32, vector.Const(math.NaN()))
	first := s.Load(count)
	room := s.Typed(vector.Int64, vector.Const(selected.Shape[0])).Sub(first)
	limit := s.Load(s.At(u.In[limitPort])).Max(vector.Const(0)).Min(room)
	s.Loop(first.Convert(vector.Int), first.Add(limit).Convert(vector.Int), func(row vector.Scalar) {
		top := greatest(s, n, gone, func(v vector.Strip) vector.Value { return v.Load(scores) })
		best := find(s, s.Int(0), n, func(v vector.Strip) vector.Value { return v.Eq(v.Load(scores), top) })
		s.If(best.Ge(n), s.Break)
		for column, number := range []vector.Scalar{image, class, s.Load(s.At(u.numbers, best))} {
			s.Store(s.At(selected, row, s.Int(column)), number.Convert(vector.Int64))
		}
		s.Store(count, row.Plus(1).Convert(vector.Int64))
		s.Store(scores.From(best), gone)
		u.strikeOut(s, best, n, gone)
	})
}

// strikeOut sets the score of each of n candidates that overlaps the best one too much.
func (u suppression) strikeOut(s tile.Stage, best, n, gone vector.Scalar) {
	var own [floatRows]vector.Scalar
	for row := lowRows; row < floatRows; row++ {
		own[row] = s.Load(u.row(s, row).From(best))
	}
	threshold := s.Load(s.At(u.In[overlapPort]))
	s.VectorLMUL(searchLMUL).Strip(n, func(v vector.Strip) {
		side := func(axis int) vector.Value {
			low := v.Max(v.Load(u.row(s, lowRows+axis)), own[lowRows+axis])
			high := v.Min(v.Load(u.row(s, highRows+axis)), own[highRows+axis])
			return v.Max(v.Sub(high, low), vector.Const(0))
		}
		common := v.Mul(side(0), side(1))
		union := v.Sub(v.Add(v.Load(u.row(s, areaRow)), own[areaRow]), common)
		v.Where(v.Gt(v.Div(common, union), threshold)).Store(u.row(s, scoreRow), gone)
	})
}
