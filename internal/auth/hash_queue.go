package auth

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/statusportal/portal/domain/fault"
)

const (
	// hashSlots bounds the memory and the cores that a flood of sign-ins can take.
	hashSlots   = 2
	maxHashWait = 10 * time.Second
)

// A hashQueue shares the hashing slots fairly. Callers line up in lanes, and
// only the first of each lane may take or wait for a slot, so a flood in one
// lane leaves a slot free for the others.
type hashQueue struct {
	slots *semaphore.Weighted

	mu sync.Mutex
	// lanes has only those that someone is in, so open requests bound it.
	lanes map[string]*lane
}

type lane struct {
	front   *semaphore.Weighted
	members int
}

func newHashQueue() *hashQueue {
	return &hashQueue{slots: semaphore.NewWeighted(hashSlots), lanes: map[string]*lane{}}
}

// enter waits for the front of each named lane in turn, and then for a slot.
// It returns a [fault.RateLimited] error if that takes too long.
func (q *hashQueue) enter(ctx context.Context, lanes ...string) (leave func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, maxHashWait)
	defer cancel()

	if leave, err = q.pass(ctx, lanes); err != nil {
		return nil, &fault.Error{
			Code:       fault.RateLimited,
			Message:    "Too many passwords are waiting to be checked. Try again shortly.",
			RetryAfter: maxHashWait,
			Cause:      err,
		}
	}
	return leave, nil
}

func (q *hashQueue) pass(ctx context.Context, lanes []string) (leave func(), err error) {
	if len(lanes) == 0 {
		return func() { q.slots.Release(1) }, q.slots.Acquire(ctx, 1)
	}
	leaveLane, err := q.reachFront(ctx, lanes[0])
	if err != nil {
		return nil, err
	}
	leaveRest, err := q.pass(ctx, lanes[1:])
	if err != nil {
		leaveLane()
		return nil, err
	}
	return func() { leaveRest(); leaveLane() }, nil
}

func (q *hashQueue) reachFront(ctx context.Context, name string) (leave func(), err error) {
	front := q.join(name)
	if err := front.Acquire(ctx, 1); err != nil {
		q.quit(name)
		return nil, err
	}
	return func() { front.Release(1); q.quit(name) }, nil
}

func (q *hashQueue) join(name string) (front *semaphore.Weighted) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lanes[name] == nil {
		q.lanes[name] = &lane{front: semaphore.NewWeighted(1)}
	}
	q.lanes[name].members++
	return q.lanes[name].front
}

func (q *hashQueue) quit(name string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lanes[name].members--
	if q.lanes[name].members == 0 {
		delete(q.lanes, name)
	}
}
