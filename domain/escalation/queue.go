package escalation

import "container/heap"

// A queue is a heap of records, the earliest due first.
type queue []*record

func (q *queue) add(r *record, due instant) {
	r.due = due
	heap.Push(q, r)
}

func (q *queue) remove(r *record) { heap.Remove(q, r.position) }

func (q *queue) reschedule(r *record, due instant) {
	r.due = due
	heap.Fix(q, r.position)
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
	s[i].position, s[j].position = i, j
}

func (q *queue) Push(x any) {
	r := x.(*record)
	r.position = len(*q)
	*q = append(*q, r)
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	r := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return r
}
