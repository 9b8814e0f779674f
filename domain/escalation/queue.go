package escalation

import (
	"container/heap"
	"math"
)

// maxRecords is as many as a record's position can tell apart.
const maxRecords = math.MaxInt32

// A queue is a heap of records, the earliest due first.
type queue []*record

func (q *queue) add(r *record, due instant) {
	r.due = due
	heap.Push(q, r)
}

func (q *queue) remove(r *record) { heap.Remove(q, int(r.position)) }

func (q *queue) reschedule(r *record, due instant) {
	r.due = due
	heap.Fix(q, int(r.position))
}

// firstDue returns the earliest record that is due by now, or nil.
func (q *queue) firstDue(now instant) *record {
	if len(*q) == 0 || (*q)[0].due > now {
		return nil
	}
	return (*q)[0]
}

// The rest is for container/heap.

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].due < (*q)[j].due }

func (q *queue) Swap(i, j int) {
	s := *q
	s[i], s[j] = s[j], s[i]
	s[i].position, s[j].position = int32(i), int32(j) //nolint:gosec // See maxRecords.
}

func (q *queue) Push(x any) {
	r := x.(*record)
	r.position = int32(len(*q)) //nolint:gosec // See maxRecords.
	*q = append(*q, r)
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	r := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return r
}
